"""The aspects that a visitor names, for a model that takes any."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from absa_demo.analysis.checks import Check
from absa_demo.analysis.suggest import suggest
from absa_demo.aspects.choice import Aspects, parse_aspects, read_aspects
from absa_demo.aspects.domains import Misfit
from absa_demo.aspects.ready import ready_lists
from absa_demo.aspects.syntax import NamedAspect
from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL
from absa_demo.schema import InputError
from absa_demo.server.models.selection import Models
from absa_demo.server.reviews.analyses import TURNS
from absa_demo.server.reviews.files import ReviewFiles
from absa_demo.server.storage.state import State
from absa_demo.server.storage.tasks import Task
from absa_demo.server.storage.workspace import Workspace

SUGGESTING = "suggesting aspects"  # the kind of its task


def _is_ready(aspects: tuple[NamedAspect, ...]) -> bool:
    return any(aspects == ready.aspects for ready in ready_lists().values())


def _follow_renaming(
    checks: tuple[Check, ...], old: Sequence[NamedAspect], new: Sequence[NamedAspect]
) -> tuple[Check, ...]:
    """If the lists differ in one name only, give its labels the new name."""
    names = {a.name: b.name for a, b in zip(old, new, strict=False) if a.name != b.name}
    if len(old) != len(new) or len(names) != 1:
        return checks
    # A swap, so that any labels that the new name had from an earlier list are not lost.
    names |= {after: before for before, after in names.items()}
    return tuple(
        replace(check, labels={names.get(name, name): p for name, p in check.labels.items()})
        for check in checks
    )


class AspectList:
    def __init__(self, workspace: Workspace, models: Models, files: ReviewFiles) -> None:
        self._workspace, self._models, self._files = workspace, models, files

    @property
    def model(self) -> str | None:
        """The selected model that the list is for, if any."""
        return next(filter(self._models.takes_names, self._models.selected), None)

    @property
    def can_be_offered(self) -> bool:
        return self._models.store.any_aspect is not None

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
            keeps = _is_ready(current) and _is_ready(parse_aspects(new)) and state.earlier_aspects
            earlier = state.earlier_aspects if keeps else old
            checks = _follow_renaming(state.checks, current, parse_aspects(new))
            return replace(
                state, aspects=new, earlier_aspects=earlier, analysis_stopped=False, checks=checks
            )

        self._workspace.tasks.clear(SUGGESTING)
        if new != old:
            self._workspace.update(change)

    def edit(self, rows: Sequence[tuple[str, str]]) -> None:
        """Take a name and its hints from each row of a form. Rows left empty are skipped."""
        for name, _ in rows:
            if ":" in name:
                raise InputError(
                    f"“{name[:40]}” has a colon. Put hints in the box beside the name."
                )
        self.set([f"{name}: {hints}" for name, hints in rows if (name + hints).strip()])

    def read(self, path: Path) -> None:
        self.set(read_aspects(path))

    def undo(self) -> None:
        self.set(self._workspace.state.earlier_aspects)

    def switch_to(self, ready_list: str | None) -> None:
        """Select the model that takes any aspects, with a ready list if one is named."""
        if ready_list:
            self.set(ready_list)
        if not self._models.takes_names(self._models.selected[0]):
            name = self._models.store.any_aspect or ANY_ASPECT_MODEL
            self._models.select([name, *self._models.selected[1:]])

    def accept_offer(self) -> None:
        """Analyze the uploaded reviews for aspects that fit them."""
        if misfit := self.misfit():
            self.switch_to(misfit.ready_list.name if misfit.ready_list else None)
            self._files.confirm()
            if not misfit.ready_list:
                self.suggest()

    def misfit(self) -> Misfit | None:
        """Say so if the uploaded reviews do not fit the first model."""
        file, name = self._workspace.state.offered, self._models.selected[0]

        def check() -> Misfit | None:
            return self._models.get(name).check_domain(self._files.offered().sample)

        return self._workspace.cached("misfit", (file, name), check) if file else None

    def suggest(self) -> None:
        """Replace the list with aspects that fit the uploaded reviews."""
        if self._workspace.state.offered is None or (model := self.model) is None:
            raise InputError("Upload reviews in the Reviews tab first.")

        def work(task: Task) -> None:
            found = suggest(self._models.prepared(model), self._files.offered().sample)
            if not found:
                raise InputError("No topic stands out in these reviews. Name your own aspects.")
            self.set(found)
            task.outcome = "These aspects fit your reviews. Edit them, or undo."

        self._workspace.tasks.start(
            SUGGESTING, Task("Reading a sample of your reviews"), work, TURNS
        )
