"""ACOS (Cai et al., 2021): a text, then quadruples such as `1,2 FOOD#QUALITY 2 3,4` after tabs."""

import re

from absa_demo.data.files.source import Source, require_table_size
from absa_demo.data.labels.raw import RawText
from absa_demo.schema import NEGATIVE, NEUTRAL, POSITIVE, InputError

CODES = {"0": NEGATIVE, "1": NEUTRAL, "2": POSITIVE}

_SPAN = r"-?\d{1,6},-?\d{1,6}"
_QUADRUPLE = re.compile(rf"{_SPAN} (?P<aspect>\S.{{0,200}}?) (?P<code>\d)(?: {_SPAN})?")


def _cells(line: str) -> list[str]:
    """A spreadsheet pads the shorter lines, and may quote a cell for its commas."""
    return [cell.strip().strip('"') for cell in line.split("\t")[1:] if cell.strip()]


def fits(line: str) -> bool:
    cells = _cells(line)
    return bool(cells) and all(map(_QUADRUPLE.fullmatch, cells))


def read(source: Source) -> list[RawText]:
    texts = []
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        raw = RawText(str(number), line.partition("\t")[0].strip())
        for cell in _cells(line):
            if not (match := _QUADRUPLE.fullmatch(cell)):
                raise InputError(
                    f"Line {number} of {source.name} has '{cell[:60]}', where ACOS has a "
                    "quadruple such as '1,2 FOOD#QUALITY 2 3,4'."
                )
            raw.labels.append((match["aspect"], match["code"]))
        require_table_size(source.name, number, 1)
        texts.append(raw)
    return texts
