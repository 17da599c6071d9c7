"""The second way into the Train tab: check sentences, update the model, and see how it does."""

from pathlib import Path

from absa_demo.analysis.checking import HELD_OUT_EVERY
from absa_demo.corpus.corrections import label_table
from absa_demo.data.files.export import write_table
from absa_demo.data.labels.codes import ABSENT
from absa_demo.schema import InputError, ModelInfo
from absa_demo.server.storage.tasks import CHOOSING, UPDATING, UPLOADING
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.page import Page, add_script
from absa_demo.ui.shared.templates import render


def add_checking(page: Page) -> None:
    page.view("check-card", _draw_card, _card_key)
    page.view("check-progress", _draw_progress, _progress_key)
    add_script("checking.js")
    page.actions(answer_check, undo_check, choose_more_checks, update_model, leave_update)
    page.downloads(my_labels)


def answer_check(visitor: Visitor, text: str, labels: dict[str, str]) -> None:
    visitor.checking.answer(text, labels)


def undo_check(visitor: Visitor) -> None:
    for step in visitor.edits.aspect_steps[-1:]:
        visitor.edits.undo(step.id)


def choose_more_checks(visitor: Visitor) -> None:
    visitor.tasks.clear(CHOOSING)


def update_model(visitor: Visitor) -> None:
    visitor.checking.update_model()


def leave_update(visitor: Visitor) -> None:
    visitor.checking.go_back()


def my_labels(visitor: Visitor, folder: Path) -> Path:
    if not (checks := visitor.checking.checks):
        raise InputError("You have not checked a sentence yet.")
    path = folder / "my-labels.csv"
    write_table(label_table(checks, visitor.checking.model.aspects), path)
    return path


def _card_key(visitor: Visitor) -> object:
    steps = [step.id for step in visitor.edits.aspect_steps]
    tasks = visitor.tasks.report(CHOOSING), visitor.tasks.report(UPLOADING)
    return visitor.state.file, visitor.models.selection_key, steps, tasks


def _draw_card(visitor: Visitor) -> str:
    checking, has_file = visitor.checking, visitor.state.file is not None
    task = checking.choosing() if has_file else visitor.tasks.get(UPLOADING)
    question = checking.question() if has_file and task and not task.is_running else None
    info = checking.model.info if question else None
    return render(
        "train/checking.html#card",
        has_file=has_file,
        task=task,
        question=question,
        info=info,
        states=info and _states(info),
        model=visitor.models.selected[0],
        checked=len(checking.checks),
        can_undo=bool(visitor.edits.aspect_steps),
    )


def _states(info: ModelInfo) -> list[str]:
    """Return the labels that a press steps through: absent, praise, complaint, then neutral."""
    return [ABSENT, *sorted(info.polarities, key=lambda p: (not info.side(p), -info.side(p)))]


def _progress_key(visitor: Visitor) -> object:
    checks = visitor.checking.checks
    held_out = [check for check in checks if check.is_held_out]
    updated = visitor.checking.previous, visitor.tasks.report(UPDATING)
    return bool(checks), held_out, visitor.models.selection_key, updated


def _draw_progress(visitor: Visitor) -> str:
    if not visitor.checking.checks:
        return ""
    task = visitor.tasks.get(UPDATING)
    # The news of an update ends when its model is no longer the selected one.
    is_stale = task and task.outcome and task.subject != visitor.models.selected[0]
    return render(
        "train/checking.html#update",
        task=None if is_stale else task,
        previous=visitor.checking.previous,
        scores=visitor.checking.scores(),
        held_out_every=HELD_OUT_EVERY,
    )
