"""Run every experiment that is not recorded yet, then redraw the manual's tables.

python -m benchmarks.papers --data DATA --spacy-en PIPELINE --spacy-zh PIPELINE
"""

import argparse
import json
import re
import sys
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from absa_demo.evaluation import reproduction
from benchmarks.papers.experiments import Workshop, all_experiments, run_experiment
from benchmarks.papers.manual import redraw


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--spacy-en", type=Path, required=True, help="the folder with meta.json")
    parser.add_argument("--spacy-zh", type=Path, required=True)
    parser.add_argument("--only", default="", help="a pattern to find in 'SEED DATA SYSTEM'")
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time, a core each")
    parser.add_argument("--bfloat16", action="store_true", help="train in mixed precision")
    arguments = parser.parse_args()

    done = {
        (run["seed"], run["data"], run["system"]) for run in reproduction.Runs.recorded().records
    }
    waiting = [
        experiment
        for experiment in all_experiments()
        if experiment not in done and re.search(arguments.only, " ".join(map(str, experiment)))
    ]
    pipelines = {"en": arguments.spacy_en, "zh": arguments.spacy_zh}
    run = partial(run_experiment, Workshop(arguments.data, pipelines, arguments.bfloat16))
    with Pool(arguments.jobs, maxtasksperchild=1) as pool:
        for number, record in enumerate(pool.imap_unordered(run, waiting), 1):
            with Path(reproduction.__file__).with_name(reproduction.RUNS_FILE).open("a") as file:
                file.write(json.dumps(record, separators=(",", ":")) + "\n")
            name = f"{record['data']} {record['system']}, seed {record['seed']}"
            print(f"{number} of {len(waiting)}: {name}, {record['seconds']} s", file=sys.stderr)
    redraw()


if __name__ == "__main__":
    main()
