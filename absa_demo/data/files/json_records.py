"""Read JSON and JSON Lines as records, with nested fields as dotted columns."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from absa_demo.data.files.grid import Record
from absa_demo.data.files.headers import names_a_text_column
from absa_demo.data.files.source import Source
from absa_demo.schema import InputError

MAX_NESTING = 20
_REVIEW_LIST = re.compile(r"(.*\.)?(user_?|customer_?)?reviews(_?data|_?list)?", re.IGNORECASE)
_DECODER = json.JSONDecoder(strict=False)


def read_json(source: Source) -> Iterator[Record]:
    """Read a list of records, an object that holds such a list, or a record on each line."""
    try:
        if _has_a_record_per_line(source):
            records = _json_lines(source)
        else:
            records = iter(_records_in(_DECODER.decode(source.document("{[", "objects and lists"))))
        for record in records:
            yield from _reviews_in(source.name, dict(_flatten(source.name, record)))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{source.name} is not valid JSON. Line {error.lineno}, column {error.colno}: "
            f"{error.msg}."
        ) from error
    except RecursionError as error:
        raise InputError(f"{source.name} is nested over {MAX_NESTING} levels deep.") from error
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{source.name} holds a number that is too long to read.") from error


def _has_a_record_per_line(source: Source) -> bool:
    lines = list(islice(filter(str.strip, source.lines()), 2))
    if len(lines) < 2:
        return False
    try:
        _DECODER.decode(lines[0])
    except json.JSONDecodeError:
        return False
    return True


def _json_lines(source: Source) -> Iterator[Any]:
    for number, line in enumerate(source.lines(), 1):
        try:
            if line.strip():
                yield _DECODER.decode(line[:-1])
        except json.JSONDecodeError as error:
            error.lineno = number
            raise


def _records_in(document: Any, depth: int = 0) -> list[Any]:
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or any(_is_a_text(*field) for field in document.items()):
        return [document]
    if _is_names_and_rows(document.get("columns"), document.get("data")):
        return [dict(zip(document["columns"], row, strict=True)) for row in document["data"]]
    for key, value in document.items():
        if _REVIEW_LIST.fullmatch(key) and isinstance(value, list) and dict in map(type, value):
            return value  # though the place's photos may be more
    values = list(document.values())
    lists = [value for value in values if isinstance(value, list)]
    are_columns = len(values) > 1 and len(lists) == len(values) and len(set(map(len, lists))) == 1
    if are_columns and not any(isinstance(item, dict) for column in lists for item in column[:1]):
        return [dict(zip(document, row, strict=True)) for row in zip(*lists, strict=True)]
    if values and all(isinstance(v, dict) and v and all(map(str.isdigit, v)) for v in values):
        # pandas' default layout: {column: {row number: value}}
        return [{name: cells.get(row) for name, cells in document.items()} for row in values[0]]
    if depth < 3:
        lists += [_records_in(value, depth + 1) for value in values if isinstance(value, dict)]
    return max(lists, key=len, default=[]) or [document]


def _is_names_and_rows(names: Any, rows: Any) -> bool:
    """Say if these are the two parts of pandas' "split" layout."""
    return (
        isinstance(names, list)
        and isinstance(rows, list)
        and all(isinstance(name, str) for name in names)
        and all(isinstance(row, list) and len(row) == len(names) for row in rows)
    )


def _reviews_in(name: str, record: Record) -> Iterator[Record]:
    """Yield the record or, if it is a place with a list of its reviews, a record for each."""
    lists = [key for key, value in record.items() if isinstance(value, list)]
    key = next((key for key in lists if _REVIEW_LIST.fullmatch(key)), None)
    if key is None or any(_is_a_text(*field) for field in record.items()):
        yield record
        return
    for review in record.pop(key):
        yield record | dict(_flatten(name, review, (key,)))


def _is_a_text(key: str, value: Any) -> bool:
    return isinstance(value, str) and names_a_text_column(key, exactly=True) and key != "message"


def _flatten(name: str, value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    if len(path) > MAX_NESTING:
        raise InputError(f"{name} is nested over {MAX_NESTING} levels deep.")
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flatten(name, inner, (*path, key))
    else:
        # JSON can spell half a character, which pandas refuses in a column's name.
        yield ".".join(path).encode(errors="replace").decode() or "text", value
