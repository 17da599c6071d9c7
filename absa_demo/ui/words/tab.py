"""Words: section 5 of the AS-Capsules paper, by clicking."""

from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr
import pandas as pd

from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.words import WordFilter, rank_words, strongest_words
from absa_demo.data.files.export import write_table
from absa_demo.schema import InputError
from absa_demo.server.models.nearest import nearest_words
from absa_demo.server.visitor import Visitor
from absa_demo.ui.reviews.filter_bar import add_filter_bar
from absa_demo.ui.reviews.status import add_run_status, results_key
from absa_demo.ui.shared.aspect_choices import GROUPED, aspect_choices
from absa_demo.ui.shared.events import Events, Pick, Updates, View
from absa_demo.ui.shared.figures import saveable
from absa_demo.ui.shared.markup import Html, heading, join, tag
from absa_demo.ui.shared.opened import Opened
from absa_demo.ui.shared.palette import colour, labelled
from absa_demo.ui.shared.widgets import Choices, among, html_block, shown
from absa_demo.ui.words.charts import MAX_POINTS, words_chart
from absa_demo.ui.words.detail import word_detail
from absa_demo.ui.words.lists import word_lists

_ALL = ""
_INVITATION = (
    "Find the words that the model attends to",
    "Even those that occur once, and that it never met in training. Start with the sample, or "
    "upload your own reviews in the Reviews tab.",
)
_CHART_TITLE = "How often, and how strongly"
_CHART_HELP = "For the first model. Click a point or a word."
_KINDS = {"aspect": "Topic words", "sentiment": "Opinion words"}
_HELP = (
    "Topic words are the papers' aspect attention, and opinion words their sentiment attention. "
    "A word's weight is its attention × the aspect's probability."
)


def _times(typed: object) -> int:
    """Read a count as it is typed, and anything else as 0, which sets no limit."""
    digits = str(typed).strip().replace(",", "")
    return int(digits[:12]) if digits.isdecimal() else 0


def _filter(
    aspect: str,
    attention: str,
    polarity: str,
    search: str,
    fewest: str,
    most: str,
    unseen_only: bool,
    stop_words: bool,
    merge: bool = False,
) -> WordFilter:
    return WordFilter(
        aspect=aspect or None,
        attention=attention,
        polarity=polarity or None,
        min_count=max(1, _times(fewest)),
        max_count=_times(most) or None,
        search=str(search or ""),
        stop_words=stop_words,
        unseen_only=unseen_only,
        merge=bool(merge),
    )


class WordsTab:
    def __init__(self, events: Events) -> None:
        with gr.Column(elem_classes="invitation") as self.invitation:
            html_block(heading(*_INVITATION))
            sample = gr.Button("Explore 150 invented reviews", variant="primary")
        add_run_status(events, "words", models=2)
        add_filter_bar(events, "words")
        message = html_block()
        with gr.Column(visible=False) as self.box:
            self._add_filters()
            with gr.Row():
                with gr.Column(scale=7, min_width=340):
                    self.lists = html_block(elem_id="word-lists")
                with gr.Column(scale=5, min_width=340):
                    html_block(heading(_CHART_TITLE, _CHART_HELP))
                    self.chart = html_block(elem_id="word-chart")
            self.evidence = html_block("", "evidence")
            label = "Download these words as a lexicon (CSV)"
            events.download_button(label, _lexicon, self.filters, elem_classes="fit")

        outputs = [self.invitation, self.box, self.chart, self.lists, self.evidence]
        view = View("words", "#words", _key, self.draw, outputs, self.filters, message)
        events.follow(view)
        events.on([sample.click], lambda visitor: visitor.files.use_sample())
        # A text box sends no `input` for a deletion or a paste.
        changes = [c.change if isinstance(c, gr.Textbox) else c.input for c in self.filters]
        # A word's detail takes longest, so the lists and the chart do not wait for it.
        listed = events.on(changes, self.refilter, self.filters, [self.lists, self.chart])
        events.after(listed, _show_a_word, self.filters, [self.evidence])
        events.on_pick("#words", _OPENED.open, self.filters, [self.evidence])

    def _add_filters(self) -> None:
        with gr.Row():
            self.aspect = gr.Dropdown(
                label="Aspect",
                min_width=150,
                filterable=False,
                interactive=True,
                elem_classes=GROUPED,
            )
            self.attention = gr.Dropdown(
                [(label, name) for name, label in _KINDS.items()],
                label="Show",
                min_width=150,
                filterable=False,
            )
            self.polarity = gr.Dropdown(
                label="Polarity", min_width=150, filterable=False, interactive=True
            )
            search = gr.Textbox("", label="Search", placeholder="Part of a word", min_width=150)
        with gr.Row(elem_classes="switches"):
            # A number box cannot be empty: it shows 0.
            times = partial(gr.Textbox, max_lines=1, min_width=130, elem_classes="times")
            fewest = times("1", label="Occurs at least")
            most = times("", label="Occurs at most", placeholder="any")
            merge = gr.Checkbox(label="Merge plurals and misspellings", min_width=150)
            unseen = gr.Checkbox(label="Only words never seen in training", min_width=150)
            stop_words = gr.Checkbox(label="Keep stop words and punctuation", min_width=150)
        html_block(tag("p.muted", _HELP))
        self.filters: list[Any] = [self.aspect, self.attention, self.polarity, search]
        self.filters += [fewest, most, unseen, stop_words, merge]

    def draw(
        self, visitor: Visitor, aspect: str, attention: str, polarity: str, *rest: Any
    ) -> Updates:
        """Keep the filters where they still apply. At first, take the commonest aspect."""
        results = _results(visitor)
        boxes = {self.invitation: shown(not visitor.state.file), self.box: shown(results)}
        if not results:
            return boxes
        first = next(iter(results.values()))
        aspects = _aspects(first)
        polarities = [(labelled(p, first.info.side(p)), p) for p in first.info.polarities]
        commonest = next(iter(first.summaries.aspects()["aspect"]), _ALL)
        aspect, polarity = among(aspect, aspects, commonest), among(polarity, polarities)
        chosen = _filter(aspect, attention, polarity, *rest)
        return {
            **boxes,
            self.aspect: gr.update(choices=aspects, value=aspect),
            self.polarity: gr.update(choices=[("Any", _ALL), *polarities], value=polarity),
            **self._draw_lists(results, chosen),
            self.evidence: _show_a_word(visitor, aspect, attention, polarity, *rest),
        }

    def _draw_lists(self, results: dict[str, Analysis], chosen: WordFilter) -> Updates:
        (model, first), *_ = results.items()
        if not first.word_index.knows(chosen):
            lack = f"n/a: this model has no {chosen.attention} attention"
            return {self.lists: "", self.chart: tag("p.empty", lack)}
        indexes = {name: result.word_index for name, result in results.items()}
        tables = {
            name: index.table(chosen) for name, index in indexes.items() if index.knows(chosen)
        }
        notes = [
            tag("p.muted", f"{name} has no such aspect, polarity or attention.")
            for name in results
            if name not in tables
        ]
        return {
            self.lists: join([word_lists(tables), *notes]),
            self.chart: _chart(model, first, tables[model], chosen),
        }

    def refilter(self, visitor: Visitor, *filters: Any) -> Updates:
        visitor.workspace.remember("words", filters)
        results = _results(visitor)
        return self._draw_lists(results, _filter(*filters)) if results else {}


def _key(visitor: Visitor) -> object:
    return results_key(visitor, models=2)


def _results(visitor: Visitor) -> dict[str, Analysis]:
    """Return nothing until the first model has results."""
    results = visitor.analyses.results(visitor.models.selected)
    return results if visitor.models.selected[0] in results else {}


def _show_word(visitor: Visitor, sent: Pick, *filters: Any) -> str:
    results, model = _results(visitor), str(sent.get("model"))
    model = model if model in results else visitor.models.selected[0]
    result = results.get(model) or visitor.analyses.current()
    near = nearest_words(visitor, model, result, str(sent.get("word")))
    return word_detail(result, sent, _filter(*filters), near)


_OPENED = Opened("words-opened", _show_word)


def _show_a_word(visitor: Visitor, *filters: Any) -> str:
    """Show the word that was opened under these filters, or else the first."""
    first, chosen = next(iter(_results(visitor).values()), None), _filter(*filters)
    if not (first and first.word_index.knows(chosen)):
        return ""
    if opened := _OPENED.again(visitor, *filters):
        return opened
    words = rank_words(first.word_index.table(chosen), "rare", 1)["word"].tolist()
    return _show_word(visitor, {"word": words[0]}, *filters) if words else ""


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


def _aspects(result: Analysis) -> Choices:
    return [("All together", _ALL), *aspect_choices([result.info.aspects])]


def _chart(model: str, result: Analysis, words: pd.DataFrame, chosen: WordFilter) -> Html:
    if words.empty:
        return Html()
    hue = colour(chosen.polarity, result.info.side(chosen.polarity))
    about = next(name for name, value in _aspects(result) if value == (chosen.aspect or _ALL))
    shown = ", ".join(filter(None, [about, _KINDS[chosen.attention].lower(), chosen.polarity]))
    source = f"{shown}. {result.file.name}, by {model}."
    drawn = words_chart(strongest_words(words, MAX_POINTS), hue)
    return saveable("scatter", _CHART_TITLE, source, drawn)
