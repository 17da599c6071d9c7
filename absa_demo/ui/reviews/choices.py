"""What a visitor has opened in the Reviews tab."""

from typing import Any, Literal

from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.choices import Choices


class FilePanel(Choices):
    is_open: bool = False


class Section(Choices):
    """The part of the findings that is shown, and its settings."""

    name: Literal["issues", "loved", "aspects", "groups", "time", "harm"] = "issues"
    query: str = ""  # a search, which stands in place of the section
    all_issues: bool = False
    since: str = ""  # the day to compare before and after
    issue: str = ""  # the one that is drawn over time
    aspect: str = ""  # the one that is looked at closer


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
    """Start afresh, for another file."""
    for choices in (FilePanel, Section, Opened):
        choices.change(visitor, **choices().model_dump())
