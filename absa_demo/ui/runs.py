"""Runs the chosen models over a visitor's reviews, once, for the Reviews and Words tabs."""

from collections.abc import Iterator
from typing import Any

import gradio as gr

from absa_demo.insights.run import Run
from absa_demo.ui.reviews.tab import ReviewsTab
from absa_demo.ui.shared.context import Pickers, Services, Updates, chosen_models, on
from absa_demo.ui.shared.markup import progress, time_left
from absa_demo.ui.visitors import Visitor
from absa_demo.ui.words.tab import WordsTab


class Runs:
    def __init__(
        self,
        services: Services,
        pickers: Pickers,
        reviews: ReviewsTab,
        words: WordsTab,
    ) -> None:
        self._services, self._reviews, self._words = services, reviews, words
        self._statuses = [reviews.status, words.status]
        inputs: list[Any] = [pickers.model, pickers.second, pickers.open_tab]
        outputs = [*reviews.view.outputs, *words.outputs]
        outputs += [output for status in self._statuses for output in status.outputs]

        # One event for every cause, so that a visitor never has two runs at once.
        triggers = [control.change for control in (*inputs, reviews.confirmed)]
        samples = [reviews.sample.click, words.sample.click]
        on(samples, reviews.use_sample, [], reviews.outputs, queue=True)
        on([reviews.start.click], reviews.confirm, [], reviews.outputs, queue=True)
        on(triggers, self.show, inputs, outputs, concurrency_limit=8)
        on([status.stop.click for status in self._statuses], self.stop)

    def stop(self, request: gr.Request) -> None:
        self._services.visitor(request).stop_analysis.set()

    def show(self, model: str, second: str, tab: str, request: gr.Request) -> Iterator[Updates]:
        """Bring the open tab up to date, running only the models that have not run yet."""
        visitor = self._services.visitor(request)
        if tab not in ("reviews", "words") or not visitor.reviews:
            yield gr.skip()
            return
        names = chosen_models(model, second if tab == "words" else None)
        for name in names:
            if name not in visitor.results:
                yield from self._run(name, visitor, request, keep=chosen_models(model, second))
        if not all(name in visitor.results for name in names):  # another file has taken over
            yield self._status(None)
            return
        results = {name: visitor.result(name) for name in names}
        updates = self._status(None)
        if visitor.needs_drawing(tab, list(results.values())):
            view = (
                self._words.draw(results)
                if tab == "words"
                else self._reviews.view.draw(results[model])
            )
            updates |= view
        yield updates

    def _run(
        self, name: str, visitor: Visitor, request: gr.Request, keep: list[str]
    ) -> Iterator[Updates]:
        reviews = visitor.reviews
        assert reviews is not None
        results = visitor.results = {n: r for n, r in visitor.results.items() if n in keep}
        visitor.stop_analysis.clear()
        run = Run(self._services.model(name, request), reviews)
        yield self._status(progress(0, f"{name}: starting on {run.total:,} reviews"))
        for _ in run.steps():
            if visitor.stop_analysis.is_set():
                break
            text = f"{name}: {run.done:,} of {run.total:,} reviews, {time_left(run.seconds_left)}"
            yield self._status(progress(run.done / run.total, text))
        results[name] = run.analysis()

    def _status(self, bar: str | None) -> Updates:
        return {key: value for status in self._statuses for key, value in status.show(bar).items()}
