"""The map of words: a point for each, by count and weight, and labels on as many as have room."""

from typing import NamedTuple
from unicodedata import east_asian_width
from zlib import crc32

import pandas as pd

from absa_demo.analysis.words import WordFilter, strongest_words
from absa_demo.report.wording import shortened
from absa_demo.schema import ModelInfo
from absa_demo.ui.shared.charts import Axis, Plot, Point, Series
from absa_demo.ui.shared.palette import colour
from absa_demo.ui.words.choices import OpenedWord

MAX_POINTS = 200  # more would hide each other
_LABELS = 26
_NARROW, _WIDE = 300, 420  # the plot's least width in pixels, on a phone and on a laptop
_LINE, _GAP = 14, 8  # a label's height, and its distance from its point


class Label(NamedTuple):
    text: str
    x: float  # in percent
    y: float
    action: str
    shown_on: str = ""  # "narrow" or "wide" screens, or "" for both

    @property
    def length(self) -> float:
        return sum(13 if east_asian_width(letter) in "WF" else 7.4 for letter in self.text)

    @property
    def dx(self) -> int:
        """Negative if the label must stand left of its point."""
        return -_GAP if self.x / 100 * _NARROW + _GAP + self.length > _NARROW else _GAP

    def span(self, width: int) -> tuple[float, float]:
        """Return the left and right ends of the label and its point, in a plot of this width."""
        x, reach = self.x / 100 * width, _GAP + self.length
        return (x - reach, x + _GAP) if self.dx < 0 else (x - _GAP, x + reach)


class WordMap(NamedTuple):
    plot: Plot
    labels: list[Label]


def word_map(table: pd.DataFrame, info: ModelInfo, chosen: WordFilter) -> WordMap | None:
    if table.empty:
        return None
    words = strongest_words(table, MAX_POINTS).to_dict("records")  # in the order of their labels
    counts, weights = [row["count"] for row in words], [row["weight"] for row in words]
    points = [
        Point(
            _spread(row["word"], row["count"]),
            row["weight"],
            f"{row['word'][:40]}: {row['count']:,} times, weight {row['weight']:.2f}",
            OpenedWord().set(word=row["word"], model=""),
            size=3.5,
        )
        for row in words
    ]
    hue = colour(chosen.polarity, info.side(chosen.polarity))
    seen = [point for point, row in zip(points, words, strict=True) if row["seen"]]
    unseen = [point for point, row in zip(points, words, strict=True) if not row["seen"]]
    plot = Plot(
        Axis.of_counts("times it occurs (log scale)", min(counts), max(counts) + 1),
        Axis.over("mean weight", [0, *weights]),
        [
            Series("seen in training", hue, seen, line=""),
            Series("never seen", hue, unseen, "diamond", ""),
        ],
        height=520,
    )
    labels = [
        Label(shortened(row["word"], 18), plot.across(point.x), plot.down(point.y), point.action)
        for point, row in zip(points, words, strict=True)
    ]
    narrow, wide = (_with_room(labels, width, plot.foot) for width in (_NARROW, _WIDE))
    shown = [label._replace(shown_on="" if label in wide else "narrow") for label in narrow]
    shown += [label._replace(shown_on="wide") for label in wide if label not in narrow]
    return WordMap(plot, shown)


def _spread(word: str, count: int) -> float:
    """Nudge a count by a fixed amount, or the many words that occur once would hide each other."""
    return count + crc32(word.encode()) % 1000 / 1000 * 0.45


def _with_room(labels: list[Label], width: int, foot: float) -> list[Label]:
    """Return the first labels that touch neither each other nor the axis below."""
    kept: list[Label] = []
    for label in labels:
        left, right = label.span(width)
        beside = (other.span(width) for other in kept if abs(label.y - other.y) <= _LINE)
        if label.y < foot - _LINE / 2 and all(right < a or left > b for a, b in beside):
            kept.append(label)
        if len(kept) == _LABELS:
            break
    return kept
