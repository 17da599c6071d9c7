"""What a training reports after each step."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Validation:
    """How the model did on the validation texts."""

    loss: float
    threshold: float
    scores: dict[str, float]  # only the metrics that this model can have
    epoch: float = 0.0

    @property
    def rank(self) -> tuple[float, float]:
        """Order models by their validation score, and equal ones by the lower loss."""
        return sum(self.scores.values()), -self.loss


@dataclass(frozen=True)
class Progress:
    """One training step. The last step of an epoch carries its validation."""

    epoch: float
    epochs: int
    loss: float
    seconds: float
    validation: Validation | None = None

    @property
    def seconds_left(self) -> float:
        return self.seconds * (self.epochs - self.epoch) / self.epoch


# A watcher is called after every step. It returns True to stop, keeping the best model so far.
Watcher = Callable[[Progress], bool | None]
