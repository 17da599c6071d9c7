"""The layouts of public data sets, which are no tables: SemEval XML, ACOS and lines of tuples."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any

from absa_demo.data.files.delimited import unquote
from absa_demo.data.files.source import Source, require_size
from absa_demo.data.files.xml_texts import read_xml_texts
from absa_demo.data.labels.choices import LabelChoices
from absa_demo.data.labels.codes import Label
from absa_demo.data.labels.examples import RawText
from absa_demo.data.labels.layouts.lists import add_labels
from absa_demo.data.labels.table import Roles, parse_list, skip_broken
from absa_demo.schema import NEGATIVE, NEUTRAL, POSITIVE, InputError

ACOS_CODES = {"0": NEGATIVE, "1": NEUTRAL, "2": POSITIVE}
TERMS = "terms"  # stands for the layouts that have no categories, and so cannot be used

_SPAN = r"-?\d{1,6},-?\d{1,6}"
_QUADRUPLE = re.compile(rf"{_SPAN} (?P<aspect>\S.{{0,200}}?) (?P<code>\d)(?: {_SPAN})?")
_MARK = "####"


def find_layout(source: Source, chosen: str | None) -> str | None:
    """Return the layout that a file is to be read in, or None for a table's, to be guessed."""
    head = []
    with suppress(InputError):  # it is no text file, and may be a table of another kind
        head = list(islice(filter(str.strip, source.lines()), 20))
    # Files of terms have $T$ in the term's place, or a tag on each word.
    if not chosen and head and ("$T$" in head[0] or "=O " in head[0].partition(_MARK)[2]):
        return TERMS
    if source.format == "xml":
        return "semeval"
    for layout, split in (("tuples", _split_tuples), ("acos", _split_acos)):
        if not chosen and head and 2 * sum(split(line) is not None for line in head) >= len(head):
            return layout
    return chosen


def read_semeval(source: Source) -> list[RawText]:
    """Read SemEval 2014, 2015 or 2016, at sentence or review level."""
    return [
        RawText(
            id=name,
            text=text,
            labels=[
                (label.get("category", ""), label.get("polarity", ""))
                for path in ("aspectcategories/aspectcategory", "opinions/opinion")
                for label in node.iterfind(path)
            ],
            level=level,
            left_out="marked OutOfScope" if node.get("outofscope", "").lower() == "true" else None,
            has_terms=any(
                node.find(path) is not None
                for path in ("aspectterms/aspectterm", "opinions/opinion[@target]")
            ),
        )
        for name, text, level, node in read_xml_texts(source)
    ]


def read_acos(source: Source, notes: list[str]) -> list[RawText]:
    """Read the layout of Cai et al. (2021)."""
    form = "a text and then, after tabs, quadruples such as '1,2 FOOD#QUALITY 2 3,4'"
    lines = _read_lines(source, _split_acos, form, notes)
    return [RawText(number, text, labels) for number, (text, labels) in lines.items()]


def read_tuples(
    source: Source, choices: LabelChoices, notes: list[str]
) -> tuple[list[RawText], Roles]:
    """Read lines such as `The pie was dry .####[['pie', 'food quality', 'negative', 'dry']]`."""
    form = f"a text, then {_MARK}, then a list such as [['food', 'positive']]"
    lines = _read_lines(source, _split_tuples, form, notes)
    texts = [RawText(number, text) for number, (text, _) in lines.items()]
    return texts, add_labels(source.name, texts, [items for _, items in lines.values()], choices)


def _split_acos(line: str) -> tuple[str, list[Label]] | None:
    # A spreadsheet pads the shorter lines, and quotes cells.
    text, *cells = (unquote(cell.strip()) for cell in line.split("\t"))
    matches = [_QUADRUPLE.fullmatch(cell) for cell in cells if cell]
    labels = [(match["aspect"], match["code"]) for match in matches if match]
    return (text, labels) if labels and all(matches) else None


def _split_tuples(line: str) -> tuple[str, list[Any]] | None:
    # A spreadsheet quotes the whole line.
    text, mark, rest = unquote(line.strip()).rpartition(_MARK)
    items = parse_list(" ".join(rest.split())) if mark else None
    return None if items is None else (text.strip(), items)


def _read_lines(
    source: Source,
    split: Callable[[str], tuple[str, list[Any]] | None],
    form: str,
    notes: list[str],
) -> dict[str, tuple[str, list[Any]]]:
    """Return each line's text and labels, by its number. `form` says what a line should be."""
    good, bad = {}, []
    for number, line in enumerate(source.lines(), 1):
        require_size(source.name, rows=number)
        if found := split(line):
            good[str(number)] = found
        elif line.strip():
            bad.append(f"Line {number}")
    skip_broken(source.name, bad, len(good) + len(bad), f"not {form}", notes)
    return good
