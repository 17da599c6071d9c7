"""How aspects are written: `name` or `name: hint, hint`, one to a line or with semicolons."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from absa_demo.schema import InputError, is_word, word_key

MAX_ASPECTS = 100
MAX_NAME_CHARACTERS = 200
MAX_HINT_CHARACTERS = 500  # all the hints of one aspect together

# Chinese and Japanese keyboards type the wide marks.
_COLON, _COMMA, _SEMICOLON = re.compile("[:：]"), re.compile("[,，、]"), re.compile("[;；]")
_COMMENT = re.compile(r"^\s*#.*|\s#\s.*")  # the spaces spare `FOOD#PRICES` and `C# support`
_BULLET = re.compile(r"^\s*(?:[-*+–—]\s|[•·▪◦]|\d{1,3}[.)]\s)")
_EXAMPLE = "'battery; screen; price: cost, cheap'"


@dataclass(frozen=True)
class NamedAspect:
    """An aspect's name, which results carry, and hints that tell the model what it covers."""

    name: str
    hints: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}: {', '.join(self.hints)}" if self.hints else self.name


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


def parse_entries(entries: Iterable[str | NamedAspect]) -> tuple[NamedAspect, ...]:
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


def parse_text(text: str) -> tuple[NamedAspect, ...]:
    """Read an aspect from each line, or from between the semicolons of a single line.

    Bullets, numbering and comments after `#` are left out.
    """
    lines = [_COMMENT.sub("", line) for line in text.replace("\ufeff", "").splitlines()]
    lines = [_BULLET.sub("", line).strip() for line in lines if line.strip()]
    if len(lines) != 1:
        return parse_entries(line.rstrip(";；") for line in lines)
    entries = _SEMICOLON.split(lines[0])
    aspects = parse_entries(entries)
    if len(entries) == 1 and _COMMA.search(aspects[0].name):
        raise InputError(
            f"Put semicolons between aspects, as in {_EXAMPLE}. "
            f"If '{aspects[0].name}' is one aspect, put a semicolon after it."
        )
    return aspects


def format_aspects(aspects: Iterable[str | NamedAspect]) -> str:
    """Write the aspects one to a line, as a file of aspects holds them."""
    return "".join(f"{aspect}\n" for aspect in aspects)
