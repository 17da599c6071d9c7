"""The ready lists of issues and of things loved, which are the text files in `issues/`.

A line is `Name: hints | cues`. The model reads the name and the hints, and `cues.py` the cues.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from absa_demo.aspects.syntax import NamedAspect, parse_aspect

Kind = Literal["issue", "loved", "harm"]
GENERAL = "general"  # the list for reviews of no ready domain

_FOLDER = Path(__file__).with_name("issues")
_SECTIONS: dict[str, Kind] = {"[issues]": "issue", "[loved]": "loved"}


@dataclass(frozen=True)
class Theme:
    """Something that reviews say: an issue, a thing loved, or a kind of possible harm."""

    name: str
    kind: Kind
    hints: tuple[str, ...] = ()
    cues: str = ""

    @property
    def aspect(self) -> NamedAspect:
        return NamedAspect(self.name, self.hints)


@cache
def ready_themes(domain: str) -> tuple[Theme, ...]:
    """Return the themes for a ready list of aspects, by its name, or for `GENERAL`."""
    themes: list[Theme] = []
    kind: Kind = "issue"
    for line in (_FOLDER / f"{domain.replace(' ', '-')}.txt").read_text("utf-8").splitlines():
        if line in _SECTIONS:
            kind = _SECTIONS[line]
        elif "|" in line:
            named, cues = line.split("|")
            aspect = parse_aspect(named)
            themes.append(Theme(aspect.name, kind, aspect.hints, cues.strip()))
        elif line and not line.startswith("#"):
            themes.append({theme.name: theme for theme in ready_themes(GENERAL)}[line])
    return tuple(themes)
