"""The released HTTP endpoints. See pins.py: their results are never re-recorded."""

import json
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError

from tests.released.pins import MODEL, TEXTS, pinned
from tests.support.server import running_app


def test_endpoints():
    with running_app("--model", MODEL, "--device", "cpu") as url:
        call = Client(url, verbose=False).predict
        pinned("models", call(api_name="/models")[0])
        pinned("predict", [call(text, api_name="/analyze") for text in TEXTS])
        pinned("predict", call(texts=TEXTS, model="format-1", api_name="/analyze_batch"))
        assert len(call([""] * 1000, "", api_name="/analyze_batch")) == 1000
        with pytest.raises(AppError):
            call(text=TEXTS[0], model=str(MODEL), api_name="/analyze")

        address, fetch = f"{url}/gradio_api/call/analyze", build_opener(ProxyHandler({})).open
        body = json.dumps({"data": [TEXTS[0], ""]}).encode()
        with fetch(Request(address, body, {"Content-Type": "application/json"})) as reply:
            event = reply.read().decode().split('"')[3]
        with fetch(f"{address}/{event}") as reply:
            result = json.loads(reply.read().decode().rpartition("data: ")[2])
        assert result == [call(text=TEXTS[0], model="format-1", api_name="/analyze")]

        # The second release added the brief form, more about each model, and a call with no queue.
        [served] = call(api_name="/models")
        assert (served["languages"], served["takes_names"]) == ([served["language"]], False)
        brief = call(text=TEXTS[0], brief=True, api_name="/analyze")
        assert set(brief) == {"text", "notes", "aspects"}
        assert call(texts=TEXTS[:1], aspects="", brief=True, api_name="/analyze_batch") == [brief]
        body = json.dumps({"data": [TEXTS[0], "", "", True]}).encode()
        direct = Request(
            f"{url}/gradio_api/run/analyze", body, {"Content-Type": "application/json"}
        )
        with fetch(direct) as reply:
            assert json.load(reply)["data"][0] == brief
