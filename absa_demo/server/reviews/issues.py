"""Reads a visitor's reviews for issues once they are analyzed, and keeps the visitor's edits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b

from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.fitting import language_of, model_for
from absa_demo.aspects.issue_lists import Theme
from absa_demo.aspects.syntax import parse_aspect
from absa_demo.inference.advice import fitting_models
from absa_demo.issues.edits import Edits
from absa_demo.issues.fallback import reading_from_aspects
from absa_demo.issues.reader import IssueRun
from absa_demo.issues.reading import Reading
from absa_demo.schema import InputError
from absa_demo.server.models.selection import Models
from absa_demo.server.reviews.analyses import TURNS, Analyses
from absa_demo.server.reviews.filters import Filters
from absa_demo.server.storage.state import IssueResult, ReviewFile, State
from absa_demo.server.storage.tasks import Task
from absa_demo.server.storage.workspace import Workspace
from absa_demo.text.wording import time_left

FINDING = "finding issues"  # the kind of its task
_DOING = "Finding what to fix, for the report"
_UNDO_STEPS = 20
_WAIT_SECONDS = 60
_PAUSE_SECONDS = 0.8  # the aspects' results are drawn first, which takes twice as long beside it


def _digest(value: object) -> str:
    return blake2b(ascii(value).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True)
class _Order:
    """What the reviews are to be read for."""

    file: ReviewFile | None
    aspects: tuple[str, ...]
    added: tuple[str, ...]


class Issues:
    def __init__(
        self, workspace: Workspace, models: Models, analyses: Analyses, filters: Filters
    ) -> None:
        self._workspace, self._models = workspace, models
        self._analyses, self._filters = analyses, filters

    @property
    def edits(self) -> Edits:
        return (Edits(), *self._workspace.state.issue_edits)[-1]

    def _order(self) -> _Order:
        aspects = self._models.aspects_for(self._models.selected[0])
        return _Order(self._workspace.state.analyzed, aspects, self.edits.added)

    @property
    def is_unfinished(self) -> bool:
        """Whether the reviews are all analyzed, and still to be read for the present issues."""
        state, first = self._workspace.state, self._models.selected[:1]
        is_read = state.issues is not None and state.issues.order == _digest(self._order())
        return bool(state.analyzed) and not is_read and not self._analyses.is_unfinished(first)

    def _obstacle(self) -> str:
        """Return why the reviews are not being read for issues, or "" if nothing is in the way."""
        state, task = self._workspace.state, self._workspace.tasks.get(FINDING)
        if self._analyses.is_unfinished(self._models.selected[:1]):
            return "Finer ones are found once every review is analyzed." * state.analysis_stopped
        if task and task.error and task.subject == self._order():
            return f"The model that reads for finer ones could not be used. {task.error}"
        return "Reading for finer ones was skipped." * state.issues_skipped

    def key(self) -> tuple[object, ...]:
        """Changes whenever `current` would, but for the filter."""
        state, first = self._workspace.state, self._models.selected[:1]
        return self._analyses.key(first), state.issues, self._obstacle(), state.issue_edits

    def ensure(self) -> Task | None:
        """Start the reading if it is due, and return its task. A failed one waits for `resume`."""
        tasks, order = self._workspace.tasks, self._order()
        if not self.is_unfinished or self._workspace.state.issues_skipped:
            return None
        task = tasks.get(FINDING)
        is_alive = task and (task.error or (task.is_running and not task.stopping.is_set()))
        if task and is_alive and task.subject == order:
            return task
        return tasks.start(FINDING, Task(_DOING, subject=order), self._work, TURNS)

    def skip(self) -> None:
        """Stop, and keep what has been read. The model's aspects stand in meanwhile."""
        if task := self._workspace.tasks.running(FINDING):
            self._workspace.change(issues_skipped=True)
            task.stopping.set()

    def resume(self) -> None:
        self._workspace.tasks.clear(FINDING)
        self._workspace.change(issues_skipped=False)

    def _work(self, task: Task) -> None:
        order, workspace = task.subject, self._workspace
        task.stopping.wait(_PAUSE_SECONDS)
        if task.stopping.is_set() or order != self._order() or not self.is_unfinished:
            return
        reviews, chosen = self._analyses.current().reviews, self._models.selected[0]
        name = chosen if self._models.takes_names(chosen) else self._served_reader(reviews.sample)
        task.doing = f"{_DOING}: loading {name}, which is downloaded the first time"
        # The chosen model may have these sentences in its cache.
        reader = self._models.prepared(name) if name == chosen else self._models.get(name)
        reader.prepare()
        task.doing = _DOING
        aspects = list(map(parse_aspect, order.aspects))
        run = IssueRun(reader, reviews, aspects, Edits(added=order.added), self._stored())
        answered = _digest(order)
        for _ in run.steps():
            if task.stopping.is_set() or order != self._order():
                answered = ""
                break
            done = f"{run.done:,} of {run.total:,} sentences, {time_left(run.seconds_left)}"
            task.doing, task.share = f"{_DOING}: {done}", run.done / max(run.total, 1)
        with workspace.new_item() as item:
            run.reading().save(item)
            result = IssueResult(item.name, _digest(order.file) * (run.done == run.total), answered)
            workspace.update(lambda s: replace(s, issues=result) if s.analyzed == order.file else s)

    def _served_reader(self, texts: Sequence[str]) -> str:
        """Return the served model that takes names and reads these texts' language."""
        configs = {name: model.config for name, model in self._models.store.served.items()}
        for name in fitting_models(language_of(texts), configs, takes_names=True):
            return name
        raise InputError(f"This server does not offer {model_for(texts)}.")

    def _stored(self) -> Reading | None:
        workspace = self._workspace
        if (result := workspace.state.issues) is None:
            return None
        try:
            return workspace.cached(
                "issues", result.item, lambda: Reading.load(workspace.item(result.item))
            )
        except InputError:  # damaged: it is made again from the reviews
            workspace.update(lambda s: replace(s, issues=None) if s.issues == result else s)
            return None

    def current(self) -> Analysis | None:
        """Return the filtered analysis with its issues, or None while there are none to show."""
        workspace, edits = self._workspace, self.edits
        analysis = next(iter(self._analyses.results(self._models.selected[:1]).values()), None)
        state, obstacle = workspace.state, self._obstacle()
        is_read = state.issues is not None and state.issues.file == _digest(state.analyzed)
        stored = self._stored() if is_read else None
        if analysis is None or not (stored or obstacle):
            return None
        reading = stored or workspace.cached(
            "aspects as issues",
            (analysis, edits.added, obstacle),
            lambda: reading_from_aspects(analysis.reviews, analysis.corpus, edits, obstacle),
        )
        whole = workspace.cached(
            "with issues",
            (analysis, reading, edits),
            lambda: replace(analysis, reading=reading, edits=edits),
        )
        if (part := self._filters.narrowed(analysis)) is analysis:
            return whole
        return workspace.cached(
            "findings",
            (whole, part),
            lambda: replace(whole, corpus=part.corpus, filter=part.filter, whole=whole),
        )

    def required(self, wait: bool = False) -> Analysis:
        """Return `current`, for a click or a download, which may `wait` a minute for it."""
        if wait and (task := self.ensure()):
            task.finished.wait(_WAIT_SECONDS)
        if analysis := self.current():
            return analysis
        raise InputError("The issues are not ready yet. Wait for them, or press Skip.")

    def rename(self, old: str, new: str) -> None:
        self._edit(lambda edits, themes: edits.rename(themes, old, new))

    def merge(self, name: str, into: str) -> None:
        if not into or name == into:
            raise InputError("Choose another issue to merge this one into.")
        self.rename(name, into)

    def dismiss(self, name: str) -> None:
        self._edit(lambda edits, themes: edits.dismiss(themes, name))

    def deny(self, name: str, sentence: str) -> None:
        index = self.required().issue_index
        own = index.sentences_of[index.names.index(name)] if name in index.names else ()
        if sentence in map(index.text, own):  # or it was pressed twice
            self._edit(lambda edits, themes: edits.deny(themes, name, sentence))

    def add(self, entry: str) -> None:
        self._edit(lambda edits, themes: edits.add(themes, entry))

    def undo(self) -> None:
        self._workspace.update(lambda state: replace(state, issue_edits=state.issue_edits[:-1]))

    def _edit(self, change: Callable[[Edits, Sequence[Theme]], Edits]) -> None:
        themes = self.required().issue_index.reading.themes

        def edited(state: State) -> State:
            history = state.issue_edits
            changed = change((Edits(), *history)[-1], themes)
            # Past the limit the oldest steps become one, so that Undo still ends with no edits.
            return replace(state, issue_edits=(*history, changed)[-_UNDO_STEPS:])

        self._workspace.update(edited)
