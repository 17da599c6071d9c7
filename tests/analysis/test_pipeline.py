"""The command reads a part at a time, and must give what the page gives from a whole table."""

import json
import os
import subprocess
import sys
import tracemalloc

import pandas as pd
import pytest

from absa_demo import InputError, analyze
from absa_demo.data.files.export import write_table
from absa_demo.data.reviews.reviews import stream_reviews
from absa_demo.data.sample import sample_reviews
from tests.support.examples import TINY


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr("absa_demo.data.files.tables._BATCH_ROWS", 17)
    monkeypatch.setattr("absa_demo.data.reviews.rows._PART_ROWS", 17)
    monkeypatch.setattr("absa_demo.data.files.tables._SAMPLE_ROWS", 40)


def saved(path):
    """The sample, with duplicates of its first rows at the far end, and an empty row."""
    frame = sample_reviews().frame
    write_table(pd.concat([frame, frame[:1].assign(review=""), frame[:5]]), path)
    return path


@pytest.mark.usefixtures("small_parts")
@pytest.mark.parametrize("suffix", ["csv", "jsonl", "json", "parquet", "xlsx"])
def test_parts_give_the_table_and_summary_of_the_whole(command, analyzer, tmp_path, suffix):
    source, output = saved(tmp_path / f"a.{suffix}"), tmp_path / "out.parquet"
    _, summary, notes = command("predict", "--file", source, "--output", output, "--device", "cpu")
    assert "156 rows: 150 analyzed, 1 empty, 5 duplicate" in notes
    whole = analyze(analyzer, source)
    write_table(whole.table(), tmp_path / "whole.parquet")
    pd.testing.assert_frame_equal(
        pd.read_parquet(output), pd.read_parquet(tmp_path / "whole.parquet"), atol=2e-4
    )
    counts = whole.summary()[["aspect", "reviews", "praise", "complaint"]].astype(str)
    assert [line.split()[:4] for line in summary.splitlines()[1:]] == counts.to_numpy().tolist()


@pytest.mark.usefixtures("small_parts")
def test_word_statistics_add_up_over_parts(command, analyzer, tmp_path):
    source = saved(tmp_path / "a.csv")
    options = ["--aspect", "food", "--min-count", 2, "--top", 1000, "--json", "--device", "cpu"]
    found = pd.DataFrame(json.loads(command("words", "--file", source, *options)[1]))
    whole = analyze(analyzer, source).words("food", min_count=2, top=1000)
    found, whole = (words.set_index("word").sort_index() for words in (found, whole))
    pd.testing.assert_frame_equal(found, whole, atol=1e-5)


def test_a_folder_keeps_the_columns_of_each_file(command, tmp_path):
    folder, output = tmp_path / "in", tmp_path / "out.jsonl"
    (folder / "later").mkdir(parents=True)
    (folder / "a.csv").write_text("Review,stars\nGood pie.,5\n")
    (folder / "later/b.jsonl").write_text('{"text": "Rude host."}\n{"text": "", "id": 7}\n')
    (folder / "README.md").write_text("Not a review.")
    assert command("predict", "--file", folder, "--output", output)[0] == 0
    rows = [json.loads(line) for line in output.read_text().splitlines()]
    names = ["file", "Review", "text", "id", "service_polarity"]
    assert [[row[name] for name in names] for row in rows] == [
        ["a.csv", "Good pie.", None, None, None],
        ["later/b.jsonl", None, "Rude host.", None, "negative"],
        ["later/b.jsonl", None, "", 7, None],
    ]
    by_file = json.loads(command("predict", "--file", folder, "--by", "group", "--json")[1])
    assert {row["group"] for row in by_file} == {"a.csv", "later/b.jsonl"}
    assert (
        "folder being read" in command("predict", "--file", folder, "--output", folder / "o.csv")[2]
    )


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_after_megabytes_of_ascii_is_read_rightly(write, encoding):
    last = "La crème brûlée était très bonne, et le café aussi."
    path = write(
        "a.txt",
        (("The staff were friendly and the room was nice. " * 20 + "\n") * 6000 + last).encode(
            encoding
        ),
    )
    assert stream_reviews(path).rows["text"].iloc[-1] == last


@pytest.mark.usefixtures("small_parts")
def test_a_fault_on_the_last_line_is_found_before_any_output(command, write):
    path = write("a.jsonl", '{"text": "Good pie."}\n' * 100 + '{"text": ')
    status, output, errors = command("predict", "--file", path, "--json")
    assert (status, output, "Line 101" in errors) == (1, "", True)


@pytest.mark.parametrize(
    ("order", "told"), [([], "2024-03-02"), (["--date-order", "month-first"], "2024-02-03")]
)
@pytest.mark.usefixtures("small_parts")
def test_one_date_at_the_end_settles_the_order(command, write, order, told):
    path = write("a.csv", "text,date\n" + "Good pie.,02/03/2024\n" * 50 + "Bad.,25/03/2024\n")
    assert f"from {told} to 2024-03-25" in command("predict", "--file", path, *order)[2]


def test_memory_does_not_follow_the_rows(command, write, tmp_path, monkeypatch):
    monkeypatch.setattr("absa_demo.data.files.tables._BATCH_ROWS", 200)
    monkeypatch.setattr("absa_demo.data.files.tables._SAMPLE_ROWS", 200)

    def peak(rows):
        lines = "".join(f"Parking was easy {n // 70} {n % 70},{'x ' * 400}\n" for n in range(rows))
        options = ["--file", write("a.csv", f"text,more\n{lines}"), "--output", tmp_path / "o.csv"]
        tracemalloc.start()
        try:
            assert command("predict", *options, "--model", TINY)[0] == 0
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(10)  # loads what is loaded once
    assert peak(5000) < 1.3 * peak(500)


def test_a_killed_run_leaves_the_earlier_output_as_it_was(write):
    source = write("a.txt", "".join(f"Parking was easy {n}.\n" for n in range(20_000)))
    output = write("out.csv", "earlier")
    options = ["--file", source, "--output", output, "--json", "--model", TINY]
    command = [sys.executable, "-m", "absa_demo", "predict", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        for _ in range(5000):  # then the pipe is full, and the run waits half-way
            assert process.stdout.readline()
        process.kill()
    assert output.read_text() == "earlier"
    left = sorted(path.name for path in output.parent.iterdir())
    assert (left[0].endswith(".partial"), left[1:]) == (True, ["a.txt", "out.csv"])


@pytest.mark.usefixtures("small_parts")
@pytest.mark.parametrize("by", ["period", "group", "rating"])
def test_the_command_divides_its_summary_as_python_does(command, analyzer, tmp_path, by):
    options = ["predict", "--file", saved(tmp_path / "a.csv"), "--by", by, "--device", "cpu"]
    expected = analyze(analyzer, tmp_path / "a.csv").summary(by)
    found = pd.DataFrame(json.loads(command(*options, "--json")[1]))[expected.columns]
    found = found.sort_values(["aspect", by], ignore_index=True)
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)


def test_a_summary_by_what_the_file_lacks_is_refused_first(command, write):
    path = write("a.csv", "text,date\nGood pie.,02/03/2024\n")
    for by, advice in (("period", "Give --date-order"), ("rating", "--rating-column")):
        status, output, errors = command("predict", "--file", path, "--by", by)
        assert (status, output, advice in errors.splitlines()[-1]) == (1, "", True)


@pytest.mark.usefixtures("small_parts")
@pytest.mark.parametrize("parts_read", [0, 2])
def test_a_file_that_is_cut_short_during_the_run_is_an_error(write, parts_read):
    path = write("a.txt", "".join(f"Parking was easy {n:04}.\n" for n in range(2000)))
    parts = stream_reviews(path).parts()
    for _ in range(parts_read):
        next(parts)
    os.truncate(path, path.stat().st_size // 2 if parts_read else 0)
    with pytest.raises(InputError, match="changed while it was being read"):
        list(parts)


def test_a_cell_too_long_for_a_sheet_is_found_before_the_work(command, write, tmp_path):
    path = write("a.csv", f"text,log\nGood pie.,a\nBad pie.,{'x' * 40_000}\n")
    status, output, errors = command(
        "predict", "--file", path, "--json", "--output", tmp_path / "o.xlsx"
    )
    assert (status, output, "40,000 characters" in errors) == (1, "", True)


def test_the_encoding_is_told_and_can_be_overruled(command, analyzer, write):
    text = "Пирог был вкусный, а официант очень вежливый. Обязательно придём сюда ещё раз."
    path = write("a.csv", f"text\n{text}\n".replace(", ", " ").encode("cp1251"))
    guessed = analyze(analyzer, path)
    assert ("1251" in guessed.encoding, guessed.encoding in guessed.notes[0]) == (True, True)
    assert "1 review is in Russian, so its results" in guessed.notes[-1]
    assert analyze(analyzer, path, encoding="latin-1").table()["text"][0].startswith("Ïèðîã")
    _, output, errors = command("predict", "--file", path, "--json", "--encoding", "latin-1")
    assert ("Ïèðîã" in output, "Encoding: latin-1." in errors) == (True, True)
    assert "cannot be read in" in command("predict", "--file", path, "--encoding", "nonesuch")[2]


def test_the_command_gives_the_notes_that_python_does(command, analyzer, write):
    rows = "Good pie.,2024-03-25,5\nBad pie.,yesterday,4\nFine pie.,2024-03-26,Like\n"
    path = write("a.csv", f"text,date,stars\n{rows}")
    notes, errors = analyze(analyzer, path).notes, command("predict", "--file", path)[2]
    assert [note in errors for note in notes] == [True, True]
