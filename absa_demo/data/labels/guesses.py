"""Show how labelled files were read, and turn a user's correction into new choices."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from absa_demo.data.labels.choices import (
    COLUMN_ROLES,
    IGNORE,
    LABELS,
    LAYOUTS,
    SIDES,
    LabelChoices,
)
from absa_demo.data.labels.codes import BLANK
from absa_demo.data.labels.examples import RawText
from absa_demo.data.labels.label_file import LabelFile
from absa_demo.data.labels.reading import Labels
from absa_demo.data.labels.table import Roles, having
from absa_demo.schema import CONFLICT, NEGATIVE, NEUTRAL, POSITIVE
from absa_demo.text.wording import listed

USUAL_POLARITIES = (POSITIVE, NEUTRAL, NEGATIVE, CONFLICT)
_EXAMPLES, _FILES = 3, 20
_listed = partial(listed, quote="")


class Code(NamedTuple):
    name: str
    meaning: str
    share: float  # of all the labels or, in a wide table, of all the cells


def first_examples(file: LabelFile) -> list[RawText]:
    """Return a few of a file's texts, chosen to show different labels."""
    shown: list[RawText] = []
    seen: set[tuple[str, str]] = set()
    for raw in file.texts[:200]:
        if len(shown) < _EXAMPLES and not seen.issuperset(raw.labels):
            shown.append(raw)
            seen.update(raw.labels)
    return shown


def describe(labels: Labels) -> list[str]:
    """Return lines for a terminal: each file's role, layout, columns, codes and first examples."""
    are_several = len(labels.files) > 1  # one file has no role: it is trained on, or else scored
    lines = [line for file in labels.files[:_FILES] for line in _describe_file(file, are_several)]
    lines += [f"{file.name}: {file.role}" for file in labels.files[_FILES:]]
    names = {side: name for name, side in SIDES.items()}
    sides = [
        f"{polarity} = {'unknown' if side is None else names[side]}"
        for polarity, side in labels.everything.sides.items()
    ]
    return [*lines, f"Sides: {_listed(sides)}"] if sides else lines


def _describe_file(file: LabelFile, with_role: bool) -> list[str]:
    if file.role == IGNORE:
        return [f"{file.name}: ignored"]
    lines = [f"{file.name}: {file.role}" if with_role else file.name]
    if file.layout:
        lines.append(f"  Layout: {file.layout} ({LAYOUTS[file.layout]})")
    if roles := [role for role in COLUMN_ROLES if having(file.columns, role)]:
        parts = (f"{role} = {_listed(having(file.columns, role))}" for role in roles)
        lines.append(f"  Columns: {'; '.join(parts)}")
    codes = [f"{c} = {name}" for c, name in file.meanings.items() if name and name != c]
    if codes:
        lines.append(f"  Codes: {_listed(codes)}")
    for raw in first_examples(file):
        found = _listed([f"{aspect}: {polarity or BLANK}" for aspect, polarity in raw.labels])
        lines.append(f'  "{" ".join(raw.text[:80].split())}" -> {found}')
    return lines


def column_roles(labels: Labels) -> Roles:
    """Return the role of every column. A column is ignored only if every file ignores it."""
    roles: Roles = {}
    for file in labels.used:
        roles |= {n: role for n, role in file.columns.items() if roles.get(n, IGNORE) == IGNORE}
    return roles


def open_codes(labels: Labels) -> list[Code]:
    """Return the codes that could mean something else, commonest first."""
    counts = sum((file.code_counts for file in labels.used), Counter[str]())
    meanings = {code: name for file in labels.used for code, name in file.meanings.items()}
    doubted = {code for file in labels.used for code in file.unconfirmed} | {*labels.choices.codes}
    return [
        Code(code, meanings[code], count / counts.total())
        for code, count in counts.most_common()
        if code in doubted or (code not in (*USUAL_POLARITIES, BLANK) and meanings[code])
    ]


def open_sides(labels: Labels) -> dict[str, int | None]:
    """Return the sides of the polarities that have other names than the usual ones."""
    sides = labels.everything.sides
    return {name: side for name, side in sides.items() if name not in USUAL_POLARITIES}


def with_columns(labels: Labels, role: str, names: Collection[str]) -> LabelChoices:
    """Give a role to these columns and no others."""
    roles = column_roles(labels)
    # Any number of columns may hold labels, so a guess could add to them unless all are settled.
    losing = (role, IGNORE) if role == LABELS else (role,)
    changed = {name: IGNORE for name, old in roles.items() if old in losing}
    changed |= {name: role for name in names if name in roles}
    return replace(labels.choices, columns={**labels.choices.columns, **changed})


def with_codes_confirmed(labels: Labels) -> LabelChoices:
    meanings = {code: file.meanings[code] for file in labels.used for code in file.unconfirmed}
    return replace(labels.choices, codes={**labels.choices.codes, **meanings})
