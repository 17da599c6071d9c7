"""The command's options."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import get_args

from absa_demo.checkpoint.locate import DEFAULT_MODEL
from absa_demo.cli import analysis, commands
from absa_demo.data.files.export import EXPORT_SUFFIXES
from absa_demo.data.files.formats import FORMATS
from absa_demo.data.reviews.dates import DateOrder
from absa_demo.data.sample import SAMPLE_NAME
from absa_demo.hosting.deploy import ZERO_GPU
from absa_demo.insights.cluster import LOCAL
from absa_demo.insights.words import ATTENTIONS, RANKS
from absa_demo.models.presets import PRESET_NAMES

_MODEL = "a bundled name, a checkpoint's folder or zip, or a Hub id (owner/name[@revision])"
_FILE = f"{FORMATS}; a folder of them; or {SAMPLE_NAME}"
_OUTPUT = f"a file to write, in the format of its extension: {', '.join(EXPORT_SUFFIXES)}"


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def _codes(text: str) -> dict[str, str]:
    pairs = [item.partition("=") for item in text.split(",")]
    if not all(meaning.strip() for _, _, meaning in pairs):
        raise argparse.ArgumentTypeError("write it as --codes='1=positive,-1=negative,0=absent'")
    return {code: meaning for code, _, meaning in pairs}


def _add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default=DEFAULT_MODEL, help=f"{_MODEL}; default: %(default)s")
    _add_device_and_json(parser)


def _add_device_and_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", help="cpu, cuda or mps; default: the fastest there is")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")


def _add_file(parser: argparse.ArgumentParser, required: bool) -> None:
    parser.add_argument("--file", type=Path, required=required, help=_FILE)
    for role in ("text", "date", "rating", "group"):
        parser.add_argument(f"--{role}-column", metavar="NAME", help="default: guessed")
    parser.add_argument("--date-order", choices=get_args(DateOrder), help="of dates like 2/3/2024")
    parser.add_argument("--output", type=Path, help=_OUTPUT)
    ray = "run on a Ray cluster or, with no address, on a local Ray"
    parser.add_argument("--ray", nargs="?", const=LOCAL, metavar="ADDRESS", help=ray)
    workers = "on Ray; default: one per GPU or, without any, per core"
    parser.add_argument("--workers", type=_positive, metavar="N", help=workers)


def _add_codes(parser: argparse.ArgumentParser) -> None:
    meanings = "what a wide table's codes mean: --codes='1=positive,-1=negative,0=absent'"
    parser.add_argument("--codes", type=_codes, help=meanings)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="absa-demo",
        description="What reviews talk about, how they feel about it, and which words show it.",
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[argparse.Namespace], None]) -> argparse.ArgumentParser:
        # No abbreviations: a later option could make one ambiguous and break a script.
        added = subparsers.add_parser(
            run.__name__, help=run.__doc__, description=run.__doc__, allow_abbrev=False
        )
        added.set_defaults(run=run)
        return added

    serve = command(commands.serve)
    serve.add_argument("--model", action="append", help=f"{_MODEL}; repeatable")
    serve.add_argument("--host", help="default: 127.0.0.1")
    serve.add_argument("--port", type=_positive, help="default: the first free one from 7860")
    serve.add_argument("--device", help="cpu, cuda or mps; default: the fastest there is")

    predict = command(analysis.predict)
    predict.add_argument("texts", nargs="*", metavar="TEXT")
    predict.add_argument("--threshold", type=float, help="default: the model's own")
    _add_file(predict, required=False)
    _add_model(predict)

    evaluate = command(commands.evaluate)
    evaluate.add_argument("file", type=Path, metavar="FILE")
    evaluate.add_argument("--threshold", type=float, help="default: the model's own")
    _add_codes(evaluate)
    _add_model(evaluate)

    words = command(analysis.words)
    _add_file(words, required=True)
    words.add_argument("--aspect", help="default: all together")
    words.add_argument("--attention", choices=ATTENTIONS, default="aspect")
    words.add_argument("--polarity", help="count only the sentences with this polarity")
    words.add_argument("--rank", choices=RANKS, default="significant", help="mean: the rare words")
    words.add_argument("--min-count", type=_positive, default=1, metavar="N")
    words.add_argument("--max-count", type=_positive, metavar="N")
    words.add_argument("--top", type=_positive, default=20, metavar="N")
    words.add_argument("--stop-words", action="store_true", help="keep them, and punctuation")
    words.add_argument("--unseen", action="store_true", help="only words never seen in training")
    _add_model(words)

    train = command(commands.train)
    train.add_argument("files", nargs="+", type=Path, metavar="FILE")
    train.add_argument("--output", type=Path, required=True, metavar="DIR")
    train.add_argument("--test", type=Path, metavar="FILE", help="labelled texts to score on")
    train.add_argument("--preset", choices=PRESET_NAMES, default="small")
    train.add_argument("--epochs", type=_positive, help="default: to suit the data")
    train.add_argument("--seed", type=int, default=0)
    train.add_argument("--vectors", default="auto", help="auto, multilingual, none or a GloVe file")
    train.add_argument("--base", metavar="HUB_ID", help="the encoder preset's transformer")
    train.add_argument("--start-from", metavar="MODEL", help=f"continue from {_MODEL}")
    _add_codes(train)
    _add_device_and_json(train)

    push = command(commands.push)
    push.add_argument("model", metavar="DIR")
    push.add_argument("repo_id", metavar="REPO_ID")
    push.add_argument("--private", action="store_true")

    deploy = command(commands.deploy)
    deploy.add_argument("space_id", metavar="SPACE_ID")
    deploy.add_argument("--private", action="store_true", help="the Space and its models")
    deploy.add_argument("--hardware", default=ZERO_GPU, help="of a new Space; default: %(default)s")
    deploy.add_argument("--dry-run", action="store_true", help="show what would be uploaded")
    return parser
