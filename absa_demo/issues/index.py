"""Which review has which theme, as arrays, so that a filter never goes back to the sentences."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from absa_demo.analysis.corpus import Corpus, Passage
from absa_demo.aspects.issue_lists import Kind
from absa_demo.issues.edits import Edits
from absa_demo.issues.reading import Reading

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

_SURE = 0.85  # of a sentence's side, before its review's rating is questioned


class IssueIndex:
    """A reading with the user's edits applied. Themes are numbered in the order of `names`."""

    def __init__(self, reading: Reading, corpus: Corpus, edits: Edits) -> None:
        self.reading, self.corpus = reading, corpus
        shown = edits.shown(reading.themes)
        kinds = {name: theme.kind for theme, name in shown.items()}
        self.names: list[str] = list(kinds)
        self.kinds: list[Kind] = list(kinds.values())
        self.discovered = {name for t, name in shown.items() if t.name in reading.discovered}
        sentences = reading.sentences.reset_index(drop=True)
        self.row_of: Numbers = sentences["row"].to_numpy()
        self.is_quotable: Flags = sentences["detail"].to_numpy() > 0
        self._texts = corpus.rows["text"].to_numpy()
        self._spans = sentences[["column", "start", "end"]].to_numpy()
        self.is_monthly = bool(
            (corpus.rows["date"].dropna().dt.day == 1).all()
        )  # no days are given

        # Of two equally good quotes, the later wins.
        recency = corpus.rows["date"].rank(pct=True).fillna(0).to_numpy()[self.row_of]
        merit = 1.5 * sentences["detail"].to_numpy() + recency
        is_loved = np.array([kind == "loved" for kind in self.kinds], dtype=bool)
        numbers = {theme.name: self.names.index(name) for theme, name in shown.items()}
        matches = reading.matches[reading.matches["theme"].isin(numbers)]
        hits = sentences[["key"]].reset_index(names="sentence").merge(matches, on="key")
        if denied := set(edits.denied):
            doubted = hits[hits["theme"].isin([name for name, _ in denied])]
            pairs = zip(doubted["theme"], map(self.text, doubted["sentence"]), strict=True)
            hits = hits.drop(doubted.index[[pair in denied for pair in pairs]])
        hits["theme"] = hits["theme"].map(numbers).astype(int)
        # The safest quote is one whose whole sentence, and whose rating, lean the theme's way.
        ratings = corpus.rows["rating"].rank(pct=True).fillna(0.5).to_numpy()[self.row_of]
        leaning = (sentences["side"] * sentences["confidence"]).to_numpy() + 1.5 * ratings
        way = np.where(is_loved[hits["theme"]], 1, -1)
        hits["merit"] = (
            merit[hits["sentence"]] + 1.5 * hits["strength"] + way * leaning[hits["sentence"]]
        )
        hits = hits.sort_values("merit", ascending=False, kind="stable")
        hits = hits.drop_duplicates(["sentence", "theme"])
        themes, found = hits["theme"].to_numpy(), hits["sentence"].to_numpy()
        self.sentences_of: list[Numbers] = [found[themes == n] for n in range(len(self.names))]
        self.has: Flags = np.zeros((len(corpus.rows), len(self.names)), dtype=bool)
        self.has[self.row_of[found], themes] = True

        sides, confidence = sentences["side"].to_numpy(), sentences["confidence"].to_numpy()
        complains, praises = sides < 0, sides > 0
        complains[found[~is_loved[themes]]] = True
        praises[found[is_loved[themes]]] = True
        order = np.argsort(-(merit + confidence), kind="stable")
        self.complaints: Numbers = order[complains[order]]
        self.has_complaint = self._reviews_with(complains)
        # The side of a review whose every opinion is on one side, and surely so at least once.
        is_sure, has_praise = confidence >= _SURE, self._reviews_with(praises)
        self.only_complains = self._reviews_with(is_sure & (sides < 0)) & ~has_praise
        self.only_praises = self._reviews_with(is_sure & (sides > 0)) & ~self.has_complaint

    def _reviews_with(self, sentences: Flags) -> Flags:
        return np.bincount(self.row_of[sentences], minlength=len(self.has)) > 0

    def of_kind(self, *kinds: Kind) -> list[int]:
        return [number for number, kind in enumerate(self.kinds) if kind in kinds]

    def text(self, sentence: int) -> str:
        _, start, end = self._spans[sentence]
        return str(self._texts[self.row_of[sentence]][start:end])

    def passages(self, sentences: Iterable[int]) -> list[Passage]:
        """Return sentences verbatim, each with the date, rating and group of its review."""
        numbers = list(sentences)
        rows = self.corpus.rows.take(self.row_of[numbers])
        facts = zip(
            *(rows[name].tolist() for name in ("text", "date", "rating", "group")), strict=True
        )
        passages = []
        for row, (text, *cells), span in zip(rows.index, facts, self._spans[numbers], strict=True):
            date, rating, group = (None if pd.isna(cell) else cell for cell in cells)
            column = self.reading.columns[span[0]] or None
            passages.append(Passage(row, text[span[1] : span[2]], date, rating, group, column))
        return passages
