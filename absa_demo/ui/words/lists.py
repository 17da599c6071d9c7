"""The ranked lists of words."""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from absa_demo.analysis.words import rank_words
from absa_demo.ui.shared.markup import Html, heading, join, table, tag
from absa_demo.ui.shared.widgets import pick

_TOP = 20
_SLIPS = "If misspellings lead the lists, raise “Occurs at least”."
_RANKINGS = (
    ("rare", "Rare finds", "Mean weight × rarity in the language."),
    ("significant", "Core words", "Mean weight × log count: the paper's “significant”."),
    ("mean", "Strongest", "Mean weight alone, as in the paper."),
)


def word_lists(tables: dict[str, pd.DataFrame]) -> Html:
    """Show the rankings side by side or, for two models, the models under each ranking."""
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
    is_merged = any("merged" in words for words in tables.values())
    key = "◆ never seen in training" + "\u2003+2 counts two more spellings" * is_merged
    rankings = tag("div.rankings" + ".compared" * (len(tables) > 1), *sections)
    return join([rankings, tag("p.muted", key), tag("p.muted", _SLIPS)])


def _marks(row: dict[Hashable, Any]) -> Html:
    others = row.get("merged", "").split()
    merged = tag("small", f" +{len(others)}", title=", ".join(others)) if others else ""
    return join([merged, "" if row["seen"] else tag("small", " ◆", title="never seen in training")])


def _list(model: str, words: pd.DataFrame, common: set[str]) -> Html:
    rows = [
        [
            tag(
                "button.link.fills" + ("" if row["word"] in common else ".only"),
                row["word"][:40],
                _marks(row),
                data_pick=pick(word=row["word"], model=model),
            ),
            f"{row['count']:,}",
            f"{row['weight']:.2f}",
        ]
        for row in words.to_dict("records")
    ]
    return table(["Word", "Times", "Weight"], rows, "figures.ranked")
