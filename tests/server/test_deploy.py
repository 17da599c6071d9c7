import re
import tomllib

import httpx2
import pytest
from gradio_client import Client
from huggingface_hub import SpaceCard
from packaging.requirements import Requirement

from absa_demo.checkpoint.locate import bundled_models
from tests.support.examples import PIZZA, ROOT
from tests.support.server import running_app

DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]


def test_requirements_txt_is_in_step_with_pyproject():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    assert [line for line in lines if not line.startswith("#")] == DEPENDENCIES


def test_a_dry_run_shows_the_plan_and_asks_the_hub_nothing(hub, command):
    status, output, _ = command("deploy", "me/demo", "--dry-run")
    assert (status, hub.requests) == (0, [])
    assert len(output.splitlines()) == len(bundled_models()) + 1
    assert "me/demo (Space on zero-a10g)" in output


def test_a_refused_space_leaves_nothing_behind(hub, command, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    hub.faults["/repos/create"] = 402, {"X-Error-Message": "No ZeroGPU for this account."}, {}
    status, _, errors = command("deploy", "me/demo")
    assert (status, "No ZeroGPU" in errors, "30 days" in errors) == (1, True, True)
    assert sum(method == "POST" for method, _, _ in hub.requests) == 1
    assert "Uploading" not in errors


@pytest.fixture
def space(hub, command, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    assert command("deploy", "me/demo")[0] == 0
    return hub.repositories["spaces"]["me/demo"]


def test_the_space_is_well_formed_and_deploying_again_changes_no_file(hub, space, command):
    card = SpaceCard(space.files["README.md"].decode()).data
    assert (card.sdk, card.python_version, card.app_file) == ("gradio", "3.12", "app.py")
    assert card.models == list(hub.repositories["models"]) == [f"me/{n}" for n in bundled_models()]
    assert len(card.short_description) <= 60
    assert space.settings["hardware"] == "zero-a10g"
    required = set(map(Requirement, space.files["requirements.txt"].decode().splitlines()))
    assert required == set(map(Requirement, [*DEPENDENCIES, "spaces"]))
    assert not any(name.endswith(".safetensors") for name in space.files)
    package = (path for path in (ROOT / "absa_demo").rglob("[!.]*.*") if path.suffix != ".pyc")
    assert {path.relative_to(ROOT).as_posix() for path in package} <= space.files.keys()
    before = space.files
    assert command("deploy", "me/demo")[0] == 0
    assert space.files == before


def test_deploying_again_removes_what_the_package_no_longer_has(space, command):
    expected = space.files | {".gitattributes": b"*.npz filter=lfs"}
    space.commit(expected | {"absa_demo/ui/old.css": b"body {}"})
    assert command("deploy", "me/demo")[0] == 0
    assert space.files == expected


def test_the_licences_travel_with_the_space_and_name_files_that_exist(space):
    assert space.files["LICENSE"] == (ROOT / "LICENSE").read_bytes()
    notice = space.files["NOTICE"].decode()
    assert "ShareAlike" in notice
    assert "research" in notice
    assert set(re.findall(r"absa_demo/\S+", notice)) <= space.files.keys()


@pytest.mark.parametrize("zero_gpu", [False, True])
def test_the_uploaded_files_start_in_an_empty_folder_and_load_from_the_hub(
    hub, space, tmp_path, zero_gpu
):
    for name, content in space.files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    # `spaces` insists on a CUDA build of torch, though nothing here runs on a GPU.
    (tmp_path / "sitecustomize.py").write_text(
        "import torch\n"
        "torch.version.cuda, torch._C._cuda_init, torch.cuda._is_in_bad_fork = '12.8', None, bool"
    )
    # What a Space sets, with every service that it names pointed at the stand-in.
    variables = {
        "PYTHONPATH": str(tmp_path),
        "SYSTEM": "spaces",
        "SPACE_ID": "me/demo",
        "SPACES_ZERO_GPU": str(zero_gpu),
        "SPACES_ZERO_DEVICE_API_URL": hub.url,
        "ZEROGPU_OFFLOAD_DIR": str(tmp_path / "offload"),
        "OPENID_PROVIDER_URL": hub.url,
        **dict.fromkeys(("OAUTH_CLIENT_ID", "OAUTH_CLIENT_SECRET", "OAUTH_SCOPES"), "stand-in"),
    }
    with running_app(folder=tmp_path, **variables) as url:
        assert "Sign in with Hugging Face" in httpx2.get(f"{url}/config").text
        client = Client(url, verbose=False, analytics_enabled=False)
        names = [model["name"] for model in client.predict(api_name="/models")]
        food = client.predict(PIZZA, api_name="/analyze")["aspects"][0]
    assert names == [f"me/{name}" for name in bundled_models()]
    assert (food["aspect"], food["polarity"]) == ("food", "positive")
    # The real `spaces` package reports only if it has found a GPU function.
    assert ("/startup-report" in {path for _, path, _ in hub.requests}) == zero_gpu
