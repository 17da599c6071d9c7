"""Proposes aspects for some reviews: candidates come from their words, and a model tries them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from absa_demo.analysis.analyze import as_table
from absa_demo.analysis.auto import language_of, reader_for, votes_for_lists, winning_list
from absa_demo.aspects.domains import spread
from absa_demo.aspects.named import NamedAspect
from absa_demo.aspects.topics import Candidates, find_candidates
from absa_demo.data.files.source import StrPath
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import open_reviews, stream_reviews
from absa_demo.inference.advice import language_advice
from absa_demo.inference.analyzer import Analyzer
from absa_demo.inference.naming import require_naming
from absa_demo.schema import InputError, word_key
from absa_demo.text.language import language_name
from absa_demo.text.tokens import has_words
from absa_demo.text.words import content_lemmas, lemma

MAX_SUGGESTIONS = 15
_REVIEWS_READ, _REVIEW_CHARACTERS = 1000, 2000  # for their words
_CHARACTERS_TRIED, _CHARACTERS_A_TEXT = 55_000, 50  # by the model, whose time grows with both

# Of the sentences where the model finds an aspect, so many must hold its name or a hint.
# With fewer, it is a catch-all, or the model is finding something else.
_MIN_NAMED, _MIN_NAMED_IF_LISTED = 0.25, 0.1
_MIN_FURTHER_SHARE = 0.03  # of the reviews; rarer topics are mostly chance
_COVERED = 0.6  # of a topic's sentences; if one aspect has so many, the topic is part of it
_SYNONYMS = 0.55  # the cosine of two names' capsules
_MIN_SHARE, _MIN_REVIEWS = 0.015, 3
_OPINION_ATTENTION = 0.4
_EXAMPLE_WORDS = range(6, 26)


@dataclass(frozen=True, kw_only=True)
class Suggestion(NamedAspect):
    """A proposed aspect. A list of them can be given to `Analyzer.with_aspects`."""

    share: float  # of the reviews that were read
    example: str  # a sentence of one of them

    @property
    def aspect(self) -> str:
        return self.name

    def to_dict(self) -> dict[str, Any]:
        return {
            "aspect": self.name,
            "share": round(self.share, 4),
            "example": self.example,
            "hints": list(self.hints),
        }


class Trial:
    """A model's run with candidate aspects over a few reviews, and what it shows of each."""

    def __init__(
        self, analyzer: Analyzer, aspects: Sequence[NamedAspect], texts: Sequence[str]
    ) -> None:
        predictions = analyzer.with_aspects(aspects).predict(texts)
        self._columns = {aspect: column for column, aspect in enumerate(aspects)}
        self._texts = texts
        self._named: dict[NamedAspect, NDArray[np.bool_]] = {}
        self._sentences = [sentence for each in predictions for sentence in each.sentences]
        self._reviews = np.array([n for n, each in enumerate(predictions) for _ in each.sentences])
        self._words = [
            [lemma(word_key(w)) for w in p.words(s)] for p in predictions for s in p.sentences
        ]
        self._probabilities = np.array([sentence.probabilities for sentence in self._sentences])
        self._detected = self._probabilities >= analyzer.config.threshold  # (sentences, aspects)

    def share(self, aspect: NamedAspect) -> float:
        """Return the share of the reviews that mention the aspect."""
        return len(np.unique(self._reviews[self._found(aspect)])) / len(self._texts)

    def is_common(self, aspect: NamedAspect) -> bool:
        """Tell whether enough reviews mention the aspect. In a handful, one is enough."""
        reviews = len(self._texts)
        return self.share(aspect) >= max(_MIN_SHARE, min(_MIN_REVIEWS, 1 + reviews // 20) / reviews)

    def named_share(self, aspect: NamedAspect) -> float:
        """Return the share of an aspect's sentences that hold its name or a hint."""
        return float(self._naming(aspect)[self._found(aspect)].mean())

    def overlap(self, aspect: NamedAspect, other: NamedAspect) -> float:
        """Return the share of the sentences that name the aspect in which the other is found."""
        return float(self._found(other)[self._naming(aspect) & self._found(aspect)].mean())

    def is_opinion(self, aspect: NamedAspect) -> bool:
        """Tell whether the model takes the name itself for the judgement, as with "great"."""
        name, weights = content_lemmas(aspect.name), []
        for at in np.flatnonzero(self._naming(aspect)):
            attention = self._sentences[at].attention(self._columns[aspect], "sentiment")
            words = zip(self._words[at], attention, strict=True)
            weights.append(sum(weight for word, weight in words if word in name))
        return float(np.mean(weights)) >= _OPINION_ATTENTION

    def example(self, aspect: NamedAspect) -> str:
        """Return a sentence of a handy length that is surely about the aspect, and little else."""
        naming = self._naming(aspect)
        clarity = self._probabilities[:, self._columns[aspect]] / (1 + self._probabilities.mean(1))
        best = max(
            np.flatnonzero(self._found(aspect)),
            key=lambda at: (naming[at], len(self._words[at]) in _EXAMPLE_WORDS, clarity[at]),
        )
        sentence = self._sentences[best]
        return str(self._texts[self._reviews[best]][sentence.start : sentence.end])

    def _found(self, aspect: NamedAspect) -> NDArray[np.bool_]:
        return self._detected[:, self._columns[aspect]]

    def _naming(self, aspect: NamedAspect) -> NDArray[np.bool_]:
        """Tell which sentences hold all the words of the name, or of a hint."""
        if aspect not in self._named:
            phrases = [*aspect.name.split(" and "), *aspect.hints]
            wanted = list(filter(None, map(content_lemmas, phrases)))
            self._named[aspect] = np.array(
                [any(phrase.issubset(words) for phrase in wanted) for words in self._words]
            )
        return self._named[aspect]


def suggest_aspects(
    reviews: pd.DataFrame | StrPath | Iterable[str],
    *,
    analyzer: Analyzer | None = None,
    text_column: str | Sequence[str] | None = None,
) -> list[Suggestion]:
    """Propose aspects for a DataFrame, a file or a list of texts, the commonest first."""
    columns = (text_column,) if isinstance(text_column, str) else tuple(text_column or ())
    if isinstance(reviews, str | PathLike):
        opened = stream_reviews(Path(reviews), ReviewOptions(text=columns))
    elif isinstance(reviews, pd.DataFrame):
        opened = open_reviews(as_table(reviews), ReviewOptions(text=columns))
    elif isinstance(reviews, Iterable) and (texts := list(reviews)):
        table = as_table(pd.DataFrame({"text": texts}))
        opened = open_reviews(table, ReviewOptions(text=("text",)))
    else:
        raise InputError("There are no reviews. Give a DataFrame, a file or a list of texts.")
    return suggest(analyzer or Analyzer.from_pretrained(reader_for(opened.sample)), opened.sample)


def suggest(analyzer: Analyzer, texts: Sequence[str]) -> list[Suggestion]:
    """Propose aspects for the texts, of which it reads a sample, with a model that takes names."""
    require_naming(analyzer.checkpoint, analyzer.name)
    texts = [text[:_REVIEW_CHARACTERS] for text in spread(texts, _REVIEWS_READ) if has_words(text)]
    if not texts:
        return []
    language = language_of(texts)
    if language != "en" and not analyzer.config.languages and language != analyzer.config.language:
        advice = language_advice(language, analyzer.name, takes_names=True)
        raise InputError(
            f"These reviews are in {language_name(language)}, which the model "
            f"'{analyzer.name}' does not read. {advice}"
        )
    cost = sum(len(text) + _CHARACTERS_A_TEXT for text in texts)
    tried = spread(texts, len(texts) * _CHARACTERS_TRIED // cost)
    if language != "en":
        trial, chosen = _choose_a_list(analyzer, tried)
    elif any(candidates := find_candidates(texts)):
        trial, chosen = _choose_by_words(analyzer, candidates, tried)
    else:
        return []
    commonest = sorted(chosen, key=trial.share, reverse=True)[:MAX_SUGGESTIONS]
    return [
        Suggestion(each.name, each.hints, share=trial.share(each), example=trial.example(each))
        for each in commonest
    ]


def _choose_by_words(
    analyzer: Analyzer, candidates: Candidates, texts: Sequence[str]
) -> tuple[Trial, list[NamedAspect]]:
    """Keep the list's aspects that come up, and then each further one that adds something."""
    trial = Trial(analyzer, [*candidates.listed, *candidates.further], texts)
    chosen = [
        aspect
        for aspect in candidates.listed
        if trial.is_common(aspect) and trial.named_share(aspect) >= _MIN_NAMED_IF_LISTED
    ]
    further = [
        aspect
        for aspect in candidates.further
        if trial.is_common(aspect)
        and trial.share(aspect) >= _MIN_FURTHER_SHARE
        and trial.named_share(aspect) >= _MIN_NAMED
        and not trial.is_opinion(aspect)
    ]
    meanings = {aspect: analyzer.capsules([aspect.name])[0] for aspect in chosen + further}
    for aspect in further:
        if not any(
            trial.overlap(aspect, other) >= _COVERED
            or meanings[aspect] @ meanings[other] >= _SYNONYMS
            for other in chosen
        ):
            chosen.append(aspect)
    return trial, chosen


def _choose_a_list(analyzer: Analyzer, texts: Sequence[str]) -> tuple[Trial, list[NamedAspect]]:
    """For languages other than English: the model picks a ready list, and tries it."""
    best = winning_list(votes_for_lists(analyzer, texts), texts)
    trial = Trial(analyzer, best.aspects, texts)
    return trial, list(filter(trial.is_common, best.aspects))
