"""Many Predictions, kept as columns: what summaries and word lists are made from.

Only the attention of detected aspects is kept, so memory follows the text and not the number of
aspects.
"""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from absa_demo.schema import ModelInfo, Prediction, Sentence, word_key
from absa_demo.text.stop_words import NEGATIONS, is_filler

_NEGATION_REACH = 3


@dataclass(frozen=True)
class Passage:
    """A sentence with a weight on each word, ready to be highlighted."""

    row: int
    text: str
    date: pd.Timestamp | None
    rating: float | None
    group: str | None
    column: str | None = None  # where a review spans several: the one that the sentence is from
    aspect: str | None = None  # None for a review that matches no aspect
    polarity: str | None = None
    words: Sequence[tuple[int, int, float]] = ()  # start and end in `text`, and weight
    marked: Sequence[tuple[int, int]] = ()  # the occurrences of the word that was asked for
    is_checked: bool = False  # its polarity is the user's


@dataclass(frozen=True)
class Corpus:
    info: ModelInfo
    rows: pd.DataFrame  # as in a Part: text, date, rating, group, status, source
    verdicts: pd.DataFrame  # per review and detected aspect: row, aspect, polarity, probability
    # Per sentence and detected aspect: row, column, aspect, polarity, `confidence` in both,
    # `subject` and `opinion` (each attention's strongest word), and its occurrences `first:last`.
    mentions: pd.DataFrame
    occurrences: pd.DataFrame  # per word of a mention: word, start, end, and its two weights
    words: pd.DataFrame  # by the numbers in occurrences: word, and `seen` in training
    checked: pd.DataFrame | None = None  # each row and aspect that the user has judged, if any

    @cached_property
    def word_numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words["word"])}

    def review(self, row: int) -> Passage:
        """Return a whole review, with nothing highlighted."""
        cells = (self.rows[name][row] for name in ("date", "rating", "group"))
        date, rating, group = (None if pd.isna(cell) else cell for cell in cells)
        return Passage(row, self.rows["text"][row], date=date, rating=rating, group=group)

    def sentence(self, mention: int) -> str:
        """Return the text of a mention's sentence."""
        row, first, last = (self.mentions[name][mention] for name in ("row", "first", "last"))
        start, end = self.occurrences["start"].iloc[first], self.occurrences["end"].iloc[last - 1]
        return str(self.rows["text"][row][start:end])

    def passage(self, mention: int, attention: str | None, word: str | None = None) -> Passage:
        """Return a mention's sentence. With no `attention`, a word takes its larger weight."""
        about: Any = self.mentions.loc[mention]
        found = self.occurrences.iloc[about["first"] : about["last"]]
        offset = int(found["start"].iloc[0])
        spans = list(zip(found["start"] - offset, found["end"] - offset, strict=True))
        weights = found[attention] if attention else np.maximum(found["aspect"], found["sentiment"])
        number = self.word_numbers.get(word) if word else None
        review = self.review(int(about["row"]))
        return replace(
            review,
            text=review.text[offset : offset + spans[-1][1]],
            column=about["column"] or None,
            aspect=about["aspect"],
            polarity=about["polarity"],
            words=[(*span, weight) for span, weight in zip(spans, weights, strict=True)],
            marked=[span for span, n in zip(spans, found["word"], strict=True) if n == number],
            is_checked=bool(about.get("is_checked")),
        )


class CorpusBuilder:
    """Collects Predictions into a Corpus."""

    def __init__(self, info: ModelInfo, training_words: frozenset[str]) -> None:
        self._info, self._training_words = info, training_words
        self._verdicts: list[tuple[int, str, str | None, float]] = []
        self._mentions: list[tuple[int, str, str, str, float, str, str, int, int]] = []
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._word, self._start, self._end = array("i"), array("i"), array("i")
        self._weights = {"aspect": array("f"), "sentiment": array("f")}

    def add_verdicts(self, row: int, prediction: Prediction) -> None:
        self._verdicts += [(row, r.aspect, r.polarity, r.probability) for r in prediction.detected]

    def add_mentions(self, row: int, prediction: Prediction, columns: list[str]) -> None:
        for sentence, column in zip(prediction.sentences, columns, strict=True):
            if aspects := prediction.detected_in(sentence):
                self._add_sentence(row, column, prediction.words(sentence), sentence, aspects)

    def _add_sentence(
        self, row: int, column: str, words: Sequence[str], sentence: Sentence, aspects: list[int]
    ) -> None:
        keys = list(map(word_key, words))
        numbers = array("i", [self._numbers[key] for key in keys])
        telling = [position for position, key in enumerate(keys) if not is_filler(key)]
        for aspect in aspects:
            probability, first = sentence.probabilities[aspect], len(self._word)
            self._word += numbers
            self._start += sentence.starts
            self._end += sentence.ends
            shares = {}
            for name, weights in self._weights.items():
                if name in self._info.attentions:
                    shares[name] = sentence.attention(aspect, name)
                weights.extend([probability * x for x in shares.get(name, [0.0] * len(keys))])
            subject = _strongest(telling, shares.get("aspect"), shares.get("sentiment"))
            opinion = _strongest(telling, shares.get("sentiment"), shares.get("aspect"))
            self._mentions.append((
                row, column, self._info.aspects[aspect], sentence.polarity(aspect),
                probability * max(sentence.sentiment(aspect)),
                "" if subject is None else keys[subject], _opinion(keys, opinion),
                first, len(self._word),
            ))  # fmt: skip

    def finish(self, rows: pd.DataFrame) -> Corpus:
        verdict = {"row": int, "aspect": str, "polarity": str, "probability": float}
        mention = {
            "row": int,
            "column": object,
            "aspect": str,
            "polarity": str,
            "confidence": float,
        }
        mention |= {"subject": str, "opinion": str, "first": int, "last": int}
        columns = {"word": self._word, "start": self._start, "end": self._end, **self._weights}
        words = [(printable_word(word), word in self._training_words) for word in self._numbers]
        return Corpus(
            self._info,
            rows,
            pd.DataFrame(self._verdicts, columns=list(verdict)).astype(verdict),
            pd.DataFrame(self._mentions, columns=list(mention), dtype=object).astype(mention),
            pd.DataFrame({name: np.asarray(v) for name, v in columns.items()}, copy=False),
            pd.DataFrame(words, columns=["word", "seen"]).astype({"word": str, "seen": bool}),
        )


def join_corpora(corpora: Sequence[Corpus], rows: pd.DataFrame) -> Corpus:
    """Return the corpora of consecutive parts as one, over the given rows."""
    words = pd.concat(corpus.words for corpus in corpora).drop_duplicates("word", ignore_index=True)
    known, mentions, occurrences, offset = pd.Index(words["word"], dtype=object), [], [], 0
    for corpus in corpora:
        numbers = known.get_indexer(pd.Index(corpus.words["word"], dtype=object)).astype("int32")
        own, found = corpus.mentions, corpus.occurrences
        mentions.append(own.assign(first=own["first"] + offset, last=own["last"] + offset))
        occurrences.append(found.assign(word=numbers[found["word"]]))
        offset += len(found)
    return Corpus(
        info=corpora[0].info,
        rows=rows,
        verdicts=pd.concat([corpus.verdicts for corpus in corpora], ignore_index=True),
        mentions=pd.concat(mentions, ignore_index=True),
        occurrences=pd.concat(occurrences, ignore_index=True),
        words=words,
    )


def printable_word(word: str) -> str:
    return word.encode(errors="replace").decode()  # Arrow's strings refuse half an emoji


def _strongest(
    positions: list[int], own: Sequence[float] | None, other: Sequence[float] | None
) -> int | None:
    """Return the position with the most of its `own` attention.

    Half of the other attention counts against a word, or "service" would be a complaint.
    """
    if own is None:
        return None
    return max(positions, key=lambda at: own[at] - (other[at] / 2 if other else 0), default=None)


def _opinion(keys: list[str], position: int | None) -> str:
    """Return the word with its negation, or "not good" would be listed as the complaint "good"."""
    if position is None:
        return ""
    for before in reversed(keys[max(0, position - _NEGATION_REACH) : position]):
        if before in NEGATIONS:
            return f"{'not ' if before.isascii() else before}{keys[position]}"
        if before in (",", "but", "and", "，"):
            break
    return keys[position]
