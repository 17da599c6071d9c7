import pytest

from tests.support.examples import parking

ROWS = "".join(f'"{e.text}",Inn,parking,{e.labels["parking"][0]}\n' for e in parking())
TABLE = f'text,category,"What, if anything?",verdict\n{ROWS}'


def test_a_dry_run_shows_how_the_options_were_understood(command, write, tmp_path):
    columns = "--columns=What, if anything?=aspect,verdict=polarity"
    files = (write("a.csv", TABLE), write("b.csv", "notes\nNothing here.\n"))
    status, output, errors = command(
        "train",
        *files,
        "--output",
        tmp_path / "model",
        "--dry-run",
        columns,
        "--files=b.csv=ignore",
        "--sides=p=good",
    )
    assert (status, output, (tmp_path / "model").exists()) == (0, "", False)
    for part in ("a.csv: training", "b.csv: ignored", "aspect = What, if anything?", "p = good"):
        assert part in errors
    assert "Warning: Is each of these polarities good, bad or neither: n?" in errors


@pytest.mark.parametrize("option", ["--columns=text", "--sides=p=nice", "--codes=1="])
def test_a_wrong_option_shows_how_to_write_it(command, capfd, option):
    with pytest.raises(SystemExit, match="2"):
        command("evaluate", "a.csv", option)
    assert "write it as" in capfd.readouterr().err
