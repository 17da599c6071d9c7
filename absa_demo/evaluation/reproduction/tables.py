"""The papers' tables, filled with our runs. The manual and the page both draw these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from absa_demo.checkpoint.scores import HEADLINE
from absa_demo.evaluation.reproduction import (
    ALL_TEXTS,
    COMPETITION,
    FIRST_SET,
    SECOND_SETS,
    SECOND_SYSTEMS,
    TEST,
    Estimate,
    Runs,
    published,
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
        fill("Table 2: aspect detection", published.TABLE_2, {"Micro-F1": ("detection_f1",)}),
        fill(
            "Table 3: detection F1 by aspect",
            published.TABLE_3,
            {"Average": ("detection_macro_f1",), **by_aspect},
        ),
        fill(
            "Table 4: polarity of the labelled aspects",
            published.TABLE_4,
            {"Accuracy": ("polarity_accuracy",), **by_polarity("f1")},
        ),
        fill(
            "Table 5: aspect and polarity together",
            published.TABLE_5,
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
        best = dict(zip(SECOND_SETS, published.COMPETITION[metric], strict=True))
        if any(best.values()):
            rows[COMPETITION] = [Cell(None, best[data]) for data, _ in shown.values()]
        tables.append(PaperTable(HEADLINE[metric], list(shown), rows))
    return tables


def word_lists(runs: Runs) -> list[tuple[str, str, list[str], list[str]]]:
    """Return the rows of Tables 6 and 7: the list, the ranking, the published words and ours."""
    listed = (run["words"] for run in runs.of(FIRST_SET, "as-capsules") if "words" in run)
    ours: dict[str, dict[str, list[str]]] = next(listed, {})
    return [
        (title, rank, words.split(), ours[title][rank])
        for title, ranks in published.WORDS.items()
        for rank, words in ranks.items()
        if title in ours
    ]
