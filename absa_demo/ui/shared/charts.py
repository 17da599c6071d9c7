"""What a chart shows. charts.html draws it as SVG, which fits any width."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

_MOST_TICKS = 6
_TOP, _FOOT = 12, 44  # pixels above and below a plot's grid
_INSET = 3  # percent of the width, on each side

Mark = Literal["circle", "square", "diamond", ""]


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]  # each with its label
    is_log: bool = False

    @classmethod
    def over(cls, title: str, values: Iterable[float], form: str = "{:g}") -> Self:
        """Return an axis that reaches from a round number below the values to one above them."""
        values = list(values) or [0]
        low, high = min(values), max(values)
        span = high - low or abs(high) or 1
        unit = 10 ** math.floor(math.log10(span / _MOST_TICKS))
        step = next(n * unit for n in (1, 2, 5, 10) if span / (n * unit) <= _MOST_TICKS)
        first = math.floor(low / step + 1e-9)
        last = max(math.ceil(high / step - 1e-9), first + 1)
        ticks = [(n * step, form.format(n * step)) for n in range(first, last + 1)]
        return cls(title, first * step, last * step, ticks)

    @classmethod
    def of_counts(cls, title: str, fewest: int, most: int) -> Self:
        """Return a logarithmic axis."""
        steps = (1, 2, 5) if most < 300 * fewest else (1,)
        rounds = (step * 10**power for power in range(9) for step in steps)
        ticks = [tick for tick in rounds if fewest <= tick <= most] or [fewest]
        return cls(title, fewest, max(most, fewest + 1), [(n, f"{n:,}") for n in ticks], True)

    def share(self, value: float) -> float:
        """Return how far along the axis a value lies, from 0 to 1."""
        if self.is_log:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low or 1)


class Point(NamedTuple):
    x: float
    y: float
    title: str = ""  # shown on hover
    action: str = ""  # from `action()` or `Choices.set()`
    interval: tuple[float, float] | None = None  # of y
    size: float = 4  # the radius, in pixels


@dataclass(frozen=True)
class Series:
    name: str  # in the legend, unless it is empty
    hue: str
    points: Sequence[Point]
    mark: Mark = "circle"
    line: Literal["solid", "dotted", ""] = "solid"


@dataclass(frozen=True)
class Plot:
    """Places across are in percent and places down in pixels, so that text keeps its size."""

    x: Axis
    y: Axis
    series: Sequence[Series] = field(default_factory=list)
    height: int = 260

    def across(self, x: float) -> float:
        return round(_INSET + (100 - 2 * _INSET) * self.x.share(x), 2)

    def down(self, y: float) -> float:
        return round(self.foot - (self.foot - _TOP) * self.y.share(y), 1)

    @property
    def foot(self) -> int:
        return self.height - _FOOT
