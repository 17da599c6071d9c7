"""Every aspect of one Prediction, in the given order, a row each however many there are."""

from typing import Any
from unicodedata import east_asian_width

from gradio.components.plot import PlotData

from absa_demo.schema import AspectResult, Prediction
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.charts import (
    LINE,
    bars,
    figure,
    label,
    not_available,
    row_axis,
    rows_height,
)
from absa_demo.ui.shared.palette import ACCENT, GHOST, colour, labelled

_PERCENT: dict[str, Any] = {"tickformat": ".0%", "tickvals": [0, 0.25, 0.5, 0.75, 1], "side": "top"}
_SHORT_NAME_PIXELS = 100


def _names(prediction: Prediction, results: list[AspectResult]) -> list[str]:
    names = plain_names(prediction.info.aspects)
    return [names[result.aspect] for result in results]


def _percent(probability: float, threshold: float) -> str:
    """Just under a threshold of 50%, "50%" would seem to have reached it."""
    return f"{probability:.1%}" if abs(probability - threshold) < 0.005 else f"{probability:.0%}"


def _letter_width(letter: str) -> int:
    """In pixels, at the charts' font size, and on the generous side."""
    if east_asian_width(letter) in "WF":
        return 13
    return 10 if letter.isupper() or letter in "mw" else 7


def _rows_figure(
    traces: list[dict[str, Any]], names: list[str], end: float, right: int, **layout: Any
) -> PlotData:
    x = _PERCENT | {"range": [0, end]}
    y = row_axis(names)
    margin = {"l": 8, "r": right, "t": 28, "b": 52}
    widest = max(sum(map(_letter_width, name)) for name in names)
    if widest <= _SHORT_NAME_PIXELS:
        # To find its own margins Plotly draws a chart twice, which is a fifth of a click's time.
        x["automargin"] = y["automargin"] = margin["autoexpand"] = False
        margin["l"] = 12 + widest
    else:
        x["tickvals"] = [0, 0.5, 1]  # on a phone, long names leave no room for more
    return figure(traces, rows_height(len(names)), x, y, margin=margin, **layout)


def probability_chart(prediction: Prediction, results: list[AspectResult]) -> PlotData:
    if not prediction.info.detects:
        return not_available("this model does not detect aspects")
    names = _names(prediction, results)
    trace = bars(
        "probability",
        (result.probability for result in results),
        [ACCENT if result.detected else GHOST for result in results],
        text=[_percent(result.probability, prediction.threshold) for result in results],
        textposition="outside",
        cliponaxis=False,
        hovertext=[f"{label(r.aspect, 60)}: {r.probability:.1%}" for r in results],
    )
    at = prediction.threshold
    line = {"type": "line", "x0": at, "x1": at, "y0": 0, "y1": 1, "yref": "paper"}
    caption = {"x": at, "y": 0, "yref": "paper", "yanchor": "top", "showarrow": False}
    return _rows_figure(
        [trace],
        names,
        end=1.02,
        right=44,
        shapes=[line | {"line": {"color": LINE, "dash": "dash", "width": 1.5}}],
        annotations=[caption | {"text": f"threshold {at:.0%}"}],
    )


def sentiment_chart(prediction: Prediction, results: list[AspectResult]) -> PlotData:
    if not prediction.info.judges:
        return not_available("this model does not judge polarity")
    names, traces = _names(prediction, results), []
    for polarity in prediction.info.polarities:
        shares = [result.sentiment[polarity] for result in results]
        side = prediction.info.side(polarity)
        name = labelled(polarity, side)
        trace = bars(
            name,
            shares,
            colour(polarity, side),
            text=[f"{name[0]} {share:.0%}" if share >= 0.2 else "" for share in shares],
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            constraintext="none",
            hovertext=[f"{label(name)}: {share:.1%}" for share in shares],
        )
        trace["marker"]["opacity"] = [0.72 if result.detected else 0.22 for result in results]
        traces.append(trace)
    return _rows_figure(
        traces,
        names,
        end=1,
        right=20,
        barmode="stack",
        legend={"orientation": "h", "traceorder": "normal", "x": 0, "y": 0, "yanchor": "top"},
    )
