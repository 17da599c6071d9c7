"""What the page needs to show a finished training again."""

from dataclasses import asdict, dataclass
from typing import Any

from pydantic import TypeAdapter

from absa_demo.evaluation.evaluate import Evaluation
from absa_demo.training.progress import Progress

_STEPS_KEPT = 400


@dataclass(frozen=True, kw_only=True)
class TrainingReport:
    """A finished training's curves and scores. Workspaces store it: new fields need defaults."""

    history: list[Progress]
    evaluation: Evaluation
    scored_on: str  # a sentence on the texts behind the scores
    is_invented: bool = False
    timed_out: bool = False

    @property
    def ended_early(self) -> bool:
        return self.history[-1].epoch < self.history[-1].epochs

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: Any) -> "TrainingReport":
        return TypeAdapter(cls).validate_python(stored)


def thin_out(history: list[Progress]) -> list[Progress]:
    """Keep enough steps to draw the curves, with every validation and the last step."""
    stride = len(history) // _STEPS_KEPT + 1
    return [s for n, s in enumerate(history, 1 - len(history)) if s.validation or n % stride == 0]
