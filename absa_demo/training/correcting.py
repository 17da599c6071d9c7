"""Corrects a model with fixed aspects, while it rehearses its own answers so as not to forget."""

import random
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import cycle

import torch
from torch import Tensor
from torch.nn import functional

from absa_demo.checkpoint.config import Checkpoint
from absa_demo.data.sample import sample_labels
from absa_demo.inference.analyzer import Analyzer
from absa_demo.models.batch import UNJUDGED, Scores
from absa_demo.models.network import Network
from absa_demo.schema import Example
from absa_demo.training.progress import Progress, Watcher
from absa_demo.training.tuning import EncodedTexts, decisive, descend, encode_texts

_MARGIN, _HELD = 1.5, 0.3  # in logits: a label pulls up to the first, and holds from the second
_LEARNING_RATE, _GROWTH, _MOST_STEPS, _REHEARSAL_WEIGHT = 5e-4, 150, 200, 16.0
_EPSILON = 1e-3
_SETTLING_STEPS = 25  # once the labels hold, for the rehearsal to win back what has drifted
_MADE_UP_TEXTS, _MADE_UP_WORDS, _TEXTS_AT_ONCE = 400, range(3, 16), 32


def correct(analyzer: Analyzer, examples: Sequence[Example], watch: Watcher) -> Checkpoint:
    """Return the model with its head moved until the labels hold. It shares the encoder."""
    before = analyzer.checkpoint.network.head
    head = deepcopy(before).requires_grad_(True)
    shortfalls: dict[int, float] = {}  # the worst of each batch, when it was last met
    held: list[bool] = []  # after each step, whether every label did

    @torch.no_grad()
    def with_old_scores(batch: EncodedTexts) -> tuple[EncodedTexts, Scores]:
        return batch, decisive(batch.scores(before), analyzer)

    def loss(*batches: tuple[EncodedTexts, Scores]) -> Tensor:
        total = torch.zeros((), device=analyzer.device)
        restraint = _REHEARSAL_WEIGHT * _LEARNING_RATE / float(schedule.get_last_lr()[0])
        for batch, old in batches:
            new, is_free = decisive(batch.scores(head), analyzer), batch.targets == UNJUDGED
            shortfall = _shortfall(new, batch.targets).masked_fill(is_free, 0)
            shortfalls[id(batch)] = shortfall.max().item()
            total = total + (shortfall + restraint * is_free * _drift(new, old)).sum()
        return total

    def is_done(step: Progress) -> bool:
        is_met = all(id(batch) in shortfalls for batch, _ in labelled)
        held.append(is_met and max(shortfalls.values()) < _MARGIN - _HELD)
        return bool(watch(step)) or (held[-1] and any(held[:-_SETTLING_STEPS]))

    def boldness(step: int) -> float:
        """Small, restrained steps forget least, so they grow only until the labels first hold."""
        bold_steps = held.index(True) if True in held else step
        return float(_GROWTH ** (bold_steps / steps)) / (1 + (True in held))

    labelled = list(map(with_old_scores, encode_texts(analyzer, examples, _TEXTS_AT_ONCE)))
    rehearsed = (b for texts in _rehearsals(analyzer) for b in encode_texts(analyzer, texts))
    pairs = zip(cycle(labelled), cycle(map(with_old_scores, rehearsed)))
    # With its usual tiny `eps`, Adam would move weights that no label pulls at as far as the rest.
    optimizer = torch.optim.Adam(head.parameters(), _LEARNING_RATE, eps=_EPSILON)
    steps = max(_MOST_STEPS, 10 * len(labelled))
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, boldness)
    descend(schedule, (partial(loss, *pair) for pair in pairs), steps, is_done)
    head.half().float().requires_grad_(False)  # rounded as on disk
    return replace(analyzer.checkpoint, network=Network(analyzer.checkpoint.network.encoder, head))


def _rehearsals(analyzer: Analyzer) -> Iterator[list[Example]]:
    """Yield unlabelled texts: the sample's, and strings of the model's own training words."""
    chooser, words = random.Random(0), sorted(analyzer.checkpoint.vocabulary.training_words)
    texts = list(dict.fromkeys(sample_labels().frame["text"])) * ("en" in analyzer.config.reads)
    for _ in range(_MADE_UP_TEXTS if words else 0):
        texts.append(" ".join(chooser.choices(words, k=chooser.choice(_MADE_UP_WORDS))))
    chooser.shuffle(texts)
    unjudged = frozenset(analyzer.aspects)
    for first in range(0, len(texts), _TEXTS_AT_ONCE):
        yield [Example("", t, {}, unjudged=unjudged) for t in texts[first : first + _TEXTS_AT_ONCE]]


def _shortfall(scores: Scores, targets: Tensor) -> Tensor:
    """Return by how much each label (B, A) fails to hold with a margin."""
    is_mentioned = targets >= 0
    detection = (_MARGIN - torch.where(is_mentioned, 1, -1) * scores.detection).relu()
    is_right = functional.one_hot(targets.clamp(min=0), scores.polarity.size(-1)).bool()
    rival = scores.polarity.masked_fill(is_right, -1e4).amax(-1)
    lead = (scores.polarity * is_right).sum(-1) - rival
    return detection + is_mentioned * (_MARGIN - lead).relu()


def _drift(new: Scores, old: Scores) -> Tensor:
    """Return the cross-entropy (B, A) of the new answers with the old ones."""
    mentioned = old.detection.sigmoid()
    detection = functional.binary_cross_entropy_with_logits(
        new.detection, mentioned, reduction="none"
    )
    return detection - mentioned * (old.polarity.softmax(-1) * new.polarity.log_softmax(-1)).sum(-1)
