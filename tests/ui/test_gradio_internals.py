"""What ui/gradio_internals.py assumes of Gradio, on a real server."""

import os
from pathlib import Path

import gradio as gr
import httpx2
import pytest

from absa_demo.ui.gradio_internals import BlocksWithDefaults, delete_copies, forget_sessions


@pytest.fixture(scope="module")
def blocks(tmp_path_factory):
    def analyze(text: str, model: str = "") -> str:
        return text + model

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADIO_TEMP_DIR", str(tmp_path_factory.mktemp("gradio")))
        with BlocksWithDefaults(analytics_enabled=False) as blocks:
            box = gr.Textbox()
            box.submit(lambda text: text, box, box, api_name="echo")
            gr.api(analyze, api_name="analyze")
            gr.api(analyze, api_name="untouched")
        blocks.launch(
            server_name="127.0.0.1", prevent_thread_lock=True, quiet=True, _frontend=False
        )
    yield blocks
    blocks.close(verbose=False)


def post(blocks, path, **content):
    return httpx2.post(f"{blocks.local_url}gradio_api/{path}", timeout=60, **content)


def test_an_argument_can_be_left_out_only_with_our_help(blocks):
    assert post(blocks, "run/analyze", json={"data": ["Soup."]}).json()["data"] == ["Soup."]
    assert post(blocks, "run/untouched", json={"data": ["Soup."]}).is_error


def test_a_session_holds_users_text_until_it_is_forgotten(blocks):
    def is_held():  # Gradio names a file that it has written the session to
        address = f"{blocks.local_url}gradio_api/deep_link?session_hash=mine"
        return bool(httpx2.get(address, timeout=60).json())

    post(blocks, "run/echo", json={"data": ["Private."], "session_hash": "mine"})
    forget_sessions(blocks, seconds=300)
    assert is_held()
    forget_sessions(blocks, seconds=0)
    assert not is_held()


def test_old_uploads_go_with_their_folders_and_new_ones_stay(blocks):
    old, new, gone = (
        Path(post(blocks, "upload", files={"files": ("reviews.csv", text)}).json()[0])
        for text in ("Old.", "New.", "Gone.")
    )
    os.utime(old, (0, 0))
    gone.unlink()
    delete_copies(blocks, seconds=300)
    assert (old.parent.exists(), gone.parent.exists(), new.exists()) == (False, False, True)
