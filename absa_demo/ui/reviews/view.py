"""The results half of the Reviews tab: charts, words, sentences and exports."""

import re
from dataclasses import fields
from pathlib import PurePath

import gradio as gr
import pandas as pd

from absa_demo.data.files.export import write_table
from absa_demo.data.reviews.rows import describe_account
from absa_demo.data.sample import SAMPLE_NAME
from absa_demo.insights.analysis import Analysis
from absa_demo.insights.summary import Selection, Summary
from absa_demo.schema import InputError
from absa_demo.text.names import plain_names
from absa_demo.ui.reviews.charts import (
    MAX_GROUPS,
    Row,
    aspects_chart,
    count_chart,
    groups_chart,
    trend_chart,
)
from absa_demo.ui.shared.context import Pickers, Services, Updates, on
from absa_demo.ui.shared.highlight import passage_list
from absa_demo.ui.shared.markup import Html, heading, join, notices, table, tag
from absa_demo.ui.shared.palette import COMPLAINT, PRAISE
from absa_demo.ui.shared.widgets import download_button, html_block, pick, picked, plot

SHOWN_SENTENCES = 50
_ALL, _MAX_CHOICES = "", 500
INVENTED = "These reviews are invented: a language model wrote them, about no real restaurant."
_EXPORT_HELP = (
    "Your rows and columns, with the results to their right. Duplicates have results too: "
    "to count as this page does, keep the rows whose status is “analyzed”. The summary holds "
    "the figures behind the charts."
)
_SIDES = {1: "praise", 0: "mixed or neutral", -1: "complaints"}


def account_of(result: Analysis) -> Html:
    name = result.reviews.table.name
    notes = [INVENTED] if name == SAMPLE_NAME else []
    found = describe_account(result.account)
    line = tag("p.account", tag("strong", name), " ", found)
    return join([line, notices([*notes, *result.model_notes])])


class ReviewsView:
    def __init__(self, services: Services, pickers: Pickers, clicks: gr.HTML) -> None:
        self._services = services
        with gr.Column(visible=False) as self.box:
            self.account = html_block()
            with gr.Row():
                with gr.Column(scale=3, min_width=340):
                    self._add_charts()
                with gr.Column(scale=2, min_width=300, elem_classes="beside"):
                    self.evidence = html_block("", "evidence")
            html_block(heading("Export", _EXPORT_HELP))
            with gr.Row(elem_classes="exports"):
                for label, suffix in (
                    ("CSV", ".csv"),
                    ("Excel", ".xlsx"),
                    ("JSON Lines", ".jsonl"),
                ):
                    download_button(label, self.export, [pickers.model, gr.State(suffix)])
                download_button("Summary (Excel)", self.export_summary, [pickers.model])

        closer = [self.top_words, self.period, self.rating, self.evidence]
        self.outputs = [
            *(self.box, self.account, self.overview, self.figures, self.groups),
            *(self.aspect, self.group),
            *self.sections.values(),
            *closer,
        ]
        chosen = [pickers.model, self.aspect, self.group]
        on([self.aspect.input, self.group.input], self.look_closer, chosen, closer)
        on([clicks.click], self.drill_down, [pickers.model, self.group], [self.evidence])

    def _add_charts(self) -> None:
        self.sections: dict[str, gr.Column] = {}
        html_block(
            heading("What comes up", "Click any bar, cell, point or word to read its sentences.")
        )
        self.overview = plot("by-aspect")
        self.figures = html_block()
        with gr.Column() as self.sections["group"]:
            help_text = (
                f"Net sentiment (reviews) of up to {MAX_GROUPS} groups. Grey: too few to tell."
            )
            html_block(heading("By group", help_text))
            self.groups = plot("by-group")
        with gr.Row():
            self.aspect = gr.Dropdown(label="Look closer at", filterable=False, interactive=True)
            self.group = gr.Dropdown(label="In the reviews of", interactive=True)
        self.top_words = html_block()
        with gr.Column() as self.sections["period"]:
            html_block(
                heading("Over time", "Grey bars are 95% intervals: long ones mean few reviews.")
            )
            self.period = plot("by-period")
        with gr.Column() as self.sections["rating"]:
            html_block(heading("Against the star rating"))
            self.rating = plot("by-rating")

    def draw(self, result: Analysis) -> Updates:
        summary, names = result.summaries, plain_names(result.corpus.info.aspects)
        aspects = summary.aspects()
        facets = {facet: summary.by(facet) for facet in self.sections}
        aspect = summary.most_criticised()
        judges, groups = result.corpus.info.judges, summary.groups()[:_MAX_CHOICES]
        return {
            self.box: gr.update(visible=True),
            self.account: account_of(result),
            self.overview: aspects_chart(aspects, names) if judges else count_chart(aspects, names),
            self.figures: _figures(aspects, names, judges),
            self.groups: groups_chart(facets["group"], names),
            self.aspect: gr.update(choices=[(n, a) for a, n in names.items()], value=aspect),
            self.group: gr.update(
                choices=[("All groups", _ALL), *groups], value=_ALL, visible=len(groups) > 1
            ),
            **{
                box: gr.update(visible=judges and not facets[facet].empty)
                for facet, box in self.sections.items()
            },
            **self._closer(summary, aspect, _ALL),
        }

    def _closer(self, summary: Summary, aspect: str, group: str) -> Updates:
        if not summary.corpus.info.judges:
            return {self.top_words: "", self.evidence: _evidence(summary, Selection(aspect), group)}
        shown = summary.within(group) if group else summary
        return {
            self.top_words: _top_words(shown, aspect),
            self.period: trend_chart(shown.by("period"), aspect, "period", shown.period_name),
            self.rating: trend_chart(shown.by("rating"), aspect, "rating", "stars"),
            self.evidence: _evidence(summary, Selection(aspect, side=-1), group),
        }

    def look_closer(self, model: str, aspect: str, group: str, request: gr.Request) -> Updates:
        summary = self._services.visitor(request).result(model).summaries
        return self._closer(summary, summary.corpus.info.find_aspect(aspect), group)

    def drill_down(self, model: str, group: str, event: gr.EventData, request: gr.Request) -> str:
        summary, sent = self._services.visitor(request).result(model).summaries, picked(event)
        selection = Selection(**{field.name: sent.get(field.name) for field in fields(Selection)})  # type: ignore[arg-type]
        if selection.aspect not in summary.corpus.info.aspects:
            raise InputError("That chart is out of date. Open the tab again.")
        # Only what stands below the group's picker is narrowed by it.
        is_narrowed = selection.role or selection.by in ("period", "rating")
        return _evidence(summary, selection, group if is_narrowed else _ALL)

    def export(self, model: str, suffix: str, request: gr.Request) -> str:
        visitor = self._services.visitor(request)
        result = visitor.result(model)
        path = visitor.new_download(f"{_stem(result)}-analyzed{suffix}")
        write_table(result.table(), path)
        return str(path)

    def export_summary(self, model: str, request: gr.Request) -> str:
        visitor = self._services.visitor(request)
        result = visitor.result(model)
        path = visitor.new_download(f"{_stem(result)}-summary.xlsx")
        write_table(result.summaries.figures(), path)
        return str(path)


def _stem(result: Analysis) -> str:
    name = PurePath(result.reviews.table.name).stem
    return re.sub(r"[^\w-]+", "-", name)[:60].strip("-") or "reviews"


def _figures(aspects: pd.DataFrame, names: dict[str, str], judges: bool) -> Html:
    def estimate(value: str, low: str, high: str) -> Html:
        return join([value, tag("small", f"{low} to {high}")])

    def share(count: int, value: float, low: float, high: float) -> Html:
        return estimate(f"{value:.0%} ({count:,})", f"{low:.0%}", f"{high:.0%}")

    def feelings(row: Row) -> list[Html]:
        sides = [
            share(row[s], row[s] / row["reviews"], row[f"{s}_low"], row[f"{s}_high"])
            for s in ("praise", "complaint")
        ]
        return [*sides, estimate(*(f"{row[name]:+.2f}" for name in ("net", "low", "high")))]

    rows = [
        [
            tag("button.link", names[row["aspect"]], data_pick=pick(aspect=row["aspect"])),
            share(row["reviews"], row["share"], row["share_low"], row["share_high"]),
            *(feelings(row) if judges else ["n/a"] * 3),
        ]
        for row in aspects.to_dict("records")
    ]
    if not rows:
        return tag("p.empty", "No aspect was detected in these reviews.")
    key = (
        "Net is praise minus complaint, from -1 to +1. A review that both praises an aspect and "
        "complains of it is mixed, and counts as neither. Small figures are 95% intervals."
    )
    return join(
        [table(["Aspect", "Comes up", "Praise", "Complaint", "Net"], rows), tag("p.muted", key)]
    )


def _top_words(summary: Summary, aspect: str) -> Html:
    columns = []
    for sign, title, hue in ((-1, "▼ Top complaints", COMPLAINT), (1, "▲ Top compliments", PRAISE)):
        lists = []
        for role, caption in (("opinion", "What they say"), ("subject", "About")):
            words = summary.top_words(aspect, sign, role, count=8)
            chips = [
                tag(
                    "button.chip",
                    word,
                    tag("small", f"{count:,}"),
                    data_pick=pick(aspect=aspect, side=sign, role=role, word=word),
                )
                for word, count in zip(words["word"], words["count"], strict=True)
            ]
            attention = "sentiment" if role == "opinion" else "aspect"
            none = "None." if attention in summary.corpus.info.attentions else "n/a"
            lists += [tag("p.muted", caption), tag("div.chips.tinted", join(chips) or none)]
        columns.append(tag("div", tag("h3", title), *lists, style=f"--hue:{hue}"))
    return tag("div.pair", *columns)


def _evidence(summary: Summary, selection: Selection, group: str) -> Html:
    summary = summary.within(group) if group else summary
    value = selection.value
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
    passages = summary.passages(selection, SHOWN_SENTENCES)
    return join(
        [tag("h3", " · ".join(filter(None, parts))), passage_list(summary.corpus, *passages)]
    )
