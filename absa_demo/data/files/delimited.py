"""Read CSV, TSV and plain text as records, or refuse the file and name the line at fault."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import dropwhile, islice

from absa_demo.data.files.column_names import names_the_review
from absa_demo.data.files.grid import (
    Record,
    find_header,
    holds_figures,
    read_grid,
    without_trailing_blanks,
)
from absa_demo.data.files.source import MAX_FILE_BYTES, Source
from absa_demo.schema import InputError

_SEPARATORS = "\t;|,"  # on a tie the one that is rarer in prose wins
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 300_000, 300
_MAX_CELL_LINES = 50_000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_INSIDE_QUOTES = re.compile(r'(?:[^"]|"")*+')
_QUOTED = re.compile(rf'"({_INSIDE_QUOTES.pattern})"')


def read_delimited(source: Source, notes: list[str]) -> Iterator[Record]:
    if source.suffix == ".xls" and next(filter(str.strip, source.lines()), "").lstrip()[:1] == "<":
        raise InputError(
            f"{source.name} is a web page or XML, despite its name. "
            "Open it in a spreadsheet and save it as XLSX."
        )
    return read_grid(source.name, _read_rows(source), notes, source.options)


def read_plain_text(source: Source, notes: list[str]) -> Iterator[Record]:
    """Read a review per line, unless it is the tab-separated text that spreadsheets save."""

    def lines() -> Iterator[str]:
        return (line[:-1] for line in dropwhile("\n".__eq__, source.lines()))

    head = [line.split("\t") for line in islice(lines(), 200)]
    is_table = head and len(head[0]) > 1 and (header := find_header(head)) and header.start == 0
    if is_table or source.options.header_row:
        return read_delimited(source, notes)
    return ({"text": text} for [text] in without_trailing_blanks([line] for line in lines()))


def unquote(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _read_rows(source: Source) -> Iterator[list[str]]:
    csv.field_size_limit(MAX_FILE_BYTES)  # a long review is accounted for later, as "too long"
    hint = _EXCEL_HINT.fullmatch(next(source.lines(), ""))

    def lines() -> Iterator[str]:
        for line in islice(source.lines(), 1 if hint else 0, None):
            yield source.countable(line, _SEPARATORS, "cells in one line")

    separator = hint[1] if hint else _find_separator(lines())
    if separator is None:
        return _read_one_column(lines())
    if _quotes_are_text(lines, separator):
        rows = (line[:-1].split(separator) for line in lines() if line != "\n")
        return (list(map(unquote, row)) for row in rows)
    return _read_quoted(source.name, lines(), separator)


def _quotes_are_text(lines: Callable[[], Iterator[str]], separator: str) -> bool:
    """Say if the file does not quote its cells: each line is a whole row, as it stands."""
    counts = (line.count(separator) for line in lines() if line != "\n")
    usual = next(counts, 0)
    if any(count != usual for count in counts):
        return False
    if separator == "\t":  # such files seldom quote
        return True
    try:
        deque(_read_quoted("", lines(), separator), maxlen=0)
    except InputError:
        return True
    return False


def _read_quoted(name: str, lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    finished = 0
    try:
        for row in reader:
            finished = reader.line_num
            if len(row) > 1 or "".join(row).strip():
                yield row
    except csv.Error as error:
        raise InputError(
            f"{name} has a stray or unclosed quote in the row that starts on line {finished + 1}. "
            "Close or double it, or save the file again from a spreadsheet."
        ) from error


def _read_one_column(lines: Iterator[str]) -> Iterator[list[str]]:
    """Read a cell per line. Commas belong to the text here, and a blank line is an empty row."""
    ahead: deque[str] = deque()

    def take() -> str:
        return ahead.popleft() if ahead else next(lines, "")

    while cell := take():
        if cell.startswith('"') and _INSIDE_QUOTES.fullmatch(cell, 1):
            more = []
            for line in islice(iter(take, ""), _MAX_CELL_LINES):
                more.append(line)
                if not _INSIDE_QUOTES.fullmatch(line):
                    break
            if _QUOTED.fullmatch((joined := cell + "".join(more))[:-1]):
                cell = joined
            else:  # the quote was a stray one
                ahead.extendleft(reversed(more))
        yield [unquote(cell[:-1])]


def _find_separator(lines: Iterator[str]) -> str | None:
    """Return the separator that gives the most rows the same width, or None for a single column."""
    sample = ""
    while len(sample) < _SAMPLE_CHARACTERS and (line := next(lines, "")):
        sample += line[:_SAMPLE_CHARACTERS]
    fits = {separator: _fit(sample, separator) for separator in _SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] > (False, 0.7) else None


def _fit(sample: str, separator: str) -> tuple[bool, float]:
    """Rate a separator: by whether a cell then names the review, and by how many rows agree."""
    reader = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
    rows = [row for row in islice(reader, _SAMPLE_ROWS) if "".join(row).strip()]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return False, 0.0
    share = max(widths.values()) / len(rows)
    for row in rows[:20]:
        if len(row) > 1 and any(map(names_the_review, row)):
            return True, share
    # A space after nearly every comma means prose, unless a column of figures shows a table.
    marks = sample.count(separator)
    is_prose = separator in ",;" and sample.count(separator + " ") > 0.9 * marks
    has_figures = len(rows) > 2 and any(holds_figures(rows, at) for at in range(min(widths)))
    return False, 0.0 if is_prose and not has_figures else share
