"""Turn rows of cells into records, under the names of their header.

The header may stand below a title and, in a survey, take several rows. Totals may end the table.
"""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, filterfalse, islice, repeat, zip_longest
from statistics import fmean
from typing import Any, NamedTuple

import pandas as pd

from absa_demo.data.files.column_names import (
    is_question,
    means_only,
    name_words,
    names_the_review,
    other_words,
    senses,
)
from absa_demo.data.files.source import NO_OPTIONS, FileOptions, require_size
from absa_demo.schema import InputError
from absa_demo.text.names import distinct_names
from absa_demo.text.wording import counted

Row = Sequence[Any]  # cells in their order
Record = dict[str, Any]  # cells by the name of their column

# What R, pandas, databases and spreadsheets write in place of a missing value.
MISSING = frozenset(r"NA N/A n/a #N/A <NA> NaN nan NaT None null NULL (null) \N []".split())
_HEAD_ROWS, _LAST_ROWS = 1000, 100  # looked at for the header, and to check totals against
_ROWS_SEARCHED, _ROWS_COMPARED = 40, 30  # above any summary that was seen; enough for a majority
_QUALTRICS_IDS = ('{"ImportId"', "{'ImportId'")
_QUESTION_CODE = re.compile(r"[QV]\d+([_.]\w+)?")
_KINDS_OF_ANSWER = ("Response", "Open-Ended Response")  # under a question of SurveyMonkey's


class Header(NamedTuple):
    names: Row
    start: int  # the index of its first row
    end: int  # the index of the first row of data


def read_grid(
    name: str, rows: Iterable[Row], notes: list[str], options: FileOptions = NO_OPTIONS
) -> Iterator[Record]:
    """Yield a record per row below the header. What was skipped or assumed is added to `notes`."""
    rows = iter(rows)
    head = list(islice(rows, _HEAD_ROWS))
    require_size(name, columns=max(map(len, head), default=0))
    header, start, end = _settle_header(name, head, notes, options.header_row)
    header_rows = list(filterfalse(_is_empty, head[start:end]))
    names = distinct_names(
        f"column {number}" if _is_blank(cell) else str(cell).strip()
        for number, cell in enumerate(header, 1)
    )
    body = without_trailing_blanks(chain(head[end:], rows))
    if not options.keep_totals:
        body = _without_totals(name, body, notes)
    width, repeats = len(header), 0
    for number, row in enumerate(body, end + 1):
        if len(row) > width and not _is_empty(row[width:]):
            raise InputError(
                f"Row {number} of {name} has {len(row)} cells, and the header has {width}. "
                f"A separator inside a text may lack its quotes: {str(list(row))[:150]}"
            )
        if row in header_rows:
            repeats += 1
        else:
            yield dict(zip(names, chain(row, repeat(None)), strict=False))
    if repeats:
        notes.append(f"Skipped in {name}: {counted(repeats, 'repeat')} of the header.")


def _settle_header(name: str, rows: Sequence[Row], notes: list[str], given: int | None) -> Header:
    """Return the header, with blank names if there is none, and say in `notes` what was found."""
    if header := find_header(rows, given):
        if titles := sum(not _is_empty(row) for row in rows[: header.start]):
            notes.append(f"Skipped above the header of {name}: {counted(titles, 'row')}.")
        if (height := header.end - header.start) > 1:
            notes.append(f"The header of {name} takes {height} rows.")
        return header
    if given:
        raise InputError(f"The header cannot be row {given} of {name}. Name an earlier row.")
    first = next((at for at, row in enumerate(rows) if not _is_empty(row)), len(rows))
    if rows[first:]:
        notes.append(f"{name} has no header row, so its first row is read as data.")
    return Header([None] * max(map(len, rows), default=0), first, first)


def find_header(rows: Sequence[Row], given: int | None = None) -> Header | None:
    """Return the header among a table's first rows, or None if they begin with data.

    `given` overrules the search: the header's number among the rows that are not blank, or 0.
    """
    kept = [at for at, row in enumerate(rows[:200]) if _filled(row)]
    filled = [rows[at] for at in kept]
    if given is not None:
        at = given - 1 if 0 < given <= len(kept) else None
    else:
        is_one_column = all(len(_filled(row)) == 1 for row in filled)
        at = _header_of_one_column(filled) if is_one_column else _likeliest_header(filled)
        # A survey's second row is the fuller or the better named, so it may be the one found.
        for first in (at - 1, at) if at else (0,):
            if found := _survey_header(filled[first:]):
                names, height = found
                return Header(names, kept[first], kept[first + height - 1] + 1)
    return None if at is None else Header(filled[at], kept[at], kept[at] + 1)


def _header_of_one_column(rows: Sequence[Row]) -> int | None:
    """Return the index of a lone column's header, which only its words can tell from a review."""
    cells = [str(_filled(row)[0]).strip() for row in rows[:_ROWS_SEARCHED]]
    for at, cell in enumerate(cells):
        if names_the_review(cell) or (cell.isidentifier() and "text" in senses(cell)):
            return at
    if not cells:
        return None
    asks_the_reader = {"you", "your", "us", "we"} & {*name_words(cells[0])}
    is_asked = _is_request(cells[0]) and (asks_the_reader or "improve" in senses(cells[0]))
    is_alone = sum(map(_is_request, cells[1:])) <= len(cells) / 3  # reviews may be questions too
    return 0 if (is_asked and is_alone) or _is_usual_name(cells[0]) else None


def _likeliest_header(rows: Sequence[Row]) -> int | None:
    """Return the index of the row that looks least like data. The earlier wins a tie."""
    sizes = [len(_filled(row)) for row in rows]
    counts = Counter(sizes)
    usual = max(2, max(counts, key=lambda size: (counts[size], size)))
    first_full = next(at for at, size in enumerate(sizes) if size >= usual)
    used = {at for row in rows[-_ROWS_COMPARED:] for at, c in enumerate(row) if not _is_blank(c)}
    scores = {}
    for at, row in enumerate(rows[:_ROWS_SEARCHED]):
        # A header with blank names is narrower than its data, but not as narrow as a title.
        if sizes[at] >= usual / 2 and (sizes[at] > 1 or _is_blank(row[0])):
            below = [other for other in rows[at + 1 :][:_ROWS_COMPARED] if other != row]
            signs = [_sign_of_header(c, below, n) for n, c in enumerate(row) if n in used]
            # Rows above the header are skipped, so a late one needs more than one sign.
            needed = 2 if at > first_full else int(min(signs, default=0) < 0)
            if sum(signs) >= needed:
                scores[at] = sum(signs), -abs(sizes[at] - len(used))
    return max(scores, key=scores.__getitem__, default=None)


def _sign_of_header(cell: Any, below: Sequence[Row], at: int) -> int:
    """Return more than 0 for a cell that looks like a column's name, and less for one like data."""
    if _is_blank(cell):
        return 0
    if _is_figure(cell) or is_missing(cell) or cell[0] in "-?{[" or cell in _column(below, at):
        return -1
    cell = cell.strip()
    if holds_figures(below, at):
        return -1 if re.match(r"\d+ \w+$", cell) else 1 + _is_usual_name(cell)  # "5 stars"
    is_prose = len(cell) > 200 or (" " in cell and cell.endswith((".", "!"))) or cell[-1] == "。"
    if is_prose and not _is_request(cell):
        return -1
    return _is_usual_name(cell) + names_the_review(cell)


def _is_usual_name(cell: str) -> bool:
    """Say if a cell has only words that exports use in their headers, as `Review date` has."""
    other = other_words(
        cell, "text", "open answer", "title", "reply", "date", "rating", "person", "name", "id"
    )
    return bool(name_words(cell)) and not other


def _is_request(cell: str) -> bool:
    """Say if a cell asks for something, as "Why?" and "Please tell us more." do."""
    opens = re.match(r"(?i)(please|tell us|describe|let us know)\b", cell)
    return is_question(cell) and bool(opens or "?" in cell or "？" in cell)


def _column(rows: Sequence[Row], at: int) -> list[Any]:
    return _filled([row[at] for row in rows[:_ROWS_COMPARED] if at < len(row)])


def _names_figures(row: Row, below: Sequence[Row]) -> bool:
    """Say if a row has a name above a column of numbers or dates."""
    figures = (at for at in range(len(row)) if holds_figures(below, at))
    return any(_sign_of_header(row[at], below, at) > 0 for at in figures)


def _survey_header(rows: Sequence[Row]) -> tuple[Row, int] | None:
    """Return the names and the height of a header of several rows, if the rows begin with one."""
    if len(rows) < 2 or any(map(_is_figure, _filled(rows[0]) + _filled(rows[1]))):
        return None
    first, second, below = rows[0], rows[1], rows[2:]
    if below and all(str(cell).startswith(_QUALTRICS_IDS) for cell in _filled(below[0])):
        return second, 3
    if first == second or len(_filled(first)) < 2:
        return None
    # Qualtrics has codes above the questions: "StartDate" above "Start Date", "Q1" above its text.
    has_codes = any(
        _QUESTION_CODE.fullmatch(code) or name_words(code) == name_words(name or "") != ()
        for code, name in zip(first, second, strict=False)
        if code
    )
    if has_codes and not _is_blank(second[0]) and _names_figures(second, below):
        return second, 2
    # SurveyMonkey has a question above its choices, and nothing below the respondent's number.
    has_choices = any(cell in _KINDS_OF_ANSWER for cell in second) or (
        holds_figures(below, 0) and any(map(_is_blank, first)) and _names_figures(second, below)
    )
    if has_choices and _is_blank(second[0]) and not _is_blank(first[0]):
        return _join_choices(first, second), 2
    return None


def _join_choices(questions: Row, choices: Row) -> Row:
    """Name a choice's column after its question too, as in "Eaten? Soup"."""
    names, asked = [], ""
    for question, choice in zip_longest(questions, choices):
        asked = asked if _is_blank(question) else question.strip()
        is_a_choice = not _is_blank(choice) and choice not in _KINDS_OF_ANSWER
        names.append(f"{asked[:200]} {choice.strip()}" if is_a_choice else question)
    return names


def without_trailing_blanks(rows: Iterable[Row]) -> Iterator[Row]:
    waiting = 0
    empty: Row = ()
    for row in rows:
        if _is_empty(row):
            waiting, empty = waiting + 1, row
        else:
            yield from repeat(empty, waiting)
            waiting = 0
            yield row


def _without_totals(name: str, rows: Iterable[Row], notes: list[str]) -> Iterator[Row]:
    """Yield all rows but those at the end that sum up the others."""
    last: deque[Row] = deque()
    for row in rows:
        last.append(row)
        if len(last) > _LAST_ROWS:
            yield last.popleft()
    while len(last) > 1 and (_is_empty(last[-1]) or _is_a_total(last[-1], last)):
        if cells := _filled(last.pop()):
            notes.append(f"The row '{cells[0]}' at the end of {name} sums it up, and is left out.")
    yield from last


def _is_a_total(row: Row, rows: Sequence[Row]) -> bool:
    label, *figures = _filled(row)
    is_labelled = means_only(str(label), "total", "rating", "text", "overall")
    if not (is_labelled and figures and all(map(_is_figure, figures))):
        return False
    if str(label).strip().lower() != "average":
        return True
    # "Average" may be a review. Its figure is then a whole number, and not the mean.
    for _, column in pd.DataFrame(list(rows), dtype=object).items():
        *above, figure = pd.to_numeric(column.astype(str).str.replace(",", "."), errors="coerce")
        numbers = [number for number in above if pd.notna(number)]
        if numbers and (figure % 0.5 > 0 or abs(figure - fmean(numbers)) < 0.05):
            return True
    return False


def is_missing(cell: str) -> bool:
    """Say if a cell is blank, or a mark such as NA that a program wrote for a blank."""
    cell = cell.strip()
    return not cell or cell in MISSING


def holds_figures(rows: Sequence[Row], at: int) -> bool:
    """Say if a column starts with mostly numbers or dates."""
    cells = _column(rows, at)
    return sum(map(_is_figure, cells)) > len(cells) / 2


def _is_figure(cell: object) -> bool:
    """Say if a filled cell is a number, a date or a time."""
    if not isinstance(cell, str):
        return True
    cell = cell.strip()[:100]
    return not cell[0].isalpha() and sum(map(str.isdigit, cell)) > sum(map(str.isalpha, cell))


def _is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _is_empty(row: Row) -> bool:
    return all(map(_is_blank, row))


def _filled(row: Row) -> list[Any]:
    return [cell for cell in row if not _is_blank(cell)]
