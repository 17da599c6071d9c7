"""The tables and word lists of the Reviews tab. Each cell carries what a click on it selects."""

import pandas as pd

from absa_demo.analysis.figures import FEW_REVIEWS
from absa_demo.analysis.summary import Summary
from absa_demo.report.wording import percent
from absa_demo.ui.reviews.charts import Names, Row
from absa_demo.ui.shared.markup import Html, join, table, tag
from absa_demo.ui.shared.palette import COMPLAINT, PLAIN, PRAISE
from absa_demo.ui.shared.widgets import pick

GROUPS_AT_ONCE, _MAX_COLUMNS = 200, 6


def figures_table(aspects: pd.DataFrame, names: Names, judges: bool) -> Html:
    def estimate(value: str, low: str, high: str) -> Html:
        return join([value, tag("small", f"{low} to {high}")])

    def share(count: int, value: float, low: float, high: float) -> Html:
        return estimate(f"{percent(value)} ({count:,})", percent(low), percent(high))

    def feelings(row: Row) -> list[Html]:
        sides = [
            share(row[s], row[s] / row["reviews"], row[f"{s}_low"], row[f"{s}_high"])
            for s in ("with_complaint", "praise")
        ]
        return [*sides, estimate(*(f"{row[name]:+z.2f}" for name in ("net", "low", "high")))]

    rows = [
        [
            tag("button.link", names[row["aspect"]], data_pick=pick(aspect=row["aspect"])),
            share(row["reviews"], row["share"], row["share_low"], row["share_high"]),
            *(feelings(row) if judges else ["n/a"] * 3),
        ]
        for row in aspects.to_dict("records")
    ]
    if not rows:
        return tag("p.empty", "No aspect was detected in these reviews.")
    key = (
        "A review that both praises an aspect and complains of it has a complaint. Net, from -1 to "
        "+1, is only praise minus only complaint. Small figures are 95% intervals."
    )
    return join(
        [
            table(["Aspect", "Comes up", "With a complaint", "Only praise", "Net"], rows),
            tag("p.muted", key),
        ]
    )


def top_words(summary: Summary, aspect: str) -> Html:
    columns = []
    for sign, title, hue in ((-1, "▼ Top complaints", COMPLAINT), (1, "▲ Top compliments", PRAISE)):
        lists = []
        for role, caption in (("opinion", "What they say"), ("subject", "About")):
            words = summary.top_words(aspect, sign, role, count=8)
            chips = [
                tag(
                    "button.chip",
                    word,
                    tag("small", f"{count:,}"),
                    data_pick=pick(aspect=aspect, side=sign, role=role, word=word),
                )
                for word, count in zip(words["word"], words["count"], strict=True)
            ]
            attention = "sentiment" if role == "opinion" else "aspect"
            none = "None." if attention in summary.corpus.info.attentions else "n/a"
            lists += [tag("p.muted", caption), tag("div.chips.tinted", join(chips) or none)]
        columns.append(tag("div", tag("h3", title), *lists, style=f"--hue:{hue}"))
    return tag("div.pair", *columns)


def groups_table(summary: Summary, aspect: str, names: Names, offset: int = 0) -> Html:
    """Show every group's net sentiment, the worst for this aspect first."""
    cells = {(row["value"], row["aspect"]): row for row in summary.by("group").to_dict("records")}
    groups = list(dict.fromkeys([*summary.worst_groups(aspect)["value"], *summary.groups()]))
    aspects = list(dict.fromkeys([aspect, *summary.aspects()["aspect"]]))[:_MAX_COLUMNS]
    rows = (
        [group, *(_net_cell(cells[group, a]) if (group, a) in cells else "" for a in aspects)]
        for group in groups[offset : offset + GROUPS_AT_ONCE]
    )
    buttons = [
        tag("button.chip", title, data_pick=pick(groups_from=start))
        for title, start in (
            ("← Previous groups", offset - GROUPS_AT_ONCE),
            ("More groups →", offset + GROUPS_AT_ONCE),
        )
        if 0 <= start < len(groups)
    ]
    header = ["Group", *(names[name] for name in aspects)]
    return join([table(header, rows, "figures.groups"), tag("div.chips", *buttons)])


def _net_cell(row: Row) -> Html:
    hue = PLAIN if row["reviews"] < FEW_REVIEWS else PRAISE if row["net"] >= 0 else COMPLAINT
    glow = 12 if hue == PLAIN else 6 + 54 * abs(row["net"])
    return tag(
        "button.cell",
        f"{row['net']:+z.2f} ",
        tag("small", f"({row['reviews']:,})"),
        title=f"95% interval: {row['low']:+z.2f} to {row['high']:+z.2f}",
        style=f"--hue:{hue};--glow:{glow:.0f}%",
        data_pick=pick(aspect=row["aspect"], by="group", value=row["value"]),
    )
