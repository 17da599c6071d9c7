"""Findings in a manager's words. The page, the command and the report all use these."""

from datetime import date

from absa_demo.corpus.corpus import Passage
from absa_demo.issues.changes import RATING, RECOMMENDING, Change, Comparison
from absa_demo.issues.findings import ENOUGH_TO_RANK, Finding, Findings
from absa_demo.issues.search import Search
from absa_demo.text.wording import counted

HARM_HELP = "Listed however rare, for a person to read. These are claims, as a model read them."
MIX_CAVEAT = "But the two periods hold a different mix of groups, which explains much of that."
DISAGREEMENT_HELP = (
    "A top rating that only complains, or a lowest one that only praises: a slip, sarcasm, or a "
    "mistake of the model."
)


def percent(share: float) -> str:
    return "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def unit(findings: Findings) -> str:
    return "stars" if findings.scale == 5 else "points"


def rating(value: float, findings: Findings) -> str:
    """Spell a mean rating. On a scale of 0 or 1 it is the share that recommends."""
    return percent(value) if findings.scale == 1 else f"{value:.2f}"


def rating_title(findings: Findings) -> str:
    return RECOMMENDING if findings.scale == 1 else f"{RATING}, of {findings.scale}"


def loss(finding: Finding, findings: Findings) -> str:
    """Return an issue's clear cost in a few characters."""
    if not (finding.stars and finding.stars.is_clear):
        return ""
    if findings.scale == 1:
        return f"−{100 * finding.stars.each:.0f} pt"
    return f"−{finding.stars.each:.1f} {'★' if findings.scale == 5 else 'pt'}"


def count(finding: Finding) -> str:
    return f"{counted(finding.reviews, 'review')} ({percent(finding.share)})"


def _cost(finding: Finding, findings: Findings) -> str:
    """Say how much lower an issue's reviews are rated, or nothing where that is withheld."""
    if not (stars := finding.stars):
        return ""
    if not stars.is_clear:
        return "no clear link with a lower rating"
    if findings.scale == 1:
        each, low, high = (f"{100 * value:.0f}" for value in stars[:3])
        return f"about {each} points less likely to recommend ({low} to {high})"
    return (
        f"about {stars.each:.1f} {unit(findings)} lower each ({stars.low:.1f} to {stars.high:.1f})"
    )


def trend(finding: Finding, findings: Findings) -> Change | None:
    """Return an issue's clear change: in all the reviews or, failing that, in one group."""
    own = [change for change in findings.comparison.changes if change.name == finding.name]
    return min(own, key=lambda change: change.group is not None, default=None)


def details(finding: Finding, findings: Findings) -> str:
    """Return what is known of an issue beside its count, as up to three sentences."""
    change = trend(finding, findings)
    lately = f"lately {movement(change)}{_where(change)}" if change else ""
    worst = f"worst for {finding.worst[0]} ({percent(finding.worst[1])})" if finding.worst else ""
    parts = filter(None, [_cost(finding, findings), lately, worst])
    return " ".join(f"{part[0].upper()}{part[1:]}." for part in parts)


def line(finding: Finding, findings: Findings) -> str:
    return f"{count(finding)}. {details(finding, findings)}".strip()


def _coverage(findings: Findings) -> str:
    """Say how many reviews complain, and how many of those the issues account for."""
    complaining, issues = findings.with_complaint, len(findings.issues)
    if not complaining:
        return f"No complaint was found in {counted(findings.reviews, 'review')}."
    if findings.asked:  # nearly everybody answers, so the share that complains means nothing
        columns = " and ".join(f"“{name}”" for name in findings.asked)
        naming = counted(complaining, "review names", "reviews name")
        opening = f"{naming} something to improve, under {columns} or elsewhere."
    else:
        opening = (
            f"{complaining:,} of {counted(findings.reviews, 'review')} "
            f"({percent(findings.share)}) {'complains' if complaining == 1 else 'complain'}."
        )
    if not issues:
        return f"{opening} Too few say the same thing to make an issue, so they are simply listed."
    these = "This issue holds" if issues == 1 else f"These {issues} issues hold"
    return f"{opening} {these} {percent(findings.covered)} of them."


def _priority(findings: Findings) -> str:
    """Say what to fix first, or why the reviews cannot tell."""
    if findings.fix_first:
        return f"Fix first: {_names(findings.fix_first)}."
    if not findings.issues:
        return ""
    if findings.commonest[0].reviews < ENOUGH_TO_RANK:
        return f"No issue has {ENOUGH_TO_RANK} reviews, which is too few to say what comes first."
    return f"No issue is clearly the costliest. The commonest: {_names(findings.commonest[:3])}."


def overall_changes(findings: Findings, comparison: Comparison) -> list[Change]:
    """Return the changes of the rating and, unless a form asks for them, of complaints."""
    return [c for c in comparison.overall if not (findings.asked and c.kind == "complaints")]


def _news(findings: Findings, comparison: Comparison) -> str:
    """Say what has clearly changed overall, and which issues have most surely grown and shrunk."""
    changes = [c for c in overall_changes(findings, comparison) if c.is_clear][:3]
    for way in ("worse", "better"):
        changes += [change for change in comparison.changes if change.verdict == way][:1]
    if not (changes and comparison.start):
        return ""
    subjects = (quoted(c.name) if c.kind == "issue" else f"the {c.name.lower()}" for c in changes)
    told = (f"{s} is {movement(c)}{_where(c)}" for s, c in zip(subjects, changes, strict=True))
    caveat = f" {MIX_CAVEAT}" * comparison.is_from_mix
    return f"Since {day(comparison.start)}, {'; '.join(told)}.{caveat}"


def _harm(findings: Findings) -> str:
    kinds = ", ".join(f"{each.name.lower()} ({each.reviews:,})" for each in findings.harms)
    return kinds and f"Possible harm, to check: {kinds}."


def headline(findings: Findings, since: str = "") -> str:
    """Return the findings in a few sentences, for a reader who reads no further."""
    changed = _news(findings, findings.compare(since))
    sentences = _coverage(findings), _priority(findings), changed, _harm(findings)
    return " ".join(filter(None, sentences))


def search_result(search: Search) -> str:
    findings = search.findings
    share = percent(search.reviews / max(findings.reviews, 1))
    reviews = f"{search.reviews:,} of {counted(findings.reviews, 'review')} ({share})"
    return f"{reviews} {'says' if search.reviews == 1 else 'say'} something like “{search.query}”."


def quoted(name: str) -> str:
    """Put a name in quotation marks, unless it is a reviewer's words and has its own."""
    return name if name.startswith("“") else f"“{name}”"


def _names(findings: list[Finding]) -> str:
    return "; ".join(finding.name for finding in findings)


def ranking(findings: Findings) -> str:
    """Say what the issues are ranked by."""
    if any(issue.stars for issue in findings.issues):
        return (
            f"Ranked by {unit(findings)} lost in all: how much lower an issue's reviews are rated, "
            "times their number. That is an association, and no proof of cause."
        )
    if findings.rating is None:
        return "Ranked by the number of reviews."
    return "Ranked by the number of reviews: the ratings are too few or too alike to tell the cost."


def figure(change: Change, value: float) -> str:
    """Spell one of a change's figures: a rating or a share."""
    return f"{value:.1f}" if change.name == RATING else percent(value)


def estimate(change: Change, value: float, low: float, high: float) -> str:
    return f"{figure(change, value)} ({figure(change, low)} to {figure(change, high)})"


def movement(change: Change) -> str:
    way = "up" if change.after > change.before else "down"
    return f"{way} from {figure(change, change.before)} to {figure(change, change.after)}"


def _where(change: Change) -> str:
    return "" if change.group is None else f" for {change.group}"


def subject(change: Change) -> str:
    return change.name + _where(change)


def verdict(change: Change, since: object) -> str:
    """Return a change's verdict. "Too early to tell" suits only a user who has named a day."""
    return change.verdict if change.is_clear or since else "no clear change"


def compared(comparison: Comparison) -> str:
    """Say which periods were compared, or why none could be."""
    since, last = comparison.since, comparison.last_before
    start, end = comparison.start, comparison.end
    if not (since and last and start and end):
        return "These reviews have no dates, so nothing can be compared."
    if not comparison.is_possible:
        return f"It is too early to tell: there are too few reviews before or since {day(start)}."
    latest = day(end) if start == end else f"{day(start)} to {day(end)}"
    return f"{latest}, against {day(since)} to {day(last)}."


def outcome(changes: list[Change]) -> str:
    """Answer "Did it work?" in a line: what is better, what is worse, and what is unclear."""
    lists = {way: [subject(c) for c in changes if c.verdict == way] for way in ("better", "worse")}
    told = [f"{way.title()}: {'; '.join(names)}." for way, names in lists.items() if names]
    if not told:
        return "It is too early to tell: nothing has changed by more than chance would explain."
    if not all(change.is_clear for change in changes):
        told.append("For the rest it is too early to tell.")
    return " ".join(told)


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
        when = f"{passage.date:%b %Y}" if findings.is_monthly else day(passage.date)
    given = None if passage.rating is None else f"{passage.rating:g}/{findings.scale}"
    given = {"1/1": "recommends", "0/1": "does not recommend"}.get(given or "", given)
    return " · ".join(filter(None, [passage.group, when, given, f"review {passage.row + 1:,}"]))


def shortened(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else f"{text[: limit - 1].rstrip()}…"
