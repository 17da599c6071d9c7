"""The findings as the page shows them. Every count carries a click that opens its sentences."""

from functools import partial

from absa_demo.analysis.corpus import Passage
from absa_demo.data.reviews.rows import counted
from absa_demo.issues.changes import Change
from absa_demo.issues.findings import Finding, Findings
from absa_demo.report import wording
from absa_demo.report.document import timeline
from absa_demo.ui.shared.markup import Html, heading, join, notices, tag
from absa_demo.ui.shared.passages import quote_list
from absa_demo.ui.shared.widgets import pick

_ISSUES, _LOVED, _CHANGES = 5, 3, 12  # that are shown in full


def _link(text: str, **sent: object) -> Html:
    return tag("button.link", text, data_pick=pick(**sent))


def _quotes(findings: Findings, quotes: list[Passage], of: Finding) -> Html:
    return quote_list(quotes, partial(wording.facts, findings=findings), of.name)


def tiles(findings: Findings) -> Html:
    def tile(figure: str, *caption: object) -> Html:
        return tag("div", tag("b", figure), *caption)

    complaints = _link(f"{counted(findings.with_complaint, 'review')} with a complaint", issue=None)
    return tag(
        "div.tiles",
        tile(wording.percent(findings.share), complaints),
        tile(f"{findings.reviews:,}", "review" if findings.reviews == 1 else "reviews"),
        ""
        if findings.rating is None
        else tile(f"{findings.rating:.2f}", f"mean rating, of {findings.scale}"),
    )


def overview(findings: Findings) -> Html:
    beside = [_changes(findings), _harms(findings), _loved(findings), _disagreements(findings)]
    return join(
        [
            notices(findings.index.reading.notes),
            tag("div.pair.findings", tag("div", _issues(findings)), tag("div", *beside)),
        ]
    )


def _issues(findings: Findings) -> Html:
    if not findings.issues:
        return join(
            [heading("What to fix"), tag("p.empty", "No issue was found in these reviews.")]
        )
    return join(
        [
            heading("What to fix", wording.ranking(findings)),
            tag(
                "ol.issues",
                *(
                    _issue(*each, findings)
                    for each in findings.quoted(findings.issues[:_ISSUES], 2)
                ),
            ),
            _chips(findings.issues[_ISSUES:]),
            tag("p.muted", wording.provenance(findings)),
        ]
    )


def _issue(issue: Finding, quotes: list[Passage], findings: Findings) -> Html:
    figures = filter(
        None, [wording.cost(issue, findings), wording.trend(issue, findings.comparison)]
    )
    worst = issue.worst and _link(wording.worst(issue), issue=issue.name, group=issue.worst[0])
    return tag(
        "li",
        tag(
            "h4", issue.name, tag("small", " not on the ready list") if issue.is_discovered else ""
        ),
        tag(
            "p",
            _link(wording.count(issue), issue=issue.name),
            *(f", {f}" for f in figures),
            ". ",
            worst or "",
        ),
        _quotes(findings, quotes, issue),
    )


def _chips(found: list[Finding]) -> Html:
    chips = (
        tag(
            "button.chip",
            each.name,
            tag("small", f"{each.reviews:,}"),
            data_pick=pick(issue=each.name),
        )
        for each in found
    )
    return tag("div.chips", *chips) if found else Html()


def _changes(findings: Findings) -> Html:
    comparison = findings.comparison
    if not comparison.end:
        return Html()

    def item(change: Change) -> Html:
        before, now = wording.counts(change, comparison)
        about = {"issue": change.name, "group": change.group}
        is_worse = change.after > change.before
        return tag(
            "li",
            tag("span.worse", "▲ ") if is_worse else tag("span.better", "▼ "),
            tag("strong", wording.subject(change)),
            f": {wording.movement(change)}",
            tag(
                "p.muted",
                _link(before, **about, start=str(change.since), before=str(comparison.start)),
                ", ",
                _link(now, **about, start=str(comparison.start)),
            ),
        )

    more = len(comparison.changes) - _CHANGES
    return join(
        [
            heading("What changed", wording.compared(comparison)),
            tag("ul.changes", *map(item, comparison.changes[:_CHANGES])),
            tag("p.muted", f"The report lists {more:,} more.") if more > 0 else "",
        ]
    )


def _harms(findings: Findings) -> Html:
    def item(harm: Finding) -> Html:
        first = findings.index.passages(findings.sentences(harm.name)[:1])
        return tag(
            "li",
            tag("h4", harm.name, " ", _link(counted(harm.reviews, "review"), issue=harm.name)),
            _quotes(findings, first, harm),
        )

    listed = tag("ul.issues.harms", *map(item, findings.harms))
    return join([heading("Possible harm", wording.HARM_HELP), listed] if findings.harms else [])


def _loved(findings: Findings) -> Html:
    items = (
        tag(
            "li",
            tag("h4", each.name, " ", _link(wording.count(each), issue=each.name)),
            _quotes(findings, quotes, each),
        )
        for each, quotes in findings.quoted(findings.loved[:_LOVED], 1)
    )
    parts = (
        heading("What customers love"),
        tag("ul.issues.loved", *items),
        _chips(findings.loved[_LOVED:]),
    )
    return join(parts if findings.loved else [])


def _disagreements(findings: Findings) -> Html:
    if not findings.disagreements:
        return Html()
    link = _link(counted(len(findings.disagreements), "review"), disagreements=True)
    return join([heading("Words and stars disagree", wording.DISAGREEMENT_HELP), tag("p", link)])


def over_time(findings: Findings) -> Html:
    """Draw the share of reviews with a complaint as a column for each period."""
    if not (columns := timeline(findings)):
        return Html()
    period, is_roomy = findings.by_period.period_name, len(columns) <= 16
    tallest = max(column.share for column in columns) or 1
    bars = (
        tag(
            "button.thin" if column.is_thin else "button",
            tag("small", wording.percent(column.share)) if is_roomy and column.reviews else "",
            tag("i", style=f"height:{80 * column.share / tallest:.0f}px"),
            tag("span", column.label if column.is_labelled else ""),
            title=(told := f"{column.label}: {column.with_complaint:,} of {column.reviews:,}"),
            aria_label=told,
            data_pick=pick(issue=None, period=column.start),
        )
        for column in columns
    )
    is_cut = columns[0].start != findings.periods.table["period"].iat[0]
    key = f"By {period}, the latest {len(columns)}." if is_cut else f"By {period}."
    key += f" The tallest is {wording.percent(tallest)}."
    key += " Pale ones rest on under five reviews." * any(c.is_thin and c.reviews for c in columns)
    return join([heading("Reviews with a complaint, over time", key), tag("div.timeline", *bars)])
