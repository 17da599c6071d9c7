"""A one-hot table has a column per pair, such as `FOOD:negative`, with 1 where it holds."""

from absa_demo.data.labels.choices import LABELS
from absa_demo.data.labels.codes import BLANK, Label, code_key, split_pair
from absa_demo.data.labels.examples import RawText
from absa_demo.data.labels.table import Guess, LabelTable, Roles, having
from absa_demo.schema import InputError

NEEDS = "columns with names such as food:positive, and 1 or 0 in each cell"

_YES, _NO = {"1", "true", "yes", "x"}, {"0", "false", "no", "nan", "na", "n/a", BLANK}
_SAMPLE = 100


def guess(table: LabelTable, insist: bool) -> Guess:
    names = [*having(table.settled, LABELS), *table.unsettled]
    flags = [name for name in names if _holds_flags(table, name)]
    pairs = [name for name in flags if all(split_pair(name))]
    # One `value_good` among many plain names is an aspect of a wide table.
    fits = insist or len(pairs) >= max(2, len(flags) / 2)
    return Guess(dict.fromkeys(pairs, LABELS) if fits else {}, is_sure=True)


def _holds_flags(table: LabelTable, column: str) -> bool:
    """Say if most cells are 1 or 0. A stray cell is refused later, with its row."""
    cells = table.cells(column)[:_SAMPLE]
    return 2 * sum(code_key(cell[:100]) in _YES | _NO for cell in cells) > len(cells)


def read(table: LabelTable, roles: Roles) -> list[RawText]:
    labels: list[list[Label]] = [[] for _ in table.texts]
    for name in having(roles, LABELS):
        pair, cells = split_pair(name), table.cells(name)
        codes = {cell: code_key(cell) for cell in set(cells)}
        for row, cell in enumerate(cells):
            if codes[cell] in _YES:
                labels[row].append(pair)
            elif codes[cell] not in _NO:
                raise InputError(
                    f"Row {row + 1} of {table.name} has '{cell[:40]}' under {name}, "
                    "where a one-hot table has 1 or 0."
                )
    return table.with_labels(labels)
