"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError

from absa_demo.checkpoint.locate import DEFAULT_MODEL

MODEL_HELP = "a bundled name, a checkpoint's folder or zip, or a Hub id (owner/name[@revision])"


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def add_model_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model", default=DEFAULT_MODEL, help=f"{MODEL_HELP}; default: %(default)s"
    )
    add_device_and_json(parser)


def add_device_and_json(parser: ArgumentParser) -> None:
    parser.add_argument("--device", help="cpu, cuda or mps; default: the fastest there is")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
