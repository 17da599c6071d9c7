"""A training's data, its curves and its confusion matrix."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from gradio.components.plot import PlotData

from absa_demo.schema import Sides
from absa_demo.text.names import plain_names
from absa_demo.training.progress import Progress
from absa_demo.ui.shared.palette import PLAIN, SERIES, colour, labelled
from absa_demo.ui.shared.plotly_charts import bars, figure, label, row_axis, rows_height

_LOSS_POINTS = 80
_SHORT = {"detection_f1": "detection", "polarity_accuracy": "polarity", "pair_f1": "both"}
_NOT_MENTIONED = "not mentioned"


def labels_chart(counts: Counter[tuple[str, str]], sides: Sides) -> PlotData:
    totals: Counter[str] = Counter()
    for (aspect, _), count in counts.items():
        totals[aspect] += count
    aspects = [aspect for aspect, _ in totals.most_common()]
    titles = {polarity: labelled(polarity, sides.get(polarity)) for _, polarity in counts}
    traces = [
        bars(
            titles[polarity],
            [counts[aspect, polarity] for aspect in aspects],
            colour(polarity, sides.get(polarity)),
            opacity=0.72,
            hovertext=[f"{label(titles[polarity])}: {counts[a, polarity]:,}" for a in aspects],
        )
        for polarity in sorted(titles, key=lambda name: (sides.get(name) or 0, name), reverse=True)
    ]
    names = plain_names(aspects)
    rows = row_axis((f"{names[aspect][:30]} ({totals[aspect]:,})" for aspect in aspects), 40)
    return figure(traces, rows_height(len(aspects)), {}, rows, barmode="stack", showlegend=True)


def _line(
    name: str, points: list[tuple[float, float]], hue: str, symbol: str = ""
) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "lines+markers" if symbol else "lines",
        "name": name,
        "x": [round(x, 2) for x, _ in points],
        "y": [round(y, 4) for _, y in points],
        "line": {"color": hue, "width": 2},
        "marker": {"symbol": symbol or "circle", "size": 7},
    }


def _over_epochs(traces: list[dict[str, Any]], epochs: int, y: dict[str, Any]) -> PlotData:
    x = {"title": {"text": "passes over the data (epochs)"}, "range": [0, epochs * 1.02]}
    return figure(traces, 270, x, y, showlegend=True)


def loss_chart(history: Sequence[Progress]) -> PlotData:
    size = max(5, len(history) // _LOSS_POINTS)
    blocks = [history[first : first + size] for first in range(0, len(history), size)]
    training = [(block[-1].epoch, fmean(step.loss for step in block)) for block in blocks]
    validation = [(step.epoch, step.validation.loss) for step in history if step.validation]
    traces = [_line("training", training, PLAIN), _line("validation", validation, *SERIES[0])]
    return _over_epochs(traces, history[0].epochs, {"rangemode": "tozero"})


def validation_chart(history: Sequence[Progress]) -> PlotData:
    checks = [(step.epoch, step.validation.scores) for step in history if step.validation]
    traces = [
        _line(_SHORT[metric], [(epoch, scores[metric]) for epoch, scores in checks], *style)
        for metric, style in zip(checks[0][1] if checks else (), SERIES, strict=False)
    ]
    return _over_epochs(traces, history[0].epochs, {"tickformat": ".0%", "range": [0, 1.04]})


def confusion_chart(confusion: Sequence[Mapping[str, Any]], sides: Sides) -> PlotData:
    counts = {(cell["gold"], cell["predicted"]): cell["count"] for cell in confusion}
    named = sorted({name for pair in counts for name in pair if name}, reverse=True)
    names = [*named, None]
    titles = [*(labelled(name, sides.get(name)) for name in named), _NOT_MENTIONED]
    grid = [[counts.get((gold, shown), 0) for shown in names] for gold in names]
    text = [[f"{count:,}" for count in row] for row in grid]
    text[-1][-1] = ""  # rightly ignored aspects are not counted
    trace = {
        "type": "heatmap",
        "z": [[count / (sum(row) or 1) for count in row] for row in grid],
        "text": text,
        "texttemplate": "%{text}",
        "hoverinfo": "skip",
        "colorscale": [[0, "rgba(139,147,161,0.1)"], [1, "rgba(15,146,114,0.75)"]],
        **{"zmin": 0, "zmax": 1, "xgap": 3, "ygap": 3, "showscale": False},
    }
    columns = row_axis(titles) | {"range": [-0.5, len(names) - 0.5], "title": {"text": "predicted"}}
    rows = row_axis(titles) | {"title": {"text": "labelled", "standoff": 12}}
    return figure([trace], 100 + 44 * len(names), columns, rows, margin={"t": 8, "r": 8})
