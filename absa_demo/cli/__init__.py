"""The `absa-demo` command. Results go to standard output, all else to standard error."""

import os
import sys
from collections.abc import Sequence

from absa_demo.cli.options import build_parser
from absa_demo.cli.output import note
from absa_demo.schema import InputError


def main(argv: Sequence[str] | None = None) -> int:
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
