"""Our reruns against the published figures."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from gradio.components.plot import PlotData

from absa_demo.evaluation.reproduction import SECOND_SETS
from absa_demo.evaluation.reproduction.claims import Gain, gains_by_band
from absa_demo.evaluation.reproduction.tables import Cell
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.palette import ACCENT, GHOST, PLAIN
from absa_demo.ui.shared.plotly_charts import LINE, figure, label, row_axis, rows_height


def comparison_chart(cells: Mapping[str, Cell]) -> PlotData:
    """A row per system: our mean with its spread over seeds, and the published figure."""
    ours = [(row, cell.ours) for row, cell in enumerate(cells.values()) if cell.ours]
    theirs = [(row, cell.published) for row, cell in enumerate(cells.values()) if cell.published]
    points = {"type": "scatter", "mode": "markers", "hoverinfo": "text"}
    traces = [
        points
        | {
            "name": "ours, with its spread",
            "x": [estimate.mean for _, estimate in ours],
            "y": [row for row, _ in ours],
            "error_x": {"array": [e.spread or 0 for _, e in ours], "color": ACCENT, "width": 0},
            "marker": {"color": ACCENT, "size": 11},
            "hovertext": [f"ours: {estimate}" for _, estimate in ours],
        },
        points
        | {
            "name": "published",
            "x": [value for _, value in theirs],
            "y": [row for row, _ in theirs],
            "marker": {"color": PLAIN, "size": 12, "symbol": "diamond-open", "line": {"width": 2}},
            "hovertext": [f"published: {value}" for _, value in theirs],
        },
    ]
    rows = row_axis(cells) | {"showgrid": True}
    return figure(traces, rows_height(len(cells)) + 20, {"ticksuffix": "%"}, rows, showlegend=True)


def gains_chart(gains: Sequence[Gain]) -> PlotData:
    bands = gains_by_band(list(gains))
    most = max((gain.training_labels for gain in gains), default=1)
    traces: list[dict[str, Any]] = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": "an aspect",
            "x": [gain.training_labels for gain in gains],
            "y": [round(gain.points, 1) for gain in gains],
            "marker": {"color": GHOST, "size": [5 + 1.5 * g.test_labels**0.5 for g in gains]},
            "hoverinfo": "text",
            "hovertext": [
                f"{SECOND_SETS[g.data]}, {label(plain_names([g.aspect])[g.aspect], 60)}<br>"
                f"{g.points:+.0f} points on {g.test_labels} test labels"
                for g in gains
            ],
        },
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": "mean over test labels",
            "x": [math.sqrt(low * min(high, most)) for (low, high), _, _ in bands],
            "y": [points for _, _, points in bands],
            "line": {"color": ACCENT, "width": 3},
            "hoverinfo": "text",
            "hovertext": [f"{points:+.1f} points on {n:,} test labels" for _, n, points in bands],
        },
    ]
    examples = {
        "type": "log",
        "tickvals": [1, 2, 5, 10, 20, 50, 100, 200, 500],
        "title": {"text": "training examples of the aspect (log scale)"},
    }
    gained = {"title": {"text": "points gained"}, "zeroline": True, "zerolinecolor": LINE}
    return figure(traces, 380, examples, gained, showlegend=True)
