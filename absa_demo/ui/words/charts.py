"""Frequency against weight, a point per word. Places across are in percent, to fit any width."""

import math
from dataclasses import dataclass
from functools import cached_property
from unicodedata import east_asian_width
from zlib import crc32

import pandas as pd

from absa_demo.ui.shared.figures import shortened
from absa_demo.ui.shared.markup import Html, escape, join, tag
from absa_demo.ui.shared.widgets import pick

MAX_POINTS = 200  # more would hide each other
_LABELS = 26
_HEIGHT, _TOP, _BOTTOM = 520, 14, 474  # in pixels: of the drawing, and of the plot inside it
_LEFT, _RIGHT = 3.0, 97.0  # where the lowest and the highest count stand
_NARROW, _WIDE = 300, 420  # the plot's least width in pixels, on a phone and on a laptop
_LINE, _GAP = 14, 8  # a label's height, and its distance from its point

_Box = tuple[float, float, float]  # left, right and middle height, in pixels


@dataclass(frozen=True)
class _Point:
    word: str
    count: int
    weight: float
    seen: bool
    x: float
    y: float

    @cached_property
    def label(self) -> str:
        return shortened(self.word, 18)

    @cached_property
    def length(self) -> float:
        return sum(13 if east_asian_width(letter) in "WF" else 7.4 for letter in self.label)

    @property
    def faces_left(self) -> bool:
        return self.x / 100 * _NARROW + _GAP + self.length > _NARROW

    def box(self, width: int) -> _Box:
        """Return the room that the point and its label take in a plot of this width."""
        x, reach = self.x / 100 * width, _GAP + self.length
        return (x - reach, x + _GAP, self.y) if self.faces_left else (x - _GAP, x + reach, self.y)


def _spread(word: str, count: int) -> float:
    """Most words occur once or twice. A fixed nudge upwards keeps each within reach of a click."""
    return count + crc32(word.encode()) % 1000 / 1000 * 0.45


def _labelled(points: list[_Point], width: int) -> set[str]:
    """Return the first words whose labels touch neither each other nor the axis below."""
    taken: dict[str, _Box] = {}
    for point in points:
        left, right, y = point.box(width)
        is_free = all(abs(y - at) > _LINE or right < a or left > b for a, b, at in taken.values())
        if is_free and y < _BOTTOM - _LINE / 2:
            taken[point.word] = left, right, y
        if len(taken) == _LABELS:
            break
    return set(taken)


def _mark(point: _Point, is_named: bool) -> Html:
    """There are hundreds, so it is written without `tag`, and escapes the word itself."""
    size, kind = (4.5, "point named") if is_named else (3.2, "point")
    corner = size * 1.3
    diamond = f'<path d="M0 {-corner:.1f}L{corner:.1f} 0L0 {corner:.1f}L{-corner:.1f} 0Z"/>'
    shape = f'<circle r="{size}"/>' if point.seen else diamond
    facts = escape(f"{point.word[:40]}: {point.count:,} times, weight {point.weight:.2f}")
    return Html(
        f'<svg class="{kind}" x="{point.x:.2f}%" y="{point.y:.1f}" overflow="visible" '
        f'data-pick="{escape(pick(word=point.word))}"><title>{facts}</title>{shape}</svg>'
    )


def _label(point: _Point, fits_narrow: bool, fits_wide: bool) -> Html:
    return tag(
        "text.name" + ".wide" * (not fits_narrow) + ".narrow" * (not fits_wide),
        point.label,
        x=f"{point.x:.2f}%",
        y=f"{point.y + 4:.1f}",
        dx=-_GAP if point.faces_left else _GAP,
        text_anchor="end" if point.faces_left else None,
        data_pick=pick(word=point.word),
    )


def words_chart(strongest: pd.DataFrame, hue: str) -> Html:
    """`strongest` is in the order in which words deserve a label."""
    rows = list(
        zip(*(strongest[n].tolist() for n in ("word", "count", "weight", "seen")), strict=True)
    )
    fewest, most = min(row[1] for row in rows), max(row[1] for row in rows) + 1
    heaviest = max(row[2] for row in rows) * 1.04 or 1.0

    def across(count: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * math.log(count / fewest) / math.log(most / fewest)

    def down(weight: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * weight / heaviest

    points = [
        _Point(word, count, weight, seen, across(_spread(word, count)), down(weight))
        for word, count, weight, seen in rows
    ]
    narrow, wide = _labelled(points, _NARROW), _labelled(points, _WIDE)
    named = narrow | wide
    marks = [_mark(point, point.word in named) for point in reversed(points)]
    labels = [_label(p, p.word in narrow, p.word in wide) for p in points if p.word in named]
    drawing = tag(
        "svg.plot",
        *(_count_line(count, across(count)) for count in _count_ticks(fewest, most)),
        *(_weight_line(weight, down(weight)) for weight in _weight_ticks(heaviest)),
        tag(
            "text.axis", "times it occurs (log scale)", x="50%", y=_HEIGHT - 6, text_anchor="middle"
        ),
        tag("g.scatterlayer", *marks, *labels),
        width="100%",
        height=_HEIGHT,
        role="img",
        aria_label="Each word's count against its mean weight. The lists hold the same figures.",
        style=f"--hue:{hue}",
    )
    key = tag("span", "● seen in training\u2003◆ never seen")
    return join([tag("div.key.muted", tag("span", "mean weight"), key), drawing])


def _count_ticks(fewest: int, most: int) -> list[int]:
    steps = (1, 2, 5) if most < 300 * fewest else (1,)
    ticks = (step * 10**power for power in range(9) for step in steps)
    return [tick for tick in ticks if fewest <= tick <= most] or [fewest]


def _weight_ticks(heaviest: float) -> list[float]:
    step = next(s for s in (0.001, 0.005, 0.02, 0.05, 0.1, 0.2) if heaviest / s <= 6)
    return [step * number for number in range(int(heaviest / step) + 1)]


def _count_line(count: int, x: float) -> Html:
    at = f"{x:.2f}%"
    line = tag("line.grid", x1=at, x2=at, y1=_TOP, y2=_BOTTOM)
    return join([line, tag("text.axis", f"{count:,}", x=at, y=_BOTTOM + 18, text_anchor="middle")])


def _weight_line(weight: float, y: float) -> Html:
    line = tag("line.grid", x1=0, x2="100%", y1=f"{y:.1f}", y2=f"{y:.1f}")
    return join([line, tag("text.axis", f"{weight:g}", x=-6, y=f"{y + 4:.1f}", text_anchor="end")])
