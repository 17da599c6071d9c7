"""A training's progress on standard error."""

import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tqdm.auto import tqdm

from absa_demo.training.progress import Progress, Watcher
from absa_demo.training.splits import Split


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
