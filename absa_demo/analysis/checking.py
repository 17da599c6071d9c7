"""The sentences that a user is asked to check, and how often a model agrees with the answers."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice

import numpy as np

from absa_demo.analysis.column_prior import apply_side
from absa_demo.analysis.predictions import ReviewPrediction, predict_reviews, shuffled_cells
from absa_demo.corpus.corrections import Correction
from absa_demo.corpus.filters import wilson
from absa_demo.data.labels.codes import ABSENT
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.inference.analyzer import Analyzer
from absa_demo.inference.prediction import Sentence
from absa_demo.schema import Span, is_word
from absa_demo.text.tokens import word_keys

HELD_OUT_EVERY = 5
_POOL_CHARACTERS, _QUEUE_LENGTH = 150_000, 400
_MAX_SENTENCE_CHARACTERS = 5000
_NEAR_DUPLICATE = 0.6  # the share of two sentences' words that they have in common
_SHARPNESS = 3.0  # at half the threshold, a sentence is an eighth as likely to be drawn


@dataclass(frozen=True)
class Question:
    answer: Correction  # the model's, with a label for every aspect
    review: str
    span: Span  # of the sentence in the review
    row: int


def build_queue(
    analyzer: Analyzer, reviews: Reviews, earlier: Sequence[Correction]
) -> list[Question]:
    """Return sentences from all over the file, unlike those that were checked or skipped.

    Every fifth is drawn at random and held out, so that it shows how the model does on any.
    """
    pool = list(_pool(analyzer, reviews, len(earlier)))
    texts, taken = [each.answer.text for each, _ in pool], {check.text for check in earlier}
    fresh = {texts[at]: at for at in reversed(range(len(pool))) if texts[at] not in taken}
    shuffled = random.Random(0).sample(list(fresh.values()), len(fresh))
    held_out = shuffled[: min(len(fresh), _QUEUE_LENGTH) // HELD_OUT_EVERY]
    order = most_teaching([sentence for _, sentence in pool], analyzer.config.threshold)
    chosen = distinct(order, texts, [*taken, *(texts[at] for at in held_out)])
    queue = [pool[at][0] for at in islice(chosen, _QUEUE_LENGTH - len(held_out))]
    for number, at in enumerate(held_out, 1):
        question = pool[at][0]
        answer = replace(question.answer, is_held_out=True)
        queue.insert(number * HELD_OUT_EVERY - 1, replace(question, answer=answer))
    return queue


def _pool(analyzer: Analyzer, reviews: Reviews, seed: int) -> Iterator[tuple[Question, Sentence]]:
    """Yield the sentences of reviews that are drawn at random."""
    cells, size, drawn = shuffled_cells(reviews), 0, {}
    for row in random.Random(seed).sample(list(cells), len(cells)):
        if size < _POOL_CHARACTERS:
            drawn[row] = cells[row]
            size += sum(len(cell.text) for cell in cells[row])
    for row, review in zip(drawn, predict_reviews(analyzer, drawn.values()), strict=True):
        yield from _questions(review, row)


def _questions(review: ReviewPrediction, row: int) -> Iterator[tuple[Question, Sentence]]:
    prediction, aspects = review.prediction, review.prediction.info.aspects
    for sentence, cell in zip(prediction.sentences, review.cells, strict=True):
        text = prediction.text[sentence.start : sentence.end]
        if is_word(text) and len(text) <= _MAX_SENTENCE_CHARACTERS:
            labels = dict.fromkeys(aspects, ABSENT)
            labels |= {
                aspects[at]: sentence.polarity(at) for at in prediction.detected_in(sentence)
            }
            answer = Correction(text, labels, cell.column, cell.side)
            yield Question(answer, prediction.text, (sentence.start, sentence.end), row), sentence


def distinct(order: Iterable[int], texts: Sequence[str], earlier: Iterable[str]) -> Iterator[int]:
    """Yield the indices in `order` whose texts are unlike each other and the `earlier` ones."""
    met = list(map(_word_set, earlier))
    for index in order:
        words = _word_set(texts[index])
        if words and all(
            len(words & other) < _NEAR_DUPLICATE * len(words | other) for other in met
        ):
            met.append(words)
            yield index


def _word_set(text: str) -> frozenset[str]:
    return frozenset(filter(is_word, word_keys(text)))


def most_teaching(sentences: Sequence[Sentence], threshold: float) -> Iterator[int]:
    """Yield every sentence's index, those that would teach the model most first.

    Each aspect in turn draws a sentence near its threshold or above it. The very nearest are too
    much alike, and would never show a mistake that the model is sure of.
    """
    if not sentences:
        return
    probabilities = np.array([sentence.probabilities for sentence in sentences]).clip(1e-6, 1)
    chances = _SHARPNESS * np.log(np.minimum(probabilities / threshold, 1))
    draws = chances + np.random.default_rng(0).gumbel(size=chances.shape)
    taken: set[int] = set()
    for ranking in cycle(map(iter, (-draws).argsort(0).T)):
        index = next((int(at) for at in ranking if at not in taken), None)
        if index is None:
            return
        taken.add(index)
        yield index


@dataclass(frozen=True)
class Agreement:
    sentences: int
    right: int  # sentences in which every aspect and polarity is right
    mistakes: Counter[str]  # by aspect

    @property
    def interval(self) -> tuple[float, float]:
        low, high = wilson(np.array(self.right), self.sentences)
        return float(low), float(high)


def agreement(analyzer: Analyzer, checks: Sequence[Correction]) -> Agreement | None:
    """Score the model on the held-out checks, if it can be scored on any."""
    held_out = [check for check in checks if check.is_held_out and check.labels_for(analyzer.info)]
    right, mistakes = 0, Counter[str]()
    for check, prediction in zip(held_out, analyzer.predict(c.text for c in held_out), strict=True):
        detected = apply_side(prediction, check.side).detected
        answer = {result.aspect: result.polarity for result in detected}
        labels = check.labels_for(analyzer.info)
        wrong = [name for name, label in labels.items() if answer.get(name, ABSENT) != label]
        right += not wrong
        mistakes.update(wrong)
    return Agreement(len(held_out), right, mistakes) if held_out else None
