"""The ready lists of aspects, which are the text files in `lists/`."""

import re
from collections.abc import Mapping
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
    example: str  # a model-written sentence of such a review
    aspects: tuple[NamedAspect, ...]


@cache
def ready_lists() -> Mapping[str, ReadyList]:
    """Return every ready list, by its name."""
    return {ready.name: ready for ready in map(_read, sorted(FOLDER.glob("*.txt")))}


def find_ready_list(name: str) -> ReadyList | None:
    """Return the list of this name, whatever its case and spacing, singular or plural."""
    return {_key(known): ready for known, ready in ready_lists().items()}.get(_key(name))


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower()).removesuffix("s")


def _read(path: Path) -> ReadyList:
    text = path.read_text(encoding="utf-8")
    fields = dict(_FIELD.findall(text))
    return ReadyList(
        name=path.stem.replace("-", " "),
        description=fields["For"],
        example=fields["Example"],
        aspects=parse_text(text),
    )
