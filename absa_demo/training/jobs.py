"""Trainings for the page: one at a time, each in a process of its own.

A process keeps the server's threads free, has a random state that no visitor disturbs, and can be
ended at any moment with its memory returned.
"""

import multiprocessing
import os
import pickle
import signal
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from absa_demo.evaluation.evaluate import Evaluation
from absa_demo.schema import InputError
from absa_demo.training.options import TrainingOptions
from absa_demo.training.progress import Progress
from absa_demo.training.splits import Split
from absa_demo.training.train import load_start, train_on_split

MAX_WAITING = 10
_GRACE_SECONDS = 600  # beyond the time limit, to start, download, score and save
_CHARACTERS_PER_TEXT = 1000  # on average, so that the cap on texts is one on size too
_STEPS_KEPT = 400  # enough to draw the curves
# Visitors who are analyzing come first, yet a busy machine still gives the training a fair share.
_NICENESS = 5
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class TrainingLimits:
    enabled: bool = True
    max_texts: int = 100_000
    max_seconds: int = 3600  # counted from the first step

    def check(self, split: Split) -> None:
        if not self.enabled:
            raise InputError("Training is turned off on this server.")
        texts = [*split.training, *split.validation, *split.test]
        size = sum(len(example.text) for example in texts)
        if len(texts) > self.max_texts or size > self.max_texts * _CHARACTERS_PER_TEXT:
            raise InputError(
                f"This server trains on at most {self.max_texts:,} texts and "
                f"{self.max_texts * _CHARACTERS_PER_TEXT:,} characters, and these files have "
                f"{len(texts):,} and {size:,}. Use fewer, or run `absa-demo train` yourself."
            )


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


@dataclass(eq=False)
class Job:
    """One training. Other threads may read its `history`, stop it or cancel it."""

    split: Split
    options: TrainingOptions
    folder: Path  # where the model is saved
    cancelled: threading.Event = field(default_factory=threading.Event)  # to end and keep nothing
    is_stopping: bool = False  # to end and keep the best model so far, if there is one
    history: list[Progress] = field(default_factory=list)

    @property
    def is_abandoned(self) -> bool:
        return self.cancelled.is_set() or (self.is_stopping and not self.history)

    def require_wanted(self) -> None:
        if self.is_abandoned:
            raise InputError("Stopped before there was a model to keep.")


class TrainingQueue:
    def __init__(self, limits: TrainingLimits) -> None:
        self.limits = limits
        self._jobs: list[Job] = []  # the first is running
        self._lock = threading.Lock()

    def run(self, job: Job) -> TrainingReport:
        """Wait for the job's turn, and then for its end. Raises InputError if it saves no model."""
        self.limits.check(job.split)
        with self._lock:
            if len(self._jobs) > MAX_WAITING:
                raise InputError(f"{MAX_WAITING} trainings are waiting already. Try again later.")
            self._jobs = [*self._jobs, job]
        try:
            while self._jobs[0] is not job:
                job.require_wanted()
                time.sleep(_POLL_SECONDS)
            with TemporaryDirectory() as scratch:
                return _run_in_process(job, Path(scratch), self.limits.max_seconds)
        except (OSError, EOFError) as error:
            raise InputError(
                "The training failed, perhaps for lack of memory or time. Nothing was changed."
            ) from error
        finally:
            with self._lock:
                self._jobs = [other for other in self._jobs if other is not job]

    def ahead_of(self, job: Job) -> int:
        jobs = self._jobs
        return sum(not each.is_abandoned for each in jobs[: jobs.index(job)]) if job in jobs else 0


def _run_in_process(job: Job, scratch: Path, max_seconds: float) -> TrainingReport:
    # The job travels as files: a pipe would block until the process has started, and would move a
    # model's tensors into shared memory.
    if start := job.options.start_from:
        start.save_pretrained(scratch / "start")
    order = job.split, replace(job.options, start_from=None), start and scratch / "start"
    (scratch / "order").write_bytes(pickle.dumps(order))
    # Threads that spin while they wait would take the cores from those who are analyzing.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    context = multiprocessing.get_context("spawn")
    worker, server = context.Pipe()
    process = context.Process(target=_work, args=(server, scratch, job.folder), daemon=True)
    with worker:
        with server:
            process.start()
        try:
            return _follow(job, worker, max_seconds)
        finally:
            process.kill()
            process.join()


def _follow(job: Job, worker: Connection, max_seconds: float) -> TrainingReport:
    deadline, timed_out = time.monotonic() + max_seconds + _GRACE_SECONDS, False
    while time.monotonic() < deadline:
        job.require_wanted()
        match worker.recv() if worker.poll(_POLL_SECONDS) else None:
            case Progress() as step:
                job.history.append(step)
                timed_out = step.seconds >= max_seconds
                if job.is_stopping or timed_out:
                    worker.send("stop")
            case InputError() as error:
                raise error
            case Evaluation() as evaluation:
                return TrainingReport(
                    history=_thinned(job.history),
                    evaluation=evaluation,
                    scored_on=job.split.scored_on,
                    is_invented=job.split.is_invented,
                    timed_out=timed_out,
                )
    raise TimeoutError


def _thinned(history: list[Progress]) -> list[Progress]:
    """Return evenly spaced steps, with every validation and the last step."""
    stride = len(history) // _STEPS_KEPT + 1
    return [s for n, s in enumerate(history, 1 - len(history)) if s.validation or n % stride == 0]


def _work(server: Connection, scratch: Path, folder: Path) -> None:
    """In the training's process: send each Progress, and then an Evaluation or an InputError.

    Any message from the server means "stop, and keep the best model". If it dies, this ends too.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends its workers
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    torch.set_num_threads(max(1, torch.get_num_threads() - 1))  # a core is left for the server

    def watch(step: Progress) -> bool:
        server.send(step)
        return server.poll()

    split, options, start_folder = pickle.loads((scratch / "order").read_bytes())
    with suppress(ConnectionError, EOFError):
        try:
            options = replace(options, start_from=load_start(start_folder))
            server.send(train_on_split(split, options, watch, folder)[1])
        except InputError as error:
            server.send(error)
        while True:  # leaving with a message unread could reset the pipe and lose the last one sent
            server.recv()
