"""Our reruns of both papers, as data. `python -m benchmarks.papers` writes runs.jsonl."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from statistics import fmean, stdev
from typing import Any

FIRST_SET = "restaurants-2014"
SECOND_SETS = {
    "restaurants-2016-reviews": "Restaurants",
    "laptops-2016-reviews": "Laptops",
    "cameras-2016-zh": "Cameras",
    "phones-2016-zh": "Phones",
}
SECOND_SYSTEMS = ("end-to-end-lstm", "end-to-end-cnn", "as-capsules", "joint-unshared", "joint")
TEST, ALL_TEXTS = "test", "test, with the texts that hold no opinion"
COMPETITION = "competition"  # the row of its best entries
RUNS_FILE = "runs.jsonl"

Record = dict[str, Any]  # one run: its data set, system, seed, settings and scores


def system_name(system: str) -> str:
    """Return a system's name as the papers' tables write it."""
    special = {
        "as-capsules": "AS-Capsules",
        "bi-lstm": "Bi-LSTM",
        "rnn-capsule": "RNN-Capsule",
        "joint": "Joint model",
        "joint-unshared": "Joint model, unshared",
        COMPETITION: "Best in the competition",
    }
    return special.get(system) or system.upper().replace("END-TO-END-", "End-to-end ")


@dataclass(frozen=True)
class Estimate:
    """A score's mean and spread over the seeds, in percent."""

    mean: float
    spread: float | None  # the standard deviation; None after a single run

    def __str__(self) -> str:
        return f"{self.mean:.1f}" + ("" if self.spread is None else f" ± {self.spread:.1f}")


class Runs:
    def __init__(self, records: Sequence[Record]) -> None:
        self.records = records

    @classmethod
    def recorded(cls) -> "Runs":
        lines = (files(__name__) / RUNS_FILE).read_bytes().splitlines()
        return cls([json.loads(line) for line in lines])

    def of(self, data: str, system: str) -> list[Record]:
        found = (run for run in self.records if (run["data"], run["system"]) == (data, system))
        return sorted(found, key=lambda run: run["seed"])

    def estimate(self, data: str, system: str, *path: str, test: str = TEST) -> Estimate | None:
        """Return the score found by following `path` into what `evaluate` returns."""
        values = []
        for run in self.of(data, system):
            value = run["scores"].get(test)
            for key in path:
                value = value and value.get(key)
            if value is not None:
                values.append(100 * value)
        if not values:
            return None
        return Estimate(fmean(values), stdev(values) if len(values) > 1 else None)
