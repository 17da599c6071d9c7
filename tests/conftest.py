"""The Hub is a stand-in on loopback, named before its client loads. Only `real_hub` gets out."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.hub import StandInHub

OUTSIDE = dict(os.environ)
HUB = StandInHub()
HOME = tempfile.mkdtemp(prefix="absa-tests-")
for name in ("HF_TOKEN", "HF_HUB_OFFLINE", "HF_HUB_CACHE", "ABSA_DEMO_MODELS"):
    os.environ.pop(name, None)
os.environ.update(
    HF_ENDPOINT=HUB.url,
    HF_HOME=HOME,
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_XET="1",
    GRADIO_ANALYTICS_ENABLED="False",
    GRADIO_TEMP_DIR=f"{HOME}/gradio",
)

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


def pytest_unconfigure():
    shutil.rmtree(HOME, ignore_errors=True)


@pytest.fixture
def hub():
    yield HUB
    HUB.clear()
    shutil.rmtree(Path(HOME, "hub"), ignore_errors=True)


@pytest.fixture(scope="session")
def offer_base():
    """Puts the tiny transformer on the stand-in Hub."""
    from tests.support.examples import BASE, BASE_ID, files_of

    return lambda name=BASE_ID, **options: HUB.add(name, files_of(BASE), **options)


@pytest.fixture(scope="session")
def real_hub():
    """The environment for a process that may fetch the bundled models' bases."""
    return OUTSIDE | {"HF_HUB_DISABLE_TELEMETRY": "1"}


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("ABSA_DEMO_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the public data sets: set ABSA_DEMO_DATA (see docs/data.md)")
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
