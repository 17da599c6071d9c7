"""The aspects that a visitor names, for a model that takes any."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from absa_demo.analysis.suggest import suggest
from absa_demo.aspects.domains import Misfit
from absa_demo.aspects.named import Aspects, NamedAspect, parse_aspects
from absa_demo.issues.edits import Edit
from absa_demo.schema import InputError
from absa_demo.server.edits import is_about_aspects
from absa_demo.server.files import ReviewFiles, is_ready_list
from absa_demo.server.models import Models
from absa_demo.server.storage.state import State, Step
from absa_demo.server.storage.tasks import MODEL_SLOTS, SUGGESTING, Task
from absa_demo.server.storage.workspace import Workspace


def _follow_renaming(
    steps: tuple[Step, ...], old: Sequence[NamedAspect], new: Sequence[NamedAspect]
) -> tuple[Step, ...]:
    """If the lists differ in one name only, give its corrections the new name."""
    names = {a.name: b.name for a, b in zip(old, new, strict=False) if a.name != b.name}
    if len(old) != len(new) or len(names) != 1:
        return steps
    # A swap, so that any labels that the new name had from an earlier list are not lost.
    names |= {after: before for before, after in names.items()}

    def renamed(edit: Edit) -> Edit:
        if not is_about_aspects(edit):
            return edit
        return replace(edit, labels={names.get(n, n): p for n, p in edit.labels.items()})

    return tuple(Step(tuple(map(renamed, step.edits))) for step in steps)


class AspectList:
    def __init__(self, workspace: Workspace, models: Models, files: ReviewFiles) -> None:
        self._workspace, self._models, self._files = workspace, models, files

    @property
    def model(self) -> str | None:
        """The selected model that the list is for, if any."""
        return next(filter(self._models.takes_names, self._models.selected), None)

    @property
    def is_changed(self) -> bool:
        """Whether the list is no longer the one that was picked for the file."""
        state = self._workspace.state
        if not (state.picked and state.picked.ready_list):
            return False
        return state.aspects != tuple(map(str, parse_aspects(state.picked.ready_list)))

    def misfit(self) -> Misfit | None:
        """Say so if the reviews are not of the kind that the first model was trained on."""
        file, name = self._workspace.state.file, self._models.selected[0]

        def check() -> Misfit | None:
            with suppress(InputError):  # stored results can be read without their model
                return self._models.get(name).check_domain(self._files.current().sample)
            return None

        return self._workspace.cached("misfit", (file, name), check) if file else None

    def current(self) -> tuple[NamedAspect, ...]:
        """Return the visitor's list or, until there is one, the model's own."""
        if self._workspace.state.aspects:
            return parse_aspects(self._workspace.state.aspects)
        return self._models.get(self.model).named_aspects if self.model else ()

    def set(self, aspects: Aspects) -> None:
        current = self.current()
        new, old = tuple(map(str, parse_aspects(aspects))), tuple(map(str, current))

        def change(state: State) -> State:
            # A ready list can be had again, and must not push the visitor's own out of Undo.
            keeps = is_ready_list(old) and is_ready_list(new) and state.earlier_aspects
            earlier = state.earlier_aspects if keeps else old
            steps = _follow_renaming(state.steps, current, parse_aspects(new))
            return replace(
                state, aspects=new, earlier_aspects=earlier, analysis_stopped=False, steps=steps
            )

        self._workspace.tasks.clear(SUGGESTING)
        if new != old:
            self._workspace.update(change)

    def edit(self, old: str, name: str | None, hints: str | None) -> None:
        """Change the name or the hints of the aspect `old` or, if that is empty, add an aspect."""
        known = {aspect.name: aspect for aspect in self.current()}
        if old and old not in known:
            raise InputError("The aspects have changed meanwhile. Please try again.")
        name = old if name is None else name
        hints = ", ".join(known[old].hints) if hints is None and old else hints or ""
        if ":" in name:
            raise InputError(f"“{name[:40]}” has a colon. Put hints in the box beside the name.")
        if not name.strip():
            raise InputError("Type the aspect's name first.")
        entries = {each: str(aspect) for each, aspect in known.items()}
        self.set(list((entries | {old: f"{name}: {hints}"}).values()))

    def remove(self, name: str) -> None:
        self.set([str(aspect) for aspect in self.current() if aspect.name != name])

    def undo(self) -> None:
        self.set(self._workspace.state.earlier_aspects)

    def suggest(self) -> None:
        """Replace the list with aspects that fit the uploaded reviews."""
        if self._workspace.state.file is None or (model := self.model) is None:
            raise InputError("Upload reviews in the Reviews tab first.")

        def work(task: Task) -> None:
            found = suggest(self._models.prepared(model), self._files.current().sample)
            if not found:
                raise InputError("No topic stands out in these reviews. Name your own aspects.")
            self.set(found)
            task.outcome = "These aspects fit your reviews. Edit them, or undo."

        self._workspace.tasks.start(
            SUGGESTING, Task("Reading a sample of your reviews"), work, MODEL_SLOTS
        )
