"""Read JSON and JSON Lines as records, with nested fields as dotted columns.

A document may keep its reviews anywhere. They are sought under a key such as "reviews", or else in
the part that has the most words.
"""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from absa_demo.data.files.column_names import names_the_review
from absa_demo.data.files.grid import Record, read_grid
from absa_demo.data.files.source import Source
from absa_demo.schema import InputError
from absa_demo.text.names import unused_name
from absa_demo.text.wording import listed

MAX_NESTING = 20
_REVIEW_LIST = re.compile(r"(?i)(.*\.)?(user_?|customer_?)?(reviews|feedback)(_?data|_?list)?")
_HEADINGS = ("question", "heading", "section", "prompt", "title")
_NODES = "{[", "objects and lists"
_DECODER = json.JSONDecoder(strict=False)


def read_json(source: Source, notes: list[str]) -> Iterator[Record]:
    """Read a record on each line, or the records wherever a document keeps them."""
    try:
        if _has_a_record_per_line(source):
            records = _json_lines(source)
        else:
            document = _DECODER.decode(source.document(*_NODES))
            records = iter(_records_in(source.name, document, notes))
        for record in records:
            if _is_flat(record):  # as most are, which halves the time
                yield record
                continue
            for each in record if _is_list_of(dict, record) else [record]:  # a page of records
                yield from _reviews_in(source.name, dict(_flatten(source.name, each)))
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


def _is_flat(record: Any) -> bool:
    """Say if a record has only plain values, under keys that are fit to name columns."""
    if not isinstance(record, dict) or "" in record or not "".join(record).isascii():
        return False
    return {list, dict}.isdisjoint(map(type, record.values()))


def _has_a_record_per_line(source: Source) -> bool:
    lines = list(islice(filter(str.strip, source.lines()), 2))
    if len(lines) < 2:
        return False
    try:
        _DECODER.decode(source.countable(lines[0], *_NODES))
    except json.JSONDecodeError:
        return False
    return True


def _json_lines(source: Source) -> Iterator[Any]:
    for number, line in enumerate(source.lines(), 1):
        try:
            if line.strip():
                yield _DECODER.decode(source.countable(line[:-1], *_NODES))
        except json.JSONDecodeError as error:
            error.lineno = number
            raise


def _records_in(name: str, value: Any, notes: list[str]) -> list[Any]:
    """Return the records of a document, or of the part of it that has the most text."""
    if _is_list_of(list, value) and not any(dict in map(type, row) for row in value):
        return list(read_grid(name, value, notes))
    if not isinstance(value, dict) or _is_a_review(value):
        return value if isinstance(value, list) else [value]
    if records := _from_columns(value) or _from_keys(value):
        return records
    parts = {key: part for key, part in value.items() if isinstance(part, list | dict) and part}
    names_reviews = any(map(_REVIEW_LIST.fullmatch, parts))
    if not parts or (_own_words(value) > _words(parts) and not names_reviews):
        return [value]
    key = max(parts, key=lambda k: (bool(_REVIEW_LIST.fullmatch(k)), _words(parts[k])))
    if others := [other for other, part in parts.items() if other != key and _words(part)]:
        notes.append(f"Of {name}, '{key}' is read, and not {listed(others)}.")
    records = _records_in(name, parts[key], notes)
    return [value] if records == [parts[key]] else records


def _from_columns(document: dict[str, Any]) -> list[Record]:
    """Read the layouts in which pandas saves a table by column."""
    values, names, rows = list(document.values()), document.get("columns"), document.get("data")
    if _is_list_of(str, names) and _is_list_of(list, rows):
        return [dict(zip(document["columns"], row, strict=False)) for row in document["data"]]
    if any(_is_list_of(dict, [*v.values()] if isinstance(v, dict) else v) for v in values):
        return []  # records, and not cells
    if len(values) > 1 and _is_list_of(list, values) and len(set(map(len, values))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if _is_list_of(dict, values) and all(v and all(map(str.isdigit, v)) for v in values):
        return [{key: cells.get(row) for key, cells in document.items()} for row in values[0]]
    return []


def _from_keys(document: dict[str, Any]) -> list[Record]:
    """Read `{id: review}` or `{group: [review, ...]}`, if the reviews have mostly equal fields."""
    values = list(document.values())
    if len(values) > 1 and _is_list_of(dict, values):
        column, pairs = "key", list(document.items())
    elif len(values) > 1 and _is_list_of(list, values):
        column, pairs = "group", [(key, item) for key in document for item in document[key]]
    else:
        return []
    if all(isinstance(item, str) for _, item in pairs):
        pairs = [(key, {"text": item}) for key, item in pairs]
    fields = [set(item) if isinstance(item, dict) else set() for _, item in pairs]
    is_alike = all(2 * len(own & fields[0]) > min(len(own), len(fields[0])) for own in fields)
    if not is_alike or any(map(_REVIEW_LIST.fullmatch, document)):
        return []
    return [{unused_name(column, item): key, **item} for key, item in pairs]


def _is_list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(x, kind) for x in value)


def _words(value: Any) -> int:
    """Count the words in a value roughly, by their spaces, so that ids and links count as none."""
    if isinstance(value, list | dict):
        return sum(map(_words, value.values() if isinstance(value, dict) else value))
    return value.count(" ") + (not value.isascii()) if isinstance(value, str) else 0


def _own_words(record: Record) -> int:
    return _words([value for value in record.values() if isinstance(value, str)])


def _reviews_in(name: str, record: Record) -> Iterator[Record]:
    """Yield the record or, if it is a place or a page with a list of reviews, a record for each."""
    key = next((key for key in record if _lists_reviews(record, key)), None)
    if key is None or _is_a_review(record):
        yield record
        return
    for review in record.pop(key):
        yield record | dict(_flatten(name, review, (key,)))


def _lists_reviews(record: Record, key: str) -> bool:
    """Say if a field is a list of reviews, by its name or by its items."""
    items = record[key]
    if not isinstance(items, list) or _REVIEW_LIST.fullmatch(key):
        return isinstance(items, list)
    are_reviews = _is_list_of(dict, items) and _is_a_review(items[0])
    return are_reviews and _words(items) > _own_words(record)


def _is_a_review(record: Record) -> bool:
    """Say if a record has a review's text. "message" does not count, since any API's reply has."""
    keys = (key for key, value in record.items() if isinstance(value, str) and key != "message")
    return any(map(names_the_review, keys))


def _flatten(name: str, value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    """Yield each field under its dotted path, such as `user.name`."""
    if len(path) > MAX_NESTING:
        raise InputError(f"{name} is nested over {MAX_NESTING} levels deep.")
    if isinstance(value := _sections(value, path) or value, dict):
        for key, inner in value.items():
            yield from _flatten(name, inner, (*path, key))
    else:
        # JSON can spell half a character, which pandas refuses in a column's name.
        yield ".".join(path).encode(errors="replace").decode() or "text", value


def _sections(value: Any, path: tuple[str, ...]) -> dict[str, Any]:
    """Return the parts of `[{"Pros": "Pay"}]` or `[{"question": "Why?", "answer": "Pay"}]`."""
    if not _is_list_of(dict, value) or _REVIEW_LIST.fullmatch(".".join(path)):
        return {}
    sections = {}
    for item in value:
        rest = dict(item)
        heading = next((rest.pop(key) for key in _HEADINGS if key in item and len(item) == 2), None)
        if len(rest) != 1 or isinstance(answer := next(iter(rest.values())), list | dict):
            return {}
        sections[str(heading or next(iter(rest)))] = answer
    return sections if len(sections) == len(value) else {}
