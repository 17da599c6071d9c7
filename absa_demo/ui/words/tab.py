"""Words: the words that a model attends to, as in section 5 of the AS-Capsules paper."""

from pathlib import Path

import gradio as gr
import pandas as pd

from absa_demo.analysis.words import rank_words
from absa_demo.data.files.export import write_table
from absa_demo.schema import MAIN_ATTENTIONS, InputError
from absa_demo.server.answers import nearest_words
from absa_demo.server.storage.tasks import UPLOADING
from absa_demo.server.visitor import Visitor
from absa_demo.ui.reviews.choices import results_key
from absa_demo.ui.reviews.file import add_run_status
from absa_demo.ui.reviews.filter_bar import add_filter_bar
from absa_demo.ui.shared.page import Page, Updates
from absa_demo.ui.shared.palette import ATTENTION_NAMES
from absa_demo.ui.shared.templates import render
from absa_demo.ui.words.choices import OpenedWord, WordFilters, analyses
from absa_demo.ui.words.word_map import word_map

_LISTED = 20  # words in each list
_FOLDED = ("polarity", "min_count", "max_count", "unseen_only", "stop_words", "merge")
_SENTENCES = 50  # on a page


def add_words_tab(page: Page) -> None:
    more = gr.Accordion("More filters", open=False, visible=False, render=False, elem_id="more")

    def draw_top(visitor: Visitor) -> tuple[str, Updates]:
        return _draw_controls(visitor), {more: gr.update(visible=bool(analyses(visitor)))}

    add_run_status(page, "words", models=2)
    page.view("word-controls", draw_top, _controls_key, [more])
    with more.render():
        page.view("word-filters", _draw_filters, _key)
        add_filter_bar(page, "words")
    page.view("word-results", _draw_lists, _key)
    page.view("word-detail", _draw_detail, lambda visitor: (_key(visitor), OpenedWord.of(visitor)))
    page.choices(WordFilters, OpenedWord)
    page.actions(clear_word_filters)
    page.downloads(write_lexicon)


def _key(visitor: Visitor) -> object:
    return results_key(visitor, models=2), WordFilters.of(visitor)


def _has_nothing(visitor: Visitor) -> bool:
    return visitor.state.file is None and not visitor.tasks.running(UPLOADING)


def _controls_key(visitor: Visitor) -> object:
    return _key(visitor), _has_nothing(visitor)


def _draw_controls(visitor: Visitor) -> str:
    if _has_nothing(visitor):
        return render("words/tab.html#invitation")
    kinds = [(ATTENTION_NAMES[name], name) for name in MAIN_ATTENTIONS]
    return _render_filters(visitor, "words/tab.html#controls", kinds=kinds)


def _draw_filters(visitor: Visitor) -> str:
    return _render_filters(visitor, "words/tab.html#more_filters")


def _render_filters(visitor: Visitor, template: str, **values: object) -> str:
    filters, first = WordFilters.of(visitor), next(iter(analyses(visitor).values()), None)
    if first is None:
        return ""
    chosen = filters.applied_to(first)
    return render(template, filters=filters, chosen=chosen, info=first.info, **values)


def _draw_lists(visitor: Visitor) -> str:
    if not (results := analyses(visitor)):
        return ""
    (model, first), *_ = results.items()
    chosen = WordFilters.of(visitor).applied_to(first)
    indexes = {name: analysis.word_index for name, analysis in results.items()}
    tables = {name: index.table(chosen) for name, index in indexes.items() if index.knows(chosen)}
    lists = {
        ranking: {name: rank_words(table, ranking, _LISTED) for name, table in tables.items()}
        for ranking in ("rare", "significant", "mean")
    }
    return render(
        "words/tab.html#rankings",
        model=model,
        analysis=first,
        chosen=chosen,
        kind=ATTENTION_NAMES[chosen.attention].lower(),
        reviews=visitor.state.filter.describe(),
        lacking=[name for name in results if name not in tables],
        is_empty=all(table.empty for table in tables.values()),
        lists={
            ranking: {name: words.to_dict("records") for name, words in own.items()}
            for ranking, own in lists.items()
        },
        map=word_map(tables[model], first.info, chosen) if model in tables else None,
        opened=OpenedWord(),
    )


def clear_word_filters(visitor: Visitor) -> None:
    """Clear the filters that are folded away, but not those of the reviews."""
    WordFilters.change(visitor, **WordFilters().model_dump(include=set(_FOLDED)))


def write_lexicon(visitor: Visitor, folder: Path) -> Path:
    chosen = WordFilters.of(visitor).applied_to(visitor.analyses.current())
    tables = [
        analysis.word_index.lexicon(chosen).assign(model=name, reviews=analysis.summaries.reviews)
        for name, analysis in analyses(visitor).items()
        if analysis.word_index.knows(chosen)
    ]
    if not tables:
        raise InputError(f"This model has no {chosen.attention} attention (n/a).")
    write_table(pd.concat(tables).round(4), path := folder / "lexicon.csv")
    return path


def _draw_detail(visitor: Visitor) -> str:
    """Show one word's sentences, its nearest known words, and which groups use it."""
    opened, results = OpenedWord.of(visitor), analyses(visitor)
    if not results:
        return ""
    first = visitor.models.selected[0]
    chosen = WordFilters.of(visitor).applied_to(results[first])
    knowing = [name for name, each in results.items() if each.word_index.knows(chosen)]
    if first not in knowing:
        return ""
    model = opened.model if opened.model in knowing else first
    analysis, index = results[model], results[model].word_index
    table = index.table(chosen)
    listed = set(table["word"].tolist())
    if not listed:
        return ""
    if not (is_clicked := opened.word in listed):
        best = [*rank_words(table, "rare", 1)["word"], *rank_words(table, "mean", 1)["word"]]
        opened = OpenedWord(word=next(iter(best), min(listed)), model=model)
    word = opened.word
    passages, total = index.passages(word, chosen, _SENTENCES, opened.offset)
    return render(
        "words/tab.html#detail",
        opened=opened,
        is_clicked=is_clicked,
        model=model,
        found=analysis.findings,
        others=index.forms(word, chosen)[1:],
        passages=passages,
        total=total,
        size=_SENTENCES,
        near=nearest_words(visitor, model, analysis, word),
        listed=listed,
        groups=index.groups(word, chosen).to_dict("records"),
        division=index.division(word, chosen),
    )
