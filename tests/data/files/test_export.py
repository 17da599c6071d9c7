import errno
import os
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

from absa_demo import InputError
from absa_demo.data.files.export import (
    require_exportable,
    require_sheet_size,
    write_frames,
    write_sheets,
    write_table,
)
from absa_demo.data.files.tables import read_table


def exported(tmp_path, **columns):
    write_table(pd.DataFrame(columns, dtype=object), tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    return {name: cells for name, *cells in sheet.iter_cols(values_only=True)}


def test_a_workbook_keeps_ids_exact_and_has_real_numbers_and_dates(tmp_path):
    assert exported(
        tmp_path,
        id=[9876543210987654321, "9876543210987654322", 7],
        stars=["5", "4.5", "Like"],
        code=["007", "+4912", "1e5"],
        day=["2024-03-25", "2024-03-26T14:30:00.000Z", "1850-01-01"],
        text=["10", "Good pie.", "=1+1"],
    ) == {
        "id": ["9876543210987654321", "9876543210987654322", 7],
        "stars": [5, 4.5, "Like"],
        "code": ["007", "+4912", "1e5"],
        "day": [datetime(2024, 3, 25), datetime(2024, 3, 26, 14, 30), "1850-01-01"],
        "text": ["10", "Good pie.", "=1+1"],
    }


def test_text_that_looks_like_a_workbooks_own_markup_stays_text(tmp_path):
    texts = ["<r>Good & <b>cheap</r>", "Code _x000D_ failed."]
    write_table(pd.DataFrame({"text": texts}), tmp_path / "out.xlsx")
    assert list(read_table(tmp_path / "out.xlsx").frame["text"]) == texts


def test_a_summary_has_a_bold_header_percentages_and_its_strings_as_text(tmp_path):
    frame = pd.DataFrame({"Issue": ["404"], "Reviews": [12], "Share of reviews": [0.25]})
    write_sheets({"Issues": frame}, tmp_path / "out.xlsx")
    header, row = openpyxl.load_workbook(tmp_path / "out.xlsx")["Issues"].iter_rows()
    assert all(cell.font.bold for cell in header)
    assert [cell.value for cell in row] == ["404", 12, 0.25]
    assert (row[0].alignment.wrap_text, row[2].number_format) == (True, "0.0%")


def test_two_runs_with_one_output_leave_one_whole_file(tmp_path):
    path = tmp_path / "out.csv"

    def parts():
        yield pd.DataFrame({"text": ["first run"]})
        write_table(pd.DataFrame({"text": ["second run"] * 9}), path)
        yield pd.DataFrame({"text": ["first run"]})

    write_frames(parts(), path)
    assert list(pd.read_csv(path)["text"]) == ["first run"] * 2
    assert list(tmp_path.iterdir()) == [path]


def test_an_output_that_cannot_be_written_is_found_first(tmp_path, monkeypatch):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(InputError, match="is a folder"):
        require_exportable(tmp_path / "folder.csv")
    with pytest.raises(InputError, match="cannot be written"):
        require_exportable(tmp_path / f"{'long' * 80}.csv")
    with pytest.raises(InputError, match="40,000 characters in a cell"):
        require_sheet_size(1, 1, longest_cell=40_000)

    def read_only(*arguments, **options):  # permissions would not stop root
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    with monkeypatch.context() as patched:
        patched.setattr("os.open", read_only)
        with pytest.raises(InputError, match="Read-only"):
            require_exportable(tmp_path / "out.csv")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("room", [2000, 100_000])  # it runs out when closing, or among the rows
def test_a_full_disk_gives_one_error_and_leaves_nothing(tmp_path, room):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    frame = pd.DataFrame({"text": ["Good pie."] * (room // 20 - 99)})
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            write_table(frame, tmp_path / "out.xlsx")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert not list(tmp_path.iterdir())
