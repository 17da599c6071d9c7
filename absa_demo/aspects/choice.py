"""From what a user gives as aspects to the aspects themselves."""

import os
import re
from collections.abc import Iterable

from absa_demo.aspects.ready import find_ready_list, ready_lists
from absa_demo.aspects.syntax import NamedAspect, parse_entries, parse_text
from absa_demo.data.files.source import StrPath, read_source
from absa_demo.schema import InputError

Aspects = str | Iterable[str | NamedAspect]

FIRST_PASS = (
    "This is a first pass: the model knows these aspects only by their names, so it will miss "
    "some mentions and misplace others. Read a few sentences behind a number before you rely on it."
)

_MAX_FILE_CHARACTERS = 1_000_000
_LIKE_A_PATH = re.compile(
    r"(\.{0,2}/|~/|[A-Za-z]:\\)[^;\n]*|[^;:\n]*\.(txt|text|md|csv|list)", re.I
)


def parse_aspects(aspects: Aspects) -> tuple[NamedAspect, ...]:
    """Read a ready list's name, aspects written out in one string, or a list of aspects.

    It never opens a file, so it is safe for what a visitor typed.
    """
    if isinstance(aspects, str):
        ready = find_ready_list(aspects)
        return ready.aspects if ready else parse_text(aspects)
    if not isinstance(aspects, Iterable):
        raise InputError(f"Aspects are a string or a list of strings, not {aspects!r:.40}.")
    return parse_entries(aspects)


def read_aspects(aspects: Aspects | StrPath) -> tuple[NamedAspect, ...]:
    """Read what `parse_aspects` reads, or a text file. Never pass it what a visitor typed."""
    if isinstance(aspects, os.PathLike):
        return _read_file(aspects)
    if isinstance(aspects, str) and not find_ready_list(aspects):
        # Unlike pathlib, os.path takes a string that is too long for a path as a plain "no".
        if os.path.exists(aspects) and not os.path.isdir(aspects):  # noqa: PTH110, PTH112
            return _read_file(aspects)
        if _LIKE_A_PATH.fullmatch(aspects):
            raise InputError(
                f"There is no file named {aspects}. Give a text file with an aspect per line, "
                f"aspects with semicolons between, or a ready list: {', '.join(ready_lists())}."
            )
    return parse_aspects(aspects)


def _read_file(path: StrPath) -> tuple[NamedAspect, ...]:
    source = read_source(path)
    if len(text := source.text()) > _MAX_FILE_CHARACTERS:
        raise InputError(f"{source.name} is too long to be a list of aspects, one to a line.")
    try:
        return parse_text(text)
    except InputError as error:
        raise InputError(f"{source.name}: {error}") from None
