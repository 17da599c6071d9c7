"""Renames, merges, dismisses and adds issues."""

from functools import partial

import gradio as gr

from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.events import Events, Updates, View
from absa_demo.ui.shared.markup import Html, tag
from absa_demo.ui.shared.widgets import among, html_block

_ADD_HELP = "A name, and after a colon some words that customers use for it."


class IssueEditor:
    def __init__(self, events: Events) -> None:
        button = partial(gr.Button, scale=0, min_width=110)
        with gr.Accordion(
            "Rename, merge, dismiss or add issues", open=False, elem_id="issue-editor"
        ):
            with gr.Row(elem_classes="ask"):
                self._issue = gr.Dropdown(label="Issue", interactive=True)
                dismiss = button("Dismiss")
            with gr.Row(elem_classes="ask"):
                self._name = gr.Textbox(label="Its new name", max_lines=1)
                rename = button("Rename")
            with gr.Row(elem_classes="ask"):
                self._into = gr.Dropdown(label="The issue that it belongs with", interactive=True)
                merge = button("Merge")
            with gr.Row(elem_classes="ask"):
                example = "Broken card reader: card machine, contactless"
                self._new = gr.Textbox(
                    label="An issue of your own", info=_ADD_HELP, placeholder=example, max_lines=1
                )
                add = button("Add")
            with gr.Row(elem_classes="status"):
                self._edits = html_block(scale=5)
                self._undo = button("Undo")
        chosen = [self._issue, self._into]
        outputs = [self._edits, self._undo]
        events.follow(View("issue-editor", "#reviews", _key, self.draw, outputs, chosen))
        # What was typed is cleared only if it was taken.
        events.on(
            [rename.click, self._name.submit],
            self.rename_issue,
            [self._issue, self._name],
            [self._issue, self._name],
            trigger_mode="once",
        )
        events.on(
            [add.click, self._new.submit],
            self.add_issue,
            [self._new],
            [self._new],
            trigger_mode="once",
        )
        events.on(
            [merge.click],
            lambda visitor, *names: visitor.issues.merge(*names),
            chosen,
            trigger_mode="once",
        )
        events.on(
            [dismiss.click],
            lambda visitor, name: visitor.issues.dismiss(name),
            [self._issue],
            trigger_mode="once",
        )
        events.on([self._undo.click], lambda visitor: visitor.issues.undo(), trigger_mode="once")

    def draw(self, visitor: Visitor, issue: str, into: str) -> Updates:
        if (analysis := visitor.issues.current()) is None:
            return {}
        found = (analysis.whole or analysis).findings
        choices = [
            (each.name, each.name) for each in (*found.commonest, *found.harms, *found.loved)
        ]
        return {
            self._issue: gr.update(choices=choices, value=among(issue, choices) or None),
            self._into: gr.update(choices=choices, value=among(into, choices) or None),
            self._edits: _describe(visitor, {name for name, _ in choices}),
            self._undo: gr.update(interactive=bool(visitor.state.issue_edits)),
        }

    def rename_issue(self, visitor: Visitor, issue: str, name: str) -> Updates:
        visitor.issues.rename(issue, name)
        return {self._name: ""}

    def add_issue(self, visitor: Visitor, entry: str) -> Updates:
        visitor.issues.add(entry)
        return {self._new: ""}


def _key(visitor: Visitor) -> object:
    return visitor.issues.key()


def _describe(visitor: Visitor, found: set[str]) -> Html:
    edits = visitor.issues.edits
    renamed, is_reading = dict(edits.renamed), visitor.issues.is_unfinished
    lines = [f"“{old}” counts as “{new}”." for old, new in edits.renamed if old != new]
    lines += [f"“{renamed.get(name, name)}” is dismissed." for name in edits.dismissed]
    for name in (theme.name for theme in edits.added_themes if theme.name not in edits.dismissed):
        is_absent = renamed.get(name, name) not in found and not is_reading
        lines.append(f"“{name}” is added{', and no review has it' * is_absent}.")
    return tag("p.muted", " ".join(dict.fromkeys(lines)) or "Nothing is edited yet.")
