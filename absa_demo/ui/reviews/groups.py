"""The table of all groups, which a click on a header sorts."""

import math

import pandas as pd

from absa_demo.issues.findings import Findings
from absa_demo.report.wording import percent, standing
from absa_demo.ui.reviews.charts import Row
from absa_demo.ui.reviews.tables import GROUPS_AT_ONCE
from absa_demo.ui.shared.markup import Html, heading, join, table, tag
from absa_demo.ui.shared.palette import COMPLAINT, PLAIN, PRAISE
from absa_demo.ui.shared.widgets import pick

_ISSUES = 4
_HELP = (
    "The worst first; click a header to sort. ↑ Above the overall figure, ↓ below it. "
    "Orange is worse, blue is better, and grey rests on under five reviews."
)
_HUES = {"worse": COMPLAINT, "better": PRAISE, "": PLAIN}


def group_table(findings: Findings, sort: str = "", reverse: bool = False, offset: int = 0) -> Html:
    """`sort` is a column's key. Each column sorts the worst first, unless it is reversed."""
    groups, issues = findings.groups.table, findings.issues[:_ISSUES]
    if len(groups) < 2:
        return Html()
    shares = {
        f"issue {e.name}": findings.groups.counts[:, e.theme] / groups["reviews"] for e in issues
    }
    groups = groups.assign(**shares)
    titles = {"group": "Group", "reviews": "Reviews"}
    titles |= {} if findings.rating is None else {"rating": "Mean rating"}
    titles |= {"share": "With a complaint"} | {f"issue {e.name}": e.name for e in issues}
    is_rising = (sort in ("group", "rating")) != reverse
    if sort in titles:
        groups = groups.sort_values(sort, ascending=is_rising, kind="stable", key=_sort_key)

    def cells(row: Row) -> list[object]:
        found: list[object] = [row["group"], f"{row['reviews']:,}"]
        if findings.rating is not None:
            lead = (row["rating"] - findings.rating) / findings.scale
            found.append(
                ""
                if math.isnan(lead)
                else _cell(f"{row['rating']:.2f}", lead, row, None, high="better")
            )
        found.append(_cell(percent(row["share"]), findings.share - row["share"], row, None))
        for issue in issues:
            share = row[f"issue {issue.name}"]
            found.append(_cell(percent(share), issue.share - share, row, issue.name))
        return found

    rating = [] if findings.rating is None else [f"{findings.rating:.2f}"]
    overall = ["All reviews", f"{findings.reviews:,}", *rating, percent(findings.share)]
    overall += [percent(issue.share) for issue in issues]
    header = [
        tag("button.link", title, (" ▴" if is_rising else " ▾") * (key == sort),
            data_pick=pick(sort=key, reverse=key == sort and not reverse))
        for key, title in titles.items()
    ]  # fmt: skip
    page = groups[offset : offset + GROUPS_AT_ONCE].to_dict("records")
    buttons = [
        tag("button.chip", title, data_pick=pick(sort=sort, reverse=reverse, offset=start))
        for title, start in (
            ("← Previous", offset - GROUPS_AT_ONCE),
            ("More →", offset + GROUPS_AT_ONCE),
        )
        if 0 <= start < len(groups)
    ]
    listed = table(header, [overall, *map(cells, page)], "groups.standings")
    return join([heading("Groups", _HELP), listed, tag("div.chips", *buttons)])


def _sort_key(column: pd.Series) -> pd.Series:
    return column.str.casefold() if column.name == "group" else column


def _cell(text: str, lead: float, row: Row, issue: str | None, high: str = "worse") -> Html:
    """`lead` is how much better than overall the figure is, as a share of its range."""
    stands = standing(lead, row["too_few"])
    mark = stands and ("↑ " if stands == high else "↓ ")
    glow = min(55, 10 + 220 * abs(lead)) if stands else 14 * row["too_few"]
    style, sent = f"--hue:{_HUES[stands]};--glow:{glow:.0f}%", pick(issue=issue, group=row["group"])
    return tag("button.cell", mark, text, style=style, data_pick=sent)
