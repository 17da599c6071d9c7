"""The answer: a summary, a search by meaning, and the sections of the findings."""

from functools import cache
from typing import Any

from absa_demo.analysis.analysis import Analysis
from absa_demo.corpus.filters import PERIOD_CODES, iso_day
from absa_demo.issues.search import Search, tidy_query
from absa_demo.report.cards import cards
from absa_demo.server.visitor import Visitor
from absa_demo.ui.reviews.aspects import draw_aspects
from absa_demo.ui.reviews.choices import FilePanel, Section
from absa_demo.ui.reviews.filter_bar import group_title
from absa_demo.ui.reviews.status import results_key
from absa_demo.ui.shared.page import Page
from absa_demo.ui.shared.templates import macros, render


def add_search_box(page: Page) -> None:
    def key(visitor: Visitor) -> tuple[bool, str]:
        return visitor.analyses.has_results, Section.of(visitor).query

    def draw(visitor: Visitor) -> str:
        has_results, query = key(visitor)
        return render("reviews/search_box.html", query=query) if has_results else ""

    page.view("search-box", key, draw)
    page.actions(search)


def add_summary(page: Page) -> None:
    page.view("summary", _key, _draw_summary)


def add_findings(page: Page) -> None:
    page.view("findings", _key, _draw_section)
    page.actions(compare_since, edit_aspects)


def search(visitor: Visitor, query: str = "") -> None:
    Section.change(visitor, query=query.strip() and tidy_query(query))


def compare_since(visitor: Visitor, since: str = "") -> None:
    Section.change(visitor, since=iso_day(since))


def edit_aspects(visitor: Visitor) -> None:
    FilePanel.change(visitor, is_open=False)
    Section.change(visitor, name="aspects", query="")


def searched(visitor: Visitor, query: str) -> Search:
    analysis = visitor.analyses.current()
    return visitor.workspace.cached("search", (analysis, query), lambda: analysis.search(query))


@cache
def _cards(is_search: bool = False) -> Any:
    """Return the report's cards, with a click on each count and "wrong?" on each quote."""
    own = macros("reviews/passages.html")

    def link(text: str, **selection: object) -> Any:
        return own.opener(text, selection | {"is_search": is_search})

    return cards(link, own.wrong_issue)


def _key(visitor: Visitor) -> object:
    return results_key(visitor), Section.of(visitor), visitor.models.is_auto


def _sections(analysis: Analysis) -> dict[str, str]:
    """Return the titles of the sections that this file can fill."""
    findings, file = analysis.findings, analysis.file
    harmed = findings.corpus.of_kind("harm")["row"].nunique()
    titles = {
        "issues": "Issues",
        "loved": "Loved",
        "aspects": "Aspects",
        "groups": file.has("group") and f"By {group_title(analysis)}",
        "time": file.has("date") and "Over time",
        "harm": analysis.issue_model and "Possible harm" + f" ({harmed:,})" * bool(harmed),
    }
    return {name: title for name, title in titles.items() if title}


def _shown(visitor: Visitor, analysis: Analysis) -> str:
    section = Section.of(visitor)
    if section.query:
        return "search"
    return section.name if section.name in _sections(analysis) else "issues"


def _draw_summary(visitor: Visitor) -> str:
    if (analysis := visitor.analyses.shown()) is None:
        return ""
    return render(
        "reviews/summary.html",
        analysis=analysis,
        whole=analysis.whole or analysis,
        cards=_cards(),
        misfit=visitor.aspects.misfit(),
        models=visitor.models,
        section=Section.of(visitor),
        sections=_sections(analysis),
        shown=_shown(visitor, analysis),
    )


def _draw_section(visitor: Visitor) -> str:
    analysis, section = visitor.analyses.shown(), Section.of(visitor)
    if analysis is None or not analysis.findings.reviews:
        return ""
    found, shown = analysis.findings, _shown(visitor, analysis)
    if shown == "aspects":
        misfit = visitor.aspects.misfit()  # which the summary tells, in the page's own words
        notes = [note for note in analysis.reading.notes if not (misfit and note == misfit.note)]
        return draw_aspects(analysis.summaries, section, notes)
    if shown == "search":
        result = searched(visitor, section.query)
        listed = (each.name.casefold() for each in (*found.commonest, *found.loved))
        return render(
            "reviews/search.html",
            result=result,
            cards=_cards(is_search=True),
            is_listed=result.query.casefold() in listed,
            by_meaning=bool(analysis.issue_model),
        )
    return render(
        "reviews/findings.html",
        found=found,
        shown=shown,
        section=section,
        cards=_cards(),
        steps=visitor.edits.visible_steps,
        periods=[("Automatic", ""), *((f"{name.title()}s", name) for name in PERIOD_CODES)],
        period=visitor.state.filter.period,
    )
