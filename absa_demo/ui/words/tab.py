"""Words: section 5 of the AS-Capsules paper, by clicking."""

from pathlib import Path
from typing import Any

import gradio as gr
import pandas as pd
from gradio.components.plot import PlotData

from absa_demo.data.files.export import write_table
from absa_demo.insights.analysis import Analysis
from absa_demo.insights.words import WordFilter, rank_words, strongest_words
from absa_demo.schema import InputError
from absa_demo.text.names import plain_names
from absa_demo.ui.aspects.offer import FileOffer
from absa_demo.ui.shared.charts import not_available
from absa_demo.ui.shared.events import Events, Pick, Updates, View
from absa_demo.ui.shared.markup import heading, join, tag
from absa_demo.ui.shared.palette import colour, labelled
from absa_demo.ui.shared.results import RunStatus, account_of, results_key
from absa_demo.ui.shared.widgets import among, html_block, plot, shown, whole_number
from absa_demo.ui.words.charts import MAX_POINTS, words_chart
from absa_demo.ui.words.lists import word_detail, word_lists
from absa_demo.workspace.visitor import Visitor

_ALL = ""
_INVITATION = (
    "Find the words that the model attends to",
    "Even those that occur once, and that it never met in training. Start with the sample, or "
    "upload your own reviews in the Reviews tab.",
)
_CHART_HELP = (
    "For the first model. Weight is aspect probability × attention. Click a point or a word."
)


def _filter(
    aspect: str,
    attention: str,
    polarity: str,
    search: str,
    fewest: float | None,
    most: float | None,
    unseen_only: bool,
    stop_words: bool,
) -> WordFilter:
    return WordFilter(
        aspect=aspect or None,
        attention=attention,
        polarity=polarity or None,
        min_count=max(1, whole_number(fewest)),
        max_count=whole_number(most) or None,
        search=str(search or ""),
        stop_words=stop_words,
        unseen_only=unseen_only,
    )


class WordsTab:
    def __init__(self, events: Events) -> None:
        with gr.Column(elem_classes="invitation") as self.invitation:
            html_block(heading(*_INVITATION))
            sample = gr.Button("Explore 150 invented reviews", variant="primary")
        FileOffer(events, "words")
        RunStatus(events, "words", models=2)
        message = html_block()
        with gr.Column(visible=False) as self.box:
            self.account = html_block()
            self._add_filters()
            with gr.Row():
                with gr.Column(scale=1, min_width=340):
                    html_block(heading("How often, and how strongly", _CHART_HELP))
                    self.chart = plot("word-chart")
                with gr.Column(scale=1, min_width=340):
                    self.lists = html_block(elem_id="word-lists")
            self.evidence = html_block("", "evidence")
            label = "Download these words as a lexicon (CSV)"
            events.download_button(label, _lexicon, self.filters, elem_classes="fit")

        outputs = [self.invitation, self.box, self.account, self.chart, self.lists, self.evidence]
        events.follow(View("words", "#words", _key, self.draw, outputs, self.filters, message))
        events.on([sample.click], lambda visitor: visitor.reviews.use_sample())
        # A text box sends no `input` for a deletion or a paste.
        changes = [c.change if isinstance(c, gr.Textbox) else c.input for c in self.filters]
        # The chart takes the browser longest, so the lists do not wait for it.
        listed = events.on(changes, self.refilter, self.filters, [self.lists, self.evidence])
        events.after(listed, self.replot, self.filters, [self.chart])
        events.on_pick("#words", _show_word, self.filters, [self.evidence])

    def _add_filters(self) -> None:
        with gr.Row():
            self.aspect = gr.Dropdown(
                label="Aspect", min_width=150, filterable=False, interactive=True
            )
            self.attention = gr.Dropdown(
                [
                    ("Topic (aspect attention)", "aspect"),
                    ("Opinion (sentiment attention)", "sentiment"),
                ],
                label="Kind of word",
                min_width=150,
                filterable=False,
            )
            self.polarity = gr.Dropdown(
                label="Polarity", min_width=150, filterable=False, interactive=True
            )
            search = gr.Textbox("", label="Search", placeholder="Part of a word", min_width=150)
        with gr.Row(elem_classes="switches"):
            fewest = gr.Number(1, label="At least (times)", precision=0, min_width=130)
            most = gr.Number(0, label="At most (0: any)", precision=0, min_width=130)
            unseen = gr.Checkbox(label="Only words never seen in training", min_width=150)
            stop_words = gr.Checkbox(label="Keep stop words and punctuation", min_width=150)
        self.filters: list[Any] = [
            *(self.aspect, self.attention, self.polarity, search, fewest, most, unseen, stop_words)
        ]

    def draw(
        self, visitor: Visitor, aspect: str, attention: str, polarity: str, *rest: Any
    ) -> Updates:
        """Keep the filters where they still apply. At first, take the commonest aspect."""
        results = _results(visitor)
        boxes = {self.invitation: shown(not visitor.state.analyzed), self.box: shown(results)}
        if not results:
            return boxes
        first = next(iter(results.values()))
        aspects = [(name, key) for key, name in plain_names(first.info.aspects).items()]
        aspects.insert(0, ("All together", _ALL))
        polarities = [(labelled(p, first.info.side(p)), p) for p in first.info.polarities]
        commonest = next(iter(first.summaries.aspects()["aspect"]), _ALL)
        aspect, polarity = among(aspect, aspects, commonest), among(polarity, polarities)
        chosen = _filter(aspect, attention, polarity, *rest)
        return {
            **boxes,
            self.account: account_of(visitor, results),
            self.aspect: gr.update(choices=aspects, value=aspect),
            self.polarity: gr.update(choices=[("Any", _ALL), *polarities], value=polarity),
            self.chart: _chart(first, chosen),
            **self._draw_lists(results, chosen),
        }

    def _draw_lists(self, results: dict[str, Analysis], chosen: WordFilter) -> Updates:
        (model, first), *_ = results.items()
        if not first.word_index.knows(chosen):
            return {self.lists: "", self.evidence: ""}
        indexes = {name: result.word_index for name, result in results.items()}
        tables = {
            name: index.table(chosen) for name, index in indexes.items() if index.knows(chosen)
        }
        notes = [
            tag("p.muted", f"{name} has no such aspect, polarity or attention.")
            for name in results
            if name not in tables
        ]
        word = next(iter(rank_words(tables[model], "mean", 1)["word"]), None)
        return {
            self.lists: join([word_lists(tables), *notes]),
            self.evidence: "" if word is None else word_detail(first, {"word": word}, chosen),
        }

    def refilter(self, visitor: Visitor, *filters: Any) -> Updates:
        visitor.workspace.remember("words", filters)
        results = _results(visitor)
        return self._draw_lists(results, _filter(*filters)) if results else {}

    def replot(self, visitor: Visitor, *filters: Any) -> Updates:
        first = next(iter(_results(visitor).values()), None)
        return {self.chart: _chart(first, _filter(*filters))} if first else {}


def _key(visitor: Visitor) -> object:
    return results_key(visitor, models=2)


def _results(visitor: Visitor) -> dict[str, Analysis]:
    """Return nothing until the first model has results."""
    results = visitor.analyses.results(visitor.models.selected)
    return results if visitor.models.selected[0] in results else {}


def _show_word(visitor: Visitor, sent: Pick, *filters: Any) -> str:
    result = _results(visitor).get(str(sent.get("model"))) or visitor.analyses.current()
    return word_detail(result, sent, _filter(*filters))


def _lexicon(visitor: Visitor, folder: Path, *filters: Any) -> Path:
    chosen = _filter(*filters)
    tables = [
        result.word_index.lexicon(chosen).assign(model=name, reviews=result.summaries.reviews)
        for name, result in _results(visitor).items()
        if result.word_index.knows(chosen)
    ]
    if not tables:
        raise InputError(f"This model has no {chosen.attention} attention (n/a).")
    write_table(pd.concat(tables).round(4), path := folder / "lexicon.csv")
    return path


def _chart(result: Analysis, chosen: WordFilter) -> PlotData:
    if not result.word_index.knows(chosen):
        return not_available(f"this model has no {chosen.attention} attention")
    strongest = strongest_words(result.word_index.table(chosen), MAX_POINTS)
    return words_chart(strongest, colour(chosen.polarity, result.info.side(chosen.polarity)))
