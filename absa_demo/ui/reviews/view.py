"""The results half of the Reviews tab: charts, words, sentences and exports."""

import re
from dataclasses import fields
from functools import partial
from pathlib import Path, PurePath

import gradio as gr

from absa_demo.data.files.export import write_table
from absa_demo.data.reviews.rows import counted
from absa_demo.insights.analysis import Analysis
from absa_demo.insights.summary import Selection, Summary
from absa_demo.schema import InputError
from absa_demo.text.names import plain_names
from absa_demo.ui.reviews.charts import aspects_chart, count_chart, trend_chart
from absa_demo.ui.reviews.tables import figures_table, groups_table, top_words
from absa_demo.ui.shared.events import Events, Pick, Updates, View
from absa_demo.ui.shared.markup import Html, heading, join, notices, tag
from absa_demo.ui.shared.passages import PAGE, offset_of, passage_list
from absa_demo.ui.shared.results import account_of, results_key
from absa_demo.ui.shared.widgets import among, html_block, pick, plot, shown, whole_number
from absa_demo.workspace.visitor import Visitor

_ALL = ""
_FORMATS = {"CSV": ".csv", "Excel": ".xlsx", "JSON Lines": ".jsonl"}
_EXPORT_HELP = (
    "Your rows and columns, with the results to their right. Duplicates have results too: "
    "to count as this page does, keep the rows where the column “{status}” says “analyzed”. "
    "The summary holds the figures behind the charts."
)
_SIDES = {1: "praise", 0: "mixed or neutral", -1: "complaints"}
_HEADINGS = {
    "group": ("By group", "Net sentiment (reviews), the worst first. Grey: too few to tell."),
    "period": ("Over time", "Grey bars are 95% intervals: long ones mean few reviews."),
    "rating": ("Against the star rating", ""),
}


class ReviewsView:
    def __init__(self, events: Events) -> None:
        self._message = html_block()
        with gr.Column(visible=False) as self._box:
            self._account = html_block()
            with gr.Row():
                with gr.Column(scale=3, min_width=340):
                    self._add_charts()
                with gr.Column(scale=2, min_width=300, elem_classes="beside"):
                    self._evidence = html_block("", "evidence")
            self._export_help = html_block()
            with gr.Row(elem_classes="exports"):
                for label, suffix in _FORMATS.items():
                    events.download_button(label, partial(_export, suffix=suffix))
                events.download_button("Summary (Excel)", _export_summary)

        closer = [self._groups, self._top_words, self._period, self._rating, self._evidence]
        outputs = [self._box, self._account, self._overview, self._figures, self._export_help]
        outputs += [*self._headings.values(), *closer]
        chosen = [self._aspect, self._group]
        events.follow(View("reviews", "#reviews", _key, self.draw, outputs, chosen, self._message))
        events.on([control.input for control in chosen], self.look_closer, chosen, closer)
        events.on_pick("#reviews", self.drill_down, chosen, [self._evidence, self._groups])

    def _add_charts(self) -> None:
        help_text = "Click any bar, cell, point or word to read its sentences."
        html_block(heading("What comes up", help_text))
        self._overview = plot("by-aspect")
        self._figures = html_block()
        self._aspect = gr.Dropdown(label="Look closer at", filterable=False, interactive=True)
        self._headings = {"group": html_block()}
        self._groups = html_block(elem_id="by-group")
        self._group = gr.Dropdown(label="In the reviews of", interactive=True)
        self._top_words = html_block()
        self._headings["period"] = html_block()
        self._period = plot("by-period")
        self._headings["rating"] = html_block()
        self._rating = plot("by-rating")

    def draw(self, visitor: Visitor, aspect: str, group: str) -> Updates:
        results = visitor.analyses.results(visitor.models.selected[:1])
        if not results:
            return {self._box: shown(False)}
        [result] = results.values()
        summary, names, judges = (
            result.summaries,
            plain_names(result.info.aspects),
            result.info.judges,
        )
        aspects = summary.aspects()
        choices = [(name, key) for key, name in names.items()]
        groups = [("All groups", _ALL), *((name, name) for name in summary.groups())]
        aspect, group = among(aspect, choices, summary.most_criticised()), among(group, groups)
        overview = aspects_chart(aspects, names) if judges else count_chart(aspects, names)
        return {
            self._box: shown(True),
            self._account: account_of(visitor, results),
            self._overview: overview,
            self._figures: join([figures_table(aspects, names, judges), _unmatched(summary)]),
            self._aspect: gr.update(choices=choices, value=aspect),
            self._group: gr.update(choices=groups, value=group, visible=len(groups) > 2),
            self._export_help: heading("Export", _EXPORT_HELP.format(status=result.status_column)),
            **{block: _heading(result, facet) for facet, block in self._headings.items()},
            **self._closer(summary, aspect, group),
        }

    def _closer(self, summary: Summary, aspect: str, group: str) -> Updates:
        info, within = summary.corpus.info, summary.within(group) if group else summary
        updates: Updates = {
            self._groups: "",
            self._top_words: top_words(within, aspect) if info.judges else "",
            self._evidence: _evidence(
                summary, {"aspect": aspect, "side": -1 if info.judges else None}, group
            ),
        }
        if info.judges and summary.groups():
            updates[self._groups] = groups_table(summary, aspect, plain_names(info.aspects))
        for chart, facet, title in (
            (self._period, "period", summary.period_name),
            (self._rating, "rating", "stars"),
        ):
            drawn = trend_chart(within.by(facet), aspect, facet, title)
            updates[chart] = gr.update(value=drawn, visible=_has(summary, facet))
        return updates

    def look_closer(self, visitor: Visitor, aspect: str, group: str) -> Updates:
        visitor.workspace.remember("reviews", [aspect, group])
        summary = visitor.analyses.current().summaries
        return self._closer(summary, summary.corpus.info.find_aspect(str(aspect)), group)

    def drill_down(self, visitor: Visitor, sent: Pick, aspect: str, group: str) -> Updates:
        summary = visitor.analyses.current().summaries
        info = summary.corpus.info
        if sent.get("unmatched"):
            passages = summary.unmatched_passages(PAGE, offset_of(sent))
            listed = passage_list(summary.corpus, *passages, sent, unit="review")
            return {self._evidence: join([tag("h3", "Reviews that match no aspect"), listed])}
        if sent.get("aspect", aspect) not in info.aspects:
            raise InputError("That chart is out of date, and is being drawn again.")
        if "groups_from" in sent:
            start = max(0, whole_number(sent["groups_from"]))
            return {self._groups: groups_table(summary, aspect, plain_names(info.aspects), start)}
        # Only what stands below the group's picker is narrowed by it.
        is_narrowed = sent.get("role") or sent.get("by") in ("period", "rating")
        group = sent.get("group", group if is_narrowed else _ALL)
        return {self._evidence: _evidence(summary, {"aspect": aspect} | sent, group)}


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


def _evidence(summary: Summary, sent: Pick, group: str) -> Html:
    selection = Selection(**{f.name: sent[f.name] for f in fields(Selection) if f.name in sent})
    summary, value = summary.within(group) if group else summary, selection.value
    places = {
        "group": value,
        "rating": f"{value} ★",
        "period": f"the {summary.period_name} from {value}",
    }
    parts = [
        plain_names(summary.corpus.info.aspects)[selection.aspect],
        None if selection.side is None else _SIDES.get(selection.side),
        group,
        places.get(selection.by or ""),
        selection.word and f"“{selection.word}”",
    ]
    passages = summary.passages(selection, PAGE, offset_of(sent))
    listed = passage_list(summary.corpus, *passages, sent | {"group": group})
    return join([tag("h3", " · ".join(filter(None, parts))), listed])


def _stem(result: Analysis) -> str:
    name = PurePath(result.reviews.name).stem
    return re.sub(r"[^\w-]+", "-", name)[:60].strip("-") or "reviews"


def _export(visitor: Visitor, folder: Path, suffix: str) -> Path:
    result = visitor.analyses.current()
    result.export(path := folder / f"{_stem(result)}-analyzed{suffix}")
    return path


def _export_summary(visitor: Visitor, folder: Path) -> Path:
    result = visitor.analyses.current()
    write_table(result.summaries.figures(), path := folder / f"{_stem(result)}-summary.xlsx")
    return path
