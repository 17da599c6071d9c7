"""What a host allows, and whose token publishes."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from absa_demo import InputError
from absa_demo.server.store import ModelStore
from absa_demo.ui.hosting import Hosting
from absa_demo.ui.services import SECRET_HEADER, Services
from absa_demo.ui.train.own_models import publish_as_host, publish_signed_in
from tests.support.browser import open_tab
from tests.support.examples import TINY
from tests.support.server import free_port, running_app, wait_until


def request(client="127.0.0.1", **headers):
    headers = {k.replace("_", "-"): v for k, v in headers.items()}
    headers = {"host": "127.0.0.1:7860", SECRET_HEADER: "a" * 64} | headers
    return SimpleNamespace(client=SimpleNamespace(host=client), headers=headers)


@pytest.fixture
def with_a_model(hub, monkeypatch, tmp_path):
    """The services of a server on which the sender of a request has a model."""
    monkeypatch.setenv("HF_TOKEN", "hf_host")
    servers = []

    def with_a_model(hosting, sent):
        hosting = replace(hosting, folder=tmp_path / "workspaces")
        servers.append(services := Services(ModelStore([str(TINY)]), hosting))
        visitor = services.visitor(sent)
        visitor.own_models.load_zip(Path(shutil.make_archive(tmp_path / "mine", "zip", TINY)))
        wait_until(lambda: not visitor.tasks.busy)
        return services

    yield with_a_model
    for services in servers:
        services.close()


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
def test_a_visitor_never_publishes_with_the_hosts_token(with_a_model, hub, hosting, sent):
    services = with_a_model(hosting, sent)
    with pytest.raises(InputError, match="Only the host"):
        publish_as_host(services.visitor(sent), "mine", "me/mine", False)
    assert services.workspaces_of(sent).keep_seconds == 4 * 3600
    assert hub.requests == []


def test_on_a_space_only_the_visitors_sign_in_publishes(with_a_model, hub):
    services = with_a_model(Hosting(private=False, sign_in=True), request())
    visitor = services.visitor(request())
    with pytest.raises(InputError, match="not signed in"):
        publish_signed_in(None, visitor, "mine", "me/mine", False)
    assert hub.requests == []
    sign_in = SimpleNamespace(token="hf_visitor")
    assert "is published" in publish_signed_in(sign_in, visitor, "mine", "me/mine", False)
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


WITHOUT_TUNNEL = """
import gradio.networking, signal
from absa_demo import cli
from absa_demo.ui.services import Services
def stop(self, blocks):
    print(blocks.local_url, "shared:", blocks.share, "private:", self.hosting.private)
    signal.raise_signal(signal.SIGTERM)
gradio.networking.setup_tunnel, Services.keep_tidy = lambda **_: "http://127.0.0.1", stop
raise SystemExit(cli.main())
"""


def test_the_app_starts_privately_in_a_hosted_notebook_behind_a_proxy():
    unreachable = f"http://127.0.0.1:{free_port()}"
    variables = {"KAGGLE_KERNEL_RUN_TYPE": "Interactive", "GRADIO_DEBUG": "1"}
    variables |= {"http_proxy": unreachable, "no_proxy": "", "NO_PROXY": ""}
    options = ["serve", "--model", TINY, "--port", str(free_port())]
    command = [sys.executable, "-c", WITHOUT_TUNNEL, *options]
    said = subprocess.check_output(command, env=os.environ | variables, text=True, timeout=120)
    assert "shared: False private: True" in said


def test_the_page_works_where_the_server_does_not_know_its_own_scheme(app, visit):
    page = visit()

    def as_behind_a_proxy(route):
        text = route.fetch().text()
        assert f'"root":"{app}"' in text
        route.fulfill(
            body=text.replace(f'"root":"{app}"', f'"root":"{app.replace("http", "https")}"'),
            content_type="text/html",
        )

    page.route(f"{app}/", as_behind_a_proxy)
    page.reload()
    expect(page.locator(".card").first).to_be_visible()


def test_the_app_starts_without_a_missing_model_and_with_training_off(visit, hub):
    variables = {"ABSA_DEMO_MODELS": "me/gone,joint-restaurants", "ABSA_DEMO_TRAINING": "off"}
    with running_app(**variables) as url:
        page = visit(url)
        expect(page.get_by_text("could not be loaded: me/gone.")).to_be_visible()
        expect(open_tab(page, "Train")).to_contain_text("Training is turned off")
        page.close()
