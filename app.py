"""Starts the page: the same as `absa-demo serve`, whose options it takes."""

import sys

from absa_demo.cli import run_as_process

if __name__ == "__main__":
    raise SystemExit(run_as_process(["serve", *sys.argv[1:]]))
