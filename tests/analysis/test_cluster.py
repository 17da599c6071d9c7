"""On a real local Ray, with two workers."""

import ipaddress
import json
import os
import secrets
import subprocess
import sys

import pandas as pd
import psutil
import pytest

from absa_demo import InputError
from absa_demo.analysis.cluster import place_workers
from absa_demo.data.files.export import write_table
from absa_demo.data.sample import sample_labels, sample_reviews

COMMAND = [sys.executable, "-m", "absa_demo"]
HOLD_A_CLUSTER = """
from absa_demo.analysis.cluster import LOCAL, connected
with connected(LOCAL, 2) as ray:
    print(ray.get_runtime_context().gcs_address, flush=True)
    input()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One large file, which both workers must share, and two small ones."""
    folder, texts = tmp_path_factory.mktemp("reviews"), sample_labels().frame[["text"]]
    large = pd.concat(texts.assign(text=f"{n}: " + texts["text"]) for n in range(20))
    for name, frame in {"a.csv": large, "b.jsonl": texts, "c.parquet": texts[:9]}.items():
        write_table(frame, folder / name)
    return folder


@pytest.fixture
def environment():
    """With a token of its own, or Ray would write one to the home folder."""
    token = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}
    return os.environ | token | {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def listening(processes):
    sockets = [socket for process in processes for socket in process.net_connections()]
    return {s.laddr.ip.removeprefix("::ffff:") for s in sockets if s.status == psutil.CONN_LISTEN}


def test_a_killed_worker_changes_nothing(command, folder, tmp_path, environment):
    options = ["predict", "--file", folder, "--device", "cpu", "--output"]
    assert command(*options, tmp_path / "one.parquet")[0] == 0
    expected = pd.read_parquet(tmp_path / "one.parquet")

    on_ray = [*COMMAND, *options, tmp_path / "ray.parquet", "--json", "--ray", "--workers", "2"]
    environment.pop("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER")  # the command must see to that itself
    with subprocess.Popen(on_ray, stdout=subprocess.PIPE, env=environment) as run:
        lines = [run.stdout.readline()]
        children = [p for p in psutil.Process(run.pid).children(recursive=True) if p.is_running()]
        titles = {child: " ".join(child.cmdline()) for child in children}
        workers = [child for child, title in titles.items() if title.startswith("ray::MapWorker")]
        addresses = listening(children)
        workers[0].kill()
        lines += run.stdout
    assert (run.returncode, len(workers)) == (0, 2)
    assert {ipaddress.ip_address(address).is_loopback for address in addresses} == {True}
    assert not any("dashboard/dashboard.py" in title for title in titles.values())
    assert [json.loads(line)["text"] for line in lines] == list(expected["text"])
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "ray.parquet"), expected, atol=2e-4)


def test_words_on_a_running_cluster_are_those_of_one_process(command, folder, environment):
    options = ["words", "--file", folder, "--top", "5000", "--json", "--device", "cpu"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": environment}
    with subprocess.Popen([sys.executable, "-c", HOLD_A_CLUSTER], **pipes) as cluster:
        address = cluster.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        on_ray = [*COMMAND, *options, "--ray", address]
        outputs = [subprocess.check_output(on_ray, env=environment, timeout=300)]
        cluster.communicate("\n")
    outputs.append(command(*options)[1])
    found, expected = (pd.DataFrame(json.loads(o)).set_index("word").sort_index() for o in outputs)
    assert found["count"].equals(expected["count"])
    pd.testing.assert_frame_equal(found, expected, atol=1e-6)


def test_a_report_on_named_aspects_is_that_of_one_process(base_cache, environment, tmp_path):
    write_table(sample_reviews().frame[:90], file := tmp_path / "a.csv")
    options = ["report", "--file", file, "--aspects", "soup; staff", "--json", "--device", "cpu"]
    environment |= {"HF_HUB_CACHE": base_cache}
    here, on_ray = (
        json.loads(
            subprocess.check_output([*COMMAND, *options, *more], env=environment, timeout=400)
        )
        for more in ([], ["--ray", "--workers", "2"])
    )
    assert (here["issue_model"], bool(here["issues"])) == ("any-aspect", True)
    assert on_ray == here


def test_workers_go_to_the_gpus_where_there_are_any():
    cluster = {"CPU": 32.0, "GPU": 4.0}
    assert place_workers(cluster, None, None) == (4, "cuda")
    assert place_workers(cluster, "cpu", None) == (32, "cpu")
    assert place_workers({"CPU": 8.0}, None, 3) == (3, "cpu")
    with pytest.raises(InputError, match="0 GPU"):
        place_workers({"CPU": 8.0}, "cuda", None)
