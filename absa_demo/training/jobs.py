"""Trainings for the page: one at a time, each in a process of its own.

A process keeps the server's threads free, has a random state that no visitor disturbs, and can be
ended at any moment with its memory returned.
"""

import os
import pickle
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from absa_demo.evaluation.evaluate import Evaluation
from absa_demo.schema import InputError
from absa_demo.training.loop import Progress
from absa_demo.training.splits import Split
from absa_demo.training.train import Options

MAX_WAITING = 10
_GRACE_SECONDS = 120  # after the time limit, to score and save the model
_CHARACTERS_PER_TEXT = 1000  # on average, so that the cap on texts is one on size too


@dataclass(frozen=True)
class TrainingLimits:
    enabled: bool = True
    max_texts: int = 100_000
    max_seconds: int = 3600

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


class Job:
    def __init__(self, split: Split, options: Options, folder: Path) -> None:
        self.split, self.options, self.folder = split, options, folder
        self.history: list[Progress] = []
        self.evaluation: Evaluation | None = None
        self.error: str | None = None
        self.timed_out = False
        self.finished = threading.Event()
        self._stopping = self._cancelled = False
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def stop(self) -> None:
        """Keep the best model so far. Before the first step there is none, so the job ends."""
        self._stopping = True
        if not self.history:
            self.cancel()

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
            if self._process:
                self._process.kill()
            else:
                self.finished.set()

    def run(self, max_seconds: float) -> None:
        with self._lock:
            if self._cancelled:
                return
            process = self._process = _start_worker()
        timers = [
            threading.Timer(max_seconds, self._time_out),
            threading.Timer(max_seconds + _GRACE_SECONDS, self.cancel),
        ]
        try:
            for timer in timers:
                timer.daemon = True
                timer.start()
            with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError), process:
                self._converse(process)
        finally:
            for timer in timers:
                timer.cancel()
            process.kill()
            process.wait()
            self._conclude()

    def _time_out(self) -> None:
        self.timed_out = True
        self.stop()

    def _converse(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        pickle.dump((self.split, self.options, self.folder), process.stdin)
        process.stdin.flush()
        while isinstance(message := pickle.load(process.stdout), Progress):
            self.history.append(message)
            if self._stopping:
                process.stdin.close()
        if isinstance(message, Evaluation):
            self.evaluation = message
        else:
            self.error = message

    def _conclude(self) -> None:
        if self._cancelled:
            self.evaluation = None
        elif not self.evaluation and not self.error:
            self.error = "The training failed, perhaps for lack of memory. Nothing was changed."
        if not self.evaluation:
            shutil.rmtree(self.folder.parent, ignore_errors=True)
        self.finished.set()


def _start_worker() -> "subprocess.Popen[bytes]":
    process = subprocess.Popen(
        [sys.executable, "-m", "absa_demo.training.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Threads that spin while they wait would take the cores from those who are analyzing.
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_WAIT_POLICY": "PASSIVE"},
    )
    if hasattr(os, "setpriority"):
        os.setpriority(os.PRIO_PROCESS, process.pid, 19)
    return process


class TrainingQueue:
    def __init__(self, limits: TrainingLimits) -> None:
        self.limits = limits
        self._jobs: list[Job] = []
        self._lock = threading.Lock()

    def submit(self, split: Split, options: Options, folder: Path) -> Job:
        """Queue a training that saves to `folder`. Its parent goes if no model comes of it."""
        self.limits.check(split)
        job = Job(split, options, folder)
        with self._lock:
            ahead = [other for other in self._jobs if not other.finished.is_set()]
            if len(ahead) > MAX_WAITING:
                raise InputError(f"{MAX_WAITING} trainings are waiting already. Try again later.")
            self._jobs = [*ahead, job]
        threading.Thread(target=self._run_after, args=(ahead, job), daemon=True).start()
        return job

    def ahead_of(self, job: Job) -> int:
        jobs = self._jobs
        return sum(not j.finished.is_set() for j in jobs[: jobs.index(job)]) if job in jobs else 0

    def _run_after(self, ahead: list[Job], job: Job) -> None:
        while ahead and not job.finished.is_set():
            if ahead[0].finished.wait(0.2):
                ahead.pop(0)
        try:
            job.run(self.limits.max_seconds)
        finally:
            job.finished.set()
            with self._lock:
                self._jobs = [other for other in self._jobs if other is not job]
