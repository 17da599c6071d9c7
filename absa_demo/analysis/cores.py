"""The parts of a long file on all the cores of this machine, for a command.

Little of a transformer's time is Python's own, so each core gets a thread. Half of a small model's
is, so there it gets a process. A forked one starts at once, but only Linux forks safely.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from itertools import chain, islice
from typing import Any

import torch

from absa_demo.analysis.cluster import Work
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError

_MOST_WORKERS = 8  # one process reads the file and writes the results, and could not feed more
_task: tuple[Analyzer, Work]  # a worker's own


def map_on_cores(analyzer: Analyzer, work: Work, parts: Iterable[Any]) -> Iterator[Any]:
    """Yield the result of each part, in order. There is a worker for each of torch's threads."""
    parts = iter(parts)
    # The first part loads all that is loaded at first use, which the workers then inherit.
    yield from (work(analyzer, part) for part in islice(parts, 1))
    can_divide = analyzer.device.type == "cpu" and (analyzer.config.base or sys.platform == "linux")
    cores = torch.get_num_threads()
    first = list(islice(parts, min(cores, _MOST_WORKERS) if can_divide else 1))
    if len(first) < 2:
        yield from (work(analyzer, part) for part in chain(first, parts))
        return
    pool: Executor
    if analyzer.config.base:
        pool = ThreadPoolExecutor(len(first), "part", torch.set_num_threads, (cores // len(first),))
        work_on: Callable[[Any], Any] = partial(work, analyzer)
    else:
        fork = multiprocessing.get_context("fork")
        pool = ProcessPoolExecutor(len(first), fork, _start_worker, (analyzer, work))
        work_on = _work_on
    waiting: deque[Future[Any]] = deque()
    try:
        for part in chain(first, parts):
            waiting.append(pool.submit(work_on, part))
            if len(waiting) > 2 * len(first):  # which bounds the memory
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenProcessPool as error:
        raise InputError(
            "A worker process was ended, perhaps for lack of memory. To run in one process, set "
            "OMP_NUM_THREADS=1."
        ) from error
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        torch.set_num_threads(cores)  # a thread's setting also holds for those started later


def _start_worker(analyzer: Analyzer, work: Work) -> None:
    global _task
    _task = analyzer, work
    torch.set_num_threads(1)  # it must not wait for its parent's threads, which a fork lacks
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work_on(part: Any) -> Any:
    analyzer, work = _task
    return work(analyzer, part)
