"""The page's queue of trainings, with its real worker processes."""

import pytest

from absa_demo import Analyzer, InputError
from absa_demo.training.jobs import TrainingLimits, TrainingQueue
from absa_demo.training.splits import split_data
from absa_demo.training.train import Options, as_labelled
from tests.support.examples import parking
from tests.support.server import wait_until

SPLIT = split_data(as_labelled(parking(), None))
ENDLESS = Options("as-capsules", epochs=200, vectors="none", device="cpu")
BRIEF = Options(epochs=1, vectors="none", device="cpu")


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
    failing = Options(vectors=tmp_path / "missing.txt")
    left, dropped, failed, stopped = (submit(queue, o) for o in (ENDLESS, BRIEF, failing, ENDLESS))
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
    assert stopped.history[-1].epoch < 200
    assert Analyzer.from_pretrained(stopped.folder).aspects == ("parking",)


def test_the_time_limit_ends_a_training(submit):
    job = submit(TrainingQueue(TrainingLimits(max_seconds=1)), ENDLESS)
    wait_until(job.finished.is_set)
    assert job.timed_out
    assert len(job.history) < 400


@pytest.mark.parametrize(
    ("limits", "cause"),
    [(TrainingLimits(enabled=False), "turned off"), (TrainingLimits(max_texts=30), "at most 30")],
)
def test_a_host_can_cap_training_or_turn_it_off(submit, limits, cause):
    with pytest.raises(InputError, match=cause):
        submit(TrainingQueue(limits), BRIEF)
