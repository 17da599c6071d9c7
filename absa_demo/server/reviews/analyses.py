"""Runs the selected models over a visitor's reviews, and keeps what they found."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.checked_corpus import with_checks
from absa_demo.analysis.checks import checks_key, settled
from absa_demo.analysis.run import Run
from absa_demo.schema import InputError
from absa_demo.server.models.selection import Models
from absa_demo.server.reviews.files import ReviewFiles
from absa_demo.server.storage.state import Result, ReviewFile, State
from absa_demo.server.storage.tasks import Task
from absa_demo.server.storage.workspace import Workspace
from absa_demo.text.wording import time_left

ANALYZING = "analyzing"  # the kind of its task
MAX_RESULTS = 4
TURNS = threading.Semaphore(8)  # at running a model over a file, among all visitors


@dataclass(frozen=True)
class _Order:
    """What one model is asked to analyze."""

    file: ReviewFile
    model: str = field(compare=False)  # its name, which may change meanwhile
    version: str
    aspects: tuple[str, ...]

    def result_in(self, state: State) -> Result | None:
        kept = state.results if state.analyzed == self.file else ()
        return next((r for r in kept if (r.model, r.aspects) == (self.version, self.aspects)), None)


class Analyses:
    def __init__(self, workspace: Workspace, models: Models, files: ReviewFiles) -> None:
        self._workspace, self._models, self._files = workspace, models, files

    def _orders(self, models: Sequence[str]) -> list[_Order]:
        file = self._workspace.state.analyzed
        version, aspects = self._models.version, self._models.aspects_for
        return [_Order(file, name, version(name), aspects(name)) for name in models if file]

    def _unfinished(self, orders: list[_Order]) -> list[_Order]:
        results = [order.result_in(self._workspace.state) for order in orders]
        return [o for o, r in zip(orders, results, strict=True) if not (r and r.is_complete)]

    def key(self, models: Sequence[str]) -> tuple[object, ...]:
        """Changes whenever these models' results do."""
        state = self._workspace.state
        return checks_key(state.checks), *((o, o.result_in(state)) for o in self._orders(models))

    def is_unfinished(self, models: Sequence[str]) -> bool:
        return bool(self._unfinished(self._orders(models)))

    def results(self, models: Sequence[str]) -> dict[str, Analysis]:
        """Return what there is so far for each of these models, whole or in part."""
        found = [(order, self._load(order)) for order in self._orders(models)]
        return {order.model: self._checked(order, each) for order, each in found if each}

    def _checked(self, order: _Order, analysis: Analysis) -> Analysis:
        """Put the visitor's checks in place of the model's answers."""
        checks = self._workspace.state.checks

        def overrule() -> Analysis:
            corpus = with_checks(analysis.corpus, analysis.reviews, settled(checks))
            return analysis if corpus is analysis.corpus else replace(analysis, corpus=corpus)

        return self._workspace.cached(f"checked {self._slot(order)}", (analysis, checks), overrule)

    def current(self) -> Analysis:
        """Return the first model's analysis, for a click on what the page shows of it."""
        for analysis in self.results(self._models.selected[:1]).values():
            return analysis
        raise InputError("These reviews have not been analyzed with this model yet.")

    def _slot(self, order: _Order) -> str:
        return f"analysis {self._models.place(order.model)}"

    def _load(self, order: _Order) -> Analysis | None:
        workspace = self._workspace
        if (result := order.result_in(workspace.state)) is None:
            return None
        reviews, folder = self._files.analyzed(order.file), workspace.item(result.item)
        try:
            return workspace.cached(
                self._slot(order), (result.item, order.file), lambda: Analysis.load(folder, reviews)
            )
        except InputError:  # damaged: it is made again from the reviews
            workspace.update(lambda s: replace(s, results=_without(s.results, result)))
            return None

    def ensure(self, models: Sequence[str]) -> Task | None:
        """Start what these models have not finished, and return the task that concerns them.

        What was stopped, or failed, waits for `resume`.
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
        task = Task(f"{orders[0].model}: waiting to start", subject=orders)
        return tasks.start(ANALYZING, task, self._work, TURNS)

    def stop(self) -> None:
        """End every run, and keep what is done."""
        if task := self._workspace.tasks.running(ANALYZING):
            self._workspace.change(analysis_stopped=True)
            task.stopping.set()

    def resume(self) -> None:
        self._workspace.tasks.clear(ANALYZING)
        self._workspace.change(analysis_stopped=False)

    def _work(self, task: Task) -> None:
        for order in self._unfinished(task.subject):
            if self._is_wanted(order, task):
                self._run(order, task)

    def _is_wanted(self, order: _Order, task: Task) -> bool:
        """A run ends by itself once another model, file or list of aspects has taken its place."""
        return not task.stopping.is_set() and order in self._orders(self._models.selected)

    def _run(self, order: _Order, task: Task) -> None:
        workspace = self._workspace
        task.doing, task.share = f"{order.model}: getting ready", None
        analyzer = self._models.prepared(order.model)
        run = Run(analyzer, self._files.analyzed(order.file), self._load(order))
        for _ in run.steps():
            if not self._is_wanted(order, task):
                break
            done = f"{run.done:,} of {run.total:,} reviews"
            task.doing = f"{order.model}: {done}, {time_left(run.seconds_left)}"
            task.share = run.done / max(run.total, 1)
        analysis = run.analysis()
        with workspace.new_item() as item:
            analysis.save(item)
            result = Result(item.name, order.version, order.aspects, analysis.is_complete)

            def keep(state: State) -> State:
                versions = {*self._models.store.served, *(own.version for own in state.models)}
                if state.analyzed != order.file or order.version not in versions:
                    return state
                # What the selected models need is the last to make room.
                needed = [each.result_in(state) for each in self._orders(self._models.selected)]
                others = _without(state.results, order.result_in(state))
                others = tuple(sorted(others, key=needed.__contains__))
                return replace(state, results=(*others, result)[-MAX_RESULTS:])

            if order.model in self._models.selected:
                workspace.cached(self._slot(order), (result.item, order.file), lambda: analysis)
            workspace.update(keep)


def _without(results: tuple[Result, ...], dropped: Result | None) -> tuple[Result, ...]:
    return tuple(result for result in results if result != dropped)
