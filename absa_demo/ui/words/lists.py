"""The ranked lists of words, and one word in detail."""

import pandas as pd

from absa_demo.insights.analysis import Analysis
from absa_demo.insights.words import WordFilter, rank_words
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.events import Pick
from absa_demo.ui.shared.markup import Html, heading, join, table, tag
from absa_demo.ui.shared.palette import colour, labelled
from absa_demo.ui.shared.passages import PAGE, offset_of, passage_list
from absa_demo.ui.shared.widgets import pick

_TOP = 20
_RANKINGS = (
    ("mean", "Rare finds", "By mean weight."),
    ("significant", "Significant", "By mean weight × log frequency."),
)


def word_lists(tables: dict[str, pd.DataFrame]) -> Html:
    """Show the two rankings side by side or, for two models, the models under each ranking."""
    if all(words.empty for words in tables.values()):
        return tag("p.empty", "No word passes these filters.")
    sections = []
    for ranking, title, help_text in _RANKINGS:
        ranked = {name: rank_words(words, ranking, _TOP) for name, words in tables.items()}
        common = set.intersection(*(set(words["word"]) for words in ranked.values()))
        lists = [_list(name, words, common) for name, words in ranked.items()]
        if len(ranked) > 1:
            help_text += f" Both models list {len(common)}; the others are in bold."
            columns = (
                tag("div", tag("h4", n), shown) for n, shown in zip(ranked, lists, strict=True)
            )
            lists = [tag("div.pair.always", *columns)]
        sections.append(tag("div", heading(title, help_text), *lists))
    key = tag("p.muted", "◆ never seen in training")
    return join([tag("div.pair" if len(tables) == 1 else "div", *sections), key])


def _list(model: str, words: pd.DataFrame, common: set[str]) -> Html:
    rows = [
        [
            tag(
                "button.link.fills" + ("" if row["word"] in common else ".only"),
                row["word"][:40],
                "" if row["seen"] else tag("small", " ◆", title="never seen in training"),
                data_pick=pick(word=row["word"], model=model),
            ),
            f"{row['count']:,}",
            f"{row['weight']:.2f}",
        ]
        for row in words.to_dict("records")
    ]
    return table(["Word", "Times", "Weight"], rows, "figures.ranked")


def word_detail(result: Analysis, sent: Pick, chosen: WordFilter) -> Html:
    """Show the word that was clicked in its sentences, and how its weight divides."""
    word, names, side = str(sent.get("word")), plain_names(result.info.aspects), result.info.side
    division = result.word_index.division(word, chosen.attention)
    rows = []
    for aspect, total, parts in division:
        segments = (
            tag(
                "span",
                style=f"width:{share:.1%};background:{colour(polarity, side(polarity))}",
                title=f"{labelled(polarity, side(polarity))}: {share:.0%}",
            )
            for polarity, _, share in parts
        )
        counts = (
            f"{labelled(polarity, side(polarity))[0]} {count:,}" for polarity, count, _ in parts
        )
        bar = tag("div.division", *segments)
        rows.append([names[aspect], bar, f"{total:.0%}", "  ".join(counts)])
    passages = result.word_index.passages(word, chosen, PAGE, offset_of(sent))
    return tag(
        "div.pair.word-detail",
        tag(
            "div",
            tag("h3", f"“{word}” in its sentences"),
            passage_list(result.corpus, *passages, sent),
        ),
        tag(
            "div",
            heading("How its weight divides", "Among all aspects, whatever the filters."),
            table(["Aspect", "", "Share", "Times"], rows),
        ),
    )
