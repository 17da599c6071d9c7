"""ACOS (Cai et al., 2021): a text, then quadruples such as `1,2 FOOD#QUALITY 2 3,4` after tabs."""

import re

from absa_demo.data.files.delimited import unquote
from absa_demo.data.files.source import Source
from absa_demo.data.labels.raw import RawText, good_lines
from absa_demo.schema import NEGATIVE, NEUTRAL, POSITIVE

CODES = {"0": NEGATIVE, "1": NEUTRAL, "2": POSITIVE}

_FORM = "a text and then, after tabs, quadruples such as '1,2 FOOD#QUALITY 2 3,4'"
_SPAN = r"-?\d{1,6},-?\d{1,6}"
_QUADRUPLE = re.compile(rf"{_SPAN} (?P<aspect>\S.{{0,200}}?) (?P<code>\d)(?: {_SPAN})?")


def _cells(line: str) -> list[str]:
    """Return the cells after the text. A spreadsheet pads the shorter lines, and quotes cells."""
    return [unquote(cell.strip()) for cell in line.split("\t")[1:] if cell.strip()]


def fits(line: str) -> bool:
    cells = _cells(line)
    return bool(cells) and all(map(_QUADRUPLE.fullmatch, cells))


def read(source: Source, notes: list[str]) -> list[RawText]:
    texts = []
    for number, line in good_lines(source, fits, _FORM, notes):
        matches = filter(None, map(_QUADRUPLE.fullmatch, _cells(line)))
        labels = [(match["aspect"], match["code"]) for match in matches]
        texts.append(RawText(str(number), unquote(line.partition("\t")[0].strip()), labels))
    return texts
