"""A visitor's own models: download, rename, remove and publish any of them."""

from pathlib import Path
from typing import Any

import gradio as gr

from absa_demo.schema import InputError
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.choices import Choices
from absa_demo.ui.shared.page import Page, Updates, add_html
from absa_demo.ui.shared.templates import render

_USE_THE_COMMAND = "Download the zip: `absa-demo push` takes it."


class Published(Choices):
    """The model that was published last. Only the server sets this, never a template."""

    version: str = ""
    url: str = ""


def add_own_models(page: Page, tab: str) -> None:
    hosting = page.services.hosting
    can_publish = hosting.sign_in or hosting.private
    publishing = gr.Accordion(
        "Publish on the Hugging Face Hub", open=False, visible=False, render=False
    )
    name = gr.Dropdown(label="Your model", filterable=False, interactive=True, render=False)

    def draw(visitor: Visitor) -> tuple[str, Updates]:
        models, published = visitor.models, Published.of(visitor)
        urls = {models.name_of(published.version): published.url}
        chosen = [each for each in models.selected if each in models.own] or models.own[-1:]
        html = render("train/own_models.html#model_list", models=models, urls=urls)
        return html, {
            publishing: gr.update(visible=can_publish and bool(models.own)),
            name: gr.update(choices=models.own, value=next(iter(chosen), None)),
        }

    page.view(f"{tab}-own", draw, _key, [publishing, name])
    page.actions(rename_model, remove_model)
    page.downloads(write_model)
    with publishing.render():
        add_html(render("train/own_models.html#publishing", is_signed=hosting.sign_in))
        with gr.Row(elem_classes="ask"):
            name.render()
            repo_id = gr.Textbox(label="Repository", placeholder="your-name/my-model", scale=2)
            private = gr.Checkbox(True, label="Private")
            button = gr.Button("Publish", scale=0)

    # Gradio hands a sign-in only to a function that asks for it by its type.
    def signed_in(
        request: gr.Request, sign_in: gr.OAuthToken | None, sent: Any, *form: Any
    ) -> Updates:
        return page.reply(request, sent, lambda visitor: publish_signed_in(sign_in, visitor, *form))

    options: dict[str, Any] = {"fn": signed_in} if hosting.sign_in else {}
    page.on(
        [button.click], publish_as_host, [name, repo_id, private], trigger_mode="once", **options
    )


def _key(visitor: Visitor) -> object:
    return visitor.models.own, visitor.models.selected, Published.of(visitor)


def rename_model(visitor: Visitor, name: str, new: str) -> str:
    return f"{name} is now {visitor.own_models.rename(name, new)}."


def remove_model(visitor: Visitor, name: str) -> str:
    visitor.own_models.remove(name)
    return f"{name} is removed."


def write_model(visitor: Visitor, folder: Path, name: str) -> Path:
    return visitor.own_models.write_zip(name, folder)


def publish_as_host(visitor: Visitor, name: str, repo_id: str, private: bool) -> str:
    if not visitor.is_host:
        raise InputError(f"Only the host may publish here. {_USE_THE_COMMAND}")
    return _publish(visitor, name, repo_id, private, None)


def publish_signed_in(
    sign_in: gr.OAuthToken | None, visitor: Visitor, name: str, repo_id: str, private: bool
) -> str:
    # Without a token of the visitor's own, the Hub client would fall back on the host's.
    if sign_in is None or not sign_in.token:
        raise InputError(f"You are not signed in. {_USE_THE_COMMAND}")
    return _publish(visitor, name, repo_id, private, sign_in.token)


def _publish(visitor: Visitor, name: str, repo_id: str, private: bool, token: str | None) -> str:
    repo_id = str(repo_id or "").strip()
    url = visitor.own_models.publish(name, repo_id, private=bool(private), token=token)
    Published.change(visitor, version=visitor.models.version(name), url=url)
    return f"{name} is published."
