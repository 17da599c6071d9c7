"""Labels that are written as a list: of names, of marked spans, or of tuples or objects."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from absa_demo.data.files.source import require_table_size
from absa_demo.data.labels.choices import ASPECT, IGNORE, TEXT, LabelChoices
from absa_demo.data.labels.codes import split_pair
from absa_demo.data.labels.layouts import long
from absa_demo.data.labels.raw import Label, RawText
from absa_demo.data.labels.table import LabelTable, Roles, chosen_roles, parse_list

_MAX_FIELDS = 20  # of one tuple or object
_MAX_PIECES = 6  # of one name, as in FOOD#QUALITY#positive


def split_names(names: str) -> list[Label]:
    """Read names that share a cell, as in `food#positive; service#negative`."""
    labels: list[Label] = []
    pending: list[str] = []
    for piece in re.findall(r"[;,|#\n{}]*[^;,|#\n{}]+", names):
        pending.append(piece if pending else piece.lstrip(";,|#\n{} "))
        label = split_pair("".join(pending).strip(";,|#\n{} "))
        if all(label) or len(pending) == _MAX_PIECES:
            labels.append(label)
            pending = []
    rest = "".join(pending).strip(";,|#\n{} ")
    return [*labels, split_pair(rest)] if rest else labels


def name_of(item: Any) -> str | None:
    """Return the name of a label that is only a name, or a name given to a span of the text."""
    match item:
        case str(name) | [int(), int(), str(name)] | {"label": str(name), "start_offset": _}:
            return name
    return None


def fields_of(item: Any) -> dict[str, str]:
    """Return the plain values of a tuple or an object, under names that can be shown as columns."""
    if isinstance(item, dict):
        pairs = [(str(key), value) for key, value in item.items()]
    else:
        pairs = [(f"item {n}", value) for n, value in enumerate(parse_list(item) or (), 1)]
    return {
        key: str(value)
        for key, value in pairs[:_MAX_FIELDS]
        if isinstance(value, str | int | float)
    }


def add_labels(
    name: str, texts: Sequence[RawText], lists: Sequence[list[Any]], choices: LabelChoices
) -> Roles:
    """Give each text the labels in its list, and return the roles of the tuples' fields.

    Sets order those fields differently, so they are guessed like the columns of a long table.
    """
    owners, rows = [], []
    for raw, items in zip(texts, lists, strict=True):
        for item in items:
            if (label := name_of(item)) is not None:
                raw.labels.append(split_pair(label))
                raw.has_terms |= not isinstance(item, str)
            else:
                owners.append(raw)
                rows.append(fields_of(item))
    if not rows:
        return {}
    fields = list(dict.fromkeys(key for row in rows for key in row))[:_MAX_FIELDS]
    require_table_size(name, len(rows), len(fields))
    frame = pd.DataFrame({key: [row.get(key) for row in rows] for key in fields}, dtype=object)
    chosen = {key: role for key, role in chosen_roles(frame, choices).items() if role != TEXT}
    text_column = "\0"  # no field has this name
    frame[text_column] = pd.Series([raw.text for raw in owners], dtype=object)
    table = LabelTable(name, frame, choices, chosen | {text_column: TEXT})
    roles = chosen | (guessed := long.guess(table, insist=True).roles)
    found = long.row_labels(table, roles) if guessed else ([] for _ in owners)
    if not chosen and (category := long.lone_category(table)):
        roles, found = {category: ASPECT}, ([(cell, "")] for cell in table.cells(category))
    for raw, labels in zip(owners, found, strict=True):
        raw.labels += labels
        raw.has_terms = True
    return {key: roles.get(key, IGNORE) for key in fields}
