"""One word in detail: its sentences, its nearest known words, and who uses it."""

from absa_demo.analysis.words import rank_words
from absa_demo.server.answers import nearest_words
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.templates import render
from absa_demo.ui.words.choices import OpenedWord, WordFilters, analyses

_SENTENCES = 50  # on a page


def word_detail(visitor: Visitor) -> str:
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
        "words/detail.html",
        opened=opened,
        is_clicked=is_clicked,
        model=model,
        info=analysis.info,
        others=index.forms(word, chosen)[1:],
        passages=passages,
        total=total,
        size=_SENTENCES,
        near=nearest_words(visitor, model, analysis, word),
        listed=listed,
        groups=index.groups(word, chosen).to_dict("records"),
        division=index.division(word, chosen),
    )
