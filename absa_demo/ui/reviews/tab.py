"""Reviews: a summary of the file, a search by meaning, and the sections of the findings."""

from functools import cache
from typing import Any

import gradio as gr

from absa_demo.analysis.analysis import Analysis
from absa_demo.corpus.filters import PERIOD_CODES, iso_day
from absa_demo.issues.search import tidy_query
from absa_demo.report.cards import cards
from absa_demo.server.visitor import Visitor
from absa_demo.ui.reviews.aspects import draw_aspects
from absa_demo.ui.reviews.choices import (
    FilePanel,
    Opened,
    Section,
    open_sentences,
    results_key,
    searched,
)
from absa_demo.ui.reviews.drawer import add_drawer
from absa_demo.ui.reviews.file import add_file, add_run_status
from absa_demo.ui.reviews.filter_bar import add_filter_bar, group_title
from absa_demo.ui.shared.aspect_editor import add_aspect_editor
from absa_demo.ui.shared.page import Page
from absa_demo.ui.shared.templates import macros, render


def add_reviews_tab(page: Page) -> None:
    page.choices(FilePanel, Section, Opened)
    page.actions(open_sentences, search, compare_since, edit_aspects)
    add_file(page)
    add_run_status(page, "reviews")
    with gr.Row(elem_id="asking"):
        add_filter_bar(page, "reviews")
        page.view("search-box", _draw_search_box)
    page.view("summary", _draw_summary, _key)
    add_aspect_editor(page, "reviews", lambda visitor: Section.of(visitor).name == "aspects")
    page.view("findings", _draw_section, _key)
    add_drawer(page)


def search(visitor: Visitor, query: str = "") -> None:
    Section.change(visitor, query=query.strip() and tidy_query(query))


def compare_since(visitor: Visitor, since: str = "") -> None:
    Section.change(visitor, since=iso_day(since))


def edit_aspects(visitor: Visitor) -> None:
    FilePanel.change(visitor, is_open=False)
    Section.change(visitor, name="aspects", query="")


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


def _draw_search_box(visitor: Visitor) -> str:
    if not visitor.analyses.has_results:
        return ""
    return render("reviews/findings.html#search_box", query=Section.of(visitor).query)


def _draw_summary(visitor: Visitor) -> str:
    if (analysis := visitor.analyses.shown()) is None:
        return ""
    return render(
        "reviews/findings.html#summary",
        analysis=analysis,
        whole=analysis.whole or analysis,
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
        misfit = visitor.aspects.misfit()  # the summary shows this one already
        notes = [note for note in analysis.reading.notes if not (misfit and note == misfit.note)]
        return draw_aspects(analysis, section, notes)
    if shown == "search":
        result = searched(visitor, section.query)
        listed = (each.name.casefold() for each in (*found.commonest, *found.loved, *found.harms))
        return render(
            "reviews/findings.html#search",
            result=result,
            cards=_cards(is_search=True),
            is_listed=result.query.casefold() in listed,
            by_meaning=bool(analysis.issue_model),
        )
    return render(
        "reviews/findings.html#section_body",
        found=found,
        shown=shown,
        section=section,
        cards=_cards(),
        steps=visitor.edits.visible_steps,
        periods=[("Automatic", ""), *((f"{name.title()}s", name) for name in PERIOD_CODES)],
        period=visitor.state.filter.period,
    )
