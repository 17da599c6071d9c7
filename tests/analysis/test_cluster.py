"""On a real local Ray, with two workers."""

import ipaddress
import json
import os
import secrets
import subprocess
import sys
from contextlib import contextmanager, suppress

import pandas as pd
import psutil
import pytest

from absa_demo import InputError
from absa_demo.analysis.cluster import place_workers
from absa_demo.data.files.export import write_table
from absa_demo.data.sample import sample_labels, sample_reviews

COMMAND = [sys.executable, "-m", "absa_demo"]
HOLD_TWO_NODES = """
from ray.cluster_utils import Cluster
from absa_demo.analysis.cluster import _without_dashboard_process
with _without_dashboard_process():
    cluster = Cluster()
    for _ in range(2):
        cluster.add_node(num_cpus=1, include_dashboard=False)
print(cluster.address, flush=True)
input()
"""
IN_SMALL_CHUNKS = """
from absa_demo import cli
from absa_demo.analysis import predictions
predictions._CHUNK_CHARACTERS = 6000
raise SystemExit(cli.main())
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
    prompt = {"RAY_worker_niceness": "0"}  # or the other tests would starve the workers
    return os.environ | token | prompt | {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def living_children(pid):
    """Give each with its title. Ray's helpers come and go, so some end as they are asked."""
    titles = {}
    for child in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            titles[child] = " ".join(child.cmdline())
    return titles


def listening(processes):
    pids = {process.pid for process in processes}
    sockets = [socket for socket in psutil.net_connections() if socket.pid in pids]
    return {s.laddr.ip.removeprefix("::ffff:") for s in sockets if s.status == psutil.CONN_LISTEN}


@contextmanager
def two_nodes(environment):
    """Give the address of a cluster whose nodes have one core each."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": environment}
    with subprocess.Popen([sys.executable, "-c", HOLD_TWO_NODES], **pipes) as cluster:
        address = cluster.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        titles = living_children(cluster.pid)
        assert sum(title.partition(" ")[0].endswith("raylet") for title in titles.values()) == 2
        assert listening(titles) == {"127.0.0.1"}
        yield address
        cluster.communicate("\n")


def test_a_killed_worker_changes_nothing(command, folder, tmp_path, environment):
    options = ["predict", "--file", folder, "--device", "cpu", "--output"]
    assert command(*options, tmp_path / "one.parquet")[0] == 0
    expected = pd.read_parquet(tmp_path / "one.parquet")

    on_ray = [*COMMAND, *options, tmp_path / "ray.parquet", "--json", "--ray", "--workers", "2"]
    environment.pop("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER")  # the command must see to that itself
    with subprocess.Popen(on_ray, stdout=subprocess.PIPE, env=environment) as run:
        lines = [run.stdout.readline()]
        titles = living_children(run.pid)
        workers = [child for child, title in titles.items() if title.startswith("ray::MapWorker")]
        addresses = listening(titles)
        workers[0].kill()
        lines += run.stdout
    assert (run.returncode, len(workers)) == (0, 2)
    assert {ipaddress.ip_address(address).is_loopback for address in addresses} == {True}
    assert not any("dashboard/dashboard.py" in title for title in titles.values())
    assert [json.loads(line)["text"] for line in lines] == list(expected["text"])
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "ray.parquet"), expected, atol=2e-4)


def test_a_closed_pipe_ends_the_run_and_starts_no_other_ray(folder, environment):
    options = ["predict", "--file", folder, "--model", "as-capsules-restaurants", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": environment}
    with subprocess.Popen([*COMMAND, *options, "--ray", "--workers", "1"], **pipes) as run:
        run.stdout.readline()
        run.stdout.close()  # as `head` does
        try:
            _, said = run.communicate(timeout=120)
        finally:
            run.kill()
    assert run.returncode == 141
    assert b"Ray" not in said


def test_words_on_a_running_cluster_are_those_of_one_process(command, folder, environment):
    options = ["words", "--file", folder, "--top", "5000", "--json", "--device", "cpu"]
    with two_nodes(environment) as address:
        on_ray = [*COMMAND, *options, "--ray", address]
        outputs = [subprocess.check_output(on_ray, env=environment, timeout=300)]
    outputs.append(command(*options)[1])
    found, expected = (pd.DataFrame(json.loads(o)).set_index("word").sort_index() for o in outputs)
    assert found["count"].equals(expected["count"])
    pd.testing.assert_frame_equal(found, expected, atol=1e-6)


def test_a_report_on_two_nodes_is_that_of_one_process(base_cache, environment, tmp_path):
    write_table(sample_reviews().frame[:90], file := tmp_path / "a.csv")
    options = ["report", "--file", file, "--aspects", "soup; staff", "--json", "--device", "cpu"]
    environment |= {"HF_HUB_CACHE": base_cache}

    def report(*more):
        command = [sys.executable, "-c", IN_SMALL_CHUNKS, *options, *more]
        return json.loads(subprocess.check_output(command, env=environment, timeout=600))

    with two_nodes(environment) as address:
        on_ray = report("--ray", address, "--workers", "2")  # a node has room for only one
    assert (on_ray["issue_model"], bool(on_ray["issues"])) == ("any-aspect", True)
    assert on_ray == report()


def test_workers_go_to_the_gpus_where_there_are_any():
    cluster = {"CPU": 32.0, "GPU": 4.0}
    assert place_workers(cluster, None, None) == (4, "cuda")
    assert place_workers(cluster, "cpu", None) == (32, "cpu")
    assert place_workers({"CPU": 8.0}, None, 3) == (3, "cpu")
    with pytest.raises(InputError, match="0 GPU"):
        place_workers({"CPU": 8.0}, "cuda", None)
