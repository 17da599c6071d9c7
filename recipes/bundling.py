"""What all recipes share: training that can be resumed, choosing, and writing the checkpoint."""

import argparse
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from absa_demo import Analyzer, Example, evaluate
from absa_demo.checkpoint.card import percent
from absa_demo.evaluation.evaluate import Evaluation, calibrate, examine
from absa_demo.evaluation.metrics import MAIN_METRICS
from absa_demo.inference.devices import choose_device
from absa_demo.models.presets import Preset
from absa_demo.text.vocabulary import WordVectors
from absa_demo.training.new_model import fit_checkpoint
from absa_demo.training.progress import Progress
from benchmarks.papers.protocols import as_published

Sets = Mapping[str, list[Example]]

RESTAURANT_EXAMPLES = (
    "The pizza was divine, but our waiter ignored us.",
    "Cheap wine, lovely atmosphere.",
    "The terrine was superb, though it is far too expensive.",
    "We came for a birthday. The chilaquiles were delicious and the staff could not have "
    "been kinder.\n\nSadly the fish was dry and bland. The room gets painfully loud.",
)
TERMS = (
    "No validation or test text was used for training or to choose a vocabulary. The public data "
    "states no licence or allows research use only, and that may bind the weights too."
)


def recipe_parser(description: str | None, names: Sequence[str]) -> argparse.ArgumentParser:
    torch.set_num_threads(1)  # the order of sums, and so the model, depends on the thread count
    os.environ["ABSA_DEMO_RUNTIME"] = "torch"  # cards state the reference's scores
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("name", choices=names)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--runs", type=Path, default=Path("runs"))
    parser.add_argument("--output", type=Path, default=Path("checkpoints"))
    parser.add_argument("--bfloat16", action="store_true", help="for processors that have it")
    return parser


def joined(sets: Sets) -> list[Example]:
    return [example for examples in sets.values() for example in examples]


def _log(step: Progress) -> None:
    if step.validation:
        print(f"  {step.seconds:.0f} s, {step.validation}", file=sys.stderr)


def train_once(
    folder: Path,
    training: list[Example],
    validation: Sets,
    preset: Preset,
    source: WordVectors | str,
    **options: Any,
) -> Analyzer:
    """Return the model in `folder`, after training it unless an earlier run left it there."""
    if not folder.exists():
        checkpoint = fit_checkpoint(
            training,
            joined(validation),
            preset,
            source,
            device=choose_device(),
            watch=_log,
            **options,
        )
        Analyzer(checkpoint, folder.name).save_pretrained(folder)
    return Analyzer.from_pretrained(folder)


def validation_score(analyzer: Analyzer, validation: Sets) -> float:
    scores = [evaluate(analyzer, examples) for examples in validation.values()]
    score = fmean(found[metric] for found in scores for metric in MAIN_METRICS)
    print(f"{analyzer.name}: {score:.4f} on validation", file=sys.stderr)
    return score


def publish(best: Analyzer, validation: Sets, tests: Sets, folder: Path, **card: Any) -> None:
    """Calibrate the chosen model and write it. Only now are the test sets read."""
    final = Analyzer(calibrate(best, joined(validation)), folder.name)
    found = {title: examine(final, as_published(test)) for title, test in tests.items()}
    provenance = replace(
        final.config.provenance,
        scores={title: evaluation.headline for title, evaluation in found.items()},
        reliability=next(iter(found.values())).scores["reliability"],
        **card,
    )
    checkpoint = replace(final.checkpoint, config=replace(final.config, provenance=provenance))
    Analyzer(checkpoint, folder.name).save_pretrained(folder)
    for title, evaluation in found.items():
        print_scores(title, evaluation)


def print_scores(title: str, evaluation: Evaluation) -> None:
    print(title, *(percent(score) for score in evaluation.headline.values()), sep=" | ")
