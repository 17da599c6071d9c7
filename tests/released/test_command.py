"""The released command. See pins.py: its results are never re-recorded."""

import json
import re
import subprocess
import sys

import pandas as pd
import pytest

from absa_demo.cli import main
from tests.released.pins import (
    COLUMNS,
    LABELLED,
    MODEL,
    RECORDED,
    REVIEWS,
    TEXTS,
    WIDE,
    columns,
    pinned,
)

FILE = "--file --text-column --date-column --rating-column --group-column --date-order --output"
SHARED = f"{FILE} --ray --workers --model --device --json day-first month-first"
FLAGS = {
    "serve": "--model --host --port --device",
    "predict": f"{SHARED} --threshold",
    "words": f"{SHARED} --aspect --attention --polarity --rank --min-count --max-count"
    " --top --stop-words --unseen",
    "evaluate": "--threshold --codes --model --device --json",
    "train": "--output --test --preset --epochs --seed --vectors --base --start-from"
    " --codes --device --json",
    "push": "--private",
    "deploy": "--private --hardware --dry-run",
}


@pytest.fixture
def run(command, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in {"reviews": REVIEWS, "long": LABELLED, "wide": WIDE}.items():
        write(f"{name}.csv", content)

    def run(line, *more, model=("--model", MODEL)):
        status, output, errors = command(*line.split(), *more, *model, "--device", "cpu")
        assert status == 0, errors
        return output

    return run


def printed(name, output):
    """Each recorded line's cells are still on one line, in order."""
    for line in RECORDED[name]:
        cells = map(re.escape, line.split())
        assert re.search(r"(?<!\S)" + r" (?:.* )?".join(cells) + r"(?!\S)", output), line


def lines(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.mark.parametrize("name", FLAGS)
def test_flags(name, capfd):
    with pytest.raises(SystemExit, match="0"):
        main([name, "--help"])
    assert set(FLAGS[name].split()) <= set(re.findall(r"[\w-]+", capfd.readouterr().out))


def test_predict(run):
    printed("printed verdicts", run("predict", *TEXTS))
    pinned("predict", lines(run("predict --json", *TEXTS)))
    pinned("strict", lines(run("predict --json --threshold 0.992", *TEXTS)))
    pinned("rows", lines(run("predict --json --file reviews.csv")))
    named = [f"--{role}-column={name}" for role, name in COLUMNS.items()]
    line = "predict --file reviews.csv --date-order day-first --output out.csv"
    printed("printed summary", run(line, *named))
    pinned("table", columns(pd.read_csv("out.csv")))


def test_words(run):
    line = "words --file reviews.csv"
    printed("printed words", run(line, "--output", "out.csv"))
    pinned("words", columns(pd.read_csv("out.csv")))
    for flag in (
        "rank=mean",
        "attention=sentiment",
        "polarity=negative",
        "min-count=2",
        "max-count=1",
        "top=2",
        "stop-words",
        "unseen",
    ):
        name = flag.partition("=")[0].replace("-", "_").replace("unseen", "unseen_only")
        found = json.loads(run(f"{line} --json --aspect food --{flag}"))
        pinned(f"words {name}", columns(pd.DataFrame(found)))


def test_evaluate_and_train(run):
    printed("printed scores", run("evaluate long.csv"))
    pinned("scores", json.loads(run("evaluate long.csv --json")))
    pinned("strict scores", json.loads(run("evaluate long.csv --json --threshold 0.992")))
    codes = "--codes=1=positive,-1=negative,0=absent"
    line = "train wide.csv --output new --preset small --epochs 1 --seed 1 --vectors none --json"
    assert set(RECORDED["scores"]) <= set(json.loads(run(line, codes, model=())))
    assert run("evaluate wide.csv", codes, model=("--model", "new"))


def test_statuses(command, tmp_path):
    missing = ["predict", "--model", MODEL, "--file", tmp_path / "missing.csv"]
    done = subprocess.run([sys.executable, "-m", "absa_demo", *missing], capture_output=True)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, b"", 1)
    assert command("push", tmp_path, "owner/name", "--private")[:2] == (1, "")
    for wrong in (["predict", "--no-such-flag"], ["words"], ["push", "dir"], ["deploy"]):
        with pytest.raises(SystemExit, match="2"):
            main(wrong)
