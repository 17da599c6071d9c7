"""Runs the selected models over a visitor's reviews, and keeps what they found."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.run import Run
from absa_demo.corpus.filters import ReviewFilter
from absa_demo.schema import InputError
from absa_demo.server.files import ReviewFiles
from absa_demo.server.models import Models
from absa_demo.server.storage.state import Result, ReviewFile, State
from absa_demo.server.storage.tasks import ANALYZING, MODEL_SLOTS, Task
from absa_demo.server.storage.workspace import Workspace
from absa_demo.text.wording import time_left

MAX_RESULTS = 4
# Findings are shown after this many reviews, and again each time that the number has grown so
# many times. Each showing groups and saves all that is read, so they add a third at most to that.
_FIRST_FINDINGS, _GROWTH = 300, 4
_WORTH_SHOWING_SECONDS = 4  # left to run


@dataclass(frozen=True)
class _Order:
    """A file to analyze, with the model and the aspects to use."""

    file: ReviewFile
    model: str = field(compare=False)  # its name, which may change meanwhile
    version: str
    aspects: tuple[str, ...]

    def result_in(self, state: State) -> Result | None:
        wanted = self.file, self.version, self.aspects
        return next((r for r in state.results if (r.file, r.model, r.aspects) == wanted), None)

    def nearest_in(self, state: State) -> Result | None:
        """Return the stored result of this upload that leaves the least to read again."""

        def nearness(result: Result) -> tuple[bool, ...]:
            is_same_model = (result.model, result.aspects) == (self.version, self.aspects)
            return is_same_model, result.file == self.file, result.is_complete

        usable = [result for result in state.results if self.file.includes(result.file)]
        return max(reversed(usable), key=nearness, default=None)


class Analyses:
    def __init__(self, workspace: Workspace, models: Models, files: ReviewFiles) -> None:
        self._workspace, self._models, self._files = workspace, models, files

    def key(self, models: Sequence[str]) -> tuple[object, ...]:
        """Return a cache key for these models' analyses, as they are edited and filtered."""
        state = self._workspace.state
        found = [(order, order.nearest_in(state)) for order in self._orders(models)]
        return found, [step.id for step in state.steps], state.filter

    def results(self, models: Sequence[str]) -> dict[str, Analysis]:
        """Return each model's analysis so far, with the visitor's edits and filter."""
        found = {
            o.model: self._view(o, o.result_in(self._workspace.state)) for o in self._orders(models)
        }
        return {name: analysis for name, analysis in found.items() if analysis}

    def shown(self) -> Analysis | None:
        """Return the first model's analysis or, until it has one, another of the same reviews."""
        for order in self._orders(self._models.selected[:1]):
            return self._view(order, order.nearest_in(self._workspace.state))
        return None

    def current(self) -> Analysis:
        """Return `shown()`, or refuse the click that needs it."""
        if analysis := self.shown():
            return analysis
        raise InputError("These reviews have not been analyzed yet.")

    @property
    def has_results(self) -> bool:
        state = self._workspace.state
        return any(state.file and state.file.includes(result.file) for result in state.results)

    def set_filter(self, chosen: ReviewFilter) -> None:
        if chosen != self._workspace.state.filter:
            self._workspace.change(filter=chosen)

    def is_unfinished(self, models: Sequence[str]) -> bool:
        return bool(self._unfinished(self._orders(models)))

    def ensure(self, models: Sequence[str]) -> Task | None:
        """Start analyzing with those of the models that are unfinished, and return the task.

        A run that was stopped, or has failed, waits for `resume`.
        """
        tasks, orders = self._workspace.tasks, self._unfinished(self._orders(models))
        task = tasks.get(ANALYZING)
        if not orders or self._workspace.state.analysis_stopped:
            return tasks.running(ANALYZING) if orders else None
        covers = task and all(order in task.subject for order in orders)
        if task and covers and (task.error or (task.is_running and not task.stopping.is_set())):
            return task
        if task and task.is_running:  # what another part of the page asked for goes on afterwards
            orders += [order for order in task.subject if order not in orders]
        return tasks.start(
            ANALYZING, Task("Waiting to start", subject=orders), self._work, MODEL_SLOTS
        )

    def stop(self) -> None:
        """End every run, and keep what is done."""
        if task := self._workspace.tasks.running(ANALYZING):
            self._workspace.change(analysis_stopped=True)
            task.stopping.set()

    def resume(self) -> None:
        """Continue a stopped run, or retry a failed one or its search for issues."""
        self._workspace.tasks.clear(ANALYZING)

        def reopen(state: State) -> State:
            own = [order.result_in(state) for order in self._orders(self._models.selected[:1])]
            results = (replace(r, is_complete=False) if r in own else r for r in state.results)
            return replace(state, results=tuple(results), analysis_stopped=False)

        self._workspace.update(reopen)

    def _orders(self, models: Sequence[str]) -> list[_Order]:
        file = self._workspace.state.file
        version, aspects = self._models.version, self._models.aspects_for
        return [_Order(file, name, version(name), aspects(name)) for name in models if file]

    def _unfinished(self, orders: list[_Order]) -> list[_Order]:
        results = [order.result_in(self._workspace.state) for order in orders]
        return [o for o, r in zip(orders, results, strict=True) if not (r and r.is_complete)]

    def _view(self, order: _Order, result: Result | None) -> Analysis | None:
        if (found := self._load(order, result)) is None:
            return None
        state, cached = self._workspace.state, self._workspace.cached
        place = self._models.place(order.model)
        edits = tuple(edit for step in state.steps if state.applies(step) for edit in step.edits)
        edited = cached(f"edited {place}", (found, edits), lambda: found.edited(edits))
        chosen = state.filter
        return cached(f"filtered {place}", (edited, chosen), lambda: edited.filtered(chosen))

    def _load(self, order: _Order, result: Result | None) -> Analysis | None:
        if result is None:
            return None
        workspace, reviews = self._workspace, self._files.open(order.file)
        name = self._models.name_of(result.model) or result.model

        def load() -> Analysis:
            saved = Analysis.load(workspace.item(result.item), reviews, self._models.reader)
            reading = saved.reading  # its model may have been renamed since
            reader = name if reading.issue_model == reading.model else reading.issue_model
            return replace(saved, reading=replace(reading, model=name, issue_model=reader))

        try:
            return workspace.cached(self._slot(order), (result.item, order.file, name), load)
        except InputError:  # damaged, or of other text: it is made again from the reviews
            workspace.update(lambda s: replace(s, results=_without(s.results, result)))
            return None

    def _slot(self, order: _Order) -> str:
        return f"analysis {self._models.place(order.model)}"

    def _work(self, task: Task) -> None:
        for order in self._unfinished(task.subject):
            if self._is_wanted(order, task):
                self._run(order, task)

    def _is_wanted(self, order: _Order, task: Task) -> bool:
        """Say if the visitor still has this file, model and list of aspects selected."""
        return not task.stopping.is_set() and order in self._orders(self._models.selected)

    def _run(self, order: _Order, task: Task) -> None:
        task.doing, task.share = "Getting the model ready", None
        earlier = self._load(order, order.nearest_in(self._workspace.state))
        analyzer, reviews = self._models.prepared(order.model), self._files.open(order.file)
        run = Run(analyzer, reviews, earlier, load=self._models.reader)
        # A sample would be a step back from what is shown of a file that has been read before.
        is_reread = earlier and earlier.is_complete and earlier.issue_model
        due = run.total if is_reread else max(_FIRST_FINDINGS, 2 * run.done)
        for _ in run.steps():
            if not self._is_wanted(order, task):
                break
            finds_issues = run.doing == "issues" or analyzer.info.reads_complaints
            done = f"{run.done:,} of {run.total:,} reviews, {time_left(run.seconds_left)}"
            task.doing = f"{'Reading' if finds_issues else 'Finding aspects'}: {done}"
            task.share = run.done / max(run.total, 1)
            if finds_issues and run.done >= due and run.seconds_left > _WORTH_SHOWING_SECONDS:
                self._keep(order, run.analysis())
                due = _GROWTH * run.done
        self._keep(order, run.analysis())

    def _keep(self, order: _Order, analysis: Analysis) -> None:
        workspace = self._workspace

        def keep(state: State) -> State:
            versions = {*self._models.store.served, *(own.version for own in state.models)}
            if state.file != order.file or order.version not in versions:
                return state
            if order.model in self._models.selected:  # it need not be read back from the disk
                key = result.item, order.file, order.model
                workspace.cached(self._slot(order), key, lambda: analysis)
            # What the selected models need is the last to make room.
            needed = [each.result_in(state) for each in self._orders(self._models.selected)]
            others = sorted(
                _without(state.results, order.result_in(state)), key=needed.__contains__
            )
            is_new = state.is_file_new and not result.is_complete
            return replace(state, results=(*others, result)[-MAX_RESULTS:], is_file_new=is_new)

        with workspace.new_item() as item:
            analysis.save(item)
            result = Result(
                item.name, order.file, order.version, order.aspects, analysis.is_complete
            )
            workspace.update(keep)


def _without(results: tuple[Result, ...], dropped: Result | None) -> tuple[Result, ...]:
    return tuple(result for result in results if result != dropped)
