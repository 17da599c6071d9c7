"""Both papers, rerun: the tables as charts and figures, and the second paper's claims."""

import gradio as gr

from absa_demo.evaluation.reproduction import Runs, system_name
from absa_demo.evaluation.reproduction.claims import claims, sharing_gains
from absa_demo.evaluation.reproduction.tables import Cell, first_paper, second_paper
from absa_demo.server.visitor import Visitor
from absa_demo.ui.models.paper_charts import comparison_chart, gains_chart
from absa_demo.ui.shared.events import Events, Updates, View
from absa_demo.ui.shared.markup import Html, heading, join, table, tag
from absa_demo.ui.shared.widgets import html_block, plot

_HELP = (
    "Trained here on each paper's protocol: SemEval-2014 restaurants for AS-Capsules, and "
    "SemEval-2016 for the joint model, whose paper's own tables could not be had. Means of three "
    "seeds, or one run where there is no ±. docs/reproduction.md lists where we depart."
)


def _cell(cell: Cell) -> Html:
    if cell.ours and cell.published:
        return join([cell.ours, tag("small", f"paper: {cell.published}")])
    return join([cell.ours or cell.published or "n/a"])


class PapersView:
    def __init__(self, events: Events) -> None:
        self._runs = Runs.recorded()
        self._tables = {f"AS-Capsules paper, {t.title}": t for t in first_paper(self._runs)}
        self._tables |= {f"Joint model paper: {t.title}": t for t in second_paper(self._runs)}
        opening = list(self._tables)[2]
        columns = list(self._tables[opening].columns)

        html_block(heading("Our figures against the published ones", _HELP), elem_id="papers")
        with gr.Row():
            title = gr.Dropdown(
                list(self._tables), value=opening, label="Table", filterable=False, min_width=320
            )
            self._column = gr.Dropdown(columns, label="Column to chart", filterable=False)
        with gr.Row():
            with gr.Column(scale=2, min_width=320):
                self._chart = plot("papers-chart")
            with gr.Column(scale=3, min_width=320):
                self._figures = html_block(elem_id="papers-table")
        rows = (
            [c.claimed, c.found.replace(" ± ", "\xa0±\xa0"), tag("strong", c.verdict)]
            for c in claims(self._runs)
        )
        with gr.Row():
            with gr.Column(min_width=320):
                tested = table(["Claim", "Our runs", "Verdict"], rows, "claims")
                html_block(join([heading("The joint model's claims, tested"), tested]))
            with gr.Column(min_width=320):
                help_text = "Polarity accuracy with the shared sentiment layer, minus without it."
                html_block(heading("Who gains from sharing", help_text))
                self._gains = plot("sharing-gains")

        controls, outputs = [title, self._column], [self._chart, self._figures, self._gains]
        events.follow(View("papers", "#models", lambda _: (), self.draw, outputs, controls))
        triggers = [control.input for control in controls]
        events.on(triggers, self.draw, controls, [self._column, *outputs])

    def draw(self, _: Visitor, title: str, column: str) -> Updates:
        if title not in self._tables:
            return {}
        shown = self._tables[title]
        column = column if column in shown.columns else shown.columns[0]
        rows = {system_name(system): cells for system, cells in shown.rows.items()}
        at = shown.columns.index(column)
        return {
            self._column: gr.update(choices=list(shown.columns), value=column),
            self._chart: comparison_chart({name: cells[at] for name, cells in rows.items()}),
            self._figures: table(
                ["System", *shown.columns], ([n, *map(_cell, cells)] for n, cells in rows.items())
            ),
            self._gains: gains_chart(sharing_gains(self._runs)),
        }
