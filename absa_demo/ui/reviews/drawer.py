"""The panel that opens over the page with all the sentences behind a count."""

from typing import NamedTuple

from absa_demo.analysis.analysis import Analysis
from absa_demo.corpus.corpus import Passage
from absa_demo.corpus.summary import Selection
from absa_demo.issues.findings import Findings
from absa_demo.report.wording import period_label
from absa_demo.server.visitor import Visitor
from absa_demo.text.names import plain_names
from absa_demo.ui.reviews.choices import ALL_COMPLAINTS, Opened, results_key, searched
from absa_demo.ui.shared.page import Page
from absa_demo.ui.shared.templates import render

_PAGE = 50
_SIDES = {1: "praise", 0: "neutral", -1: "complaints"}


class _Listed(NamedTuple):
    title: list[str | None]  # its parts
    passages: list[Passage]  # of this page
    total: int
    reviews: int | None = None  # how many the sentences are from; None if whole reviews are listed
    finding: str | None = None  # that "wrong?" takes a sentence out of


def add_drawer(page: Page) -> None:
    page.view("drawer", _draw, _key)


def _key(visitor: Visitor) -> object:
    opened = Opened.of(visitor)
    return opened.is_open and (opened, results_key(visitor))


def _draw(visitor: Visitor) -> str:
    opened = Opened.of(visitor)
    if not opened.is_open or (analysis := visitor.analyses.shown()) is None:
        return ""
    found, siblings = analysis.findings, []
    if opened.unmatched:
        passages = analysis.summaries.unmatched_passages(_PAGE, opened.offset)
        listed = _Listed(["Reviews that match no aspect"], *passages)
    elif opened.disagreements:
        reviews = found.disagreeing(opened.offset, _PAGE)
        listed = _Listed(["Words and rating disagree"], reviews, len(found.disagreements))
    elif opened.aspect:
        listed = _of_aspect(analysis, opened)
    elif opened.is_search:
        listed = _of_finding(searched(visitor, opened.name or "").findings, opened)
    else:
        listed = _of_finding(found, opened)
        lists = ([e.name for e in each] for each in (found.commonest, found.loved, found.harms))
        siblings = next((names for names in lists if opened.name in names), [])
    return render(
        "reviews/passages.html#drawer",
        listed=listed,
        opened=opened,
        size=_PAGE,
        found=found,
        siblings=siblings,
    )


def _of_finding(found: Findings, opened: Opened) -> _Listed:
    narrowed = found.within(opened.group, opened.start, opened.end, opened.period)
    when = opened.period and period_label(opened.period, found.by_period.period_name)
    days = opened.start and f"from {opened.start}" + f" to {opened.end}" * bool(opened.end)
    name = opened.name or ALL_COMPLAINTS
    page = narrowed.passages(opened.name, opened.part, opened.offset, _PAGE)
    return _Listed([name, opened.part, opened.group, when, days], *page, finding=name)


def _of_aspect(analysis: Analysis, opened: Opened) -> _Listed:
    summary, value = analysis.summaries, opened.value
    fields = opened.model_dump(include={"aspect", "side", "by", "value", "role", "word"})
    selection = Selection(**fields)
    places = {"rating": f"{value} ★", "period": f"the {summary.period_name} from {value}"}
    title = [
        plain_names([*analysis.info.aspects, opened.aspect])[opened.aspect],
        None if opened.side is None else _SIDES.get(opened.side),
        places.get(opened.by or "", value),
        opened.word and f"“{opened.word}”",
    ]
    passages = summary.passages(selection, _PAGE, opened.offset)
    return _Listed(title, *passages, summary.reviews_of(selection))
