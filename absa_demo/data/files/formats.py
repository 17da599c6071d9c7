"""Choose the reader for a file's format."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import dropwhile, islice
from pathlib import PurePosixPath

from absa_demo.data.files.archives import is_paperwork
from absa_demo.data.files.delimited import read_delimited
from absa_demo.data.files.grid import Record, read_grid, without_trailing_blanks
from absa_demo.data.files.header_rows import find_header
from absa_demo.data.files.json_records import read_json
from absa_demo.data.files.parquet import read_parquet
from absa_demo.data.files.source import FORMAT_SUFFIXES, Source
from absa_demo.data.files.xml_texts import read_xml_texts
from absa_demo.schema import InputError
from absa_demo.text.wording import listed

FORMATS = (
    "CSV, TSV, XLSX, XLS, ODS, JSON, JSON Lines, Parquet, plain text, SemEval XML, "
    "or a zip of these"
)
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_xml(source: Source) -> bool:
    return source.has_suffix(".xml") or source.start()[:100].lstrip().startswith(b"<?xml")


def is_workbook(source: Source) -> bool:
    if source.has_suffix(".xls", ".csv"):  # exports often give the one name to the other
        return source.start().startswith(_WORKBOOK_STARTS)
    return source.has_suffix(".xlsx", ".xlsm", ".xlsb", ".ods")


def encoding_of(source: Source) -> str | None:
    """Return the encoding in which a file is read, or None if its format leaves no doubt."""
    is_binary = is_workbook(source) or source.has_suffix(".parquet", ".zip")
    return None if is_binary else source.encoding


def data_files(name: str, sources: list[Source]) -> tuple[list[Source], list[str]]:
    """Return the files of a zip or folder that can hold reviews, and notes that name the others."""
    kept, skipped = [], defaultdict(list)
    for source in sources:
        if is_paperwork(source.name):
            skipped["a read-me or licence"].append(source.name)
        elif source.is_empty():
            skipped["empty"].append(source.name)
        elif PurePosixPath(source.name).suffix and not source.has_suffix(*FORMAT_SUFFIXES):
            skipped["not in a format that can be read"].append(source.name)
        else:
            kept.append(source)
    if not kept:
        raise InputError(f"{name} holds no files with data. Use {FORMATS}.")
    return kept, [
        f"Skipped in {name}, as {why}: {listed(names)}." for why, names in skipped.items()
    ]


def read_records(source: Source, notes: list[str]) -> Iterator[Record]:
    """Read any file but a workbook or a zip. What was skipped or assumed is added to `notes`."""
    if source.has_suffix(".parquet"):
        return read_parquet(source)
    if (
        source.has_suffix(".xls")
        and next(filter(str.strip, source.lines()), "").lstrip()[:1] == "<"
    ):
        raise InputError(
            f"{source.name} is a web page or XML, despite its name. "
            "Open it in a spreadsheet and save it as XLSX."
        )
    if is_xml(source):
        return ({"id": each.id, "text": each.text} for each in read_xml_texts(source))
    if source.has_suffix(".json", ".jsonl", ".ndjson"):
        return read_json(source, notes)
    if source.has_suffix(".csv", ".tsv", ".tab", ".xls"):
        return read_grid(source.name, read_delimited(source), notes, source.header_row)
    if source.has_suffix(".txt", ".text") or not PurePosixPath(source.name).suffix:
        return _read_plain_text(source, notes)
    raise InputError(f"{source.name} is not in a format that can be read. Use {FORMATS}.")


def _read_plain_text(source: Source, notes: list[str]) -> Iterator[Record]:
    """Read a review per line, unless it is the tab-separated text that spreadsheets save."""

    def lines() -> Iterator[str]:
        return (line[:-1] for line in dropwhile("\n".__eq__, source.lines()))

    head = [line.split("\t") for line in islice(lines(), 200)]
    is_table = head and len(head[0]) > 1 and (header := find_header(head)) and header.start == 0
    if is_table or source.header_row:
        return read_grid(source.name, read_delimited(source), notes, source.header_row)
    return ({"text": text} for [text] in without_trailing_blanks([line] for line in lines()))
