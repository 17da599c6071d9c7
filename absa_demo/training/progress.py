"""What a training reports after each step, and how a terminal shows it."""

import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tqdm.auto import tqdm

from absa_demo.training.splits import Split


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


def tell(lines: Iterable[str]) -> None:
    """Print lines that hold users' text, without control characters."""
    for line in lines:
        print("".join(filter(str.isprintable, line)), file=sys.stderr)


def tell_split(split: Split) -> None:
    counts: dict[str, list[str]] = {}
    for (aspect, polarity), count in split.label_counts.most_common():
        counts.setdefault(aspect, []).append(f"{count:,} {polarity}")
    tell([*split.report, *(f"  {name}: {', '.join(c)}" for name, c in counts.items())])
    tell(f"Warning: {warning}" for warning in split.warnings)


@contextmanager
def terminal_watcher(split: Split) -> Iterator[Watcher]:
    """Draw a bar. Once training runs, a first Ctrl-C asks it to stop."""
    stopping = threading.Event()
    in_main_thread = threading.current_thread() is threading.main_thread()
    before = signal.getsignal(signal.SIGINT)
    layout = "{l_bar}{bar}| epoch {n:.1f}/{total} [{elapsed}<{remaining}{postfix}]"

    with tqdm(total=1, desc="Training", bar_format=layout, mininterval=0.5) as bar:

        def interrupt(*_: object) -> None:
            if stopping.is_set() or not bar.n:
                raise KeyboardInterrupt
            stopping.set()

        def watch(step: Progress) -> bool:
            bar.total = step.epochs
            if step.validation:
                scores = "/".join(f"{value:.0%}" for value in step.validation.scores.values())
                bar.set_postfix_str(f"validation {scores}", refresh=False)
            bar.update(step.epoch - bar.n)
            return stopping.is_set()

        if in_main_thread:
            signal.signal(signal.SIGINT, interrupt)
        try:
            yield watch
            bar.close()
            print(split.scored_on, file=sys.stderr)
        finally:
            if in_main_thread:
                signal.signal(signal.SIGINT, before)
