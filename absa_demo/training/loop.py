"""The one training loop. It knows networks and tensors, and no model by name."""

import math
import random
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from absa_demo.evaluation.metrics import MAIN_METRICS, Answer, score
from absa_demo.models.batch import UNJUDGED
from absa_demo.models.network import Network
from absa_demo.models.presets import Preset, Schedule
from absa_demo.text.vocabulary import UNKNOWN
from absa_demo.training.dataset import Dataset
from absa_demo.training.progress import Progress, Validation, Watcher

_MAX_GRADIENT_NORM = 5.0
_WARM_UP = 0.1  # the share of the steps in which the learning rate rises; it then falls to zero
_THRESHOLDS = (0.5, 0.4, 0.3, 0.25, 0.2, 0.15, 0.1)


def fit(
    network: Network,
    training: Dataset,
    held_out: Dataset,
    preset: Preset,
    seed: int,
    watch: Watcher,
) -> Validation:
    """Train in place, and leave the network at its best epoch."""
    schedule, started = preset.schedule, time.monotonic()
    best: tuple[Validation, dict[str, Tensor]] | None = None

    def validate_and_keep(epoch: float) -> Validation:
        nonlocal best
        result = replace(validate(network, held_out, preset.threshold), epoch=epoch)
        if best is None or result.rank > best[0].rank:
            learned = (pair for pair in network.named_parameters() if pair[1].requires_grad)
            best = result, {name: weights.detach().clone() for name, weights in learned}
        return result

    for epoch, loss in _steps(network, training, schedule, random.Random(seed)):
        result = validate_and_keep(epoch) if epoch.is_integer() else None
        if watch(Progress(epoch, schedule.epochs, loss, time.monotonic() - started, result)):
            if result is None:
                validate_and_keep(epoch)
            break
    assert best is not None
    network.load_state_dict(best[1], strict=False)
    return best[0]


def _steps(
    network: Network, training: Dataset, schedule: Schedule, shuffler: random.Random
) -> Iterator[tuple[float, float]]:
    """Take optimizer steps, and yield the epochs done and the loss after each."""
    device, pretrained = network.device, network.encoder.pretrained
    for weights in pretrained:
        weights.requires_grad_(schedule.pretrained_learning_rate > 0)
    apart = set(pretrained)
    others = [w for w in network.parameters() if w.requires_grad and w not in apart]
    parts: list[dict[str, Any]] = [{"params": others}, {"params": pretrained, "weight_decay": 0.0}]
    optimizer = torch.optim.AdamW(parts, weight_decay=schedule.weight_decay, fused=True)
    for epoch in range(schedule.epochs):
        groups = training.groups(schedule.batch_size, shuffler)
        for step, group in enumerate(groups):
            done = (epoch + (step + 0.5) / len(groups)) / schedule.epochs
            rate_factor = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            optimizer.param_groups[0]["lr"] = rate_factor * schedule.learning_rate
            optimizer.param_groups[1]["lr"] = rate_factor * schedule.pretrained_learning_rate

            batch, targets = training.take(group, device)
            hidden = torch.rand(batch.ids.shape, device=device) < schedule.word_dropout
            batch = replace(batch, ids=batch.ids.masked_fill(hidden, UNKNOWN))
            with torch.autocast(device.type, torch.bfloat16, enabled=schedule.bfloat16):
                scores = network.train()(batch)
                loss = network.head.loss(scores, targets)
            if training.soft_labels is not None:
                soft_labels = training.soft_labels[group].to(device)
                loss = loss + network.head.teaching_loss(scores, soft_labels)
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(others, _MAX_GRADIENT_NORM)
            optimizer.step()
            yield epoch + (step + 1) / len(groups), loss.item()


@torch.no_grad()
def validate(network: Network, held_out: Dataset, threshold: float | None) -> Validation:
    """Score the held-out texts, at the given threshold or else at the best one."""
    network.eval()
    losses, probabilities = [], []
    gold: list[dict[str, str]] = []
    likeliest: list[dict[str, str]] = []
    for group in held_out.groups(batch_size=128):
        batch, targets = held_out.take(group, network.device)
        scores = network(batch)
        losses.append(network.head.loss(scores, targets).item() * len(group))
        gold += map(_named, targets.tolist())
        probabilities += scores.detection.sigmoid().tolist()
        guesses = scores.polarity.argmax(-1).masked_fill(targets == UNJUDGED, UNJUDGED)
        likeliest += map(_named, guesses.tolist())

    def judge(cut: float) -> Validation:
        answers = [
            Answer({a: p for a, p in row.items() if xs[int(a)] >= cut}, row)
            for row, xs in zip(likeliest, probabilities, strict=True)
        ]
        found = score(gold, answers, network.head.detects, network.head.judges)
        figures = {name: found[name] for name in MAIN_METRICS if found[name] is not None}
        return Validation(math.fsum(losses) / len(gold), cut, figures)

    return max(map(judge, [threshold] if threshold else _THRESHOLDS), key=lambda v: v.rank)


def _named(polarities: list[int]) -> dict[str, str]:
    """Turn a row of indices into labels, without the aspects that are absent or unjudged."""
    return {str(aspect): str(index) for aspect, index in enumerate(polarities) if index >= 0}
