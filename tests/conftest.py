"""The Hub is a stand-in on loopback, named before its client loads. Only `base_cache` gets out."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.hub import StandInHub

# Through a variable, since parallel workers inherit the environment as it is changed below.
OUTSIDE = json.loads(os.environ.setdefault("ABSA_TESTS_OUTSIDE", json.dumps(dict(os.environ))))
HUB = StandInHub()
HOME = tempfile.mkdtemp(prefix="absa-tests-")
for name in (
    "HF_TOKEN",
    "HF_HUB_OFFLINE",
    "HF_HUB_CACHE",
    "HF_HUB_DISABLE_XET",
    "ABSA_DEMO_MODELS",
):
    os.environ.pop(name, None)
os.environ.update(
    HF_ENDPOINT=HUB.url,
    HF_HOME=HOME,
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_XET_CLIENT_RETRY_MAX_ATTEMPTS="1",
    HF_XET_CLIENT_RETRY_BASE_DELAY="1ms",
    HF_XET_TELEMETRY_ENABLED="false",
    GRADIO_ANALYTICS_ENABLED="False",
    GRADIO_TEMP_DIR=f"{HOME}/gradio",
    ABSA_DEMO_WORKSPACES=f"{HOME}/workspaces",
)

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """Start the page's longest file before its others, or one worker would end minutes later."""
    is_long = [item.nodeid.startswith("tests/ui/test_workspace.py") for item in items]
    if any(is_long):
        first = next(at for at, item in enumerate(items) if item.nodeid.startswith("tests/ui/"))
        places = {item: first - 0.5 if is_long[at] else at for at, item in enumerate(items)}
        items.sort(key=places.__getitem__)


def pytest_unconfigure():
    shutil.rmtree(HOME, ignore_errors=True)


@pytest.fixture
def hub():
    HUB.requests.clear()  # an app that outlives a test may have asked for a base
    yield HUB
    HUB.clear()
    shutil.rmtree(Path(HOME, "hub"), ignore_errors=True)


@pytest.fixture(scope="session")
def offer_base():
    """Puts the tiny transformer on the stand-in Hub."""
    from tests.support.examples import BASE, BASE_ID, files_of

    return lambda name=BASE_ID, **options: HUB.add(name, files_of(BASE), **options)


@pytest.fixture(scope="session")
def base_cache(data):
    """A Hub cache with the bundled models' bases: a gigabyte, so only where the data is too."""
    outside = OUTSIDE | {"HF_HUB_DISABLE_TELEMETRY": "1"}
    done = subprocess.run(
        [sys.executable, "-m", "tests.support.bases"], env=outside, capture_output=True, text=True
    )
    if done.returncode:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"needs the bundled models' bases from the Hub: {done.stderr[-200:]}")
    return done.stdout.strip()


@pytest.fixture
def bundled(request, monkeypatch):
    """Loads a bundled model. One that stands on a transformer finds that in the real cache."""
    from absa_demo import Analyzer

    def load(name, **options):
        model = Analyzer.from_pretrained(name, **options)
        if model.config.base:
            cache = request.getfixturevalue("base_cache")
            monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", cache)
        return model

    return load


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("ABSA_DEMO_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip(
            "needs the public data sets: set ABSA_DEMO_DATA (see docs/training.md#public-data)"
        )
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def analyzer():
    from absa_demo import Analyzer

    return Analyzer.from_pretrained("as-capsules-restaurants", device="cpu")


@pytest.fixture(scope="session")
def tiny():
    from absa_demo import Analyzer
    from tests.support.examples import TINY

    return Analyzer.from_pretrained(TINY, device="cpu")


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def command(capfd):
    """Runs `absa-demo` in this process, and returns its status, output and errors."""
    from absa_demo.cli import main

    def run(*arguments):
        capfd.readouterr()
        return main([str(argument) for argument in arguments]), *capfd.readouterr()

    return run
