"""One system, trained on one data set with one seed, and what is recorded of it."""

import time
from collections import Counter
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import torch

from absa_demo import Analyzer, Example, analyze, evaluate
from absa_demo.analysis.words import PAPER_RANKS
from absa_demo.evaluation.metrics import Answer
from absa_demo.evaluation.reproduction import (
    FIRST_SET,
    SECOND_SETS,
    SECOND_SYSTEMS,
    TEST,
    Record,
)
from absa_demo.evaluation.reproduction.claims import CASE_ASPECT
from absa_demo.inference.devices import choose_device
from absa_demo.schema import POSITIVE
from absa_demo.training.new_model import fit_checkpoint
from benchmarks.papers.classical import run_classical
from benchmarks.papers.protocols import (
    SEEDS,
    Protocol,
    find_settings,
    has_many_aspects,
    load_protocol,
)
from recipes.word_vectors import general_vectors

FIRST_SYSTEMS = ("bi-lstm", "ae-lstm", "at-lstm", "atae-lstm", "rnn-capsule", "as-capsules")
CLASSICAL_SYSTEMS = ("knn", "lr", "svm")


class Experiment(NamedTuple):
    seed: int
    data: str
    system: str


@dataclass(frozen=True)
class Workshop:
    data: Path
    pipelines: dict[str, Path]  # of spaCy, by language
    bfloat16: bool


def all_experiments() -> list[Experiment]:
    """Seed by seed, so that every table fills early."""
    plan = [Experiment(0, FIRST_SET, system) for system in CLASSICAL_SYSTEMS]
    for seed in range(SEEDS):
        plan += [Experiment(seed, FIRST_SET, system) for system in FIRST_SYSTEMS]
        plan += [
            Experiment(seed, data, system)
            for data in SECOND_SETS
            for system in SECOND_SYSTEMS
            if not (seed and system == "as-capsules" and has_many_aspects(data))
        ]
    return plan


def run_experiment(workshop: Workshop, experiment: Experiment) -> Record:
    torch.set_num_threads(1)  # the order of sums, and so the model, depends on the thread count
    started, protocol = time.process_time(), load_protocol(workshop.data, experiment.data)
    if experiment.system in CLASSICAL_SYSTEMS:
        settings, scores = run_classical(experiment.system, protocol)
        extras: Record = {}
    else:
        analyzer = _train(workshop, experiment, protocol)
        config = analyzer.config
        settings = asdict(config.architecture) | config.provenance.settings
        settings |= {"threshold": config.threshold, "vectors": config.provenance.vectors}
        scores = {name: evaluate(analyzer, test) for name, test in protocol.tests.items()}
        extras = _extras(experiment, analyzer, protocol)
    if experiment.data != FIRST_SET:  # with 81 aspects, the details would be most of the file
        for found in scores.values():
            del found["aspects"]
    seconds = round(time.process_time() - started)
    record = experiment._asdict() | {"settings": settings, "seconds": seconds, "scores": scores}
    return dict(_rounded(record | extras))


def _train(workshop: Workshop, experiment: Experiment, protocol: Protocol) -> Analyzer:
    preset, language = find_settings(experiment.data, experiment.system), protocol.language
    checkpoint = fit_checkpoint(
        protocol.training,
        protocol.validation,
        replace(preset, schedule=replace(preset.schedule, bfloat16=workshop.bfloat16)),
        general_vectors(workshop.pipelines[language], language, protocol.training),
        language=language,
        seed=experiment.seed,
        device=choose_device(),
    )
    return Analyzer(checkpoint, experiment.system)


def _extras(experiment: Experiment, analyzer: Analyzer, protocol: Protocol) -> Record:
    test = protocol.tests[TEST]
    if experiment == (0, FIRST_SET, "as-capsules"):
        return {"words": _attended_words(analyzer, test)}
    if not experiment.system.startswith("joint"):
        return {}
    seen = Counter(aspect for example in protocol.training for aspect in example.labels or ())
    case = [e for e in test if seen[CASE_ASPECT] and CASE_ASPECT in (e.labels or ())]
    answers = map(Answer.of, analyzer.predict([example.text for example in case]))
    return {
        # Per aspect: its labels in training and in test, and the polarity accuracy on the latter.
        "aspects": {
            aspect: [seen[aspect], found["labels"], found["polarity_accuracy"]]
            for aspect, found in evaluate(analyzer, test)["aspects"].items()
            if seen[aspect] and found["labels"]
        },
        "case": [
            {
                "gold": (example.labels or {})[CASE_ASPECT],
                "predicted": answer.likeliest[CASE_ASPECT],
            }
            for example, answer in zip(case, answers, strict=True)
        ],
    }


def _attended_words(analyzer: Analyzer, test: list[Example]) -> dict[str, dict[str, list[str]]]:
    """Tables 6 and 7, which keep punctuation and stop words."""
    analysis = analyze(analyzer, pd.DataFrame({"text": [example.text for example in test]}))
    lists = {aspect: (aspect, "aspect", None) for aspect in analyzer.aspects}
    return {
        title: {
            rank: list(
                analysis.words(aspect, attention=kind, polarity=side, rank=rank, stop_words=True)[
                    "word"
                ]
            )
            for rank in PAPER_RANKS
        }
        for title, (aspect, kind, side) in (
            lists | {"food, positive": ("food", "sentiment", POSITIVE)}
        ).items()
    }


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(inner) for key, inner in value.items() if key != "confusion"}
    if isinstance(value, list):
        return [_rounded(inner) for inner in value]
    return round(value, 4) if isinstance(value, float) else value
