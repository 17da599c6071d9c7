"""The top of the Reviews tab: what to fix, what changed, the groups, and the report."""

from functools import partial

import gradio as gr

from absa_demo.server.reviews.issues import FINDING
from absa_demo.server.visitor import Visitor
from absa_demo.ui.reviews.cards import over_time, overview, tiles
from absa_demo.ui.reviews.drawer import drawer
from absa_demo.ui.reviews.editor import IssueEditor
from absa_demo.ui.reviews.exports import export_report
from absa_demo.ui.reviews.groups import group_table
from absa_demo.ui.shared.events import Events, Pick, Updates, View
from absa_demo.ui.shared.opened import Opened
from absa_demo.ui.shared.passages import offset_of
from absa_demo.ui.shared.results import account_of, results_key
from absa_demo.ui.shared.widgets import html_block, shown, task_status


class FindingsView:
    def __init__(self, events: Events) -> None:
        message, self._account = html_block(), html_block()
        self._opened = Opened("findings-opened", _drawer)
        IssueStatus(events)
        with gr.Column(visible=False, elem_id="findings") as self._box:
            with gr.Row(elem_classes="headline"):
                self._tiles = html_block(scale=1, min_width=320)
                write = partial(export_report, ending="report.html")
                events.download_button(
                    "Download the report", write, variant="primary", elem_classes="fit"
                )
            self._overview = html_block()
            IssueEditor(events)
            self._time = html_block()
            self._groups = html_block(elem_id="groups")
            self._drawer = html_block(elem_id="drawer")
        outputs = [
            self._box,
            self._account,
            self._tiles,
            self._overview,
            self._time,
            self._groups,
            self._drawer,
        ]
        self.view = events.follow(
            View("findings", "#reviews", _key, self.draw, outputs, message=message)
        )
        events.on_pick("#findings", self.open_finding, outputs=[self._drawer, self._groups])

    def draw(self, visitor: Visitor) -> Updates:
        results = visitor.analyses.results(visitor.models.selected[:1])
        updates: Updates = {
            self._account: account_of(visitor, results) if results else "",
            self._drawer: "",
        }
        analysis = visitor.issues.current()
        if analysis is None or not (findings := analysis.findings).reviews:
            return updates | {self._box: shown(False)}
        return updates | {
            self._box: shown(True),
            self._tiles: tiles(findings),
            self._overview: overview(findings),
            self._time: over_time(findings),
            self._groups: group_table(findings),
            self._drawer: self._opened.again(visitor),
        }

    def open_finding(self, visitor: Visitor, sent: Pick) -> Updates:
        if sent.get("close"):
            self._opened.close(visitor)
            return {self._drawer: ""}
        if "sort" in sent:
            findings = visitor.issues.required().findings
            order = str(sent["sort"]), bool(sent.get("reverse"))
            return {self._groups: group_table(findings, *order, offset_of(sent))}
        return {self._drawer: self._opened.open(visitor, sent)}


def _drawer(visitor: Visitor, sent: Pick) -> str:
    return drawer(visitor.issues.required().findings, sent)


def _key(visitor: Visitor) -> object:
    return results_key(visitor, models=1), visitor.issues.key()


class IssueStatus:
    """Starts the reading for issues when it is due, and shows how it goes."""

    def __init__(self, events: Events) -> None:
        with gr.Row(visible=False, elem_classes="status") as self._row:
            self._bar = html_block(scale=5)
            self._skip = gr.Button("Skip", scale=0, min_width=110)
            self._resume = gr.Button("Find finer issues", scale=0, min_width=170)
        outputs = [self._row, self._bar, self._skip, self._resume]
        events.follow(View("issues-run", "#reviews", self._key, self.draw, outputs))
        events.on([self._skip.click], lambda visitor: visitor.issues.skip())
        events.on([self._resume.click], lambda visitor: visitor.issues.resume())

    def _key(self, visitor: Visitor) -> object:
        return visitor.issues.key(), visitor.tasks.report(FINDING)

    def draw(self, visitor: Visitor) -> Updates:
        task = visitor.issues.ensure()
        is_running = bool(task and task.is_running)
        return {
            self._row: shown(visitor.issues.is_unfinished),
            self._bar: task_status(task) if is_running else "",  # the findings say why it failed
            self._skip: shown(is_running),
            self._resume: shown(not is_running),
        }
