"""What an update minimises: the error on the labels, and a restraint that keeps it from forgetting.

A model that takes names has much to learn of a new domain, so a prior restrains it. A model with
fixed aspects should change little but the corrected answers, so it rehearses its other answers.
"""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle
from typing import Protocol

import torch
from torch import Tensor
from torch.func import functional_call
from torch.nn import functional
from torch.optim import Adam, lr_scheduler

from absa_demo.data.sample import sample_labels
from absa_demo.inference.analyzer import Analyzer
from absa_demo.models.batch import UNJUDGED, Scores
from absa_demo.models.layers import detection_losses, polarity_losses
from absa_demo.models.network import Head
from absa_demo.schema import Example
from absa_demo.training.dataset import EncodedTexts, encode_texts

_PASSES = 10  # over the labels, unless they are too few for that to be enough steps


class Objective(Protocol):
    steps: int  # at most
    schedule: lr_scheduler.LRScheduler  # with its optimizer

    def losses(self) -> Iterator[Tensor]:
        """Yield the loss of each step, and end when nothing is left to learn."""

    def weights(self) -> dict[str, Tensor]:
        """Return the head's weights that have moved."""


class WithPrior:
    """Fits the labels under a normal prior around each weight's present value.

    The prior keeps ten labels from undoing what the model knows, and gives way to a thousand.
    """

    # How far each weight is expected to move. Those that read complaints never do.
    _SPREADS = (
        ("capsules", 0.22),
        ("biases", 1.5),
        ("match", 0.05),
        ("features.weight", 0.005),
        ("salience.weight", 0.03),
        ("evidence.weight", 0.03),
        ("query.weight", 0.02),
        ("classify.weight", 0.03),
        ("classify.bias", 0.5),
    )
    _MENTION_WEIGHT = 2.5  # since F1 gains more from a found mention than it loses by a false one
    _LEAST_STEPS, _LEARNING_RATE = 130, 0.1

    def __init__(self, analyzer: Analyzer, head: Head, examples: Sequence[Example]) -> None:
        self._head, self._start, self._texts = head, head.state_dict(), len(examples)
        self._batches = encode_texts(analyzer, examples)
        random.Random(0).shuffle(self._batches)
        self._moves = {
            name: torch.zeros_like(self._start[name], requires_grad=True)
            for name, _ in self._SPREADS
        }
        self.steps = max(self._LEAST_STEPS, _PASSES * len(self._batches))
        optimizer = Adam(self._moves.values(), self._LEARNING_RATE)
        self.schedule: lr_scheduler.LRScheduler = lr_scheduler.LinearLR(optimizer, 1, 0, self.steps)

    def weights(self) -> dict[str, Tensor]:
        moved = {n: self._start[n] + spread * self._moves[n] for n, spread in self._SPREADS}
        return moved | {"capsules": functional.normalize(moved["capsules"], dim=-1)}

    def losses(self) -> Iterator[Tensor]:
        for batch in cycle(self._batches):
            scores = batch.scores(partial(functional_call, self._head, self.weights()))
            weights = torch.where(batch.targets >= 0, self._MENTION_WEIGHT, 1.0)
            error = weights * detection_losses(scores, batch.targets)
            error = error + polarity_losses(scores, batch.targets)
            prior = sum(move.square().sum() for move in self._moves.values()) / 2
            yield (error.sum() * len(self._batches) + prior) / self._texts


class WithRehearsal:
    """Moves the head until every label holds, while it repeats its old answers on other texts."""

    _MARGIN, _HELD = 1.5, 0.3  # in logits: a label pulls up to the first, and holds from the second
    _LEAST_STEPS, _LEARNING_RATE, _GROWTH, _REHEARSAL_WEIGHT = 200, 5e-4, 150, 16.0
    _SETTLING_STEPS = 25  # once the labels hold, for the rehearsal to win back what has drifted

    def __init__(self, analyzer: Analyzer, head: Head, examples: Sequence[Example]) -> None:
        self._analyzer, self._head = analyzer, head.requires_grad_(True)
        batches = encode_texts(analyzer, examples, _TEXTS_AT_ONCE)
        self._labelled = list(map(self._with_old_scores, batches))
        self._first_held: int | None = None  # the step at which all the labels first held
        self.steps = max(self._LEAST_STEPS, _PASSES * len(batches))
        # With its usual tiny `eps`, Adam would move weights that no label pulls at as far as any.
        optimizer = Adam(head.parameters(), self._LEARNING_RATE, eps=1e-3)
        self.schedule: lr_scheduler.LRScheduler = lr_scheduler.LambdaLR(optimizer, self._boldness)

    def _boldness(self, step: int) -> float:
        """Return the factor on the learning rate. It grows only until the labels first hold."""
        if self._first_held is None:
            return float(self._GROWTH ** (step / self.steps))
        return float(self._GROWTH ** (self._first_held / self.steps)) / 2

    @torch.no_grad()
    def _with_old_scores(self, batch: EncodedTexts) -> tuple[EncodedTexts, Scores]:
        return batch, batch.scores(self._analyzer.checkpoint.network.head)

    def weights(self) -> dict[str, Tensor]:
        return self._head.state_dict()

    def losses(self) -> Iterator[Tensor]:
        rehearsed = map(self._with_old_scores, _unlabelled_batches(self._analyzer))
        worst = {id(batch): self._MARGIN for batch, _ in self._labelled}  # shortfall, when last met
        for step, pair in enumerate(zip(cycle(self._labelled), cycle(rehearsed))):
            restraint, losses = self._REHEARSAL_WEIGHT / self._boldness(step), []
            for batch, old in pair:
                new, is_free = batch.scores(self._head), batch.targets == UNJUDGED
                shortfall = _shortfall(new, batch.targets, self._MARGIN).masked_fill(is_free, 0)
                worst[id(batch)] = shortfall.max().item()
                losses.append((shortfall + restraint * is_free * _drift(new, old)).sum())
            yield losses[0] + losses[1]
            if max(worst.values()) < self._MARGIN - self._HELD:
                self._first_held = step if self._first_held is None else self._first_held
                if step >= self._first_held + self._SETTLING_STEPS:
                    return


_MADE_UP_TEXTS, _MADE_UP_WORDS, _TEXTS_AT_ONCE = 400, range(3, 16), 32


def _unlabelled_batches(analyzer: Analyzer) -> Iterator[EncodedTexts]:
    """Yield the sample's texts, and strings of the model's own training words."""
    chooser, words = random.Random(0), sorted(analyzer.checkpoint.vocabulary.training_words)
    texts = list(dict.fromkeys(sample_labels().frame["text"])) * ("en" in analyzer.config.reads)
    for _ in range(_MADE_UP_TEXTS if words else 0):
        texts.append(" ".join(chooser.choices(words, k=chooser.choice(_MADE_UP_WORDS))))
    chooser.shuffle(texts)
    examples = [Example("", text, {}, unjudged=frozenset(analyzer.aspects)) for text in texts]
    for first in range(0, len(examples), _TEXTS_AT_ONCE):
        yield from encode_texts(analyzer, examples[first : first + _TEXTS_AT_ONCE])


def _shortfall(scores: Scores, targets: Tensor, margin: float) -> Tensor:
    """Return by how much each label (B, A) fails to hold with the margin."""
    is_mentioned = targets >= 0
    detection = (margin - torch.where(is_mentioned, 1, -1) * scores.detection).relu()
    is_right = functional.one_hot(targets.clamp(min=0), scores.polarity.size(-1)).bool()
    rival = scores.polarity.masked_fill(is_right, -1e4).amax(-1)
    lead = (scores.polarity * is_right).sum(-1) - rival
    return detection + is_mentioned * (margin - lead).relu()


def _drift(new: Scores, old: Scores) -> Tensor:
    """Return the cross-entropy (B, A) of the new answers with the old ones."""
    mentioned = old.detection.sigmoid()
    detection = functional.binary_cross_entropy_with_logits(
        new.detection, mentioned, reduction="none"
    )
    return detection - mentioned * (old.polarity.softmax(-1) * new.polarity.log_softmax(-1)).sum(-1)
