"""Updates a model from a few labels, and keeps what it knows. See docs/training.md."""

import time
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import islice

import torch
from torch import nn

from absa_demo.aspects.named import NamedAspect
from absa_demo.checkpoint.config import Checkpoint, Config
from absa_demo.evaluation.evaluate import Evaluation, examine
from absa_demo.evaluation.matching import match_aspects, respell
from absa_demo.inference.analyzer import Analyzer
from absa_demo.models.network import Network, exclusive
from absa_demo.schema import Example, InputError, Sides
from absa_demo.training.dataset import label_names
from absa_demo.training.objectives import Objective, WithPrior, WithRehearsal
from absa_demo.training.options import TrainingOptions
from absa_demo.training.progress import Progress, Watcher
from absa_demo.training.splits import Split

_STEPS_AN_EPOCH = 10  # only for showing progress


def updated_model(
    split: Split, options: TrainingOptions, watch: Watcher, name: str
) -> tuple[Analyzer, Evaluation]:
    """Update `options.start_from` on a split, and score it."""
    assert options.start_from
    start = options.start_from.on_device(options.device)
    has_validation = split.validation is not split.training
    examples = split.training + split.validation * has_validation
    if options.keep_aspects:
        prepare = _as_corrections
    else:
        start, prepare = _with_aspects_of(start, examples), _in_model_names
    examples, held_out = (prepare(start, each, split.sides) for each in (examples, split.held_out))
    scored = model = update(start, examples, watch)
    if has_validation and not split.test:
        scored = update(start, examples[: len(split.training)], lambda _: False)
    evaluation = examine(Analyzer(scored, name, options.device), held_out)
    if (has_validation or split.test) and not split.is_invented:
        title = split.held_out_name
        provenance = replace(model.config.provenance, scores={title: evaluation.headline})
        model = replace(model, config=replace(model.config, provenance=provenance))
    return Analyzer(model, name, options.device), evaluation


def update(analyzer: Analyzer, examples: Sequence[Example], watch: Watcher) -> Checkpoint:
    """Return the model with its head moved towards labels that are in the model's own names.

    The encoder is shared and stays as it is, so it reads each text only once.
    """
    analyzer.prepare()
    old = analyzer.checkpoint.network
    with exclusive(analyzer.device):
        head = deepcopy(old.head).requires_grad_(False)
        for layer in head.modules():
            if isinstance(layer, nn.RNNBase):
                layer.train()  # or cuDNN refuses its backward pass. Ours have no dropout
        objective = (WithPrior if analyzer.takes_names else WithRehearsal)(analyzer, head, examples)
        _descend(objective, watch)
        # Rounded as on disk, so that the model predicts the same before and after it is saved.
        rounded = {name: w.detach().half().float() for name, w in objective.weights().items()}
        head.load_state_dict(rounded, strict=False)
    network = Network(old.encoder, head.eval().requires_grad_(False))
    return replace(analyzer.checkpoint, config=_record(analyzer.config, examples), network=network)


def _descend(objective: Objective, watch: Watcher) -> None:
    """Take a step on each loss, until they end or `watch` asks to stop."""
    optimizer, started = objective.schedule.optimizer, time.monotonic()
    epochs = objective.steps // _STEPS_AN_EPOCH
    for step, loss in enumerate(islice(objective.losses(), objective.steps), 1):
        torch.autograd.backward(loss)
        optimizer.step()
        optimizer.zero_grad()
        objective.schedule.step()
        if watch(Progress(step / _STEPS_AN_EPOCH, epochs, loss.item(), time.monotonic() - started)):
            return


def _record(config: Config, examples: Sequence[Example]) -> Config:
    """Note which named aspects have had labels, and drop the scores, which no longer hold."""
    learned = tuple(
        aspect
        for aspect in config.aspects
        if aspect in config.learned or any(aspect not in each.unjudged for each in examples)
    )
    provenance = replace(
        config.provenance,
        summary=f"Updated on {len(examples):,} labelled texts.",
        data=(
            f"Updated on {len(examples):,} texts, whose terms are for their owner to state. It "
            f"holds none of their words. The model before that: {config.provenance.data}"
        ),
        scores={},
        reliability={},
    )
    return replace(config, provenance=provenance, learned=learned if config.takes_names else ())


def _with_aspects_of(analyzer: Analyzer, examples: Sequence[Example]) -> Analyzer:
    """Return a model that takes names, for the aspects that the examples name."""
    others = {name for example in examples for name in example.unjudged | example.absent}
    names = dict.fromkeys([*label_names(examples)[0], *sorted(others)])
    if with_colon := [name for name in names if ":" in name]:
        raise InputError(
            f"The aspect '{with_colon[0]}' has a colon, which starts hints. Rename it."
        )
    return analyzer.with_aspects([NamedAspect(n, analyzer.config.hints.get(n, ())) for n in names])


def _as_corrections(analyzer: Analyzer, examples: Sequence[Example], sides: Sides) -> list[Example]:
    """Return the examples in the model's names, judged only on the aspects that each names."""
    named = {name for example in examples for name in (*(example.labels or ()), *example.absent)}
    known = match_aspects(named, analyzer.aspects)
    if unknown := sorted(named - known.keys()):
        raise InputError(
            f"The model has no aspect '{unknown[0]}'. It has: {', '.join(analyzer.aspects)}. To "
            "train on other aspects, leave out --keep-aspects."
        )
    return [
        replace(
            example,
            unjudged=frozenset(analyzer.aspects)
            - {*(example.labels or ()), *map(known.__getitem__, example.absent)},
        )
        for example in _in_model_names(analyzer, examples, sides)
    ]


def _in_model_names(analyzer: Analyzer, examples: Sequence[Example], sides: Sides) -> list[Example]:
    respelled, _ = respell(analyzer.info, examples, sides)
    if unknown := [name for name in label_names(respelled)[1] if name not in analyzer.polarities]:
        raise InputError(
            f"The model has no polarity '{unknown[0]}', and keeps its own: "
            f"{', '.join(analyzer.polarities)}. Say which it means with --sides or --codes."
        )
    return respelled
