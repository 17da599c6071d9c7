"""The look that all charts share. The style sheet sets text colours, for light and dark."""

import html
from collections.abc import Iterable
from typing import Any

from gradio.components.plot import PlotData
from plotly.io.json import to_json_plotly

GRID = "rgba(139,147,161,0.22)"
LINE = "rgba(139,147,161,0.8)"
FONT = "Inter, ui-sans-serif, system-ui, sans-serif"
ROW_HEIGHT = 30


def label(text: object, limit: int = 30) -> str:
    """Plotly renders tags in labels, so users' text is escaped."""
    plain = str(text).encode(errors="replace").decode()
    shown = plain if len(plain) <= limit else plain[: limit - 1] + "…"
    return html.escape(shown, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def row_axis(names: Iterable[object], limit: int = 26) -> dict[str, Any]:
    """An axis of rows 0, 1, 2... from the top. Numbers keep rows apart whose labels look alike."""
    labels = [label(name, limit) for name in names]
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": labels,
        "range": [len(labels) - 0.5, -0.5],
        "showgrid": False,
        "ticklabelstandoff": 8,
    }


def rows_height(rows: int) -> int:
    return 90 + rows * (ROW_HEIGHT if rows <= 15 else 22)


def figure(
    traces: list[dict[str, Any]],
    height: int,
    x: dict[str, Any],
    y: dict[str, Any],
    **layout: Any,
) -> PlotData:
    axis = {
        "automargin": True,
        "fixedrange": True,
        "gridcolor": GRID,
        "zeroline": False,
        "ticks": "",
    }
    shared = {
        "template": {},
        "height": height,
        "margin": {"l": 8, "r": 16, "t": 28, "b": 8},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"family": FONT, "size": 12},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "#1f2937", "font": {"color": "white"}, "bordercolor": "#1f2937"},
        "legend": {
            "orientation": "h",
            "traceorder": "normal",
            **{"x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
        },
        "xaxis": axis | x,
        "yaxis": axis | y,
    }
    # Building Plotly's own Figure would take longer than running the model.
    return PlotData(type="plotly", plot=to_json_plotly({"data": traces, "layout": shared | layout}))


def not_available(why: str) -> PlotData:
    """In place of a chart that a baseline cannot fill."""
    hidden = {"visible": False}
    note = {"text": f"n/a: {why}", "showarrow": False, "font": {"size": 14}}
    return figure([], 120, hidden, hidden, annotations=[note])


def bars(
    name: str, values: Iterable[float], colour: str | list[str], **extra: Any
) -> dict[str, Any]:
    """A horizontal bar per row."""
    lengths = list(values)
    return {
        "type": "bar",
        "orientation": "h",
        "name": label(name),
        "x": lengths,
        "y": list(range(len(lengths))),
        "marker": {"color": colour},
        "width": 0.66,
        "hoverinfo": "text",
        **extra,
    }
