"""What a host allows, and whose token publishes."""

import shutil
from types import SimpleNamespace

import gradio as gr
import pytest
from playwright.sync_api import expect

from absa_demo import InputError
from absa_demo.hosting.store import ModelStore
from absa_demo.ui.hosting import Hosting
from absa_demo.ui.shared.context import Services
from absa_demo.ui.train.sharing import Sharing
from tests.support.browser import open_tab
from tests.support.examples import TINY
from tests.support.server import running_app


def request(client="127.0.0.1", **headers):
    headers = {"host": "127.0.0.1:7860"} | {k.replace("_", "-"): v for k, v in headers.items()}
    return SimpleNamespace(client=SimpleNamespace(host=client), headers=headers, session_hash="a")


@pytest.fixture
def sharing(hub, monkeypatch):
    """The publishing handlers of a visitor who has trained a model."""
    monkeypatch.setenv("HF_TOKEN", "hf_host")
    servers = []

    def sharing(hosting):
        servers.append(services := Services(ModelStore([str(TINY)]), hosting))
        visitor = services.visitor(request())
        visitor.trained = "mine"
        services.adopt(visitor, "mine", shutil.copytree(TINY, visitor.new_folder() / "mine"))
        with gr.Blocks(analytics_enabled=False):
            return Sharing(services)

    yield sharing
    for services in servers:
        services.visitors.close()


@pytest.mark.parametrize(
    ("hosting", "sent"),
    [
        (Hosting(private=False), request()),
        (Hosting(), request(client="192.0.2.7")),
        (Hosting(), request(x_forwarded_for="192.0.2.7")),
        (Hosting(), request(host="demo.example")),
        (Hosting(), request(origin="https://demo.example")),
    ],
)
def test_a_visitor_never_publishes_with_the_hosts_token(sharing, hub, hosting, sent):
    assert "Only the host" in sharing(hosting).publish_as_host("me/mine", False, sent)
    assert hub.requests == []


def test_on_a_space_only_the_visitors_sign_in_publishes(sharing, hub):
    space = sharing(Hosting(private=False, on_space=True, sign_in=True))
    assert "not signed in" in space.publish_signed_in("me/mine", False, None, request())
    assert hub.requests == []
    sign_in = SimpleNamespace(token="hf_visitor")
    assert "Published" in space.publish_signed_in("me/mine", False, sign_in, request())
    assert {token for _, _, token in hub.requests} == {"hf_visitor"}


def test_the_environment_sets_the_limits(monkeypatch):
    assert Hosting.from_environment("127.0.0.1").private
    assert not Hosting.from_environment("0.0.0.0").private
    monkeypatch.setenv("SPACE_ID", "me/demo")
    monkeypatch.setenv("ABSA_DEMO_MAX_TRAINING_TEXTS", "500")
    space = Hosting.from_environment("127.0.0.1")
    assert (space.private, space.training.max_texts, space.training.max_seconds) == (
        False,
        500,
        600,
    )
    monkeypatch.setenv("ABSA_DEMO_TRAINING", "maybe")
    with pytest.raises(InputError, match="must be on or off"):
        Hosting.from_environment("127.0.0.1")


def test_the_app_starts_without_a_missing_model_and_with_training_off(visit, hub):
    variables = {"ABSA_DEMO_MODELS": "me/gone,joint-restaurants", "ABSA_DEMO_TRAINING": "off"}
    with running_app(**variables) as url:
        page = visit(url)
        expect(page.get_by_text("could not be loaded: me/gone.")).to_be_visible()
        expect(open_tab(page, "Train")).to_contain_text("Training is turned off")
        page.close()
