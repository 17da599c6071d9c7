"""A visitor's corrections of sentences and edits of issues: one log, with one Undo."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeGuard

from absa_demo.corpus.corrections import Correction
from absa_demo.issues.edits import Action, Edit, IssueEdit
from absa_demo.schema import MAX_TEXT_CHARACTERS, InputError
from absa_demo.server.analyses import Analyses
from absa_demo.server.models import Models
from absa_demo.server.storage.state import State, Step
from absa_demo.server.storage.workspace import Workspace
from absa_demo.text.tokens import has_words

MAX_EDITS, MAX_EDITED_CHARACTERS = 3000, 1_000_000


def is_about_aspects(edit: Edit) -> TypeGuard[Correction]:
    return isinstance(edit, Correction) and edit.kind == "aspect"


class Edits:
    """The log of edits, which outlasts a change of file or model. A step is one press."""

    def __init__(self, workspace: Workspace, models: Models, analyses: Analyses) -> None:
        self._workspace, self._models, self._analyses = workspace, models, analyses

    @property
    def aspect_steps(self) -> list[Step]:
        return [step for step in self._workspace.state.steps if is_about_aspects(step.edits[0])]

    @property
    def aspect_corrections(self) -> list[Correction]:
        return [e for step in self.aspect_steps for e in step.edits if is_about_aspects(e)]

    @property
    def visible_steps(self) -> list[Step]:
        """The steps that hold for this file, but for those that only skip a sentence."""
        steps = filter((state := self._workspace.state).applies, state.steps)
        return [s for s in steps if isinstance(s.edits[0], IssueEdit) or s.edits[0].labels]

    def find(self, step_id: str) -> Step | None:
        return next((step for step in self._workspace.state.steps if step.id == step_id), None)

    def correct(self, corrections: Sequence[Correction]) -> Step:
        if not corrections or not all(has_words(c.text[:MAX_TEXT_CHARACTERS]) for c in corrections):
            raise InputError("There is no sentence to correct.")
        for each in filter(is_about_aspects, corrections):
            models = self._models.usable(self._models.selected)
            if not any(each.labels_for(model.info) == each.labels for model in models):
                raise InputError("The model or its aspects have changed. Please try again.")
        return self._add(Step(tuple(corrections)))

    def edit_issue(self, action: Action, name: str, value: str = "") -> Step:
        edit = self._analyses.current().issue_edit(action, name, value)
        return self._add(Step((edit,), domain=self._workspace.state.domain))

    def undo(self, step_id: str) -> None:
        self._workspace.update(
            lambda state: replace(state, steps=tuple(s for s in state.steps if s.id != step_id))
        )

    def _add(self, step: Step) -> Step:
        def add(state: State) -> State:
            if state.steps and replace(state.steps[-1], id=step.id) == step:  # pressed twice
                return state
            every = [edit for each in (*state.steps, step) for edit in each.edits]
            if len(every) > MAX_EDITS or sum(map(_characters, every)) > MAX_EDITED_CHARACTERS:
                raise InputError(
                    f"The page keeps up to {MAX_EDITS:,} checks and edits, of "
                    f"{MAX_EDITED_CHARACTERS:,} characters in all. Download your labels, and go on "
                    "with `absa-demo train`."
                )
            return replace(state, steps=(*state.steps, step))

        return self._workspace.update(add).steps[-1]


def _characters(edit: Edit) -> int:
    if isinstance(edit, IssueEdit):
        return len(edit.name + edit.value)
    names = edit.labels if edit.kind == "issue" else ()  # those of aspects are the model's
    return len(edit.text + edit.column) + sum(map(len, names))
