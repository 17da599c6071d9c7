"""All the texts here are model-written."""

import json
from dataclasses import replace

import pandas as pd
import pytest

from absa_demo import Analyzer, InputError, suggest_aspects
from absa_demo.aspects.named import FIRST_PASS, read_aspects
from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL, bundled_configs
from tests.support.examples import NAMED

STAYS = [
    "The bed was far too soft, and the pillows were flat.",
    "Our hotel room was spacious\u2028and quiet.",
    "The receptionist was rude. The sauna was wonderful.",
    "The sauna is great after a day of walking.",
    "The sauna was closed all week.",
    "Great location, five minutes from the station. The staff were friendly.",
    "Breakfast was excellent. It is the best hotel in town!",
    "The sauna was far too cool.",
]
GERMAN = ["Das Zimmer war schmutzig und das Bett viel zu hart.", "Das Frühstück war sehr gut."]


@pytest.fixture
def eager(hub, offer_base):
    """A model with random weights that finds every aspect everywhere."""
    offer_base()
    checkpoint = Analyzer.from_pretrained(NAMED, device="cpu").checkpoint
    config = replace(checkpoint.config, threshold=1e-30)
    return Analyzer(replace(checkpoint, config=config), "eager", "cpu")


def test_a_list_a_table_and_a_file_give_the_same(eager, tmp_path):
    frame = pd.DataFrame({"review": STAYS})
    frame.to_csv(path := tmp_path / "a.csv", index=False)
    found = suggest_aspects([*STAYS, None, ""], analyzer=eager)
    assert 0 < len(found) <= 15
    assert found == suggest_aspects(frame, analyzer=eager) == suggest_aspects(path, analyzer=eager)
    assert all(any(each.example in text for text in STAYS) for each in found)
    assert eager.with_aspects(found).aspects == tuple(each.aspect for each in found)


def test_the_commands_output_is_a_list_of_aspects(eager, command, write, tmp_path):
    eager.save_pretrained(tmp_path / "model")
    path = write("a.jsonl", "\n".join(json.dumps({"text": text}) for text in STAYS))
    options = ("suggest", "--file", path, "--model", tmp_path / "model")
    status, output, notes = command(*options)
    assert (status, FIRST_PASS in notes) == (0, True)
    records = json.loads(command(*options, "--json")[1])
    assert set(records[0]) == {"aspect", "share", "example", "hints"}
    saved = read_aspects(write("aspects.txt", output))
    assert [aspect.name for aspect in saved] == [record["aspect"] for record in records]


def test_what_cannot_be_read_is_refused(eager, tiny):
    with pytest.raises(InputError, match="fixed aspects"):
        suggest_aspects(STAYS, analyzer=tiny)
    with pytest.raises(InputError, match="are in German"):
        suggest_aspects(GERMAN, analyzer=eager)
    with pytest.raises(InputError, match="no reviews"):
        suggest_aspects([], analyzer=eager)
    assert suggest_aspects(["Good.", "Great!", "👍"], analyzer=eager) == []


def test_a_multilingual_model_picks_a_ready_list(eager):
    config = replace(eager.config, language="mul", languages=("en", "de"))
    multilingual = Analyzer(replace(eager.checkpoint, config=config), "multilingual", "cpu")
    assert 6 <= len(suggest_aspects(GERMAN, analyzer=multilingual)) <= 12


@pytest.mark.skipif(ANY_ASPECT_MODEL not in bundled_configs(), reason="the model is not bundled")
def test_the_bundled_model_proposes_listed_aspects_and_the_reviews_own(bundled):
    found = suggest_aspects(STAYS, analyzer=bundled(ANY_ASPECT_MODEL))
    names = {each.aspect for each in found}
    assert {"bed", "staff", "location"} <= names
    assert not names & {"great", "best", "hotel", "receptionist", "wifi"}
