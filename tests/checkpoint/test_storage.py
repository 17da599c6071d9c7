import json
import shutil

import pytest
from safetensors.torch import load_file, save_file

from absa_demo import Analyzer, InputError
from tests.support.examples import TINY, numbers, zipped


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(TINY, tmp_path / "model")


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_format_1_opens_and_predicts_what_it_did_when_it_was_saved(tiny):
    expected = json.loads(TINY.with_suffix(".json").read_text("utf-8"))
    for text, scores in expected.items():
        assert numbers(tiny.predict(text)[0]) == pytest.approx(scores, abs=1e-4)


def test_saving_again_loses_nothing(tiny, tmp_path):
    tiny.save_pretrained(tmp_path / "again")
    again = Analyzer.from_pretrained(tmp_path / "again")
    assert again.config == tiny.config
    assert again.checkpoint.vocabulary == tiny.checkpoint.vocabulary
    assert (tmp_path / "again/model.safetensors").read_bytes() == (
        TINY / "model.safetensors"
    ).read_bytes()


def test_a_renamed_tensor_is_named(folder):
    tensors = {name: t.clone() for name, t in load_file(folder / "model.safetensors").items()}
    tensors["head.pills"] = tensors.pop("head.capsules")
    save_file(tensors, folder / "model.safetensors")
    with pytest.raises(InputError, match=r"head\.capsules is missing; head\.pills is unexpected"):
        Analyzer.from_pretrained(folder)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format_version": 99}, "version 99.*Upgrade"),
        ({"format": "other"}, "not an absa-demo checkpoint"),
        ({"aspects": ["a", "b", "c"]}, "has shape"),
        ({"threshold": 7}, "In threshold"),
        ({"architecture": {"head": "joint", "width": 10**7, "dropout": 0}}, "does not match"),
        ({"architecture": {"head": "future", "width": 4, "dropout": 0}}, "'future' model"),
    ],
)
def test_a_wrong_config_is_explained(folder, changes, cause):
    edit_config(folder, **changes)
    with pytest.raises(InputError, match=cause):
        Analyzer.from_pretrained(folder)


@pytest.mark.parametrize("name", ["config.json", "vocabulary.json", "model.safetensors"])
def test_a_damaged_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:40])
    with pytest.raises(InputError, match=name):
        Analyzer.from_pretrained(folder)


def test_a_zip_gives_up_only_the_checkpoints_own_files(tiny, write, tmp_path):
    files = {f"../my model/{name}": content for name, content in tiny.files("tiny").items()}
    archive = write("model.zip", zipped(files | {"../pytorch_model.bin": b"a pickle"}))
    assert Analyzer.from_pretrained(archive).config == tiny.config
    assert [path.name for path in tmp_path.iterdir()] == ["model.zip"]


def test_a_zip_that_unpacks_past_the_limit_is_refused(write):
    archive = write("large.zip", zipped({"model.safetensors": bytes(201_000_000)}))
    with pytest.raises(InputError, match="over 200 MB"):
        Analyzer.from_pretrained(archive)


def test_saving_never_replaces_other_files(tiny, write, tmp_path):
    notes = write("notes.txt", "mine")
    with pytest.raises(InputError, match="other files"):
        tiny.save_pretrained(tmp_path)
    assert notes.read_text() == "mine"


def test_a_file_managers_clutter_does_not_stop_a_save(tiny, folder):
    for name in (".DS_Store", "._config.json", "Thumbs.db"):
        (folder / name).write_bytes(b"")
    tiny.save_pretrained(folder)
    (folder / ".env").write_text("mine")
    with pytest.raises(InputError, match="other files"):
        tiny.save_pretrained(folder)


def test_sides_are_kept_and_those_of_format_1_are_inferred(tiny, folder):
    assert tiny.info.sides == {"positive": 1, "negative": -1}
    edit_config(folder, polarities=["keep", "-1"], sides={"keep": 1})
    Analyzer.from_pretrained(folder).save_pretrained(folder)
    assert json.loads((folder / "config.json").read_text())["sides"] == {"keep": 1, "-1": -1}


def test_a_failed_save_keeps_the_old_checkpoint(tiny, folder, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left")

    monkeypatch.setattr("pathlib.Path.write_bytes", full_disk)
    with pytest.raises(OSError, match="No space"):
        tiny.save_pretrained(folder)
    assert list(folder.parent.iterdir()) == [folder]
    assert Analyzer.from_pretrained(folder).config == tiny.config
