"""The `absa-demo` command. Results go to standard output, all else to standard error."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence

from absa_demo.cli import (
    deploy,
    evaluate,
    predict,
    push,
    report,
    search,
    serve,
    suggest,
    train,
    words,
)
from absa_demo.cli.output import note
from absa_demo.schema import InputError

# A command is a module with `add_options(parser)` and `run(arguments)`. Its docstring is its help.
_COMMANDS = (serve, predict, report, search, evaluate, words, suggest, train, push, deploy)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="absa-demo",
        description="What reviews talk about, how they feel about it, and which words show it.",
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in _COMMANDS:
        name, summary = command.__name__.rpartition(".")[2], command.__doc__
        # No abbreviations: a later option could make one ambiguous and break a script.
        added = subparsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        added.set_defaults(run=command.run)
        command.add_options(added)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):  # on Windows a pipe is not UTF-8 by itself
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = build_parser().parse_args(argv)
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # as under `| head`; the last flush must not complain either
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        note(f"absa-demo: {error}")
        return 1
    except KeyboardInterrupt:
        note("absa-demo: stopped.")
        return 130
    return 0


def run_as_process(argv: Sequence[str] | None = None) -> int:
    """Run `main` as a program of its own. Collecting garbage less often saves a tenth in time."""
    gc.freeze()
    gc.set_threshold(50_000)
    # Or torch keeps a kernel for each of 1,024 shapes of batch, which pins 200 MB of the heap.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8")
    status = main(argv)
    gc.freeze()  # or Python would search all that was loaded once more as it exits
    return status
