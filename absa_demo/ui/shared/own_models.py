"""A visitor's own models: download, rename, remove and publish any of them."""

from pathlib import Path

import gradio as gr

from absa_demo.schema import InputError
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.events import Events, Updates, View
from absa_demo.ui.shared.markup import Html, heading, notices, problem, tag
from absa_demo.ui.shared.widgets import html_block, shown

_HELP = "The Models tab loads a downloaded zip again, and the command takes it as --model."
_HOLDS = (
    "Before you publish: a model holds none of your sentences, but it does hold the names and "
    "hints of your aspects. One that was trained on a labelled file also lists that file's name "
    "and words. One that was updated from your checks lists none of your words."
)
_USE_THE_COMMAND = "Download the zip: `absa-demo push` takes it."


class OwnModels:
    def __init__(self, events: Events, tab: str) -> None:
        self._services = events.services
        with gr.Column(visible=False, elem_classes="panel", elem_id=f"{tab}-own") as self._box:
            html_block(heading("Your models", _HELP))
            with gr.Row(elem_classes="ask"):
                self._name = gr.Dropdown(label="Your model", filterable=False, interactive=True)
                events.download_button(
                    "Download the model (zip)", _download, [self._name], elem_classes="fit"
                )
            with gr.Accordion("Rename or remove", open=False), gr.Row(elem_classes="ask"):
                self._typed = gr.Textbox(label="New name", max_length=60, max_lines=1, scale=3)
                rename = gr.Button("Rename", scale=0, min_width=110)
                remove = gr.Button("Remove for good", variant="stop", scale=0, min_width=170)
            self._outcome = html_block(elem_id=f"{tab}-published")
            self._add_publishing(events)

        outputs = [self._box, self._name]
        events.follow(View(f"{tab}-own", f"#{tab}", _key, self.draw, outputs))
        renames, told = [rename.click, self._typed.submit], [self._typed, self._outcome]
        events.on(renames, self.rename, [self._name, self._typed], told, trigger_mode="once")
        events.on([remove.click], self.remove, [self._name], told, trigger_mode="once")

    def _add_publishing(self, events: Events) -> None:
        hosting = self._services.hosting
        if not (hosting.sign_in or hosting.private):
            return
        with gr.Accordion("Publish on the Hugging Face Hub", open=False):
            whose = "your Hub sign-in" if hosting.sign_in else "the token of `hf auth login`"
            html_block(tag("p.muted", f"This uses {whose}. {_HOLDS}"))
            with gr.Row(elem_classes="ask"):
                repo_id = gr.Textbox(label="Repository", placeholder="your-name/my-model", scale=3)
                private = gr.Checkbox(True, label="Private")
                button = gr.Button("Publish", scale=0)
        # Gradio hands a sign-in only to a function that asks for it by its type.
        signed_in = {"fn": self.publish_signed_in} if hosting.sign_in else {}
        inputs = [self._name, repo_id, private]
        events.on([button.click], publish_as_host, inputs, [self._outcome], queue=True, **signed_in)

    def draw(self, visitor: Visitor) -> Updates:
        own = visitor.models.own
        chosen = [name for name in visitor.models.selected if name in own] or own[-1:]
        return {
            self._box: shown(own),
            self._name: gr.update(choices=own, value=next(iter(chosen), None)),
        }

    def rename(self, visitor: Visitor, name: str, typed: str) -> Updates:
        try:
            new = visitor.models.rename(name, typed)
        except InputError as error:
            return {self._outcome: problem(error)}
        return {self._typed: "", self._outcome: notices([f"{name} is now {new}."], "done")}

    def remove(self, visitor: Visitor, name: str) -> Updates:
        visitor.models.remove(name)
        return {self._outcome: notices([f"{name} is removed."], "done")}

    def publish_signed_in(
        self,
        sent: dict[str, str],
        name: str,
        repo: str,
        private: bool,
        sign_in: gr.OAuthToken | None,
        request: gr.Request,
    ) -> Updates:
        # Without a token of the visitor's own, the Hub client would fall back on the host's.
        if sign_in is None or not sign_in.token:
            return {self._outcome: problem(f"You are not signed in. {_USE_THE_COMMAND}")}
        visitor = self._services.visitor(request, sent.get("secret"))
        return {self._outcome: _publish(visitor, name, repo, private, sign_in.token)}


def _key(visitor: Visitor) -> object:
    return visitor.models.own, visitor.models.selected


def _download(visitor: Visitor, folder: Path, name: str) -> Path:
    return visitor.models.write_zip(name, folder)


def publish_as_host(visitor: Visitor, name: str, repo_id: str, private: bool) -> Html:
    if not visitor.is_host:
        return problem(f"Only the host may publish here. {_USE_THE_COMMAND}")
    return _publish(visitor, name, repo_id, private, None)


def _publish(visitor: Visitor, name: str, repo_id: str, private: bool, token: str | None) -> Html:
    try:
        repo_id = str(repo_id or "").strip()
        url = visitor.models.publish(name, repo_id, private=bool(private), token=token)
    except InputError as error:
        return problem(error)
    return tag("p.notice.done", "Published at ", tag("a", url, href=url, target="_blank"))
