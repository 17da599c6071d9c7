"""The Aspects section: praise and complaint for each aspect, and a closer look at one."""

import pandas as pd

from absa_demo.analysis.analysis import Analysis
from absa_demo.corpus.filters import FEW_REVIEWS
from absa_demo.corpus.summary import Selection, Summary
from absa_demo.report.wording import period_label
from absa_demo.ui.reviews.choices import Section
from absa_demo.ui.shared.charts import Axis, Plot, Point, Series
from absa_demo.ui.shared.palette import ACCENT, COMPLAINT, PLAIN, PRAISE
from absa_demo.ui.shared.templates import action, render

_NET = Axis("Net sentiment", -1, 1, [(-1, "−1"), (0, "0"), (1, "+1")])
_LABELS = 4  # on the axis of periods


def draw_aspects(analysis: Analysis, section: Section, notes: list[str]) -> str:
    summary, info = analysis.summaries, analysis.info
    aspect = section.aspect if section.aspect in info.aspects else summary.most_criticised()
    blamed = summary.mentions(Selection(aspect, side=-1))
    charts = {facet: _chart(summary, aspect, facet) for facet in ("period", "rating")}
    return render(
        "reviews/aspects.html",
        summary=summary,
        info=info,
        notes=notes,
        section=section,
        aspect=aspect,
        issues=analysis.findings.issues_of(blamed) if analysis.issue_model else [],
        charts={facet: chart for facet, chart in charts.items() if chart},
        hues={-1: COMPLAINT, 0: PLAIN, 1: PRAISE},
        few=FEW_REVIEWS,
    )


def _chart(summary: Summary, aspect: str, facet: str) -> Plot | None:
    """Return an aspect's net sentiment by period or by rating, unless there are under two."""
    table = summary.by(facet)
    table = table[table["aspect"] == aspect]
    if len(table) < 2 or not summary.corpus.info.judges:
        return None
    if facet == "period":
        places = [float(pd.Timestamp(value).toordinal()) for value in table["value"]]
        labels = [period_label(value, summary.period_name) for value in table["value"]]
    else:
        places, labels = list(map(float, table["value"])), list(table["value"])
    rows = sorted(zip(places, labels, table.to_dict("records"), strict=True), key=lambda r: r[0])
    points = [
        Point(
            place,
            row["net"],
            f"{label}: {row['praise']:,} of {row['reviews']:,} praise, "
            f"{row['complaint']:,} complain",
            action("open_sentences", aspect=aspect, by=facet, value=row["value"]),
            (row["low"], row["high"]),
        )
        for place, label, row in rows
    ]
    step = -(-len(rows) // _LABELS) if facet == "period" else 1
    ticks = [(place, label) for place, label, _ in rows[::step]]
    title = summary.period_name.title() if facet == "period" else "Rating"
    return Plot(
        Axis(title, rows[0][0], rows[-1][0], ticks), _NET, [Series("", ACCENT, points)], 190
    )
