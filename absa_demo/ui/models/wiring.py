"""The geometry of an architecture's drawing: boxes with equations and values, and wires."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple
from unicodedata import east_asian_width

_TITLE, _LINE, _PADDING = 22, 19, 8  # heights
_SUBSCRIPT = re.compile(r"_\{(.*?)\}")
_SHIFT = 3  # of a subscript, downwards

Point = tuple[float, float]
# Whose weights a box has: all aspects', each aspect's own, or none. The last two stand out.
Kind = Literal["common", "own", "plain", "shared", "chosen"]


class Value(NamedTuple):
    label: str
    share: float
    hue: str


def fitted(text: str, letters: int) -> str:
    """Shorten a text to the width of `letters` Latin letters."""
    text, used = " ".join(text.split()), 0
    for at, letter in enumerate(text):
        used += 2 if east_asian_width(letter) in "WF" else 1
        if used > letters:
            return text[: at - 1] + "…"
    return text


def runs(formula: str) -> list[tuple[str, int, bool]]:
    """Cut a formula at `x_{i}`. Return (text, shift down, is_script) triples."""
    first, *rest = _SUBSCRIPT.split(formula)
    found = [(first, 0, False)]
    for script, after in zip(rest[::2], rest[1::2], strict=True):
        found += [(script, _SHIFT, True), (after or "\u200b", -_SHIFT, False)]
    return found


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    kind: Kind
    title: str
    equations: Sequence[str] = ()
    values: Sequence[Value] = ()
    remark: str = ""

    @property
    def end(self) -> float:
        """Return the height at which the box ends."""
        lines = len(self.equations) + len(self.values) + bool(self.remark)
        return self.y + _TITLE + lines * _LINE + _PADDING

    def top(self, along: float = 0.5) -> Point:
        return self.x + along * self.width, self.y

    def bottom(self, along: float = 0.5) -> Point:
        return self.x + along * self.width, self.end

    def line(self, number: int) -> float:
        """Return the height of a line of text. The title is line 0."""
        return self.y + _TITLE - 4 + number * _LINE

    def label(self, value: Value) -> str:
        return fitted(value.label, int((self.width - 56) / 7))


class Wire(NamedTuple):
    line: str  # an SVG path
    head: str
    is_faint: bool = False
    label: str = ""
    label_at: Point = (0, 0)


@dataclass(frozen=True)
class Drawing:
    boxes: Sequence[Box]
    wires: Sequence[Wire]

    @property
    def height(self) -> float:
        return max(box.end for box in self.boxes) + 8


def wire(start: Point, end: Point, faint: bool = False) -> Wire:
    """Return an arrow that leaves downwards and arrives downwards."""
    (x1, y1), (x2, y2) = start, end
    middle = (y1 + y2 - 6) / 2
    line = f"M{x1:.1f} {y1}C{x1:.1f} {middle} {x2:.1f} {middle} {x2:.1f} {y2 - 6}"
    return Wire(line, _head(end), faint)


def bypass(start: Point, lane: float, end: Point, label: str) -> Wire:
    """Return an arrow that passes the boxes between, along the upright line at `lane`."""
    (x1, y1), (x2, y2) = start, end
    line = f"M{x1:.1f} {y1}V{y1 + 12}H{lane}V{y2 - 16}H{x2:.1f}V{y2 - 6}"
    return Wire(line, _head(end), label=label, label_at=(x1 + (12 if lane < x1 else -12), y1 + 17))


def signal(label: str, end: Point) -> Wire:
    """Return a short arrow that names what it brings, where a whole wire would cross others."""
    x, y = end
    return Wire(f"M{x:.1f} {y - 15}V{y - 6}", _head(end), label=label, label_at=(x, y - 20))


def across(left: Box, right: Box) -> Wire:
    y = (left.y + left.end) / 2
    return Wire(f"M{left.x + left.width} {y}H{right.x - 6}", f"M{right.x} {y}l-7 -4v8z")


def _head(end: Point) -> str:
    return f"M{end[0]:.1f} {end[1]}l-4 -7h8z"
