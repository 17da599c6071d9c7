"""Charts of a corpus. Every bar, cell and point carries the selection that a click sends back."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from gradio.components.plot import PlotData

from absa_demo.schema import NEGATIVE, POSITIVE
from absa_demo.ui.shared.palette import ACCENT, COMPLAINT, GHOST, PLAIN, PRAISE, labelled
from absa_demo.ui.shared.plotly_charts import LINE, bars, figure, row_axis, rows_height
from absa_demo.ui.shared.widgets import pick

Names = Mapping[str, str]
Row = Mapping[Any, Any]

_FEW_PERIODS = 5
_PERIOD_FORMATS = {
    "day": "%e %b %Y",
    "week": "%e %b %Y",
    "month": "%b %Y",
    "quarter": "Q%q %Y",
    "year": "%Y",
}
_NET = {"range": [-1.08, 1.08], "tickformat": "+.1f", "zeroline": True, "zerolinecolor": LINE}


def _describe(row: Row) -> str:
    return (
        f"net {row['net']:+z.2f} (95%: {row['low']:+z.2f} to {row['high']:+z.2f})<br>"
        f"{row['reviews']:,} reviews: {row['praise']:,} praise, {row['complaint']:,} complain"
    )


def aspects_chart(table: pd.DataFrame, names: Names) -> PlotData:
    table = table.assign(neutral=table["reviews"] - table["with_complaint"] - table["praise"])
    rows = table.to_dict("records")
    traces = [
        bars(
            title,
            table[side].tolist(),
            colour,
            customdata=[
                pick(aspect=row["aspect"], side=sign, mixed_complains=True) for row in rows
            ],
            text=[f"{title[0]} {row[side]:,}" if row[side] else "" for row in rows],
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            marker={"color": colour, "opacity": 0.72},
            hovertext=[f"{title}: {row[side]:,} of {row['reviews']:,} reviews" for row in rows],
        )
        for side, sign, title, colour in (
            ("with_complaint", -1, f"{labelled(NEGATIVE)[0]} with a complaint", COMPLAINT),
            ("neutral", 0, "● neutral", GHOST),
            ("praise", 1, f"{labelled(POSITIVE)[0]} only praise", PRAISE),
        )
    ]
    return figure(
        traces,
        rows_height(len(rows)) + 30,
        {"title": {"text": "reviews"}},
        row_axis(names[row["aspect"]] for row in rows),
        barmode="stack",
        uniformtext={"minsize": 11, "mode": "hide"},
    )


def count_chart(table: pd.DataFrame, names: Names) -> PlotData:
    """For a model that only detects."""
    picks = [pick(aspect=aspect) for aspect in table["aspect"]]
    trace = bars("reviews", table["reviews"].tolist(), ACCENT, customdata=picks, hoverinfo="x")
    rows = row_axis(names[aspect] for aspect in table["aspect"])
    return figure([trace], rows_height(len(table)), {"title": {"text": "reviews"}}, rows)


def trend_chart(table: pd.DataFrame, aspect: str, facet: str, title: str) -> PlotData:
    """One aspect's net sentiment by period or by rating, with its interval."""
    table = table[table["aspect"] == aspect]
    places = table["value"].astype(float if facet == "rating" else str)
    rows = table.assign(place=places).sort_values("place").to_dict("records")
    most = max((row["reviews"] for row in rows), default=1)
    trace = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": [row["place"] for row in rows],
        "y": [row["net"] for row in rows],
        "line": {"color": PLAIN, "width": 1.5},
        "marker": {
            "size": [9 + 9 * (row["reviews"] / most) ** 0.5 for row in rows],
            "color": [PRAISE if row["net"] >= 0 else COMPLAINT for row in rows],
            "symbol": ["triangle-up" if row["net"] >= 0 else "triangle-down" for row in rows],
            "opacity": 1,
        },
        "error_y": {
            "type": "data",
            "array": [row["high"] - row["net"] for row in rows],
            "arrayminus": [row["net"] - row["low"] for row in rows],
            "color": GHOST,
            "width": 0,
            "thickness": 3,
        },
        "customdata": [pick(aspect=aspect, by=facet, value=row["value"]) for row in rows],
        "hoverinfo": "text",
        "hovertext": [f"{row['value']}<br>{_describe(row)}" for row in rows],
    }
    axis: dict[str, Any] = {"title": {"text": title}, "showgrid": False}
    if facet == "rating":
        axis["tickvals"] = trace["x"]
    elif len(rows) <= _FEW_PERIODS:  # Plotly would tick between them, down to the millisecond
        axis |= {"tickvals": trace["x"], "tickformat": _PERIOD_FORMATS[title]}
    return figure([trace], 280, axis, _NET | {"title": {"text": "net sentiment"}})
