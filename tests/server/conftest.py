import pytest

from absa_demo.server.storage.disk import Disk
from absa_demo.server.storage.registry import Workspaces
from absa_demo.server.store import ModelStore
from absa_demo.server.visitor import Visitor
from absa_demo.training.jobs import TrainingLimits, TrainingQueue
from tests.support.examples import TINY


@pytest.fixture(scope="package")
def store():
    return ModelStore([str(TINY), "as-capsules-restaurants"], "cpu")


@pytest.fixture
def start_server(tmp_path):
    """Each call is a new server over the same folder. It stops the last, unless told not to."""
    running = []

    def start(keep_seconds=None, each=100, in_all=1000, beside=False):
        if running and not beside:
            running.pop().close()
        disk = Disk(tmp_path / "workspaces", megabytes_each=each, megabytes_in_all=in_all)
        running.append(Workspaces(disk, keep_seconds))
        return running[-1]

    return start


@pytest.fixture
def enter(store):
    def enter(workspaces, number=0):
        workspace = workspaces.use(f"{number:064x}")
        return Visitor(workspace, store, TrainingQueue(TrainingLimits()), is_host=False)

    return enter
