"""What `train` and `evaluate` share: options for labelled files, and printed scores."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from typing import Any

from absa_demo.checkpoint.card import HEADLINE, percent
from absa_demo.cli.output import note, print_json, print_table
from absa_demo.data.labels.choices import (
    COLUMN_ROLES,
    FILE_ROLES,
    LAYOUTS,
    LEVELS,
    SIDES,
    LabelChoices,
)
from absa_demo.evaluation.metrics import MAIN_METRICS

# Each option that takes NAME=VALUE pairs: what it says, an example, and its values if they are few.
_PAIR_OPTIONS = {
    "files": ("the role of a file", "dev.csv=test", FILE_ROLES),
    "columns": ("the role of a column", "topic=aspect,category=ignore", COLUMN_ROLES),
    "codes": ("what a code means", "1=positive,-1=negative,0=absent", ()),
    "sides": ("the side of a polarity", "yum=good,meh=neither,yuck=bad", tuple(SIDES)),
}


def _pairs(option: str, text: str) -> list[tuple[str, str]]:
    """Read `a=x,b=y`. A name may hold commas, as a survey's question does."""
    _, example, allowed = _PAIR_OPTIONS[option]
    pairs, waiting = [], []
    for item in text.split(","):
        waiting.append(item)
        if "=" in item:
            name, _, value = ",".join(waiting).rpartition("=")
            pairs.append((name.strip(), value.strip()))
            waiting = []
    if waiting or not all(value and (value in allowed or not allowed) for _, value in pairs):
        values = f", with {', '.join(allowed)}" if allowed else ""
        raise ArgumentTypeError(f"write it as --{option}='{example}'{values}")
    return pairs


def add_label_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("how to read the labels (default: guess, and show the guess)")
    group.add_argument("--layout", choices=LAYOUTS)
    for option, (meaning, example, allowed) in _PAIR_OPTIONS.items():
        values = f" ({', '.join(allowed)})" if allowed else ""
        group.add_argument(
            f"--{option}",
            dest=f"chosen_{option}",
            type=partial(_pairs, option),
            action="extend",
            default=[],
            metavar="NAME=VALUE,...",
            help=f"{meaning}{values}: --{option}='{example}'",
        )
    group.add_argument("--level", choices=LEVELS, help="whether sentences or reviews are labelled")


def label_choices(arguments: Namespace) -> LabelChoices:
    pairs = {option: dict(getattr(arguments, f"chosen_{option}")) for option in _PAIR_OPTIONS}
    return LabelChoices(layout=arguments.layout, level=arguments.level, **pairs)


def print_scores(scores: dict[str, Any], as_json: bool) -> None:
    note(*scores["notes"])
    if as_json:
        print_json(scores)
        return
    print_table((title, percent(scores[metric])) for metric, title in HEADLINE.items())
    print()
    rows = [
        (aspect, details["labels"], *(percent(details[metric]) for metric in MAIN_METRICS))
        for aspect, details in scores["aspects"].items()
    ]
    print_table([("Aspect", "Labels", *(HEADLINE[metric] for metric in MAIN_METRICS)), *rows])
