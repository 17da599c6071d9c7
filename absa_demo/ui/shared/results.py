"""What the Reviews and Words tabs share: the state of the run, and whose results these are."""

import gradio as gr

from absa_demo.analysis.analysis import Analysis
from absa_demo.data.reviews.rows import describe_account
from absa_demo.server.reviews.analyses import ANALYZING
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.events import Events, Updates, View
from absa_demo.ui.shared.markup import Html, join, notices, tag
from absa_demo.ui.shared.widgets import html_block, shown, task_status

INVENTED = "These reviews are invented: a language model wrote them, about no real restaurant."


def results_key(visitor: Visitor, models: int) -> object:
    is_offered = visitor.state.offered == visitor.state.analyzed
    return visitor.analyses.key(visitor.models.selected[:models]), is_offered, visitor.state.filter


def account_of(visitor: Visitor, results: dict[str, Analysis]) -> Html:
    """Name the file, and say for each model how much of it was analyzed."""
    is_sample = visitor.state.analyzed and visitor.state.analyzed.upload is None
    lines = [
        tag(
            "p.account",
            tag("strong", r.reviews.name),
            f", by {name}. ",
            describe_account((r.whole or r).account),
        )
        for name, r in results.items()
    ]
    notes = {note: None for r in results.values() for note in r.notes_about("file", "model")}
    # An offer stands above the results, in place of the note that was written for the command.
    if visitor.state.offered == visitor.state.analyzed and (misfit := visitor.aspects.misfit()):
        notes.pop(misfit.note, None)
    return join([*lines, notices([INVENTED] if is_sample else []), notices(notes)])


class RunStatus:
    """Starts the analyses that an open tab needs, and shows how they go."""

    def __init__(self, events: Events, tab: str, models: int) -> None:
        self._models = models
        with gr.Row(visible=False, elem_classes="status") as self._row:
            self._bar = html_block(scale=5)
            self._stop = gr.Button("Stop", variant="stop", scale=0, min_width=110)
            self._resume = gr.Button("Continue", variant="primary", scale=0, min_width=130)
        outputs = [self._row, self._bar, self._stop, self._resume]
        events.follow(View(f"{tab}-run", f"#{tab}", self._key, self.draw, outputs))
        events.on([self._stop.click], lambda visitor: visitor.analyses.stop())
        events.on([self._resume.click], lambda visitor: visitor.analyses.resume())

    def _key(self, visitor: Visitor) -> object:
        results = visitor.analyses.key(visitor.models.selected[: self._models])
        return results, visitor.state.analysis_stopped, visitor.tasks.report(ANALYZING)

    def draw(self, visitor: Visitor) -> Updates:
        names = visitor.models.selected[: self._models]
        task = visitor.analyses.ensure(names)
        is_running = bool(task and task.is_running)
        stopped = notices(["Stopped. What is shown covers only the reviews analyzed so far."])
        return {
            self._row: shown(visitor.analyses.is_unfinished(names)),
            self._bar: task_status(task) if task else stopped,
            self._stop: shown(is_running),
            self._resume: gr.update(
                visible=not is_running, value="Try again" if task else "Continue"
            ),
        }
