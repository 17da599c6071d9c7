"""The metrics of both papers, from 0 to 1. A score with nothing to count is None."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

from absa_demo.inference.prediction import Prediction
from absa_demo.schema import CONFLICT, MIXED

MAIN_METRICS = ("detection_f1", "polarity_accuracy", "pair_f1")  # each aspect has these too


@dataclass(frozen=True)
class Answer:
    """A model's answer for one text."""

    detected: Mapping[str, str]  # aspect -> the polarity shown
    likeliest: Mapping[str, str]  # every aspect -> its polarity, were it mentioned

    @classmethod
    def of(cls, prediction: Prediction, unjudged: Container[str] = ()) -> "Answer":
        """Leave out the `unjudged` aspects, for which no answer is right or wrong."""
        results = [result for result in prediction.aspects if result.aspect not in unjudged]
        return cls(
            {r.aspect: r.polarity for r in results if r.polarity},
            {r.aspect: max(r.sentiment, key=r.sentiment.__getitem__) for r in results},
        )


class _Cell(NamedTuple):
    aspect: str
    gold: str | None
    shown: str | None
    likeliest: str | None


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _f1(pairs: Counter[tuple[bool, bool]]) -> float | None:
    """Compute F1 from counts of (is gold, is predicted)."""
    hits = 2 * pairs[True, True]
    return _ratio(hits, hits + pairs[True, False] + pairs[False, True])


def _count_cells(gold: Sequence[Mapping[str, str]], answers: Sequence[Answer]) -> list[_Cell]:
    """List each text's labelled or detected aspects. An aspect that the model lacks is missed."""
    cells = []
    for labels, answer in zip(gold, answers, strict=True):
        for aspect in labels.keys() | answer.detected.keys():
            shown = answer.detected.get(aspect)
            if shown == MIXED and labels.get(aspect) == CONFLICT:
                shown = CONFLICT
            cells.append(_Cell(aspect, labels.get(aspect), shown, answer.likeliest.get(aspect)))
    return cells


def _summarize(cells: list[_Cell]) -> dict[str, Any]:
    labels = sum(cell.gold is not None for cell in cells)
    detections = sum(cell.shown is not None for cell in cells)
    right_pairs = sum(cell.gold == cell.shown for cell in cells)
    right_polarities = sum(c.gold is not None and c.gold == c.likeliest for c in cells)
    return {
        "labels": labels,
        "detection_f1": _f1(Counter((c.gold is not None, c.shown is not None) for c in cells)),
        "polarity_accuracy": _ratio(right_polarities, labels),
        "joint_accuracy": _ratio(right_pairs, len(cells)),
        "pair_f1": _ratio(2 * right_pairs, labels + detections),
    }


def score(
    gold: Sequence[Mapping[str, str]],
    answers: Sequence[Answer],
    detects: bool = True,
    judges: bool = True,
) -> dict[str, Any]:
    """Score the answers. A metric is None if it needs an ability that the model lacks."""
    scores = _score(gold, answers)
    lacking = set() if detects and judges else {"joint_accuracy", "pair_f1", "joint_f1"}
    lacking |= set() if detects else {"detection_f1", "detection_macro_f1"}
    lacking |= set() if judges else {"polarity_accuracy", "f1"}
    for part in (scores, *scores["aspects"].values(), *scores["polarities"].values()):
        part.update(dict.fromkeys(lacking & part.keys()))
    if not detects:
        scores["confusion"] = [cell for cell in scores["confusion"] if cell["gold"]]
    return scores


def _score(gold: Sequence[Mapping[str, str]], answers: Sequence[Answer]) -> dict[str, Any]:
    cells = _count_cells(gold, answers)
    labelled = [cell for cell in cells if cell.gold is not None]
    aspects = {
        aspect: _summarize([cell for cell in cells if cell.aspect == aspect])
        for aspect in sorted({cell.aspect for cell in cells})
    }
    polarities = {
        name: {
            "f1": _f1(Counter((c.gold == name, c.likeliest == name) for c in labelled)),
            "joint_f1": _f1(Counter((c.gold == name, c.shown == name) for c in cells)),
        }
        for name in sorted({str(cell.gold) for cell in labelled})
    }
    macro = [details["detection_f1"] for details in aspects.values()]
    confusion = Counter((cell.gold, cell.shown) for cell in cells)
    return {
        "texts": len(gold),
        **_summarize(cells),
        "detection_macro_f1": fmean(macro) if macro else None,
        "aspects": aspects,
        "polarities": polarities,
        "confusion": [
            {"gold": truth, "predicted": shown, "count": confusion[truth, shown]}
            for truth, shown in sorted(confusion, key=str)
        ],
    }
