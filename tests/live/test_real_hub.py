"""Against the real Hub and a real Space. They make repositories, and delete them again.

ABSA_DEMO_LIVE_TOKEN=hf_... pytest tests/live
"""

import json
import os
import subprocess
import sys
import time
from secrets import token_hex

import pytest
from gradio_client import Client
from huggingface_hub import HfApi

from tests.support.examples import PIZZA, ROOT, TINY

TOKEN = os.environ.get("ABSA_DEMO_LIVE_TOKEN")
pytestmark = pytest.mark.skipif(not TOKEN, reason="needs a write token in ABSA_DEMO_LIVE_TOKEN")
DEFAULT, BUILD_SECONDS = "as-capsules-restaurants", 1800


@pytest.fixture
def api():
    return HfApi(endpoint="https://huggingface.co", token=TOKEN)


@pytest.fixture
def name(api):
    """A throwaway `owner/name`. Every repository whose name holds it is deleted afterwards."""
    owner, own = api.whoami()["name"], f"absa-test-{token_hex(4)}"
    yield f"{owner}/{own}"
    for kind, found in (("model", api.list_models), ("space", api.list_spaces)):
        for repo_id in {f"{owner}/{own}", *(repo.id for repo in found(author=owner))}:
            if own in repo_id:
                api.delete_repo(repo_id, repo_type=kind, missing_ok=True)


@pytest.fixture
def run(tmp_path):
    """Runs the command in a process of its own, since this one talks to a stand-in for the Hub."""
    outside = json.loads(os.environ["ABSA_TESTS_OUTSIDE"])

    def run(*arguments, token=TOKEN):
        variables = outside | {"HF_HOME": str(tmp_path / token_hex(4)), "HF_TOKEN": token}
        command = [sys.executable, "-m", "absa_demo", *map(str, arguments)]
        return subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)

    return run


def aspects_of(done):
    assert done.returncode == 0, done.stderr
    return {found["aspect"] for found in json.loads(done.stdout)["aspects"]}


def test_a_pushed_model_loads_and_a_new_revision_replaces_it(api, name, run):
    assert run("push", TINY, name).returncode == 0
    first = api.model_info(name).sha
    assert "parking" in aspects_of(run("predict", PIZZA, "--json", "--model", name, token=""))
    assert run("push", DEFAULT, name).returncode == 0
    assert "service" in aspects_of(run("predict", PIZZA, "--json", "--model", name))
    assert "parking" in aspects_of(run("predict", PIZZA, "--json", "--model", f"{name}@{first}"))


def test_a_private_model_needs_its_owners_token(name, run):
    assert run("push", TINY, name, "--private").returncode == 0
    assert "parking" in aspects_of(run("predict", PIZZA, "--json", "--model", name))
    assert run("predict", PIZZA, "--model", name, token="").returncode == 1


def test_a_deployed_space_answers_over_http(api, name, run):
    done = run("deploy", name, "--prefix", name.partition("/")[2] + "-")
    assert done.returncode == 0, done.stderr
    deadline = time.monotonic() + BUILD_SECONDS
    while (stage := api.get_space_runtime(name).stage) != "RUNNING":
        assert "ERROR" not in stage
        assert time.monotonic() < deadline, f"still {stage}"
        time.sleep(15)
    client = Client(api.space_info(name).host, token=TOKEN, verbose=False)
    answer = client.predict(PIZZA, brief=True, api_name="/analyze")
    assert {found["aspect"]: found["polarity"] for found in answer["aspects"]} == {
        "food": "positive",
        "service": "negative",
    }
