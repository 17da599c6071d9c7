import json

import httpx2
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError

from absa_demo.checkpoint.locate import bundled_models
from tests.support.examples import PIZZA, TINY


@pytest.fixture(scope="module")
def client(app):
    return Client(app, verbose=False, analytics_enabled=False)


def test_one_text_a_batch_and_the_models(client, analyzer):
    answer, expected = client.predict(PIZZA, api_name="/analyze"), analyzer.predict(PIZZA)[0]
    assert answer.keys() == expected.to_dict().keys()
    probabilities = [result["probability"] for result in answer["aspects"]]
    assert probabilities == pytest.approx([r.probability for r in expected.aspects], abs=1e-4)
    batch = client.predict([PIZZA, ""], "joint-restaurants", api_name="/analyze_batch")
    assert [result["text"] for result in batch] == [PIZZA, ""]
    assert [model["name"] for model in client.predict(api_name="/models")] == list(bundled_models())


def test_plain_http(app):
    route = f"{app}/gradio_api/call/analyze"
    event = httpx2.post(route, json={"data": [PIZZA, "joint-restaurants"]}).json()["event_id"]
    stream = httpx2.get(f"{route}/{event}", timeout=60).text
    [answer] = json.loads(stream.partition("event: complete\ndata: ")[2])
    found = {r["aspect"]: r["polarity"] for r in answer["aspects"] if r["detected"]}
    assert found == {"food": "positive", "service": "negative"}


def test_one_call_gives_the_brief_form(app):
    sent = {"data": [PIZZA, "", "", True]}
    [answer] = httpx2.post(f"{app}/gradio_api/run/analyze", json=sent, timeout=60).json()["data"]
    assert answer.keys() == {"text", "aspects", "notes"}
    assert {r["aspect"]: r["polarity"] for r in answer["aspects"]} == {
        "food": "positive",
        "service": "negative",
    }


def test_only_the_three_endpoints_are_documented(app):
    info = httpx2.get(f"{app}/gradio_api/info", timeout=60).json()
    assert set(info["named_endpoints"]) == {"/analyze", "/analyze_batch", "/models"}
    assert not info["unnamed_endpoints"]


@pytest.mark.parametrize(
    ("endpoint", "arguments", "message"),
    [
        ("/analyze", [PIZZA, str(TINY)], "There is no model"),
        ("/analyze", [PIZZA, "checkpoints/joint-restaurants"], "not found on the Hub"),
        ("/analyze", ["a" * 50_001], "the limit is 50,000"),
        ("/analyze", [7], "not a string"),
        ("/analyze_batch", [["a"] * 1001], "at most 1,000 texts"),
    ],
)
def test_paths_and_bad_input_are_refused(client, hub, endpoint, arguments, message):
    with pytest.raises(AppError, match=message):
        client.predict(*arguments, api_name=endpoint)


def test_a_hub_id_is_fetched_without_the_hosts_token(client, hub, tiny):
    files = {path.name: path.read_bytes() for path in TINY.iterdir()}
    hub.add("me/open", files)
    hub.add("me/closed", files, settings={"private": True})
    answer = client.predict(PIZZA, "me/open", api_name="/analyze")
    assert tuple(result["aspect"] for result in answer["aspects"]) == tiny.aspects
    with pytest.raises(AppError, match="not found"):
        client.predict(PIZZA, "me/closed", api_name="/analyze")
    assert not any(token for _, _, token in hub.requests)


def test_auto_picks_a_model_and_says_so_and_an_empty_model_is_still_the_default(app_with_base):
    def ask(*arguments):
        sent = {"data": arguments}
        answer = httpx2.post(f"{app_with_base}/gradio_api/run/analyze", json=sent, timeout=120)
        [result] = answer.json()["data"]
        return {found["aspect"]: found["polarity"] for found in result["aspects"]}, result["notes"]

    text = "The bed was wonderfully comfortable, but the receptionist was rude."
    verdicts, notes = ask(text, "auto")
    assert (verdicts["bed"], verdicts["staff"]) == ("positive", "negative")
    assert "hotel" in notes[0]
    assert set(ask(text, "auto", "bed; staff")[0]) == {"bed", "staff"}
    assert "ambience" in ask(text, "")[0]
