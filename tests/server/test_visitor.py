"""A visitor's runs and models, with no page."""

import json
import threading
import time
import weakref

import pytest

from absa_demo import InputError, SentenceCache
from absa_demo.analysis.run import Run
from absa_demo.data.labels.reading import open_labels
from absa_demo.server.answers import answers
from absa_demo.server.storage.tasks import UPLOADING, Task
from absa_demo.server.store import ModelStore
from absa_demo.server.visitor import Visitor
from absa_demo.training.jobs import TrainingLimits, TrainingQueue
from absa_demo.training.options import TrainingOptions
from absa_demo.training.splits import split_data
from tests.support.examples import NAMED, TINY, files_of, parking, zipped
from tests.support.server import wait_until
from tests.support.visitors import settle, wait

BOTH = [TINY.name, "as-capsules-restaurants"]


@pytest.fixture
def visitor(start_server, enter, write):
    visitor = enter(start_server())
    lines = (f"Parking was easy at number {number}." for number in range(4100))
    visitor.files.upload(write("many.txt", "\n".join(lines)))
    wait(visitor)
    return visitor


@pytest.fixture
def pause(monkeypatch):
    """Holds a run after its first step, until the test lets it go."""
    reached, released, steps = threading.Event(), threading.Event(), Run.steps

    def held(run):
        for count in steps(run):
            reached.set()
            released.wait(60)
            yield count

    monkeypatch.setattr(Run, "steps", held)
    return reached, released


def analyzed(visitor):
    return {name: r.account["analyzed"] for name, r in visitor.analyses.results(BOTH).items()}


def test_stop_ends_every_run_and_continue_goes_on(visitor, pause):
    visitor.models.select(BOTH)
    visitor.analyses.ensure(BOTH)
    assert pause[0].wait(60)
    visitor.analyses.stop()
    pause[1].set()
    wait(visitor)
    assert visitor.analyses.ensure(BOTH) is None
    assert list(analyzed(visitor)) == BOTH[:1]
    assert 0 < analyzed(visitor)[BOTH[0]] < 4100
    visitor.analyses.resume()
    visitor.analyses.ensure(BOTH).finished.wait()
    assert analyzed(visitor) == dict.fromkeys(BOTH, 4100)


def test_first_findings_are_shown_from_a_sample_while_the_run_goes_on(visitor, monkeypatch):
    shown = []

    class SlowRun:
        """Looks like a run of a transformer that finds issues, and is the tiny model's."""

        doing, seconds_left = "issues", 60

        def __init__(self, *arguments, **options):
            self.run = Run(*arguments, **options, complaints=False)

        def __getattr__(self, name):
            return getattr(self.run, name)

        def steps(self):
            for count in self.run.steps():
                yield count
                shown.append(visitor.analyses.shown())

    monkeypatch.setattr("absa_demo.server.analyses.Run", SlowRun)
    assert settle(visitor).is_complete
    first = next(filter(None, shown))
    assert not first.is_complete
    assert 300 <= first.findings.reviews < 4100
    assert first.findings.rows.index.max() > 4000  # from all over the file


def test_a_superseded_run_ends(visitor, pause):
    task = visitor.analyses.ensure(BOTH[:1])
    assert pause[0].wait(60)
    visitor.models.select(BOTH[1:])
    pause[1].set()
    task.finished.wait()
    assert analyzed(visitor)[BOTH[0]] < 4100
    assert BOTH[1] not in analyzed(visitor)
    assert visitor.analyses.current().model == BOTH[0]  # what is shown meanwhile names its model


def test_a_refused_file_costs_nothing_and_a_damaged_result_is_made_again(
    visitor, start_server, enter, write
):
    visitor.analyses.ensure(BOTH[:1]).finished.wait()
    table, state = visitor.analyses.current().table(), visitor.state
    visitor.files.upload(write("broken.json", "[{"))
    wait(visitor)
    assert "not valid JSON" in visitor.tasks.get(UPLOADING).error
    assert visitor.state == state

    for path in visitor.workspace.item(state.results[0].item).iterdir():
        path.write_bytes(b"x")
    later = enter(start_server())
    assert later.analyses.results(BOTH) == {}
    later.analyses.ensure(BOTH[:1]).finished.wait()
    assert later.analyses.current().table().equals(table)


def test_a_renamed_model_keeps_its_results_and_a_removed_one_leaves_nothing(visitor, write):
    visitor.own_models.load_zip(write("mine.zip", zipped(files_of(TINY))))
    wait(visitor)
    visitor.analyses.ensure(["mine"]).finished.wait()
    with pytest.raises(InputError, match="already"):
        visitor.own_models.rename("mine", "as-capsules-restaurants")
    assert visitor.own_models.rename("mine", "../new name") == "new-name"
    assert visitor.models.selected == ["new-name"]
    assert visitor.analyses.ensure(["new-name"]) is None
    assert visitor.analyses.current().model == "new-name"
    visitor.own_models.remove("new-name")
    assert [path.name for path in visitor.workspace.folder.glob("items/*/*")] == ["many.txt"]


def test_another_visitor_cannot_name_a_model_or_a_path(start_server, enter, write):
    server = start_server()
    owner, other = enter(server, 1), enter(server, 2)
    owner.own_models.load_zip(write("mine.zip", zipped(files_of(TINY))))
    settle(owner)
    for name in ("mine", str(TINY)):
        with pytest.raises(InputError, match="no model"):
            other.models.select([name])
        with pytest.raises(InputError, match="your own models"):
            other.own_models.write_zip(name, server.disk.root)


def test_a_departed_visitors_results_leave_memory(start_server, enter):
    server = start_server()
    visitor = enter(server)
    visitor.files.use_sample()
    analysis = weakref.ref(settle(visitor))
    del visitor
    for number in range(1, 50):
        enter(server, number)
    wait_until(lambda: analysis() is None, seconds=10)


def test_a_removed_models_run_is_not_taken_for_its_namesakes(visitor, write, pause):
    archive = write("mine.zip", zipped(files_of(TINY)))
    visitor.own_models.load_zip(archive)
    wait(visitor)
    visitor.analyses.ensure(["mine"])
    assert pause[0].wait(60)
    visitor.own_models.remove("mine")
    pause[1].set()
    wait(visitor)
    assert visitor.state.results == ()


def test_a_hub_model_that_is_loaded_again_answers_anew(start_server, enter, hub):
    visitor, thresholds = enter(start_server()), []
    for threshold in (0.4, 0.6):
        config = json.loads((TINY / "config.json").read_text()) | {"threshold": threshold}
        hub.add("me/tiny", files_of(TINY) | {"config.json": json.dumps(config).encode()})
        visitor.own_models.load_from_hub("me/tiny")
        wait(visitor)
        [reading], _ = answers(visitor, "Parking was easy.")
        thresholds.append(reading.prediction.threshold)
    assert (thresholds, visitor.models.own) == ([0.4, 0.6], ["me/tiny"])


def test_a_bundled_model_is_found_under_its_hub_id(start_server, hub, offer_base):
    offer_base()
    hub.add("me/any-aspect", files_of(NAMED))
    store = ModelStore([str(TINY), "me/any-aspect"], "cpu")  # as on a Space
    workspace = start_server().use("0" * 64)
    visitor = Visitor(workspace, store, TrainingQueue(TrainingLimits()), is_host=False)
    assert visitor.models.bundled("any-aspect").name == "me/any-aspect"
    with pytest.raises(InputError, match="does not offer any-aspect-multilingual"):
        visitor.models.bundled("any-aspect-multilingual")


def test_a_server_that_is_stopped_lets_its_tasks_save_their_work(start_server, enter):
    server, begun = start_server(), threading.Event()
    workspace = enter(server).workspace

    def work(task):
        begun.set()
        task.stopping.wait()
        time.sleep(0.2)
        workspace.change(analysis_stopped=True)

    workspace.tasks.start("slow", Task("Working"), work)
    begun.wait()
    server.close()
    assert enter(start_server()).state.analysis_stopped


def test_closing_the_server_ends_every_training_and_says_so_later(start_server, store):
    server, queue = start_server(), TrainingQueue(TrainingLimits())
    split, endless = split_data(open_labels(parking()).training), TrainingOptions(epochs=200)
    visitors = [Visitor(server.use(c * 64), store, queue, is_host=False) for c in "01"]
    for visitor in visitors:
        visitor.training.start(split, endless, "mine")
    wait_until(lambda: any(visitor.training.trainings_ahead for visitor in visitors))
    server.close()
    assert not any(visitor.tasks.busy or visitor.state.models for visitor in visitors)
    assert "cut short" in start_server().use("0" * 64).state.training_failure


def test_only_the_latest_visitors_keep_encoded_sentences(store):
    caches = [SentenceCache() for _ in range(5)]
    for cache in [*caches[:4], caches[0], caches[4]]:
        store.give_room(cache)
    assert [cache.megabytes for cache in caches] == [250, 0, 250, 250, 250]
