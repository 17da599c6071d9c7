"""The parts of a wired drawing: boxes with equations and values, and the wires between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple
from unicodedata import east_asian_width

from absa_demo.ui.shared.markup import Html, join, tag

WIDTH = 580
_TITLE, _LINE, _PADDING = 22, 19, 8  # heights
_SCRIPT = re.compile(r"([_^])\{(.*?)\}")
_SHIFTS = {"_": 3, "^": -5}

Point = tuple[float, float]
# Whose weights a box has: all aspects', each aspect's own, or none. The last two stand out.
Kind = Literal["common", "own", "plain", "shared", "chosen"]


class Value(NamedTuple):
    label: str
    share: float
    hue: str


def fitted(text: str, letters: int) -> str:
    """Shorten a text to the room of so many Latin letters."""
    text, used = " ".join(text.split()), 0
    for at, letter in enumerate(text):
        used += 2 if east_asian_width(letter) in "WF" else 1
        if used > letters:
            return text[: at - 1] + "…"
    return text


def _formula(source: str) -> Html:
    """Set `x_{i}` and `x^{i}` as a subscript and a superscript."""
    first, *rest = _SCRIPT.split(source)
    pieces: list[object] = [first]
    for mark, script, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        back = tag("tspan", after or "\u200b", dy=-_SHIFTS[mark])
        pieces += [tag("tspan.script", script, dy=_SHIFTS[mark]), back]
    return join(pieces)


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

    def draw(self) -> Html:
        size = {"width": self.width, "height": self.end - self.y, "rx": 8}
        copies = tag("rect.copy", x=self.x + 4, y=self.y + 4, **size) if self.kind == "own" else ""
        lines = [("text.title", self.title)]
        lines += [("text.equation", _formula(equation)) for equation in self.equations]
        lines += [("text.remark", self.remark)] * bool(self.remark)
        middle, first = self.x + self.width / 2, self.y + _TITLE - 4
        return tag(
            f"g.box.{self.kind}",
            copies,
            tag("rect.face", x=self.x, y=self.y, **size),
            *(
                tag(kind, text, x=middle, y=first + n * _LINE)
                for n, (kind, text) in enumerate(lines)
            ),
            *(self._bar(v, first + n * _LINE) for n, v in enumerate(self.values, len(lines))),
        )

    def _bar(self, value: Value, y: float) -> Html:
        left, room = self.x + 8, self.width - 16
        size = {"x": left, "y": y - 11, "height": 16, "rx": 2}
        return tag(
            "g.value",
            tag("rect.track", width=room, **size),
            tag("rect.bar", width=f"{room * value.share:.1f}", fill=value.hue, **size),
            tag("text", fitted(value.label, int((room - 40) / 7)), x=left + 4, y=y + 1),
            tag("text", f"{value.share:.2f}", x=left + room - 4, y=y + 1, text_anchor="end"),
        )


def wire(start: Point, end: Point, faint: bool = False) -> Html:
    """Draw an arrow that leaves downwards and arrives downwards."""
    (x1, y1), (x2, y2) = start, end
    middle = (y1 + y2 - 6) / 2
    return _arrow(
        f"M{x1:.1f} {y1}C{x1:.1f} {middle} {x2:.1f} {middle} {x2:.1f} {y2 - 6}", end, faint
    )


def bypass(start: Point, lane: float, end: Point, label: str) -> Html:
    """Draw an arrow that passes the boxes between, along the upright line at `lane`."""
    (x1, y1), (x2, y2) = start, end
    path = f"M{x1:.1f} {y1}V{y1 + 12}H{lane}V{y2 - 16}H{x2:.1f}V{y2 - 6}"
    name = tag("text.signal", _formula(label), x=x1 + (12 if lane < x1 else -12), y=y1 + 17)
    return join([_arrow(path, end, faint=False), name])


def signal(label: str, end: Point) -> Html:
    """Draw a short arrow that names what it brings, where a whole wire would cross others."""
    x, y = end
    name = tag("text.signal", _formula(label), x=f"{x:.1f}", y=y - 20)
    return join([_arrow(f"M{x:.1f} {y - 15}V{y - 6}", end, faint=False), name])


def across(left: Box, right: Box) -> Html:
    y = (left.y + left.end) / 2
    line = tag("path.line", d=f"M{left.x + left.width} {y}H{right.x - 6}")
    return tag("g.wire", line, tag("path.head", d=f"M{right.x} {y}l-7 -4v8z"))


def _arrow(path: str, end: Point, faint: bool) -> Html:
    head = tag("path.head", d=f"M{end[0]:.1f} {end[1]}l-4 -7h8z")
    return tag("g.wire" + ".faint" * faint, tag("path.line", d=path), head)


def drawing(name: str, boxes: Sequence[Box], wires: Sequence[Html]) -> Html:
    height = max(box.end for box in boxes) + 8
    parts = [*wires, *(box.draw() for box in boxes)]
    return tag(
        "svg.wiring", *parts, viewBox=f"0 -2 {WIDTH} {height}", role="group", aria_label=name
    )
