"""The papers' tables, filled with our runs. The manual and the page both draw these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from absa_demo.checkpoint.card import HEADLINE
from absa_demo.evaluation.reproduction import (
    ALL_TEXTS,
    COMPETITION,
    FIRST_SET,
    SECOND_SETS,
    SECOND_SYSTEMS,
    TEST,
    Estimate,
    Runs,
)
from absa_demo.schema import NEGATIVE, NEUTRAL, POSITIVE

CLOSE = 1.5  # points from the published figure that count as reproduced

_ASPECTS = {
    "Food": "food",
    "Price": "price",
    "Service": "service",
    "Ambience": "ambience",
    "Anecdote": "anecdotes/miscellaneous",
}

# The figures of Wang et al., 2019, in percent, with the columns that `first_paper` gives them.
_TABLE_2 = {"knn": (63.9,), "lr": (66.0,), "svm": (80.8,), "as-capsules": (89.6,)}
_TABLE_3 = {
    "bi-lstm": (83.0, 92.6, 79.2, 88.8, 74.8, 79.6),
    "ae-lstm": (84.5, 93.8, 83.3, 88.8, 78.2, 78.5),
    "at-lstm": (84.5, 91.6, 83.0, 85.6, 83.0, 79.2),
    "rnn-capsule": (85.5, 93.8, 85.4, 89.4, 80.6, 78.3),
    "as-capsules": (87.2, 93.4, 85.9, 91.0, 83.3, 82.4),
}
_TABLE_4 = {
    "bi-lstm": (82.1, 89.2, 49.7, 73.2),
    "ae-lstm": (82.8, 89.8, 54.2, 72.6),
    "at-lstm": (83.0, 89.8, 47.3, 75.8),
    "atae-lstm": (84.3, 90.1, 61.9, 77.5),
    "as-capsules": (85.0, 91.2, 50.7, 78.7),
}
_TABLE_5 = {
    "bi-lstm": (62.3, 80.2, 43.6, 56.6),
    "ae-lstm": (64.7, 82.4, 50.3, 55.7),
    "at-lstm": (65.6, 82.4, 46.6, 57.7),
    "as-capsules": (68.1, 83.3, 53.6, 61.6),
}

# The best entries of SemEval-2016 Task 5 (Pontiki et al., 2016), on restaurants, laptops, cameras
# and phones. The tables of Li et al., 2020, could not be had, so none of their figures is here.
_BEST_ENTRIES: dict[str, tuple[float | None, ...]] = {
    "detection_f1": (84.0, 60.5, None, None),
    "polarity_accuracy": (81.9, 75.0, 80.5, 73.3),
    "pair_f1": (None, None, None, None),
}

# The points of polarity accuracy that sharing adds, as the text of Li et al. states them.
SHARING_GAINS = {"laptops-2016-reviews": 5.38, "cameras-2016-zh": 13.45, "phones-2016-zh": 16.64}


@dataclass(frozen=True)
class Cell:
    ours: Estimate | None
    published: float | None = None

    @property
    def gap(self) -> float | None:
        if self.ours is None or self.published is None:
            return None
        return round(round(self.ours.mean, 1) - self.published, 1)


@dataclass(frozen=True)
class PaperTable:
    title: str
    columns: Sequence[str]
    rows: Mapping[str, Sequence[Cell]]  # by system


def first_paper(runs: Runs) -> list[PaperTable]:
    def fill(
        title: str, figures: Mapping[str, Sequence[float]], paths: Mapping[str, Sequence[str]]
    ) -> PaperTable:
        rows = {
            system: [
                Cell(runs.estimate(FIRST_SET, system, *path), figure)
                for path, figure in zip(paths.values(), theirs, strict=True)
            ]
            for system, theirs in figures.items()
        }
        return PaperTable(title, list(paths), rows)

    def by_polarity(metric: str) -> dict[str, tuple[str, ...]]:
        return {f"F1, {p}": ("polarities", p, metric) for p in (POSITIVE, NEUTRAL, NEGATIVE)}

    by_aspect = {title: ("aspects", name, "detection_f1") for title, name in _ASPECTS.items()}
    return [
        fill("Table 2: aspect detection", _TABLE_2, {"Micro-F1": ("detection_f1",)}),
        fill(
            "Table 3: detection F1 by aspect",
            _TABLE_3,
            {"Average": ("detection_macro_f1",), **by_aspect},
        ),
        fill(
            "Table 4: polarity of the labelled aspects",
            _TABLE_4,
            {"Accuracy": ("polarity_accuracy",), **by_polarity("f1")},
        ),
        fill(
            "Table 5: aspect and polarity together",
            _TABLE_5,
            {"Accuracy": ("joint_accuracy",), **by_polarity("joint_f1")},
        ),
    ]


def second_paper(runs: Runs) -> list[PaperTable]:
    """The Chinese sets have two columns each: the authors' texts, and the competition's."""
    tests = {title: (data, TEST) for data, title in SECOND_SETS.items()}
    tests |= {
        f"{title}, all texts": (data, ALL_TEXTS)
        for data, title in SECOND_SETS.items()
        if data.endswith("-zh")
    }
    tables = []
    for metric in ("pair_f1", "polarity_accuracy", "detection_f1"):
        # Polarity is judged on labelled aspects, so texts without any cannot change it.
        shown = {c: t for c, t in tests.items() if metric != "polarity_accuracy" or t[1] == TEST}
        rows = {
            system: [Cell(runs.estimate(d, system, metric, test=t)) for d, t in shown.values()]
            for system in SECOND_SYSTEMS
        }
        best = dict(zip(SECOND_SETS, _BEST_ENTRIES[metric], strict=True))
        if any(best.values()):
            rows[COMPETITION] = [Cell(None, best[data]) for data, _ in shown.values()]
        tables.append(PaperTable(HEADLINE[metric], list(shown), rows))
    return tables
