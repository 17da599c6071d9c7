"""What a visitor has opened or searched for in the Reviews tab, and the results to show."""

from typing import Any, Literal

from absa_demo.issues.search import Search
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.choices import Choices

ALL_COMPLAINTS = "All complaints"  # the title of the drawer with no finding's name


class FilePanel(Choices):
    is_open: bool = False


class Section(Choices):
    """The part of the findings that is shown, and its settings."""

    name: Literal["issues", "loved", "aspects", "groups", "time", "harm"] = "issues"
    query: str = ""  # a search, which stands in place of the section
    all_issues: bool = False
    since: str = ""  # the day to compare before and after
    issue: str = ""  # the issue in the chart over time
    aspect: str = ""  # the aspect that is shown in detail


class Opened(Choices):
    """The sentences in the drawer. The fields are those of a card's link, or of a `Selection`."""

    is_open: bool = False
    name: str | None = None  # of a finding; None for all complaints
    is_search: bool = False
    part: str | None = None
    group: str | None = None
    start: str = ""
    end: str = ""
    period: str = ""
    disagreements: bool = False
    unmatched: bool = False
    aspect: str = ""
    side: int | None = None
    by: str | None = None
    value: str | None = None
    role: str | None = None
    word: str | None = None


def open_sentences(visitor: Visitor, **selection: Any) -> None:
    Opened.change(visitor, **Opened().model_dump() | selection | {"is_open": True})


def close_all(visitor: Visitor) -> None:
    """Forget what was opened, since another file has come."""
    for choices in (FilePanel, Section, Opened):
        choices.change(visitor, **choices().model_dump())


def results_key(visitor: Visitor, models: int = 1) -> object:
    """Return a key that changes with the results of the first selected model, or the first two."""
    return visitor.analyses.key(visitor.models.selected[:models])


def searched(visitor: Visitor, query: str) -> Search:
    analysis = visitor.analyses.current()
    return visitor.workspace.cached("search", (analysis, query), lambda: analysis.search(query))
