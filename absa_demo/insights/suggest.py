"""Proposes aspects for some reviews: candidates come from their words, and a model tries them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from absa_demo.aspects.candidates import Candidates, find_candidates, stems
from absa_demo.aspects.domains import spread
from absa_demo.aspects.syntax import NamedAspect
from absa_demo.aspects.topics import singular
from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL
from absa_demo.data.files.source import StrPath
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import open_reviews, stream_reviews
from absa_demo.inference.analyzer import Analyzer
from absa_demo.inference.naming import require_naming
from absa_demo.insights.run import as_table
from absa_demo.schema import InputError, Prediction, Sentence

MAX_SUGGESTIONS = 15
_REVIEWS_READ, _CHARACTERS_READ = 1000, 70_000  # for their words, and by the model
_REVIEW_CHARACTERS = 2000
_MIN_SHARE, _MIN_REVIEWS = 0.01, 3
_COVERED = 0.6  # of a topic's sentences; if one aspect has so many, the topic is part of it
_SYNONYMS = 0.62  # the cosine of two capsules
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
    return suggest(analyzer or Analyzer.from_pretrained(ANY_ASPECT_MODEL), opened.sample)


def suggest(analyzer: Analyzer, texts: Sequence[str]) -> list[Suggestion]:
    """Propose aspects for the texts, of which it reads a sample, with a model that takes names."""
    require_naming(analyzer.checkpoint, analyzer.name)
    texts = [text[:_REVIEW_CHARACTERS] for text in spread(texts, _REVIEWS_READ)]
    candidates = find_candidates(texts)
    if not candidates.aspects:
        return []
    texts = spread(texts, len(texts) * _CHARACTERS_READ // sum(map(len, texts)))
    trial = _Trial(analyzer.with_aspects(candidates.aspects).predict(texts))
    return _choose(candidates, trial, analyzer.capsules(a.name for a in candidates.aspects))


class _Trial:
    """What a model found of each candidate in each sentence."""

    def __init__(self, predictions: list[Prediction]) -> None:
        self._predictions = predictions
        self._sentences = [(p, sentence) for p in predictions for sentence in p.sentences]
        self._reviews = np.array([n for n, p in enumerate(predictions) for _ in p.sentences])
        self._words = [list(map(singular, p.words(sentence))) for p, sentence in self._sentences]
        self._probabilities = np.array([sentence.probabilities for _, sentence in self._sentences])
        self.detected = self._probabilities >= predictions[0].threshold  # (sentences, candidates)

    def reviews(self, candidate: int) -> int:
        return len(np.unique(self._reviews[self.detected[:, candidate]]))

    def share(self, candidate: int) -> float:
        return self.reviews(candidate) / len(self._predictions)

    def is_common(self, candidate: int) -> bool:
        enough = min(_MIN_REVIEWS, 1 + len(self._predictions) // 20)
        return self.reviews(candidate) >= enough and self.share(candidate) >= _MIN_SHARE

    def naming(self, *phrases: str) -> NDArray[np.bool_]:
        """Tell which sentences hold all the words of one of the phrases."""
        wanted = [stems(phrase) for phrase in phrases]
        return np.array([any(w.issubset(words) for w in wanted) for words in self._words])

    def is_opinion(self, candidate: int, name: str) -> bool:
        """Tell whether the model takes the name itself for the judgement, as with "great"."""
        wanted, weights = stems(name), []
        for at in np.flatnonzero(self.naming(name)):
            attention = self._sentences[at][1].attention(candidate, "sentiment")
            words = zip(self._words[at], attention, strict=True)
            weights.append(sum(weight for word, weight in words if word in wanted))
        return bool(weights) and float(np.mean(weights)) >= _OPINION_ATTENTION

    def example(self, candidate: int, aspect: NamedAspect) -> str:
        """Return a sentence of a handy length that is surely about the aspect, and little else."""
        naming, probabilities = self.naming(aspect.name, *aspect.hints), self._probabilities
        clarity = probabilities[:, candidate] / (1 + probabilities.mean(1))
        best = max(
            np.flatnonzero(self.detected[:, candidate]),
            key=lambda at: (naming[at], len(self._words[at]) in _EXAMPLE_WORDS, clarity[at]),
        )
        return _quote(*self._sentences[best])


def _quote(prediction: Prediction, sentence: Sentence) -> str:
    return prediction.text[sentence.start : sentence.end]


def _choose(
    candidates: Candidates, trial: _Trial, capsules: NDArray[np.float32]
) -> list[Suggestion]:
    """Keep the list's aspects that come up, and then each further one that adds something."""
    aspects = candidates.aspects
    common = [n for n in range(len(aspects)) if trial.is_common(n)]
    chosen = [n for n in common if n < len(candidates.listed)]
    for n in common[len(chosen) :]:
        name = aspects[n].name
        its_own = trial.naming(name) & trial.detected[:, n]
        if its_own.sum() < 2 or trial.is_opinion(n, name):
            continue
        is_covered = (trial.detected[its_own][:, chosen].mean(0) >= _COVERED).any()
        is_synonym = (capsules[chosen] @ capsules[n] >= _SYNONYMS).any()
        if not (is_covered or is_synonym):
            chosen.append(n)
    return [
        Suggestion(
            aspects[n].name,
            aspects[n].hints,
            share=trial.share(n),
            example=trial.example(n, aspects[n]),
        )
        for n in sorted(chosen, key=trial.share, reverse=True)[:MAX_SUGGESTIONS]
    ]
