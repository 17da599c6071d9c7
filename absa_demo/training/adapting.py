"""Adapts capsules that were computed from names to a few labels. See docs/checking.md."""

import random
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import cycle

import torch
from torch import Tensor
from torch.func import functional_call
from torch.nn import functional

from absa_demo.checkpoint.config import Checkpoint
from absa_demo.inference.analyzer import Analyzer
from absa_demo.models.batch import UNJUDGED
from absa_demo.models.layers import detection_losses, polarity_losses
from absa_demo.models.network import Network
from absa_demo.schema import Example
from absa_demo.training.progress import Watcher
from absa_demo.training.tuning import EncodedTexts, decisive, descend, encode_texts

# How far each weight is expected to move: the spread of a normal prior around its present value.
# It keeps ten labels from undoing what the model knows, and gives way to a thousand.
_SPREADS = {
    "capsules": 0.22,
    "biases": 1.5,
    "match": 0.05,
    "features.weight": 0.005,
    "salience.weight": 0.03,
    "evidence.weight": 0.03,
    "query.weight": 0.02,
    "classify.weight": 0.03,
    "classify.bias": 0.5,
}
_MENTION_WEIGHT = 2.5  # since F1 gains more from a found mention than it loses by a false one
_LEAST_STEPS, _PASSES, _LEARNING_RATE = 130, 10, 0.1


def adapt(analyzer: Analyzer, examples: Sequence[Example], watch: Watcher) -> Checkpoint:
    """Return the model with its head moved towards the labels. It shares the encoder."""
    batches = encode_texts(analyzer, examples)
    random.Random(0).shuffle(batches)
    head = deepcopy(analyzer.checkpoint.network.head).requires_grad_(False)
    start = {n: w.clone() for n, w in head.state_dict().items() if n in _SPREADS}
    moves = {name: torch.zeros_like(weights, requires_grad=True) for name, weights in start.items()}

    def moved() -> dict[str, Tensor]:
        weights = {n: start[n] + _SPREADS[n] * move for n, move in moves.items()}
        return weights | {"capsules": functional.normalize(weights["capsules"], dim=-1)}

    def loss(batch: EncodedTexts) -> Tensor:
        scores = decisive(batch.scores(partial(functional_call, head, moved())), analyzer)
        weights = torch.where(batch.targets >= 0, _MENTION_WEIGHT, 1.0)
        fit = weights * detection_losses(scores, batch.targets) + polarity_losses(
            scores, batch.targets
        )
        prior = sum(move.square().sum() for move in moves.values()) / 2
        return (fit.sum() * len(batches) + prior) / len(examples)

    steps = max(_LEAST_STEPS, _PASSES * len(batches))
    optimizer = torch.optim.Adam(moves.values(), _LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, steps)
    descend(schedule, (partial(loss, batch) for batch in cycle(batches)), steps, watch)
    # Rounded as on disk, so that the model predicts the same before and after it is saved.
    head.load_state_dict({n: w.detach().half().float() for n, w in moved().items()}, strict=False)

    config = analyzer.config
    is_judged = torch.cat([batch.targets != UNJUDGED for batch in batches]).any(0).tolist()
    pairs = zip(config.aspects, is_judged, strict=True)
    learned = tuple(aspect for aspect, judged in pairs if judged or aspect in config.learned)
    network = Network(analyzer.checkpoint.network.encoder, head)
    return replace(analyzer.checkpoint, config=replace(config, learned=learned), network=network)
