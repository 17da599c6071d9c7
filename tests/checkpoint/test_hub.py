"""The real Hub client against the stand-in."""

import json
import os
import subprocess
import sys

import pytest
from huggingface_hub import ModelCard

from absa_demo import Analyzer, InputError
from absa_demo.checkpoint.hub import parse_hub_id
from absa_demo.server.store import ModelStore, memory_of
from tests.support.examples import PIZZA, TINY, numbers


def downloads(hub):
    return [path for method, path, _ in hub.requests if method == "GET" and "/resolve/" in path]


def test_a_pushed_model_loads_by_id_and_predicts_the_same(hub, analyzer):
    assert analyzer.push_to_hub("me/food", token="hf_s3cr3t") == f"{hub.url}/me/food"
    loaded = Analyzer.from_pretrained("me/food", device="cpu")
    assert numbers(loaded.predict(PIZZA)[0]) == numbers(analyzer.predict(PIZZA)[0])
    files = hub.repositories["models"]["me/food"].files
    card = ModelCard(files["README.md"].decode())
    assert (card.data.language, card.data.library_name) == ("en", "absa-demo")
    assert card.data.eval_results
    assert all(part in card.text for part in ("'me/food'", "Data and its terms", "## Limits"))
    assert not any(b"hf_s3cr3t" in content for content in files.values())


def test_a_revision_is_honoured_and_a_download_is_cached(hub, tiny, analyzer):
    repository = hub.add("me/m", tiny.files("m"))
    [first] = repository.commits
    repository.commit(analyzer.files("m"))
    assert Analyzer.from_pretrained("me/m").aspects == analyzer.aspects
    assert Analyzer.from_pretrained(f"me/m@{first}").aspects == tiny.aspects
    before = downloads(hub)
    Analyzer.from_pretrained("me/m")
    assert downloads(hub) == before != []


def test_what_is_fetched_is_the_commit_that_was_checked(hub, tiny, analyzer, monkeypatch):
    repository, answer = hub.add("me/m", tiny.files("m")), hub.answer

    def answer_then_move(method, path, *rest):
        reply = answer(method, path, *rest)
        if "/tree/" in path and len(repository.commits) == 1:
            repository.commit(analyzer.files("m"))
        return reply

    monkeypatch.setattr(hub, "answer", answer_then_move)
    assert Analyzer.from_pretrained("me/m").aspects == tiny.aspects
    assert len(repository.commits) == 2


def test_offline_the_cache_is_used_and_without_it_the_message_helps(hub, tiny):
    hub.add("me/m", tiny.files("m"))
    Analyzer.from_pretrained("me/m")
    asked = len(hub.requests)
    cached, absent = (
        subprocess.run(
            [sys.executable, "-m", "absa_demo", "predict", "parking was easy", "--model", name],
            env=os.environ | {"HF_HUB_OFFLINE": "1"},
            capture_output=True,
            text=True,
        )
        for name in ("me/m", "me/other")
    )
    assert (cached.returncode, absent.returncode) == (0, 1)
    assert "positive" in cached.stdout
    assert "To load a local model" in absent.stderr
    assert len(hub.requests) == asked


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("me/missing", "not found on the Hub"),
        ("me/gated", "is gated"),
        ("me/bert", "not an absa-demo checkpoint"),
        ("me/bert@v9", "no revision 'v9'"),
        ("me/huge", "limit for an absa-demo checkpoint is 200 MB"),
    ],
)
def test_each_failure_has_its_message_before_anything_is_fetched(hub, tiny, name, cause):
    hub.add("me/gated", tiny.files("m"), gated=True)
    hub.add("me/bert", {"config.json": b"{}", "pytorch_model.bin": b"a pickle"})
    hub.add("me/huge", tiny.files("m"), claimed_size=10**9)
    with pytest.raises(InputError, match=cause):
        Analyzer.from_pretrained(name)
    assert downloads(hub) == []


def test_the_push_command_needs_a_token_and_keeps_private_private(hub, command, monkeypatch):
    status, _, errors = command("push", TINY, "me/m")
    assert (status, "hf auth login" in errors) == (1, True)
    monkeypatch.setenv("HF_TOKEN", "hf_s3cr3t")
    status, output, errors = command("push", TINY, "me/m", "--private")
    assert (status, hub.repositories["models"]["me/m"].private) == (0, True)
    assert "hf_s3cr3t" not in output + errors
    public = hub.add("me/public", {})
    assert "is public" in command("push", TINY, "me/public", "--private")[2]
    assert public.files == {}


def test_a_push_leaves_an_owners_default_and_another_model_alone(hub, command, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    assert [command("push", TINY, "firm/m")[0] for _ in range(2)] == [0, 0]
    assert not {"private", "visibility"} & hub.repositories["models"]["firm/m"].settings.keys()
    other = hub.add("firm/bert", files := {"config.json": b"{}", "model.safetensors": b"theirs"})
    assert "another kind of model" in command("push", TINY, "firm/bert")[2]
    assert other.files == files


def test_a_bundled_model_is_found_under_the_prefix_of_a_deployment(hub, tiny):
    names = ["me/absa-any-aspect-multilingual", "me/absa-any-aspect"]
    for name in names:
        hub.add(name, tiny.files(name))
    store = ModelStore(names)
    assert [store.served_name(name) for name in ("any-aspect-multilingual", "any-aspect")] == names
    with pytest.raises(InputError, match="does not offer"):
        store.served_name("joint-laptops")


def test_a_store_starts_with_the_models_that_it_can_have(hub):
    store = ModelStore(["me/missing", str(TINY)])
    assert (list(store.served), store.missing) == (["format-1"], ["me/missing"])
    with pytest.raises(InputError, match="No model could be loaded"):
        ModelStore(["me/missing"])


def test_a_visitor_gets_neither_a_path_nor_the_hosts_private_model(hub, tiny, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_s3cr3t")
    monkeypatch.chdir(TINY.parents[1])
    hub.add("me/private", tiny.files("m"), settings={"private": True})
    store = ModelStore([str(TINY)])
    assert store.get("me/private", as_host=True).aspects == tiny.aspects
    for name in ("me/private", "fixtures/format-1", str(TINY)):
        with pytest.raises(InputError, match=r"not found|no model"):
            store.get(name)


def test_loaded_models_stay_within_the_stores_memory(hub, tiny):
    for name in "abc":
        hub.add(f"me/{name}", tiny.files("m"))
    store = ModelStore([str(TINY)], max_bytes=2 * memory_of(tiny))
    a, b = store.get("me/a"), store.get("me/b")
    assert store.get("me/a") is a
    store.get("me/c")
    assert store.get("me/a") is a
    assert store.get("me/b") is not b


HTML = {"Content-Type": "text/html"}, b"<html><body>Please sign in to this network</body></html>"
BAD_TOKEN = 401, {"X-Error-Message": "Invalid credentials in Authorization header"}, {}


@pytest.mark.parametrize("status", [403, 503])
def test_a_server_starts_with_the_other_models_when_xet_fails(hub, tiny, status):
    hub.add(f"me/xet-{status}", tiny.files("m"), xet_status=status)
    store = ModelStore([f"me/xet-{status}", str(TINY)])
    assert (store.default, store.missing) == (TINY.name, [f"me/xet-{status}"])
    assert "Try again later" in store.problems[0]
    assert any(path.startswith(f"/xet/{status}/") for _, path, _ in hub.requests)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(BAD_TOKEN, "rejected the token"), ((200, *HTML), "failed to send"), ((403, *HTML), "403")],
)
def test_the_cache_serves_when_the_hub_gives_no_usable_answer(hub, tiny, fault, cause):
    hub.add("me/m", tiny.files("m"))
    Analyzer.from_pretrained("me/m")
    hub.faults["/"] = fault
    assert Analyzer.from_pretrained("me/m").aspects == tiny.aspects
    with pytest.raises(InputError, match=cause):
        Analyzer.from_pretrained("me/other")


@pytest.mark.parametrize("route", ["/repos/create", "/validate-yaml", "/preupload/", "/commit/"])
@pytest.mark.parametrize("fault", [(400, {}, {"error": "Bad"}), (400, *HTML), (502, *HTML)])
def test_a_failed_push_ends_in_one_message(hub, tiny, route, fault, monkeypatch):
    monkeypatch.setattr("huggingface_hub.utils._http.time.sleep", lambda seconds: None)
    hub.faults[route] = fault
    with pytest.raises(InputError, match=r"\AThe Hub [^<\n]*\Z"):
        tiny.push_to_hub("me/m", token="hf_s3cr3t")


@pytest.mark.parametrize(
    ("typed", "hub_id"),
    [
        (" me/m@v1 ", "me/m@v1"),
        ("https://huggingface.co/me/m/tree/main", "me/m"),
        ("huggingface.co/me/m/?library=x#top", "me/m"),
        ("https://hf.co/me/tree/tree/refs%2Fpr%2F2", "me/tree@refs/pr/2"),
    ],
)
def test_an_address_names_a_model(typed, hub_id):
    assert parse_hub_id(typed) == hub_id


def test_an_address_loads(hub, tiny):
    hub.add("me/m", tiny.files("m"))
    assert Analyzer.from_pretrained("https://huggingface.co/me/m/tree/main").aspects == tiny.aspects


def test_loading_again_gives_the_new_revision_and_a_failure_keeps_the_old(hub, tiny):
    repository = hub.add("me/m", tiny.files("m"))
    store, serving = ModelStore([str(TINY)]), ModelStore(["me/m"])
    store.get("me/m")
    config = json.loads(repository.files["config.json"]) | {"threshold": 0.125}
    repository.commit({"config.json": json.dumps(config).encode()})
    assert store.refresh("me/m").config.threshold == 0.125
    assert serving.refresh("me/m").config.threshold == tiny.config.threshold
    assert serving.refresh("me/m", as_host=True).config.threshold == 0.125
    hub.clear()
    with pytest.raises(InputError, match="not found"):
        store.refresh("me/m")
    assert store.get("me/m").config.threshold == 0.125


def test_an_idle_guest_leaves_memory():
    store = ModelStore([str(TINY)])
    guest = store.own(TINY, "mine")
    store.forget_idle(3600)
    assert store.own(TINY, "renamed") is guest
    assert guest.name == "renamed"
    store.forget_idle(-1)
    assert store.own(TINY) is not guest
