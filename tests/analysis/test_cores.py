"""A long file on several cores."""

import json
import os
import subprocess
import sys
import threading

import pytest
import torch

from absa_demo import InputError
from absa_demo.analysis.cores import map_on_cores
from tests.support.examples import TINY

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks workers")


@pytest.fixture(autouse=True)
def two_threads(monkeypatch):
    threads = torch.get_num_threads()
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)
    yield
    torch.set_num_threads(threads)


def test_workers_answer_in_order_and_only_a_few_parts_are_read_ahead(tiny):
    read = []
    parts = (read.append(number) or number for number in range(30))
    results = map_on_cores(tiny, lambda _, number: (number, os.getpid()), parts)
    found = [(*result, len(read)) for result in results]
    assert [number for number, _, _ in found] == list(range(30))
    assert os.getpid() not in {process for _, process, _ in found[1:]}
    assert max(ahead - number for number, _, ahead in found) <= 5


def test_a_transformer_reads_on_threads_what_it_reads_alone(bundled):
    model, texts = bundled("any-aspect"), [f"The lid cracked on day {n}." for n in range(9)]

    def work(analyzer, text):
        return [r.probability for r in analyzer.predict(text)[0].aspects], threading.get_ident()

    found, threads = zip(*map_on_cores(model, work, texts), strict=True)
    assert list(found) == [pytest.approx(work(model, text)[0], abs=1e-4) for text in texts]
    assert len(set(threads)) == 3  # this one reads the first part


def test_a_refusal_keeps_its_words_and_a_dead_worker_is_explained(tiny):
    def refuse(_, number):
        if number == 3:
            raise InputError("Part 3 is bad.")

    with pytest.raises(InputError, match="Part 3 is bad"):
        list(map_on_cores(tiny, refuse, range(9)))
    with pytest.raises(InputError, match="lack of memory"):
        list(map_on_cores(tiny, lambda _, number: number and os._exit(9), range(9)))


def test_the_command_prints_the_same_lines_on_two_cores_as_on_one(write, tiny):
    texts = [f"Parking was easy on day {number}." for number in range(6500)]
    path = write("long.jsonl", "\n".join(json.dumps({"text": text}) for text in texts))
    command = [sys.executable, "-m", "absa_demo", "predict", "--brief", "--model", TINY]
    variables = os.environ | {"OMP_NUM_THREADS": "2"}
    output = subprocess.check_output([*command, "--file", path], env=variables, timeout=300)
    lines = list(map(json.loads, output.splitlines()))
    assert [line["text"] for line in lines] == texts
    [expected] = tiny.predict(texts[-1])[0].to_dict(brief=True)["aspects"]
    assert lines[-1]["aspects"] == [pytest.approx(expected, abs=1e-5)]
