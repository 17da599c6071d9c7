"""The page's queue of trainings, with its real worker processes."""

import json
from dataclasses import replace

import pytest

from absa_demo import Analyzer, InputError
from absa_demo.data.labels.reading import open_labels
from absa_demo.training.jobs import TrainingLimits, TrainingQueue, TrainingReport
from absa_demo.training.options import TrainingOptions
from absa_demo.training.splits import split_data
from tests.support.examples import parking
from tests.support.server import wait_until

SPLIT = split_data(open_labels(parking()).training)
ENDLESS = TrainingOptions(preset="as-capsules", epochs=200, vectors="none", device="cpu")
BRIEF = TrainingOptions(epochs=1, vectors="none", device="cpu")


@pytest.fixture
def submit(tmp_path):
    jobs = []

    def submit(queue, options):
        (home := tmp_path / str(len(jobs))).mkdir()
        jobs.append(queue.submit(SPLIT, options, home / "model"))
        return jobs[-1]

    yield submit
    for job in jobs:
        job.cancel()


def test_one_trains_at_a_time_and_every_ending_frees_the_slot(submit, tmp_path):
    queue = TrainingQueue(TrainingLimits())
    failing = TrainingOptions(vectors=tmp_path / "missing.txt")
    left, dropped, failed, stopped = (
        submit(queue, options) for options in (ENDLESS, BRIEF, failing, ENDLESS)
    )
    wait_until(lambda: left.history)
    assert [queue.ahead_of(job) for job in (left, dropped, failed, stopped)] == [0, 1, 2, 3]
    dropped.stop()
    assert queue.ahead_of(stopped) == 2
    assert not stopped.history

    left.cancel()
    wait_until(lambda: stopped.history)
    stopped.stop()
    wait_until(stopped.finished.is_set)
    assert "no file named" in failed.error
    assert not any(job.folder.exists() for job in (left, dropped, failed))
    assert stopped.report.ended_early
    assert Analyzer.from_pretrained(stopped.folder).aspects == ("parking",)


def test_the_time_limit_keeps_a_model_and_a_report_that_survives_json(submit, tiny):
    continued = replace(ENDLESS, vectors="auto", start_from=tiny)
    job = submit(TrainingQueue(TrainingLimits(max_seconds=0)), continued)
    wait_until(job.finished.is_set)
    assert job.report.timed_out
    assert 0 < job.history[-1].epoch < 200
    assert Analyzer.from_pretrained(job.folder).config.architecture == tiny.config.architecture
    stored = json.loads(json.dumps(job.report.to_dict()))
    again = TrainingReport.from_dict(stored)
    assert again.history == job.report.history
    assert json.loads(json.dumps(again.to_dict())) == stored


def test_closing_the_queue_ends_every_job(submit):
    queue = TrainingQueue(TrainingLimits())
    jobs = [submit(queue, ENDLESS), submit(queue, ENDLESS)]
    queue.close()
    assert all(job.finished.is_set() and not job.report and not job.error for job in jobs)


@pytest.mark.parametrize(
    ("limits", "cause"),
    [(TrainingLimits(enabled=False), "turned off"), (TrainingLimits(max_texts=30), "at most 30")],
)
def test_a_host_can_cap_training_or_turn_it_off(submit, limits, cause):
    with pytest.raises(InputError, match=cause):
        submit(TrainingQueue(limits), BRIEF)
