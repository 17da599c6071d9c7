"""The actions that correct a sentence or edit an issue, and the bar that offers to undo one."""

import time

from absa_demo.corpus.corpus import sentence_key
from absa_demo.corpus.corrections import Correction
from absa_demo.data.labels.codes import ABSENT
from absa_demo.issues.mentions import OTHER
from absa_demo.schema import NEGATIVE, InputError
from absa_demo.server.storage.state import Step
from absa_demo.server.visitor import Visitor
from absa_demo.ui.reviews.choices import ALL_COMPLAINTS, Opened, Section
from absa_demo.ui.shared.choices import Choices
from absa_demo.ui.shared.page import Page
from absa_demo.ui.shared.templates import render

_SHOWN_SECONDS, _ASKING_SECONDS = 12, 120  # how long the bar stays, without and with a question
_MAX_NEIGHBOURS = 20


class LastEdit(Choices):
    step: str = ""
    until: float = 0
    name: str = ""  # the finding that a sentence was taken out of
    neighbours: list[str] = []  # noqa: RUF012 (pydantic copies it)


def add_edits(page: Page) -> None:
    """Add the bar and the actions. They stand outside the tabs, since three tabs have "wrong?"."""
    page.view("last-edit", _draw)
    page.choices(LastEdit)
    page.actions(correct_aspect, take_out, judge_sentences, undo_step)
    page.actions(keep_search, rename_issue, dismiss_issue)


def correct_aspect(
    visitor: Visitor, texts: list[str], column: str, aspect: str, polarity: str = ABSENT
) -> None:
    """Judge one aspect of these sentences, and say nothing of the others."""
    corrections = [Correction(text, {aspect: polarity}, column) for text in texts]
    _announce(visitor, visitor.edits.correct(corrections))


def judge_sentences(visitor: Visitor, texts: list[str], name: str, belongs: bool) -> None:
    _announce(visitor, _judge(visitor, texts, name, belongs))


def take_out(visitor: Visitor, text: str, name: str) -> None:
    """Take a sentence out of a finding, and ask about those that say nearly the same."""
    analysis = visitor.analyses.current()
    if name == ALL_COMPLAINTS:  # a sentence counts as a complaint while it is in any issue
        found = analysis.corpus.of_kind("issue", "harm")
        names = [OTHER, *found["name"][found["key"] == sentence_key(text)]]
        denial = Correction(text, dict.fromkeys(names, ABSENT), kind="issue")
        return _announce(visitor, visitor.edits.correct([denial]))
    near = analysis.neighbours(name, text)[:_MAX_NEIGHBOURS]
    step = _judge(visitor, [text], name, belongs=False)
    return _announce(visitor, step, name, [passage.text for passage in near])


def keep_search(visitor: Visitor, query: str) -> None:
    _announce(visitor, visitor.edits.edit_issue("add", query))
    is_loved = any(each.name == query for each in visitor.analyses.current().findings.loved)
    Section.change(visitor, name="loved" if is_loved else "issues", query="", all_issues=True)


def rename_issue(visitor: Visitor, name: str, new: str) -> None:
    """Give an issue another name. If another issue has that name, the two become one."""
    if new.strip() in ("", name):
        raise InputError("Type a new name, or choose the issue to merge this one into.")
    _announce(visitor, visitor.edits.edit_issue("rename", name, new))
    Opened.change(visitor, is_open=False)


def dismiss_issue(visitor: Visitor, name: str) -> None:
    _announce(visitor, visitor.edits.edit_issue("dismiss", name))
    Opened.change(visitor, is_open=False)


def undo_step(visitor: Visitor, step: str) -> None:
    visitor.edits.undo(step)


def _judge(visitor: Visitor, texts: list[str], name: str, belongs: bool) -> Step:
    labels = {name: NEGATIVE if belongs else ABSENT}
    return visitor.edits.correct([Correction(text, labels, kind="issue") for text in texts])


def _announce(
    visitor: Visitor, step: Step, name: str = "", neighbours: list[str] | None = None
) -> None:
    until = time.time() + (_ASKING_SECONDS if neighbours else _SHOWN_SECONDS)
    LastEdit.change(visitor, step=step.id, until=until, name=name, neighbours=neighbours or [])


def _draw(visitor: Visitor) -> str:
    last = LastEdit.of(visitor)
    step = visitor.edits.find(last.step) if time.time() < last.until else None
    return render("reviews/passages.html#last_edit", step=step, last=last) if step else ""
