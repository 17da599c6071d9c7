"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from absa_demo.aspects.choice import read_aspects
from absa_demo.aspects.ready import ready_lists
from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL, DEFAULT_MODEL
from absa_demo.inference.analyzer import Analyzer

MODEL_HELP = "a bundled name, a checkpoint's folder or zip, or a Hub id (owner/name[@revision])"


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def add_model_options(parser: ArgumentParser) -> None:
    default = f"default: {DEFAULT_MODEL} or, with --aspects, {ANY_ASPECT_MODEL}"
    parser.add_argument("--model", help=f"{MODEL_HELP}; {default}")
    parser.add_argument(
        "--aspects",
        metavar="LIST",
        help="your own aspects, as in 'battery; price: cost, cheap'; a text file with one per "
        f"line; or a ready list: {', '.join(ready_lists())}",
    )
    add_device_and_json(parser)


def chosen_analyzer(arguments: Namespace, device: str | None) -> Analyzer:
    """Load the model that `--model` and `--aspects` ask for."""
    aspects = None if arguments.aspects is None else read_aspects(arguments.aspects)
    default = ANY_ASPECT_MODEL if aspects else DEFAULT_MODEL
    model = default if arguments.model is None else arguments.model
    analyzer = Analyzer.from_pretrained(model, device=device)
    return analyzer.with_aspects(aspects) if aspects else analyzer


def add_device_and_json(parser: ArgumentParser) -> None:
    parser.add_argument("--device", help="cpu, cuda or mps; default: the fastest there is")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
