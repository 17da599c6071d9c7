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
        if not fits(line):
            raise InputError(
                f"Line {number} of {source.name} is not a text and then, after tabs, quadruples "
                f"such as '1,2 FOOD#QUALITY 2 3,4'. It ends: {line.strip()[-80:]}"
            )
        require_table_size(source.name, number, 1)
        matches = filter(None, map(_QUADRUPLE.fullmatch, _cells(line)))
        labels = [(match["aspect"], match["code"]) for match in matches]
        texts.append(RawText(str(number), line.partition("\t")[0].strip(), labels))
    return texts
