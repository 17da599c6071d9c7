"""Describe how labelled files were read, so that the user can correct a wrong guess."""

from functools import partial

from absa_demo.data.labels.choices import COLUMN_ROLES, IGNORE, LAYOUTS, SIDES
from absa_demo.data.labels.codes import BLANK
from absa_demo.data.labels.label_file import LabelFile
from absa_demo.data.labels.raw import RawText
from absa_demo.data.labels.reading import Labels
from absa_demo.data.labels.table import having
from absa_demo.text.wording import listed

_EXAMPLES, _FILES = 3, 20
_listed = partial(listed, quote="")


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
    lines = [line for file in labels.files[:_FILES] for line in _describe_file(file)]
    lines += [f"{file.name}: {file.role}" for file in labels.files[_FILES:]]
    names = {side: name for name, side in SIDES.items()}
    sides = [
        f"{polarity} = {'unknown' if side is None else names[side]}"
        for polarity, side in labels.everything.sides.items()
    ]
    return [*lines, f"Sides: {_listed(sides)}"] if sides else lines


def _describe_file(file: LabelFile) -> list[str]:
    if file.role == IGNORE:
        return [f"{file.name}: ignored"]
    lines = [f"{file.name}: {file.role}"]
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
