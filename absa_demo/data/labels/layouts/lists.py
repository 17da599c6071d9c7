"""A column that lists each text's labels, as doccano's exports have: names, spans or tuples."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from absa_demo.data.files.column_names import name_words
from absa_demo.data.files.source import require_size
from absa_demo.data.labels.choices import ASPECT, IGNORE, LABELS, TEXT, LabelChoices
from absa_demo.data.labels.codes import Label, is_polarity_word, split_pair
from absa_demo.data.labels.examples import RawText, merge_copies
from absa_demo.data.labels.layouts import long
from absa_demo.data.labels.table import (
    Guess,
    LabelTable,
    Roles,
    chosen_roles,
    having,
    parse_list,
    skip_broken,
)

NEEDS = 'a column that lists labels, such as ["food#positive", "service#negative"]'

_LABEL_WORDS = frozenset("label labels entities cats annotation annotations".split())
_MAX_FIELDS = 20  # of one tuple or object
_MAX_PIECES = 6  # of one name, as in FOOD#QUALITY#positive
_BETWEEN_NAMES = ";,|#\n{} "


def guess(table: LabelTable, insist: bool) -> Guess:
    listing, named = [], []
    for name in table.label_candidates():
        cells, is_named = table.sample(name), not _LABEL_WORDS.isdisjoint(name_words(name))
        if sum(_lists_labels(cell, is_named or insist) for cell in cells) > 0.6 * len(cells):
            listing.append(name)
        elif is_named and (insist or any(map(parse_list, cells))):
            named.append(name)  # it lacks aspects or polarities, which the refusal will say
    return Guess(dict.fromkeys(listing or named, LABELS), is_sure=bool(listing))


def _lists_labels(cell: Any, is_named: bool) -> bool:
    if (items := parse_list(cell)) is not None:
        return any(map(_is_label, items[:20]))
    # A title such as "Food good" has the same words, so there a label needs a mark between them.
    text = str(cell)[:1000]
    labels = _split_names(text) if is_named or "#" in text or ":" in text else []
    return bool(labels) and all(all(label) and not is_polarity_word(label[0]) for label in labels)


def _is_label(item: Any) -> bool:
    if (name := _name_of(item)) is not None:
        return all(split_pair(name))
    values = _fields_of(item).values()
    return len(values) > 1 and any(map(is_polarity_word, values))


def read(table: LabelTable, roles: Roles) -> list[RawText]:
    """Read the lists, and add the roles of their fields, if they have any, to `roles`."""
    texts, broken = table.with_labels([] for _ in table.texts), []
    for name in having(roles, LABELS):
        lists = []
        for raw, cell, typed in zip(texts, table.frame[name], table.cells(name), strict=True):
            if (items := parse_list(cell)) is None:
                if typed.lstrip().startswith("["):
                    broken.append(f"Row {raw.id}")
                    raw.left_out = "a broken list"
                else:
                    raw.labels += _split_names(typed)
            lists.append(items or [])
        fields = add_labels(table.name, texts, lists, table.choices)
        roles.update({key: role for key, role in fields.items() if key not in table.frame})
    skip_broken(table.name, broken, len(texts), "a broken list of labels", table.notes)
    return merge_copies(texts)


def _split_names(names: str) -> list[Label]:
    """Read names that share a cell, as in `food#positive; service#negative`."""
    labels: list[Label] = []
    pending: list[str] = []
    for piece in re.findall(r"[;,|#\n{}]*[^;,|#\n{}]+", names):
        pending.append(piece if pending else piece.lstrip(_BETWEEN_NAMES))
        label = split_pair("".join(pending).strip(_BETWEEN_NAMES))
        if all(label) or len(pending) == _MAX_PIECES:
            labels.append(label)
            pending = []
    rest = "".join(pending).strip(_BETWEEN_NAMES)
    return [*labels, split_pair(rest)] if rest else labels


def _name_of(item: Any) -> str | None:
    """Return the name of a label that is only a name, or a name given to a span of the text."""
    match item:
        case str(name) | [int(), int(), str(name)] | {"label": str(name), "start_offset": _}:
            return name
    return None


def _fields_of(item: Any) -> dict[str, str]:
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
            if (label := _name_of(item)) is not None:
                raw.labels.append(split_pair(label))
                raw.has_terms |= not isinstance(item, str)
            else:
                owners.append(raw)
                rows.append(_fields_of(item))
    if not rows:
        return {}
    fields = list(dict.fromkeys(key for row in rows for key in row))[:_MAX_FIELDS]
    require_size(name, rows=len(rows), columns=len(fields))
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
