"""The panel that opens over the page with all the sentences behind a count."""

from absa_demo.analysis.filters import ReviewFilter
from absa_demo.issues.findings import Findings
from absa_demo.report.wording import period_label
from absa_demo.ui.shared.events import Pick
from absa_demo.ui.shared.markup import Html, tag
from absa_demo.ui.shared.passages import PAGE, offset_of, passage_list
from absa_demo.ui.shared.widgets import pick


def drawer(findings: Findings, sent: Pick) -> Html:
    offset, index = offset_of(sent), findings.index
    if sent.get("disagreements"):
        passages, total = findings.disagreeing(offset, PAGE), len(findings.disagreements)
        return _panel(
            "Words and stars disagree", passage_list(index.corpus, passages, total, sent, "review")
        )
    name = None if sent.get("issue") is None else str(sent["issue"])
    narrowed, places = _narrow(findings, sent)
    sentences = narrowed.sentences(name)
    listed = passage_list(
        index.corpus, index.passages(sentences[offset : offset + PAGE]), len(sentences), sent
    )
    return _panel(" · ".join([name or "Complaints", *places]), listed)


def _narrow(findings: Findings, sent: Pick) -> tuple[Findings, list[str]]:
    """Return the findings of the group and the time that a click names, and those in words."""
    rows, places = findings.rows, []
    kept = rows["status"].notna()
    days = ReviewFilter.of(sent.get("start"), sent.get("before"), (), (), None)
    if group := sent.get("group"):
        kept &= rows["group"] == str(group)
        places.append(str(group))
    if start := ReviewFilter.of(sent.get("period"), None, (), (), None).start:
        kept &= findings.period_starts == start
        places.append(period_label(start, findings.by_period.period_name))
    if days.start:
        kept &= (rows["date"] >= days.start) & (rows["date"] < days.end if days.end else True)
        places.append(f"from {days.start}" + f" until {days.end}" * bool(days.end))
    return findings.among(kept), places


def _panel(title: str, listed: Html) -> Html:
    close = tag("button.chip", "Close", data_pick=pick(close=True))
    return tag(
        "aside.drawer.evidence",
        tag("div.byline", tag("h3", title), close),
        listed,
        aria_label=title,
    )
