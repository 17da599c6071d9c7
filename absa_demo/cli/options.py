"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence

from absa_demo.analysis.auto import AUTO, Load, pick, reader_for
from absa_demo.aspects.named import read_aspects, ready_lists
from absa_demo.cli.output import note
from absa_demo.inference.analyzer import Analyzer

MODEL_HELP = "a bundled name, a checkpoint's folder or zip, or a Hub id (owner/name[@revision])"
DEVICE_HELP = "cpu, cuda or mps; default: the fastest there is"
_PICKED = f"{AUTO}, which picks one that fits the language and the subject"


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def add_model_options(parser: ArgumentParser, default: str = _PICKED) -> None:
    parser.add_argument("--model", help=f"{MODEL_HELP}; default: {default}")
    parser.add_argument(
        "--aspects",
        metavar="LIST",
        help="your own aspects, as in 'battery; price: cost, cheap'; a text file with one per "
        f"line; or a ready list: {', '.join(ready_lists())}",
    )
    add_device_and_json(parser)


def chosen_analyzer(
    arguments: Namespace, load: Load, texts: Sequence[str], prefer_small: bool = False
) -> Analyzer:
    """Load what `--model` and `--aspects` ask for. What they leave open is picked to fit."""
    aspects = None if arguments.aspects is None else read_aspects(arguments.aspects)
    if aspects or arguments.model not in (None, AUTO):
        analyzer = load(chosen_reader(arguments, texts))
        return analyzer.with_aspects(aspects) if aspects else analyzer
    picked = pick(texts, load, prefer_small)
    analyzer = picked.analyzer(load)
    if texts:
        note(f"{picked.note} To change that, give --model or --aspects.")
    return analyzer


def chosen_reader(arguments: Namespace, texts: Sequence[str]) -> str:
    """Return `--model` or, without it, the bundled model that reads these texts for any aspects."""
    return reader_for(texts) if arguments.model in (None, AUTO) else str(arguments.model)


def add_device_and_json(parser: ArgumentParser) -> None:
    parser.add_argument("--device", help=DEVICE_HELP)
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
