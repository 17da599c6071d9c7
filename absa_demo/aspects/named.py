"""The aspects that a user names: written out, in a file, or as one of the ready lists.

An aspect is written `name` or `name: hint, hint`. The ready lists are the text files in `lists/`.
"""

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from absa_demo.data.files.source import StrPath, read_source
from absa_demo.schema import InputError, is_word, word_key

MAX_ASPECTS = 100
MAX_NAME_CHARACTERS = 200
MAX_HINT_CHARACTERS = 500  # all the hints of one aspect together
_MAX_FILE_CHARACTERS = 1_000_000

FIRST_PASS = (
    "This is a first pass: the model knows these aspects only by their names, so it will miss "
    "some mentions and misplace others. Read a few sentences behind a number before you rely on it."
)

# Chinese and Japanese keyboards type the wide marks.
_COLON, _COMMA, _SEMICOLON = re.compile("[:：]"), re.compile("[,，、]"), re.compile("[;；]")
_COMMENT = re.compile(r"^\s*#.*|\s#\s.*")  # the spaces spare `FOOD#PRICES` and `C# support`
_BULLET = re.compile(r"^\s*(?:[-*+–—]\s|[•·▪◦]|\d{1,3}[.)]\s)")
_EXAMPLE = "'battery; screen; price: cost, cheap'"
_FOLDER = Path(__file__).with_name("lists")
_FIELD = re.compile(r"^# (\w+): (.+)$", re.MULTILINE)
_LIKE_A_PATH = re.compile(
    r"(\.{0,2}/|~/|[A-Za-z]:\\)[^;\n]*|[^;:\n]*\.(txt|text|md|csv|list)", re.I
)


@dataclass(frozen=True)
class NamedAspect:
    """An aspect's name, which results carry, and hints that tell the model what it covers."""

    name: str
    hints: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}: {', '.join(self.hints)}" if self.hints else self.name


Aspects = str | Iterable[str | NamedAspect]


def parse_aspect(entry: str | NamedAspect) -> NamedAspect:
    """Read one `name` or `name: hint, hint`."""
    if not isinstance(entry, str | NamedAspect):
        raise InputError(f"An aspect is a string, such as 'battery', not {entry!r:.40}.")
    text = " ".join(str(entry).replace("\ufeff", "").split())
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise InputError(f"The aspect {text[:40]!r} holds a character that is not text.")
    name, *rest = (part.strip() for part in _COLON.split(text, maxsplit=1))
    hints = "".join(rest)
    if not is_word(name):
        raise InputError(f"The aspect '{text[:40]}' needs a name with a letter or digit in it.")
    if len(name) > MAX_NAME_CHARACTERS:
        raise InputError(
            f"The name '{name[:40]}...' has {len(name):,} characters, and the limit is "
            f"{MAX_NAME_CHARACTERS}. A word or two works best."
        )
    if len(hints) > MAX_HINT_CHARACTERS:
        raise InputError(
            f"The hints of '{name}' have {len(hints):,} characters, and the limit is "
            f"{MAX_HINT_CHARACTERS}. Three to six words work best."
        )
    return NamedAspect(name, tuple(filter(None, map(str.strip, _COMMA.split(hints)))))


def _parse_entries(entries: Iterable[str | NamedAspect]) -> tuple[NamedAspect, ...]:
    """Read a list with one aspect in each entry. Blank entries are skipped."""
    filled = [entry for entry in entries if str(entry).strip()]
    if not filled:
        raise InputError(f"Name at least one aspect, as in {_EXAMPLE}.")
    if len(filled) > MAX_ASPECTS:
        raise InputError(
            f"There are {len(filled):,} aspects, and the limit is {MAX_ASPECTS}. "
            "A dozen distinct ones work best."
        )
    aspects: dict[str, NamedAspect] = {}
    for aspect in map(parse_aspect, filled):
        if aspects.setdefault(word_key(aspect.name), aspect) is not aspect:
            raise InputError(f"The aspect '{aspect.name}' is named twice. Remove or rename one.")
    return tuple(aspects.values())


def _parse_text(text: str) -> tuple[NamedAspect, ...]:
    """Read an aspect from each line, or from between the semicolons of a single line.

    Bullets, numbering and comments after `#` are left out.
    """
    lines = [_COMMENT.sub("", line) for line in text.replace("\ufeff", "").splitlines()]
    lines = [_BULLET.sub("", line).strip() for line in lines if line.strip()]
    if len(lines) != 1:
        return _parse_entries(line.rstrip(";；") for line in lines)
    entries = _SEMICOLON.split(lines[0])
    aspects = _parse_entries(entries)
    if len(entries) == 1 and _COMMA.search(aspects[0].name):
        raise InputError(
            f"Put semicolons between aspects, as in {_EXAMPLE}. "
            f"If '{aspects[0].name}' is one aspect, put a semicolon after it."
        )
    return aspects


def format_aspects(aspects: Iterable[str | NamedAspect]) -> str:
    """Write the aspects one to a line, as a file of aspects holds them."""
    return "".join(f"{aspect}\n" for aspect in aspects)


@dataclass(frozen=True)
class ReadyList:
    """The aspects of one kind of review."""

    name: str  # "online shops"
    description: str  # what is reviewed: "an online shop"
    people: str  # who writes such reviews: "shoppers"
    example: str  # a model-written sentence of such a review
    typical: tuple[str, ...]  # more of them, by which a file's kind is recognised
    aspects: tuple[NamedAspect, ...]


@cache
def ready_lists() -> Mapping[str, ReadyList]:
    """Return every ready list, by its name."""
    return {ready.name: ready for ready in map(_read_list, sorted(_FOLDER.glob("*.txt")))}


def find_ready_list(name: str) -> ReadyList | None:
    """Return the list of this name, whatever its case and spacing, singular or plural."""
    return {_list_key(known): ready for known, ready in ready_lists().items()}.get(_list_key(name))


def list_of(aspects: Sequence[str]) -> ReadyList | None:
    """Return the list that has exactly these aspects, if there is one."""
    lists = ready_lists().values()
    return next((r for r in lists if [each.name for each in r.aspects] == list(aspects)), None)


def _list_key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower()).removesuffix("s")


def _read_list(path: Path) -> ReadyList:
    text = path.read_text(encoding="utf-8")
    fields = dict(_FIELD.findall(text))
    return ReadyList(
        name=path.stem.replace("-", " "),
        description=fields["For"],
        people=fields["By"],
        example=fields["Example"],
        typical=tuple(value for name, value in _FIELD.findall(text) if name == "Typical"),
        aspects=_parse_text(text),
    )


def parse_aspects(aspects: Aspects) -> tuple[NamedAspect, ...]:
    """Read a ready list's name, aspects written out in one string, or a list of aspects.

    It never opens a file, so it is safe for what a visitor typed.
    """
    if isinstance(aspects, str):
        ready = find_ready_list(aspects)
        return ready.aspects if ready else _parse_text(aspects)
    if not isinstance(aspects, Iterable):
        raise InputError(f"Aspects are a string or a list of strings, not {aspects!r:.40}.")
    return _parse_entries(aspects)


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
        return _parse_text(text)
    except InputError as error:
        raise InputError(f"{source.name}: {error}") from None
