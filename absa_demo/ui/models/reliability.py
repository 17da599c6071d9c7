"""A model's probabilities against how often they came true."""

from collections.abc import Mapping, Sequence
from typing import Any

from gradio.components.plot import PlotData

from absa_demo.evaluation.calibration import Bin, calibration_error
from absa_demo.ui.shared.palette import SERIES
from absa_demo.ui.shared.plotly_charts import LINE, figure, label, not_available


def reliability_chart(reliability: Mapping[str, Sequence[Bin]], model: str) -> PlotData:
    curves = {
        name: bins for name, bins in reliability.items() if calibration_error(bins) is not None
    }
    if not curves:
        return not_available("this model's card records no scores")
    traces: list[dict[str, Any]] = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": f"{label(name)}, off by {calibration_error(bins):.1%}",
            "x": [said for said, _, _ in bins],
            "y": [true for _, true, _ in bins],
            "hovertext": [
                f"Said {said:.0%}: true in {true:.0%} of {n:,}" for said, true, n in bins
            ],
            "hoverinfo": "text",
            "line": {"color": hue, "width": 1.5},
            "marker": {"symbol": symbol, "size": [min(22, 4 + abs(n) ** 0.4) for _, _, n in bins]},
        }
        for (name, bins), (hue, symbol) in zip(curves.items(), SERIES, strict=False)
    ]
    diagonal = {"type": "line", "x0": 0, "y0": 0, "x1": 1, "y1": 1, "layer": "below"}
    axis = {"tickformat": ".0%", "range": [-0.04, 1.05]}
    return figure(
        traces,
        340,
        axis | {"title": {"text": "how sure it said it was"}},
        axis | {"title": {"text": "how often it was true", "standoff": 10}},
        showlegend=True,
        meta={"source": f"The model: {model}."},  # for a saved file
        shapes=[diagonal | {"line": {"color": LINE, "width": 1, "dash": "dot"}}],
    )
