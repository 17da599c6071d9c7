"""Starts the page: the same as `absa-demo serve`, whose options it takes."""

import sys

from absa_demo.cli import main

if __name__ == "__main__":
    raise SystemExit(main(["serve", *sys.argv[1:]]))
