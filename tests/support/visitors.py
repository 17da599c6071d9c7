"""What the page does for a visitor, with no page."""

from absa_demo.server.storage.tasks import UPLOADING
from tests.support.server import wait_until


def wait(visitor):
    wait_until(lambda: not visitor.tasks.busy)


def send(visitor, receive, *path):
    """Upload a file, and return why it was refused, if it was."""
    receive(*path)
    wait(visitor)
    return visitor.tasks.get(UPLOADING).error


def settle(visitor):
    """Do what an open Reviews tab does, and return the analysis that it shows."""
    wait(visitor)
    if task := visitor.analyses.ensure(visitor.models.selected):
        assert task.finished.wait(120)
        assert task.error == ""
    return visitor.analyses.shown()
