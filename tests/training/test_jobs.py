"""The page's queue of trainings, with its real worker processes."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from pydantic import TypeAdapter

from absa_demo import Analyzer, InputError
from absa_demo.data.labels.reading import open_labels
from absa_demo.training.jobs import Job, TrainingLimits, TrainingQueue, TrainingReport
from absa_demo.training.options import TrainingOptions
from absa_demo.training.splits import split_data
from tests.support.examples import parking
from tests.support.server import wait_until

SPLIT = split_data(open_labels(parking()).training)
ENDLESS = TrainingOptions(preset="as-capsules", epochs=200, vectors="none", device="cpu")
BRIEF = TrainingOptions(epochs=1, vectors="none", device="cpu")


@pytest.fixture
def submit(tmp_path):
    """Runs a job in a thread, as a visitor's task does. Its `result` is the future report."""
    jobs = []

    def submit(queue, options):
        jobs.append(job := Job(SPLIT, options, tmp_path / str(len(jobs))))
        job.result = threads.submit(queue.run, job)
        wait_until(lambda: job in queue._jobs or job.result.done())
        return job

    with ThreadPoolExecutor(4) as threads:
        yield submit
        for job in jobs:
            job.cancelled.set()


def test_one_trains_at_a_time_and_every_ending_frees_the_slot(submit, tmp_path):
    queue = TrainingQueue(TrainingLimits())
    failing = TrainingOptions(vectors=tmp_path / "missing.txt")
    left, dropped, failed, stopped = (
        submit(queue, options) for options in (ENDLESS, BRIEF, failing, ENDLESS)
    )
    wait_until(lambda: left.history)
    assert [queue.ahead_of(job) for job in (left, dropped, failed, stopped)] == [0, 1, 2, 3]
    dropped.is_stopping = True
    assert queue.ahead_of(stopped) == 2
    assert not stopped.history

    left.cancelled.set()
    wait_until(lambda: stopped.history)
    stopped.is_stopping = True
    assert stopped.result.result().ended_early
    assert "no file named" in str(failed.result.exception())
    assert not any(job.folder.exists() for job in (left, dropped, failed))
    assert Analyzer.from_pretrained(stopped.folder).aspects == ("parking",)


def test_the_time_limit_keeps_a_model_and_a_report_that_survives_json(submit, tiny):
    continued = replace(ENDLESS, vectors="auto", start_from=tiny)
    job = submit(TrainingQueue(TrainingLimits(max_seconds=0)), continued)
    report, adapter = job.result.result(), TypeAdapter(TrainingReport)
    assert report.timed_out
    assert 0 < job.history[-1].epoch < 200
    assert Analyzer.from_pretrained(job.folder).config.architecture == tiny.config.architecture
    again = adapter.validate_json(stored := adapter.dump_json(report))
    assert again.history == report.history
    assert adapter.dump_json(again) == stored


@pytest.mark.parametrize(
    ("limits", "cause"),
    [(TrainingLimits(enabled=False), "turned off"), (TrainingLimits(max_texts=30), "at most 30")],
)
def test_a_host_can_cap_training_or_turn_it_off(submit, limits, cause):
    with pytest.raises(InputError, match=cause):
        submit(TrainingQueue(limits), BRIEF).result.result()
