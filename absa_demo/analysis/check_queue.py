"""The sentences of a file that a user is asked to check, each with the model's answer."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from absa_demo.analysis.checks import Check
from absa_demo.analysis.next_sentences import distinct, most_teaching
from absa_demo.analysis.predictions import ReviewPrediction, predict_reviews
from absa_demo.data.labels.codes import ABSENT
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import ANALYZED, Sentence, Span, is_word

HELD_OUT_EVERY = 5
_POOL_CHARACTERS, _QUEUE_LENGTH = 150_000, 400
_MAX_SENTENCE_CHARACTERS = 5000


@dataclass(frozen=True)
class Question:
    answer: Check  # the model's, with a label for every aspect
    review: str
    span: Span  # of the sentence in the review
    row: int


def build_queue(analyzer: Analyzer, reviews: Reviews, earlier: Sequence[Check]) -> list[Question]:
    """Return sentences from all over the file, unlike those that were checked or skipped.

    Every fifth is drawn at random and held out, so that it shows how the model does on any.
    """
    pool = list(_pool(analyzer, reviews, random.Random(len(earlier))))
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


def _pool(
    analyzer: Analyzer, reviews: Reviews, chooser: random.Random
) -> Iterator[tuple[Question, Sentence]]:
    """Yield the sentences of reviews that are drawn at random."""
    lengths = reviews.rows["text"][reviews.rows["status"] == ANALYZED].map(len)
    shuffled = lengths.sample(frac=1, random_state=chooser.randrange(2**32))
    drawn = shuffled.index[shuffled.cumsum() - shuffled < _POOL_CHARACTERS]
    for whole in reviews.parts():
        part = whole[whole.rows.index.to_series().isin(drawn)]
        for row, review in zip(part.rows.index, predict_reviews(analyzer, part, None), strict=True):
            yield from _questions(review, int(row), reviews)


def _questions(
    review: ReviewPrediction, row: int, reviews: Reviews
) -> Iterator[tuple[Question, Sentence]]:
    prediction, aspects = review.prediction, review.prediction.info.aspects
    for sentence, column in zip(prediction.sentences, review.columns, strict=True):
        text = prediction.text[sentence.start : sentence.end]
        if is_word(text) and len(text) <= _MAX_SENTENCE_CHARACTERS:
            labels = dict.fromkeys(aspects, ABSENT)
            labels |= {
                aspects[at]: sentence.polarity(at) for at in prediction.detected_in(sentence)
            }
            side = reviews.columns.sides.get(column or reviews.columns.text[0], 0)
            answer = Check(text, labels, column, side)
            yield Question(answer, prediction.text, (sentence.start, sentence.end), row), sentence
