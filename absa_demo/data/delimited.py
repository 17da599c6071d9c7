"""Text with separators to a grid of cells. It reads rightly or refuses, naming the line."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from absa_demo.data.files import MAX_FILE_BYTES
from absa_demo.data.headers import names_a_text_column
from absa_demo.schema import InputError

_SEPARATORS = "\t;|,"  # on a tie the one that is rarer in prose wins
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 1_000_000, 300
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_MARKDOWN_FENCE = re.compile(r"```\w*\n(.*\n)```\s*", re.DOTALL)
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def split_lines(text: str) -> list[str]:
    """Only real line ends count: str.splitlines also cuts at form feeds and the like."""
    return re.split(r"\r\n|\r|\n", text)


def read_delimited(name: str, text: str) -> list[list[str]]:
    csv.field_size_limit(MAX_FILE_BYTES)  # a long review is accounted for later, as "too long"
    text = re.sub(r"\r+\n?", "\n", text)
    if fenced := _MARKDOWN_FENCE.fullmatch(text):  # as copied from a chat
        text = fenced[1]
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() :]
    separator = hint[1] if hint else _find_separator(text)
    if separator is None:
        return _read_one_column(text)
    lines = text.split("\n") if separator == "\t" else []
    if _same_width(lines, separator):
        # Tab-separated files seldom quote, and a stray quote must not swallow the next lines.
        return [[_unquote(cell) for cell in line.split(separator)] for line in lines if line]
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True)
    rows, finished = [], 0
    try:
        for row in reader:
            finished = reader.line_num
            if len(row) > 1 or "".join(row).strip():
                rows.append(row)
    except csv.Error as error:
        lines = text.split("\n")
        if _same_width(lines, separator):
            return [[_unquote(cell) for cell in line.split(separator)] for line in lines if line]
        raise InputError(
            f"{name} has a stray or unclosed quote in the row that starts on line {finished + 1}. "
            "Close or double it, or save the file again from a spreadsheet."
        ) from error
    return rows


def _same_width(lines: list[str], separator: str) -> bool:
    return len({line.count(separator) for line in lines if line}) == 1


def _unquote(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _read_one_column(text: str) -> list[list[str]]:
    """Commas belong to the text here, and a blank line is a row without one."""
    rows, position = [], 0
    while position < len(text):
        quoted = _QUOTED.match(text, position)
        if quoted and text[quoted.end() : quoted.end() + 1] in ("", "\n"):
            end = quoted.end()
        elif (end := text.find("\n", position)) < 0:
            end = len(text)
        rows.append([_unquote(text[position:end])])
        position = end + 1
    return rows


def _find_separator(text: str) -> str | None:
    """The separator that gives the most rows the same width, or None for a single column."""
    sample = text[:_SAMPLE_CHARACTERS]
    fits = {separator: _fit(sample, separator) for separator in _SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] > (False, 0.7) else None


def _fit(sample: str, separator: str) -> tuple[bool, float]:
    """Whether it brings out a header that names the text, and the share of rows of equal width."""
    reader = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
    rows = [row for row in islice(reader, _SAMPLE_ROWS) if "".join(row).strip()]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return False, 0.0
    share = max(widths.values()) / len(rows)
    for row in rows[:20]:
        if len(row) > 1 and any(names_a_text_column(cell, exactly=True) for cell in row):
            return True, share
    # In prose a comma is followed by a space; in a table, by the next cell.
    marks = sample.count(separator)
    is_prose = separator in ",;" and sample.count(separator + " ") > 0.9 * marks
    return False, 0.0 if is_prose else share
