"""Turns Predictions into the rows of a Corpus.

Only the attention of detected aspects is kept, so memory follows the text and not the number of
aspects.
"""

from array import array
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import count

import numpy as np
import pandas as pd

from absa_demo.corpus.corpus import (
    MENTIONS,
    OCCURRENCES,
    PLACE,
    SENTENCES,
    WORDS,
    Columns,
    Corpus,
    sentence_key,
    stack,
    storable,
    table_of,
)
from absa_demo.inference.prediction import Prediction, Sentence
from absa_demo.schema import NEGATIVE, Meaning, ModelInfo, word_key
from absa_demo.text.words import NEGATIONS, is_filler

_NEGATION_REACH = 3  # words
_HARM_TITLES = {"fraud": "Fraud or theft"}
_Record = tuple[object, ...]


class CorpusBuilder:
    def __init__(self, info: ModelInfo, training_words: Collection[str], words: bool) -> None:
        """Without `words`, mentions get no key words and no weights, which is much quicker."""
        self._info, self._training_words, self._keeps_words = info, training_words, words
        self._sentences: list[_Record] = []
        self._aspects: list[_Record] = []
        self._findings: list[_Record] = []
        self._vectors: list[array[float]] = []
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._word, self._start, self._end = array("i"), array("i"), array("i")
        self._weights = {"aspect": array("f"), "sentiment": array("f")}

    def add(
        self,
        row: int,
        prediction: Prediction,
        columns: Sequence[str],
        aspects: bool = True,
        meanings: bool = False,
    ) -> None:
        """Add a review's sentences, which are from these `columns`, and what they say."""
        for sentence, column in zip(prediction.sentences, columns, strict=True):
            start, end = sentence.start, sentence.end
            place = row, storable(column), start, end, sentence_key(prediction.text[start:end])
            self._add_sentence(place, sentence.meaning if meanings else None)
            if aspects and (detected := prediction.detected_in(sentence)):
                words = prediction.words(sentence) if self._keeps_words else ()
                self._add_aspects(place, sentence, detected, list(map(word_key, words)))

    def _add_sentence(self, place: _Record, meaning: Meaning | None) -> None:
        if meaning is None:
            self._sentences.append((*place, np.nan, np.nan, np.nan, -1))
            return
        scores = meaning.complaint, meaning.praise, meaning.specific
        self._sentences.append((*place, *scores, len(self._vectors)))
        self._vectors.append(meaning.vector)
        if meaning.harm:
            title = _HARM_TITLES.get(meaning.harm, meaning.harm.capitalize())
            self._findings.append((*place, "harm", title, NEGATIVE, meaning.complaint))

    def _add_aspects(
        self, place: _Record, sentence: Sentence, aspects: list[int], keys: list[str]
    ) -> None:
        numbers = array("i", [self._numbers[key] for key in keys])
        telling = [position for position, key in enumerate(keys) if not is_filler(key)]
        for aspect in aspects:
            probability, first = sentence.probabilities[aspect], len(self._word)
            key_words = (
                self._add_words(sentence, aspect, numbers, keys, telling) if keys else ("", "")
            )
            said = self._info.aspects[aspect], sentence.polarity(aspect), probability
            confidence = probability * max(sentence.sentiment(aspect))
            self._aspects.append((*place, *said, confidence, *key_words, first, len(self._word)))

    def _add_words(
        self,
        sentence: Sentence,
        aspect: int,
        numbers: "array[int]",
        keys: list[str],
        telling: list[int],
    ) -> tuple[str, str]:
        """Keep each word's weights for an aspect, and return the subject and the opinion."""
        self._word += numbers
        self._start += sentence.starts
        self._end += sentence.ends
        shares = {name: sentence.attention(aspect, name) for name in self._info.attentions}
        probability = sentence.probabilities[aspect]
        for name, weights in self._weights.items():
            weights.extend([probability * x for x in shares.get(name, [0.0] * len(keys))])
        subject = _strongest(telling, shares.get("aspect"), shares.get("sentiment"))
        opinion = _strongest(telling, shares.get("sentiment"), shares.get("aspect"))
        return "" if subject is None else storable(keys[subject]), storable(_opinion(keys, opinion))

    def finish(self, reviews: pd.DataFrame) -> Corpus:
        def table(columns: Columns, rows: list[_Record], names: str) -> pd.DataFrame:
            return table_of(columns, pd.DataFrame(rows, columns=[*PLACE, *names.split()]))

        of_aspects = "name polarity probability confidence subject opinion first last"
        mentions = [
            table(MENTIONS, self._aspects, of_aspects),
            table(MENTIONS, self._findings, "kind name polarity confidence"),
        ]
        found = {"word": self._word, "start": self._start, "end": self._end, **self._weights}
        words = [(storable(word), word in self._training_words) for word in self._numbers]
        return Corpus(
            self._info,
            reviews,
            table(SENTENCES, self._sentences, "complaint praise specific vector"),
            stack(mentions),
            table_of(OCCURRENCES, pd.DataFrame({n: np.asarray(v) for n, v in found.items()})),
            table_of(WORDS, pd.DataFrame(words, columns=list(WORDS))),
            np.array(self._vectors, "f2") if self._vectors else np.empty((0, 0), "f2"),
        )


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
