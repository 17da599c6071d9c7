"""The ready lists of aspects, which are the text files in `lists/`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from absa_demo.aspects.syntax import NamedAspect, parse_text

FOLDER = Path(__file__).with_name("lists")
_FIELD = re.compile(r"^# (\w+): (.+)$", re.MULTILINE)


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
    return {ready.name: ready for ready in map(_read, sorted(FOLDER.glob("*.txt")))}


def find_ready_list(name: str) -> ReadyList | None:
    """Return the list of this name, whatever its case and spacing, singular or plural."""
    return {_key(known): ready for known, ready in ready_lists().items()}.get(_key(name))


def list_of(aspects: Sequence[str]) -> ReadyList | None:
    """Return the list that has exactly these aspects, if there is one."""
    lists = ready_lists().values()
    return next((r for r in lists if [each.name for each in r.aspects] == list(aspects)), None)


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower()).removesuffix("s")


def _read(path: Path) -> ReadyList:
    text = path.read_text(encoding="utf-8")
    fields = dict(_FIELD.findall(text))
    return ReadyList(
        name=path.stem.replace("-", " "),
        description=fields["For"],
        people=fields["By"],
        example=fields["Example"],
        typical=tuple(value for name, value in _FIELD.findall(text) if name == "Typical"),
        aspects=parse_text(text),
    )
