"""Taking a trained model away: as a zip, or to the Hub."""

import shutil
from pathlib import Path

import gradio as gr

from absa_demo.schema import InputError
from absa_demo.ui.shared.context import Services, on
from absa_demo.ui.shared.markup import heading, problem, tag
from absa_demo.ui.shared.widgets import download_button, html_block


class Sharing:
    def __init__(self, services: Services) -> None:
        self._services = services
        hosting = services.hosting
        html_block(
            heading("Keep it", "It is deleted when you leave. The Models tab loads a zip again.")
        )
        download_button("Download the model (zip)", self.download, fit=True)
        if not (hosting.sign_in or hosting.private):
            return
        with gr.Accordion("Publish on the Hugging Face Hub", open=False):
            whose = "your Hub sign-in" if hosting.sign_in else "the token of `hf auth login`"
            html_block(
                tag("p.muted", f"This uses {whose}. A model lists the words of its training texts.")
            )
            with gr.Row(elem_classes="ask"):
                repo_id = gr.Textbox(label="Repository", placeholder="your-name/my-model", scale=3)
                private = gr.Checkbox(True, label="Private")
                button = gr.Button("Publish", scale=0)
            outcome = html_block(elem_id="published")
        publish = self.publish_signed_in if hosting.sign_in else self.publish_as_host
        on([button.click], publish, [repo_id, private], [outcome], queue=True, show_progress="full")

    def _folder(self, request: gr.Request) -> Path:
        visitor = self._services.visitor(request)
        folder = visitor.models.get(visitor.trained or "")
        if folder is None:
            raise InputError("Train a model first.")
        return folder

    def download(self, request: gr.Request) -> str:
        folder = self._folder(request)
        path = self._services.visitor(request).new_download(folder.name)
        return shutil.make_archive(str(path), "zip", folder.parent, folder.name)

    def publish_as_host(self, repo_id: str, private: bool, request: gr.Request) -> str:
        if not self._services.hosting.is_host(request):
            return problem(
                "Only the host may publish here. Download the zip: `absa-demo push` takes it."
            )
        return self._publish(repo_id, private, None, request)

    def publish_signed_in(
        self, repo_id: str, private: bool, sign_in: gr.OAuthToken | None, request: gr.Request
    ) -> str:
        # Without a token of the visitor's own, the Hub client would fall back on the host's.
        if sign_in is None or not sign_in.token:
            return problem("You are not signed in. Download the zip: `absa-demo push` takes it.")
        return self._publish(repo_id, private, sign_in.token, request)

    def _publish(self, repo_id: str, private: bool, token: str | None, request: gr.Request) -> str:
        try:
            analyzer = self._services.store.own(self._folder(request))
            url = analyzer.push_to_hub((repo_id or "").strip(), private=private, token=token)
        except InputError as error:
            return problem(error)
        return tag("p.notice.done", "Published at ", tag("a", url, href=url, target="_blank"))
