"""The aspects' part of the Reviews tab: charts, words and sentences, and then the exports."""

from dataclasses import fields
from functools import partial

import gradio as gr

from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.summary import Selection, Summary
from absa_demo.data.reviews.rows import counted
from absa_demo.schema import InputError
from absa_demo.server.visitor import Visitor
from absa_demo.text.names import plain_names
from absa_demo.ui.reviews.charts import aspects_chart, count_chart, trend_chart
from absa_demo.ui.reviews.exports import export_report, export_rows
from absa_demo.ui.reviews.tables import figures_table, groups_table, top_words
from absa_demo.ui.shared.aspect_choices import aspect_choices
from absa_demo.ui.shared.events import Events, Pick, Updates, View
from absa_demo.ui.shared.markup import Html, heading, join, notices, tag
from absa_demo.ui.shared.opened import Opened
from absa_demo.ui.shared.passages import PAGE, offset_of, passage_list
from absa_demo.ui.shared.results import results_key
from absa_demo.ui.shared.widgets import among, html_block, pick, plot, shown, whole_number

_FORMATS = {"CSV": ".csv", "Excel": ".xlsx", "JSON Lines": ".jsonl"}
_EXPORT_HELP = (
    "Your rows and columns, with the results to their right. Duplicates have results too: "
    "to count as this page does, keep the rows where the column “{status}” says “analyzed”. "
    "The summary has sheets of issues, aspects, groups, periods and quotes. All follow the filter."
)
_SIDES = {1: "praise", 0: "neutral", -1: "complaints"}
_HEADINGS = {
    "group": (
        "Aspects by group",
        "Net sentiment (reviews), the worst first. Grey: too few to tell.",
    ),
    "period": ("This aspect over time", "Grey bars are 95% intervals: long ones mean few reviews."),
    "rating": ("This aspect against the rating", ""),
}


class ReviewsView:
    def __init__(self, events: Events) -> None:
        self._message = html_block()
        self._opened = Opened("reviews-opened", _picked_sentences)
        with gr.Column(visible=False) as self._box:
            with gr.Row():
                with gr.Column(scale=3, min_width=340):
                    self._add_charts()
                with gr.Column(scale=2, min_width=300, elem_classes="beside"):
                    self._evidence = html_block("", "evidence")
            self._export_help = html_block()
            with gr.Row(elem_classes="exports"):
                for label, suffix in _FORMATS.items():
                    events.download_button(label, partial(export_rows, suffix=suffix))
                events.download_button(
                    "Summary (Excel)", partial(export_report, ending="summary.xlsx")
                )

        closer = [self._groups, self._top_words, self._period, self._rating, self._evidence]
        outputs = [self._box, self._overview, self._figures, self._export_help]
        outputs += [*self._headings.values(), *closer]
        chosen = [self._aspect]
        events.follow(View("reviews", "#reviews", _key, self.draw, outputs, chosen, self._message))
        events.on([control.input for control in chosen], self.look_closer, chosen, closer)
        events.on_pick("#reviews", self.drill_down, chosen, [self._evidence, self._groups])

    def _add_charts(self) -> None:
        help_text = "Click any bar, cell, point or word to read its sentences."
        html_block(heading("What comes up, by aspect", help_text))
        self._overview = plot("by-aspect")
        self._figures = html_block()
        self._aspect = gr.Dropdown(label="Look closer at", filterable=False, interactive=True)
        self._headings = {"group": html_block()}
        self._groups = html_block(elem_id="by-group")
        self._top_words = html_block()
        self._headings["period"] = html_block()
        self._period = plot("by-period")
        self._headings["rating"] = html_block()
        self._rating = plot("by-rating")

    def draw(self, visitor: Visitor, aspect: str) -> Updates:
        result = next(iter(visitor.filters.results(visitor.models.selected[:1]).values()), None)
        if result is None or (result.whole and not result.summaries.reviews):
            return {self._box: shown(False)}
        summary, names, judges = (
            result.summaries,
            plain_names(result.info.aspects),
            result.info.judges,
        )
        aspects = summary.aspects()
        choices = aspect_choices([list(names)], entities=False)
        aspect = among(aspect, choices, summary.most_criticised())
        overview = aspects_chart(aspects, names) if judges else count_chart(aspects, names)
        return {
            self._box: shown(True),
            self._overview: overview,
            self._figures: join([figures_table(aspects, names, judges), _unmatched(summary)]),
            self._aspect: gr.update(choices=choices, value=aspect),
            self._export_help: heading("Export", _EXPORT_HELP.format(status=result.status_column)),
            **{block: _heading(result, facet) for facet, block in self._headings.items()},
            **self._closer(summary, aspect, self._opened.again(visitor, aspect)),
        }

    def _closer(self, summary: Summary, aspect: str, opened: str = "") -> Updates:
        info = summary.corpus.info
        first = {"aspect": aspect, "side": -1 if info.judges else None, "mixed_complains": True}
        updates: Updates = {
            self._groups: "",
            self._top_words: top_words(summary, aspect) if info.judges else "",
            self._evidence: opened or _evidence(summary, first),
        }
        if info.judges and summary.groups():
            updates[self._groups] = groups_table(summary, aspect, plain_names(info.aspects))
        for chart, facet, title in (
            (self._period, "period", summary.period_name),
            (self._rating, "rating", "stars"),
        ):
            drawn = trend_chart(summary.by(facet), aspect, facet, title)
            updates[chart] = gr.update(value=drawn, visible=_has(summary, facet))
        return updates

    def look_closer(self, visitor: Visitor, aspect: str) -> Updates:
        visitor.workspace.remember("reviews", [aspect])
        self._opened.close(visitor)
        summary = visitor.filters.current().summaries
        return self._closer(summary, summary.corpus.info.find_aspect(str(aspect)))

    def drill_down(self, visitor: Visitor, sent: Pick, aspect: str) -> Updates:
        if "groups_from" not in sent:
            return {self._evidence: self._opened.open(visitor, sent, aspect)}
        summary = visitor.filters.current().summaries
        names, start = plain_names(summary.corpus.info.aspects), whole_number(sent["groups_from"])
        return {self._groups: groups_table(summary, _known(summary, aspect), names, max(0, start))}


def _known(summary: Summary, aspect: str) -> str:
    if aspect not in summary.corpus.info.aspects:
        raise InputError("That chart is out of date, and is being drawn again.")
    return aspect


def _picked_sentences(visitor: Visitor, sent: Pick, aspect: str) -> Html:
    summary = visitor.filters.current().summaries
    if not sent.get("unmatched"):
        return _evidence(summary, sent | {"aspect": _known(summary, sent.get("aspect", aspect))})
    passages = summary.unmatched_passages(PAGE, offset_of(sent))
    listed = passage_list(summary.corpus, *passages, sent, unit="review")
    return join([tag("h3", "Reviews that match no aspect"), listed])


def _key(visitor: Visitor) -> object:
    return results_key(visitor, models=1)


def _has(summary: Summary, facet: str) -> bool:
    column = "date" if facet == "period" else facet
    return summary.corpus.info.judges and bool(summary.corpus.rows[column].notna().any())


def _heading(result: Analysis, facet: str) -> Html:
    """Head a chart, with the warnings that bear on it."""
    warnings = result.notes_about("date" if facet == "period" else facet)  # type: ignore[arg-type]
    if facet == "period" and (question := result.reviews.date_question):
        warnings.append(f"{question} Choose which under Columns, to see sentiment over time.")
    if not (warnings or _has(result.summaries, facet)):
        return Html()
    return join([heading(*_HEADINGS[facet]), notices(warnings)])


def _unmatched(summary: Summary) -> Html:
    if not (count := summary.unmatched):
        return Html()
    link = tag("button.link", "Read them", data_pick=pick(unmatched=True))
    reviews = counted(count, "review matches", "reviews match")
    return tag("p.muted", f"{reviews} no aspect ({count / summary.reviews:.0%}). ", link)


def _evidence(summary: Summary, sent: Pick) -> Html:
    selection = Selection(**{f.name: sent[f.name] for f in fields(Selection) if f.name in sent})
    value = selection.value
    places = {
        "group": value,
        "rating": f"{value} ★",
        "period": f"the {summary.period_name} from {value}",
    }
    parts = [
        plain_names(summary.corpus.info.aspects)[selection.aspect],
        None if selection.side is None else _SIDES.get(selection.side),
        places.get(selection.by or ""),
        selection.word and f"“{selection.word}”",
    ]
    passages = summary.passages(selection, PAGE, offset_of(sent))
    listed = passage_list(summary.corpus, *passages, sent)
    return join([tag("h3", " · ".join(filter(None, parts))), listed])
