"""Frequency against weight, a point per word."""

import math
from zlib import crc32

import pandas as pd
from gradio.components.plot import PlotData

from absa_demo.ui.shared.charts import figure, label
from absa_demo.ui.shared.widgets import pick

MAX_POINTS = 200  # each costs the browser time whenever a filter changes
_LABELS = 22


def _spread(word: str, count: int) -> float:
    """Most words occur once or twice. A fixed nudge keeps each within reach of a click."""
    nudge = crc32(word.encode()) % 1000 / 1000 - 0.5
    return count + nudge * 0.7


def _labelled(words: list[str], places: list[float], weights: list[float]) -> list[str]:
    """Name the strongest words, leaving out any whose name would overlap an earlier one."""
    width = math.log10(max(places, default=1) * 1.6 / 0.5)
    taken: list[tuple[float, float, int]] = []
    names = []
    for word, place, weight in zip(words, places, weights, strict=True):
        x, y = math.log10(place) / width, weight / (max(weights) or 1)
        is_free = len(taken) < _LABELS and all(
            abs(y - other_y) > 0.05 or abs(x - other_x) > 0.013 * (len(word) + length)
            for other_x, other_y, length in taken
        )
        if is_free:
            taken.append((x, y, len(word)))
        names.append(label(word, 18) if is_free else "")
    return names


def words_chart(strongest: pd.DataFrame, hue: str) -> PlotData:
    """`strongest` is in the order in which words deserve a label."""
    words, counts = strongest["word"].tolist(), strongest["count"].tolist()
    weights, seen = strongest["weight"].tolist(), strongest["seen"].tolist()
    places = [_spread(word, count) for word, count in zip(words, counts, strict=True)]
    names = _labelled(words, places, weights)
    traces = []
    for was_seen, title, symbol in (
        (True, "seen in training", "circle"),
        (False, "never seen", "diamond"),
    ):
        points = [index for index, flag in enumerate(seen) if flag == was_seen]
        # Plotly draws a legend's symbol like the first point, so the labelled ones go first.
        points.sort(key=lambda index: not names[index])
        traces.append(
            {
                "type": "scatter",
                "mode": "markers+text",
                "name": title,
                "x": [places[i] for i in points],
                "y": [round(weights[i], 4) for i in points],
                "text": [names[i] for i in points],
                "textposition": "top center",
                "cliponaxis": False,
                "marker": {
                    "symbol": symbol,
                    "color": hue,
                    "size": [9 if names[i] else 6 for i in points],
                    "opacity": [1 if names[i] else 0.3 for i in points],
                },
                "customdata": [pick(word=words[i]) for i in points],
                "hoverinfo": "text",
                "hovertext": [
                    f"{label(words[i])}<br>{counts[i]:,} times, weight {weights[i]:.2f}"
                    for i in points
                ],
            }
        )
    most = max(counts, default=1)
    ticks = [
        step * 10**power for power in range(8) for step in ((1, 2, 5) if most < 1000 else (1,))
    ]
    frequency = {
        "type": "log",
        "title": {"text": "times it occurs (log scale)"},
        "tickvals": ticks,
        "range": [math.log10(min(counts, default=1) * 0.5), math.log10(most * 1.6)],
    }
    weight = {"title": {"text": "mean weight"}, "range": [0, max(weights, default=1) * 1.1]}
    return figure(traces, 560, frequency, weight, showlegend=True)
