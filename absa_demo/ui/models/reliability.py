"""The selected model's probabilities, against how often they came true."""

from absa_demo.evaluation.calibration import Bin, calibration_error
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.charts import Axis, Plot, Point, Series
from absa_demo.ui.shared.palette import PLAIN, SERIES
from absa_demo.ui.shared.templates import render

_DIAGONAL = Series("", PLAIN, [Point(0, 0), Point(1, 1)], mark="", line="dotted")


def reliability(visitor: Visitor) -> str:
    model = visitor.models.selected[0]
    recorded = visitor.models.get(model).config.provenance.reliability
    curves = [
        Series(f"{name}, off by {error:.1%}", hue, list(map(_point, bins)), mark)
        for (name, bins), (hue, mark) in zip(recorded.items(), SERIES, strict=False)
        if (error := calibration_error(bins)) is not None
    ]
    x = Axis.over("how sure it said it was", [0, 1], "{:.0%}")
    y = Axis.over("how often it was true", [0, 1], "{:.0%}")
    chart = Plot(x, y, [_DIAGONAL, *curves], height=320) if curves else None
    return render("models/reliability.html", model=model, chart=chart)


def _point(counted: Bin) -> Point:
    said, true, count = counted
    title = f"Said {said:.0%}: true in {true:.0%} of {count:,}"
    return Point(said, true, title, size=min(11, 2 + abs(count) ** 0.4 / 2))
