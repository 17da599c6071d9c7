"""Turn one correction in a form into new choices, and say which questions the form should ask."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from absa_demo.data.labels.choices import IGNORE, LABELS, TRAINING, LabelChoices
from absa_demo.data.labels.codes import BLANK
from absa_demo.data.labels.reading import Labels
from absa_demo.data.labels.table import Roles
from absa_demo.schema import CONFLICT, NEGATIVE, NEUTRAL, POSITIVE

USUAL_POLARITIES = (POSITIVE, NEUTRAL, NEGATIVE, CONFLICT)


class Code(NamedTuple):
    name: str
    meaning: str
    share: float  # of all the labels or, in a wide table, of all the cells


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


def with_layout(labels: Labels, layout: str | None) -> LabelChoices:
    """Choose a layout. The columns' roles depend on it, so they are guessed again."""
    return replace(labels.choices, layout=layout, columns={})


def with_columns(labels: Labels, role: str, names: Collection[str]) -> LabelChoices:
    """Give a role to these columns and no others."""
    roles = column_roles(labels)
    # Any number of columns may hold labels, so a guess could add to them unless all are settled.
    losing = (role, IGNORE) if role == LABELS else (role,)
    changed = {name: IGNORE for name, old in roles.items() if old in losing}
    changed |= {name: role for name in names if name in roles}
    return replace(labels.choices, columns={**labels.choices.columns, **changed})


def with_files(labels: Labels, role: str, names: Collection[str]) -> LabelChoices:
    """Give a role to these files. A file that loses the role becomes a training file."""
    roles = {file.name: TRAINING if file.role == role else file.role for file in labels.files}
    return replace(labels.choices, files=roles | {name: role for name in names if name in roles})


def with_code(labels: Labels, code: str, meaning: str) -> LabelChoices:
    return replace(labels.choices, codes={**labels.choices.codes, code: meaning})


def with_codes_confirmed(labels: Labels) -> LabelChoices:
    meanings = {code: file.meanings[code] for file in labels.used for code in file.unconfirmed}
    return replace(labels.choices, codes={**labels.choices.codes, **meanings})


def with_side(labels: Labels, polarity: str, side: str) -> LabelChoices:
    return replace(labels.choices, sides={**labels.choices.sides, polarity: side})
