"""Find a table's header, which may stand below a title and, in a survey, take several rows."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from absa_demo.data.files.headers import is_question, name_words, names_a_text_column

Row = Sequence[Any]  # cells in their order

_ROWS_SEARCHED, _ROWS_COMPARED = 20, 30
_QUALTRICS_IDS = ('{"ImportId"', "{'ImportId'")
_QUESTION_CODE = re.compile(r"[QV]\d+([_.]\w+)?")
_KINDS_OF_ANSWER = ("Response", "Open-Ended Response")  # under a question of SurveyMonkey's
_MISSING = frozenset("na n/a nan none null - ? unknown".split())


class Header(NamedTuple):
    names: Row
    start: int  # the index of its first row
    end: int  # the index of the first row of data


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def find_header(rows: Sequence[Row]) -> Header | None:
    """Return the header among a table's first rows, or None if they begin with data."""
    kept = [at for at, row in enumerate(rows[:200]) if not all(map(is_blank, row))]
    filled = [rows[at] for at in kept]
    at = _first_header_row(filled)
    # A survey's second row is the fuller or the better named, so it may be the one that was found.
    for first in (at - 1, at) if at else (0,):
        if found := _survey_header(filled[first:]):
            names, height = found
            return Header(names, kept[first], kept[first + height - 1] + 1)
    return None if at is None else Header(filled[at], kept[at], kept[at] + 1)


def _first_header_row(rows: Sequence[Row]) -> int | None:
    sizes = [sum(not is_blank(cell) for cell in row) for row in rows]
    counts = Counter(sizes)
    if max(counts, default=0) < 2:
        return next((at for at, row in enumerate(rows[:_ROWS_SEARCHED]) if _heads_texts(row)), None)
    usual = max(2, max(counts, key=lambda size: (counts[size], size)))
    wide = [at for at, size in enumerate(sizes[:_ROWS_SEARCHED]) if size > 1]
    full = next((at for at in wide if sizes[at] >= usual), None)
    is_full_a_header = full is not None and _is_header(rows[full], rows[full + 1 :])
    for at in wide:
        # "Review" may also be a cell of data, as under a column "kind".
        is_data = (
            is_full_a_header and at > (full or 0) and not all(map(_is_name, _filled(rows[at])))
        )
        if any(map(_is_text_name, rows[at])) and not is_data:
            return at
    if full is None or is_full_a_header:
        return full
    # A header with blank names is narrower than its data, but not as narrow as a title.
    above = [at for at in range(full) if sizes[at] >= usual / 2 and _may_lack_names(rows[at])]
    return next((at for at in reversed(above) if _is_header(rows[at], rows[at + 1 :])), None)


def _filled(row: Row) -> list[Any]:
    return [cell for cell in row if not is_blank(cell)]


def _may_lack_names(row: Row) -> bool:
    return len(_filled(row)) > 1 or is_blank(row[0])


def _is_text_name(cell: object) -> bool:
    return isinstance(cell, str) and names_a_text_column(cell, exactly=True)


def _heads_texts(row: Row) -> bool:
    """Say if the one cell of a row is a name such as `Review` or `verified_reviews`."""
    cell = str(_filled(row)[0]).strip()
    return _is_text_name(cell) or (cell.isidentifier() and names_a_text_column(cell))


def _is_figure(cell: object) -> bool:
    """Say if a filled cell is a number, a date or a time."""
    if not isinstance(cell, str):
        return True
    cell = cell.strip()[:100]
    return not cell[0].isalpha() and sum(map(str.isdigit, cell)) > sum(map(str.isalpha, cell))


def _is_name(cell: Any) -> bool:
    """Say if a filled cell could name a column, whatever stands below it."""
    if _is_figure(cell):
        return False
    cell = cell.strip()
    is_sentence = " " in cell and cell.endswith((".", "!", "。"))
    is_request = re.match(r"(?i)(please|tell us|describe|let us know)\b", cell) and is_question(
        cell
    )
    return len(cell) <= 200 and (not is_sentence or bool(is_request))


def _column(rows: Sequence[Row], at: int) -> list[Any]:
    return _filled([row[at] for row in rows[:_ROWS_COMPARED] if at < len(row)])


def holds_figures(rows: Sequence[Row], at: int) -> bool:
    """Say if a column starts with mostly numbers or dates."""
    cells = _column(rows, at)
    return sum(map(_is_figure, cells)) > len(cells) / 2


def _names_figures(row: Row, below: Sequence[Row]) -> bool:
    """Say if a row has only words, and has one above a column of numbers or dates."""
    return not any(map(_is_figure, _filled(row))) and any(
        not is_blank(cell)
        and cell.strip().lower() not in _MISSING
        and not re.match(r"\s*\d+ \w+$", cell)  # "5 stars"
        and holds_figures(below, at)
        for at, cell in enumerate(row)
    )


def _is_header(row: Row, below: Sequence[Row]) -> bool:
    if _names_figures(row, below):
        return True
    data = [other for other in below[:_ROWS_COMPARED] if other != row]
    recurs = any(cell in _column(data, at) for at, cell in enumerate(row))
    return all(map(_is_name, _filled(row))) and not recurs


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
        _QUESTION_CODE.fullmatch(code) or name_words(code) == name_words(name or "") != []
        for code, name in zip(first, second, strict=False)
        if code
    )
    if has_codes and not is_blank(second[0]) and _names_figures(second, below):
        return second, 2
    # SurveyMonkey has a question above its choices, and nothing below the respondent's number.
    has_choices = any(cell in _KINDS_OF_ANSWER for cell in second) or (
        holds_figures(below, 0) and any(map(is_blank, first)) and _names_figures(second, below)
    )
    if has_choices and is_blank(second[0]) and not is_blank(first[0]):
        return _join_choices(first, second), 2
    return None


def _join_choices(questions: Row, choices: Row) -> Row:
    names, asked = [], ""
    for question, choice in zip_longest(questions, choices):
        asked = asked if is_blank(question) else question.strip()
        is_a_choice = not is_blank(choice) and choice not in _KINDS_OF_ANSWER
        names.append(f"{asked[:200]} {choice.strip()}" if is_a_choice else question)
    return names
