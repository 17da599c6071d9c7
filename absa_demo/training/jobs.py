"""Trainings for the page: one at a time, each in a process of its own.

A process keeps the server's threads free, has a random state that no visitor disturbs, and can be
ended at any moment with its memory returned.
"""

import multiprocessing
import os
import shutil
import signal
import threading
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from pydantic import TypeAdapter

from absa_demo.evaluation.evaluate import Evaluation
from absa_demo.schema import InputError
from absa_demo.training.options import TrainingOptions
from absa_demo.training.progress import Progress
from absa_demo.training.splits import Split
from absa_demo.training.train import load_start, train_on_split

MAX_WAITING = 10
_GRACE_SECONDS = 600  # beyond the time limit, to start, download, score and save
_FAILED = "The training failed, perhaps for lack of memory or time. Nothing was changed."
_CHARACTERS_PER_TEXT = 1000  # on average, so that the cap on texts is one on size too
# Visitors who are analyzing come first, yet a busy machine still gives the training a fair share.
_NICENESS = 5
_STEPS_KEPT = 400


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

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: Any) -> "TrainingReport":
        return TypeAdapter(cls).validate_python(stored)


def thin_out(history: list[Progress]) -> list[Progress]:
    """Keep enough steps to draw the curves, with every validation and the last step."""
    stride = len(history) // _STEPS_KEPT + 1
    return [s for n, s in enumerate(history, 1 - len(history)) if s.validation or n % stride == 0]


class Job:
    """One training. It ends with a `report` and a model, an `error`, or neither if cancelled."""

    def __init__(self, split: Split, options: TrainingOptions, folder: Path) -> None:
        self.split, self.options, self.folder = split, options, folder
        self.history: list[Progress] = []
        self.report: TrainingReport | None = None
        self.error: str | None = None
        self.cancelled = False
        self.finished = threading.Event()
        self._stopping = False
        self._process: BaseProcess | None = None
        self._lock = threading.Lock()

    def stop(self) -> None:
        """Keep the best model so far. Before the first step there is none, so the job ends."""
        self._stopping = True
        if not self.history:
            self.cancel()

    def cancel(self) -> None:
        """End the job at once, and keep nothing."""
        with self._lock:
            self.cancelled = True
            if self._process:
                self._process.kill()

    def run(self, max_seconds: float) -> None:
        # Threads that spin while they wait would take the cores from those who are analyzing.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        context = multiprocessing.get_context("spawn")
        worker, server = context.Pipe()
        with self._lock, server:
            if self.cancelled:
                return
            process = context.Process(target=work, args=(server,), daemon=True)
            process.start()
            self._process = process
        deadline = threading.Timer(max_seconds + _GRACE_SECONDS, process.kill)
        deadline.daemon = True
        deadline.start()
        try:
            with suppress(OSError, EOFError), worker, TemporaryDirectory() as scratch:
                self._send_task(worker, Path(scratch))
                self._follow(worker, max_seconds)
        finally:
            deadline.cancel()
            process.kill()
            process.join()

    def _send_task(self, worker: Connection, scratch: Path) -> None:
        # A model travels as files: sending its tensors would move them into shared memory.
        if start := self.options.start_from:
            start.save_pretrained(scratch / "start")
        options = replace(self.options, start_from=None)
        worker.send((self.split, options, scratch / "start" if start else None, self.folder))

    def _follow(self, worker: Connection, max_seconds: float) -> None:
        timed_out = False
        while isinstance(message := worker.recv(), Progress):
            self.history.append(message)
            timed_out = message.seconds >= max_seconds
            if self._stopping or timed_out:
                worker.send("stop")
        if isinstance(message, InputError):
            self.error = str(message)
            return
        self.report = TrainingReport(
            history=thin_out(self.history),
            evaluation=message,
            scored_on=self.split.scored_on,
            is_invented=self.split.is_invented,
            timed_out=timed_out,
        )

    def conclude(self) -> None:
        """Explain an ending without an answer, and remove any model that is not to be kept."""
        if self.cancelled:
            self.report = None
        elif not self.report:
            self.error = self.error or _FAILED
        if not self.report:
            shutil.rmtree(self.folder, ignore_errors=True)


class TrainingQueue:
    """Runs jobs in turn, whether or not a page is watching."""

    def __init__(self, limits: TrainingLimits) -> None:
        self.limits = limits
        self._jobs: list[Job] = []
        self._lock = threading.Lock()

    def submit(self, split: Split, options: TrainingOptions, folder: Path) -> Job:
        """Queue a training that saves its model as the new folder `folder`."""
        self.limits.check(split)
        job = Job(split, options, folder)
        with self._lock:
            ahead = self._jobs
            if len(ahead) > MAX_WAITING:
                raise InputError(f"{MAX_WAITING} trainings are waiting already. Try again later.")
            self._jobs = [*ahead, job]
        turns = [other.finished for other in ahead]
        threading.Thread(target=self._run, args=(job, turns), daemon=True).start()
        return job

    def ahead_of(self, job: Job) -> int:
        jobs = self._jobs
        return sum(not other.cancelled for other in jobs[: jobs.index(job)]) if job in jobs else 0

    def close(self) -> None:
        """Cancel every job, and wait until they have ended."""
        for job in (jobs := self._jobs):
            job.cancel()
        for job in jobs:
            job.finished.wait()

    def _run(self, job: Job, turns: list[threading.Event]) -> None:
        try:
            while turns and not job.cancelled:
                if turns[0].wait(0.2):
                    turns.pop(0)
            job.run(self.limits.max_seconds)
        finally:
            job.conclude()
            with self._lock:
                self._jobs = [other for other in self._jobs if other is not job]
            job.finished.set()


def work(server: Connection) -> None:
    """Receive a task, send each Progress, and then send an Evaluation or an InputError.

    Any further message means "stop, and keep the best model". If the server dies, this ends too.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends its workers
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    torch.set_num_threads(max(1, torch.get_num_threads() - 1))  # a core is left for the server

    def watch(step: Progress) -> bool:
        server.send(step)
        return server.poll()

    with suppress(ConnectionError, EOFError):
        split, options, start_folder, folder = server.recv()
        try:
            options = replace(options, start_from=load_start(start_folder))
            server.send(train_on_split(split, options, watch, folder)[1])
        except InputError as error:
            server.send(error)
        while True:  # leaving with a message unread could reset the pipe and lose the last one sent
            server.recv()
