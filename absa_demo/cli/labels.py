"""What `train` and `evaluate` share: options for labelled files, and printed scores."""

from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from absa_demo.checkpoint.scores import HEADLINE, percent
from absa_demo.cli.output import print_table


def _codes(text: str) -> dict[str, str]:
    pairs = [item.partition("=") for item in text.split(",")]
    if not all(meaning.strip() for _, _, meaning in pairs):
        raise ArgumentTypeError("write it as --codes='1=positive,-1=negative,0=absent'")
    return {code: meaning for code, _, meaning in pairs}


def add_codes_option(parser: ArgumentParser) -> None:
    meanings = "what a wide table's codes mean: --codes='1=positive,-1=negative,0=absent'"
    parser.add_argument("--codes", type=_codes, help=meanings)


def print_scores(scores: dict[str, Any]) -> None:
    print_table((title, percent(scores[metric])) for metric, title in HEADLINE.items())
    print()
    metrics = ("detection_f1", "polarity_accuracy", "pair_f1")
    rows = [
        (aspect, details["labels"], *(percent(details[metric]) for metric in metrics))
        for aspect, details in scores["aspects"].items()
    ]
    print_table([("Aspect", "Labels", *(HEADLINE[metric] for metric in metrics)), *rows])
