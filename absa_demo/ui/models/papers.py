"""Both papers, rerun: their tables as charts and figures, and the second paper's claims."""

import math
from collections.abc import Mapping, Sequence
from functools import cache

from absa_demo.evaluation.reproduction import SECOND_SETS, Runs, system_name
from absa_demo.evaluation.reproduction.claims import Gain, claims, gains_by_band, sharing_gains
from absa_demo.evaluation.reproduction.tables import Cell, PaperTable, first_paper, second_paper
from absa_demo.server.visitor import Visitor
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.charts import Axis, Plot, Point, Series
from absa_demo.ui.shared.choices import Choices
from absa_demo.ui.shared.page import Page
from absa_demo.ui.shared.palette import ACCENT, GHOST, PLAIN
from absa_demo.ui.shared.templates import render

_OPENING_TABLE = 2  # the first paper's main one


class Charted(Choices):
    title: str = ""
    column: str = ""


def add_papers(page: Page) -> None:
    page.view("papers", _draw_table, Charted.of)
    page.view("claims", lambda _: _draw_claims(), lambda _: ())
    page.choices(Charted)


@cache
def _tables() -> dict[str, PaperTable]:
    runs = Runs.recorded()
    first = {f"AS-Capsules paper, {table.title}": table for table in first_paper(runs)}
    return first | {f"Joint model paper: {table.title}": table for table in second_paper(runs)}


def _draw_table(visitor: Visitor) -> str:
    chosen, tables = Charted.of(visitor), _tables()
    title = chosen.title if chosen.title in tables else list(tables)[_OPENING_TABLE]
    columns = list(tables[title].columns)
    at = columns.index(chosen.column) if chosen.column in columns else 0
    rows = {system_name(system): cells for system, cells in tables[title].rows.items()}
    return render(
        "models/papers.html#comparison",
        chosen=chosen,
        titles=list(tables),
        title=title,
        columns=columns,
        column=columns[at],
        rows=rows,
        chart=_comparison_chart({name: cells[at] for name, cells in rows.items()}),
    )


def _comparison_chart(cells: Mapping[str, Cell]) -> Plot:
    """Chart our mean with its spread over seeds, and the published figure, for each system."""
    ours, published, values = [], [], list[float]()
    for place, (name, cell) in enumerate(cells.items()):
        if cell.ours:
            mean, spread = cell.ours.mean, cell.ours.spread or 0
            interval = mean - spread, mean + spread
            ours.append(Point(place, mean, f"{name}: {cell.ours}", interval=interval, size=5))
            values += interval
        if cell.published:
            published.append(Point(place + 0.15, cell.published, f"published: {cell.published}"))
            values.append(cell.published)
    numbers = [(place, str(place + 1)) for place in range(len(cells))]
    series = [
        Series("ours, with its spread", ACCENT, ours, line=""),
        Series("published", PLAIN, published, "diamond", line=""),
    ]
    systems = Axis("the system's number in the table", -0.3, len(cells) - 0.6, numbers)
    return Plot(systems, Axis.over("percent", values), series, height=320)


@cache
def _draw_claims() -> str:
    runs = Runs.recorded()
    return render(
        "models/papers.html#tested_claims",
        claims=claims(runs),
        chart=_gains_chart(sharing_gains(runs)),
    )


def _gains_chart(gains: Sequence[Gain]) -> Plot:
    most = max((gain.training_labels for gain in gains), default=1)
    aspects = [
        Point(
            gain.training_labels,
            gain.points,
            f"{SECOND_SETS[gain.data]}, {plain_names([gain.aspect])[gain.aspect]}: "
            f"{gain.points:+.0f} points on {gain.test_labels} test labels",
            size=2.5 + 0.75 * gain.test_labels**0.5,
        )
        for gain in gains
        if gain.training_labels
    ]
    means = [
        Point(
            math.sqrt(low * min(high, most)), points, f"{points:+.1f} points on {n:,} test labels"
        )
        for (low, high), n, points in gains_by_band(list(gains))
    ]
    return Plot(
        Axis.of_counts("training examples of the aspect (log scale)", 1, most),
        Axis.over("points gained", (point.y for point in aspects)),
        [
            Series("an aspect", GHOST, aspects, line=""),
            Series("mean over test labels", ACCENT, means),
        ],
        height=360,
    )
