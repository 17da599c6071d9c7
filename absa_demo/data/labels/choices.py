"""What a user can say about labelled files, where a guess would be wrong."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from absa_demo.schema import InputError

LAYOUTS = {
    "long": "Long table: a row per label",
    "wide": "Wide table: a column per aspect",
    "one-hot": "One-hot table: a column per aspect and polarity",
    "doccano": "doccano, or another list of labels per text",
    "label-studio": "Label Studio",
    "tuples": "Lines of text####tuples",
    "acos": "ACOS",
    "semeval": "SemEval XML",
}
# The roles of a file, and of a column. A column of LABELS needs no other column but the text:
# it is named after an aspect, or its cells hold aspects with their polarities.
TRAINING, TEST, IGNORE = "training", "test", "ignore"
TEXT, ASPECT, POLARITY, LABELS, SPLIT = "text", "aspect", "polarity", "labels", "split"
FILE_ROLES = (TRAINING, TEST, IGNORE)
COLUMN_ROLES = (TEXT, ASPECT, POLARITY, LABELS, SPLIT, IGNORE)
SIDES = {"good": 1, "neither": 0, "bad": -1}
LEVELS = ("sentence", "review")


@dataclass(frozen=True, kw_only=True)
class LabelChoices:
    """How to read labelled files. Whatever is left out is guessed. See docs/training.md."""

    layout: str | None = None  # one of LAYOUTS, for every file that is not XML
    files: Mapping[str, str] = field(default_factory=dict)  # a file's name -> its role
    columns: Mapping[str, str] = field(default_factory=dict)  # a column's name -> its role
    codes: Mapping[str, str] = field(default_factory=dict)  # a code -> a polarity, or "absent"
    sides: Mapping[str, str] = field(default_factory=dict)  # a polarity -> one of SIDES
    level: str | None = None  # whether the labels are of sentences or of whole reviews

    def __post_init__(self) -> None:
        for kind, chosen, allowed in (
            ("layout", [self.layout] if self.layout else [], LAYOUTS),
            ("role of a file", self.files.values(), FILE_ROLES),
            ("role of a column", self.columns.values(), COLUMN_ROLES),
            ("side", self.sides.values(), SIDES),
            ("level", [self.level] if self.level else [], LEVELS),
        ):
            for value in chosen:
                if value not in allowed:
                    raise InputError(f"'{value}' is no {kind}. Choose from: {', '.join(allowed)}.")


GUESS_ALL = LabelChoices()
