"""Findings in a manager's words. The page, the command and the report all use these."""

from datetime import date, timedelta

from absa_demo.analysis.corpus import Passage
from absa_demo.data.reviews.rows import counted
from absa_demo.issues.changes import Change, Comparison
from absa_demo.issues.findings import Finding, Findings
from absa_demo.issues.stars import MIN_RATED, MIN_WITH_ISSUE
from absa_demo.report.content import Report

_NOTABLE = 0.02
HARM_HELP = "Listed however rare, for a person to read. These are claims, and found by their words."
DISAGREEMENT_HELP = (
    "A top rating that only complains, or a lowest one that only praises: a slip, sarcasm, or a "
    "mistake of the model."
)


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def tenths(value: float) -> str:
    return f"{value:z.1f}".replace("-", "−")


def standing(lead: float, too_few: bool) -> str:
    """Return "better" or "worse" for a lead over the overall figure, as a share of its range."""
    if too_few or not abs(lead) >= _NOTABLE:
        return ""
    return "better" if lead > 0 else "worse"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def unit(findings: Findings) -> str:
    return "stars" if findings.scale == 5 else "points"


def count(finding: Finding) -> str:
    return f"{counted(finding.reviews, 'review')} ({percent(finding.share)})"


def cost(finding: Finding, findings: Findings) -> str:
    """Return how much lower its reviews are rated, or "" where that is withheld."""
    if not (stars := finding.stars):
        return ""
    if not stars.is_clear:
        return "no clear link with a lower rating"
    return (
        f"about {stars.each:.1f} {unit(findings)} lower each ({stars.low:.1f} to {stars.high:.1f})"
    )


def trend(finding: Finding, comparison: Comparison, group: str | None = None) -> str:
    """Return an issue's change, overall or in a group, or "" if it has none to speak of."""
    changes = (c for c in comparison.changes if (c.name, c.group) == (finding.name, group))
    return next((f"lately {movement(change)}" for change in changes), "")


def worst(finding: Finding) -> str:
    return f"Worst at {finding.worst[0]} ({percent(finding.worst[1])})" if finding.worst else ""


def line(finding: Finding, findings: Findings) -> str:
    """Return all the figures of an issue, as a sentence or two."""
    parts = count(finding), cost(finding, findings), trend(finding, findings.comparison)
    return " ".join(f"{s}." for s in (", ".join(filter(None, parts)), worst(finding)) if s)


def headline(findings: Findings) -> str:
    """Return the findings in a few sentences, for a reader who reads no further."""
    rises = [change for change in findings.comparison.changes if change.after > change.before]
    harms = ", ".join(f"{harm.name.lower()} ({harm.reviews:,})" for harm in findings.harms)
    parts = [
        f"Fix first: {_listed(findings.issues[:3])}." if findings.issues else "No issue was found.",
        rises and f"{subject(rises[0])}: {movement(rises[0])} of reviews.",
        harms and f"Some reviews claim harm: {harms}.",
        findings.loved and f"Most loved: {_listed(findings.loved[:2])}.",
    ]
    return " ".join(str(part) for part in parts if part)


def _listed(found: list[Finding]) -> str:
    return "; ".join(finding.name for finding in found)


def ranking(findings: Findings) -> str:
    """Say what the issues are ranked by."""
    if any(issue.stars for issue in findings.issues):
        return (
            f"Ranked by {unit(findings)} lost in all. That is an association, with its 95% "
            "interval, and no proof of cause."
        )
    if findings.rating is None:
        return "Ranked by the number of reviews."
    return "Ranked by the number of reviews: the ratings are too few or too alike to tell the cost."


def movement(change: Change) -> str:
    way = "up" if change.after > change.before else "down"
    return f"{way} from {percent(change.before)} to {percent(change.after)}"


def subject(change: Change) -> str:
    return change.name if change.group is None else f"{change.name} at {change.group}"


def counts(change: Change, comparison: Comparison) -> tuple[str, str]:
    """Return the reviews behind a change: those of the earlier period, and of the latest."""
    since = "before" if change.since == comparison.since else f"before, since {day(change.since)}"
    return (
        f"{change.reviews_before:,} of {change.total_before:,} {since}",
        f"{change.reviews_after:,} of {change.total_after:,} now",
    )


def compared(comparison: Comparison) -> str:
    """Say which periods were compared, or why none could be."""
    since, start, end = comparison.since, comparison.start, comparison.end
    if not (since and start and end):
        return ""
    latest = day(end) if start == end else f"{day(start)} to {day(end)}"
    if not comparison.is_possible:
        return f"There are too few reviews to compare {latest} with the time before."
    before = f"{day(since)} to {day(start - timedelta(days=1))}"
    verdict = "Only what chance would not explain is listed."
    if not comparison.changes:
        verdict = "No issue changed by more than chance would explain."
    return f"{latest}, against {before}. {verdict}"


def period_label(start: str, period: str) -> str:
    """Name a period, given its first day."""
    first = date.fromisoformat(start)
    quarter = f"Q{(first.month + 2) // 3} {first.year}"
    names = {"month": f"{first:%b %Y}", "quarter": quarter, "year": str(first.year)}
    return names.get(period, day(first))


def facts(passage: Passage, findings: Findings) -> str:
    """Say where a quote is from."""
    when = None
    if passage.date is not None:
        when = f"{passage.date:%b %Y}" if findings.index.is_monthly else day(passage.date)
    rating = None if passage.rating is None else f"{passage.rating:g}/{findings.scale}"
    return " · ".join(filter(None, [passage.group, when, rating, f"review {passage.row + 1:,}"]))


def provenance(findings: Findings) -> str:
    """Say where the issues come from."""
    reading = findings.index.reading
    if not reading.model:
        return ""
    listed = "general list" if reading.domain == "general" else f"list for {reading.domain}"
    further = ", and from the complaints that it left" if reading.discovered else ""
    return f"Issues are from the ready {listed}{further}, as read by the model {reading.model}."


def method(report: Report) -> str:
    """Return the paragraph on how the figures were made, and how far to trust them."""
    findings = report.findings
    has_stars = findings.rating is not None
    parts = [
        "Each sentence was sorted by a model, and no person has checked it.",
        provenance(findings),
        f"Aspects are by the model {report.model}."
        if report.summary
        else f"Aspects are left out, since the model {report.model} does not fit these reviews.",
        "A review counts once for each issue that it raises. Some sentences are misplaced, and "
        "more are missed, so counts tend to be low: read the quotes before you act on a number.",
        has_stars
        and f"The {unit(findings)} lost come from one linear regression of the rating on all the "
        "issues together. They are associations, not causes, and are withheld with under "
        f"{MIN_RATED} rated reviews, or under {MIN_WITH_ISSUE} that have the issue.",
        findings.comparison.is_possible
        and "A change is listed only if it passes Fisher's exact test, allowing for the number of "
        "comparisons, so chance alone lists one in under one report of twenty. A small change "
        "can go unseen.",
        "Intervals show chance only, and not the model's mistakes. People who write reviews are "
        "not a fair sample of all customers.",
    ]
    return " ".join(part for part in parts if part)
