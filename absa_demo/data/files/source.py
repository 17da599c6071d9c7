"""A file's bytes, format and text; the files in a zip or a folder; and the limits of size."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import BinaryIO, Literal, TextIO

import chardet

from absa_demo.schema import InputError

StrPath = str | PathLike[str]
Format = Literal["delimited", "text", "json", "xml", "parquet", "workbook", "zip"]

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 250 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_ARCHIVE_FILES = 1000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 50_000_000
MAX_NODES = 10_000_000  # in a JSON or XML document, where two bytes can cost a hundred in memory
DAMAGED = "\ufffd"  # stands for a letter that could not be decoded

_FORMATS: dict[str, Format] = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".xls"), "delimited"),  # or see `Source.format`
    **dict.fromkeys((".txt", ".text"), "text"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".ods"), "workbook"),
    ".xml": "xml",
    ".parquet": "parquet",
    ".zip": "zip",
}
_BINARY_FORMATS = ("workbook", "parquet", "zip")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BLOCK = 65_536
_ENCODING_START, _ENCODING_SAMPLE = 2000, 2 * MEGABYTE
_CODE_FENCE = re.compile(r"\A```\w*\s*$|^```\s*\Z", re.MULTILINE)  # around a copy from a chat
_BYTE_ORDER_MARK = "\ufeff"
_CLUTTER = (".", "~$", "Thumbs.db", "__MACOSX")  # how the names start of what a system adds
_PAPERWORK = re.compile(r"(?i)(read[ _-]?me|licen[sc]e)([-_][a-z0-9]{2,6})?(\.(md|txt|rst))?")


@dataclass(frozen=True, kw_only=True)
class FileOptions:
    """The user's choices for reading a file. None leaves a choice to be guessed."""

    encoding: str | None = None
    header_row: int | None = None  # from 1, among the rows that are not blank; 0 for none
    keep_totals: bool = False  # read a last row such as "Total" as data


NO_OPTIONS = FileOptions()


@dataclass(frozen=True)
class Source:
    """One file: on the disk, or unpacked from a zip."""

    name: str
    content: Path | bytes
    options: FileOptions = NO_OPTIONS

    @property
    def suffix(self) -> str | None:
        """Return the last suffix that names a format: ".xml" for `test.xml.gold`.

        A name with no suffix at all counts as ".txt", and one with only unknown ones gives None.
        """
        suffixes = PurePosixPath(self.name.lower()).suffixes or [".txt"]
        return next((suffix for suffix in reversed(suffixes) if suffix in _FORMATS), None)

    @cached_property
    def format(self) -> Format | None:
        """Return the format that the suffix names, unless the first bytes show another."""
        named, start = _FORMATS.get(self.suffix or ""), self.start()
        if self.suffix in (".xls", ".csv") and start.startswith(_WORKBOOK_STARTS):
            return "workbook"  # exports often give either name to the other format
        is_xml = start[:100].lstrip().startswith(b"<?xml") and self.suffix != ".xls"
        return "xml" if is_xml and named not in _BINARY_FORMATS else named

    @cached_property
    def encoding(self) -> str | None:
        """Return the encoding that was chosen, or else a guess. None means that it is no text."""
        if self.format in _BINARY_FORMATS:
            return None
        if self.options.encoding:
            return self.options.encoding
        # The sample is the start, and then only lines with other letters than ASCII's.
        with self.open() as file:
            sample = bytearray(file.read(_ENCODING_START) + file.readline(_BLOCK))
            while len(sample) < _ENCODING_SAMPLE and (block := file.read(_BLOCK)):
                if not (block := block + file.readline(_ENCODING_SAMPLE)).isascii():
                    sample += b"".join(line for line in io.BytesIO(block) if not line.isascii())
        # One cut-off letter makes chardet take UTF-8 for a code page. Other encodings hardly ever
        # spell a valid UTF-8 letter by chance.
        letters = re.findall(r"[^\x00-\x7f]", sample.decode(errors="replace"))
        if 0 < 2 * letters.count(DAMAGED) <= len(letters):
            return "utf-8"
        return chardet.detect(bytes(sample), max_bytes=len(sample) + 1)["encoding"]

    def open(self) -> BinaryIO:
        content = self.content
        return content.open("rb") if isinstance(content, Path) else io.BytesIO(content)

    def size(self) -> int:
        return self.content.stat().st_size if isinstance(self.content, Path) else len(self.content)

    def start(self) -> bytes:
        with self.open() as file:
            return file.read(_BLOCK)

    def is_empty(self) -> bool:
        return len(start := self.start()) < _BLOCK and not start.strip()

    def require_small(self) -> None:
        """Refuse a file that is too large to be read whole."""
        if isinstance(self.content, Path) and self.size() > MAX_FILE_BYTES:
            raise InputError(
                f"{self.name} is over {MAX_FILE_BYTES // MEGABYTE} MB. Split it first, or give "
                "the command a CSV, JSON Lines or Parquet file, which may have any size."
            )

    def text(self) -> str:
        self.require_small()
        with self._decoded() as file:
            return file.read().removeprefix(_BYTE_ORDER_MARK)

    def document(self, openers: str, nodes: str) -> str:
        """Return JSON or XML text, whose `nodes` start with `openers` such as "<"."""
        text = self.text()
        if text.startswith("```"):
            text = _CODE_FENCE.sub("", text)
        return self.countable(text, openers, nodes)

    def countable(self, text: str, marks: str, nodes: str) -> str:
        """Return the text, unless parsing it would make too many `nodes`: one for each mark."""
        if len(text) > MAX_NODES and sum(map(text.count, marks)) > MAX_NODES:
            raise InputError(f"{self.name} holds over {MAX_NODES:,} {nodes}. Split it first.")
        return text

    def lines(self) -> Iterator[str]:
        """Yield each line with "\\n" as its end, also where an export doubled the line ends."""
        with self._decoded() as file:
            after_return, blanks, held_back = False, 0, 0
            is_fenced = self.start().startswith(b"```")
            while line := file.readline(MAX_FILE_BYTES + 1):
                if (blanks := blanks + 1 if line.isspace() else 0) > MAX_ROWS:
                    raise InputError(f"{self.name} has over {MAX_ROWS:,} blank lines in a row.")
                if line in ("\n", "\r\n", "\r"):  # only counted, so that millions take no time
                    held_back += line == "\n" or not after_return
                elif len(line) > MAX_FILE_BYTES:
                    raise InputError(
                        f"{self.name} has a line of over {MAX_FILE_BYTES // MEGABYTE} MB."
                    )
                elif not (is_fenced and _CODE_FENCE.fullmatch(line)):
                    yield from repeat("\n", held_back)
                    held_back = 0
                    # Files that were joined have a mark at the start of each.
                    yield line.removeprefix(_BYTE_ORDER_MARK).rstrip("\r\n") + "\n"
                after_return = line[-1] == "\r"

    @contextmanager
    def _decoded(self) -> Iterator[TextIO]:
        if self.encoding is None:
            raise InputError(f"{self.name} is not a text file. Save it as CSV or plain text.")
        try:
            with self.open() as raw, io.TextIOWrapper(raw, self.encoding, "replace", "") as file:
                yield file
        except (LookupError, UnicodeError) as error:
            raise InputError(
                f"{self.name} cannot be read in the encoding '{self.encoding}'. "
                "Name another, such as utf-8, cp1252 or gb18030."
            ) from error


def read_source(path: StrPath, options: FileOptions = NO_OPTIONS) -> Source:
    path = Path(path)
    if not path.exists() or path.is_dir():
        raise InputError(f"There is no file named {path}.")
    source = Source(path.name, path.absolute(), options)
    if not path.is_file():  # a pipe can be read only once
        with path.open("rb") as pipe:
            source = replace(source, content=pipe.read(MAX_FILE_BYTES + 1))
        if source.size() > MAX_FILE_BYTES:
            raise InputError(f"{path} gave over {MAX_FILE_BYTES // MEGABYTE} MB. Name a file.")
    if source.is_empty():
        raise InputError(f"{path.name} is empty.")
    return source


def read_sources(path: StrPath) -> list[Source]:
    """Return the file at this path or, for a zip, the files in it."""
    source = read_source(path)
    return unzip(source) if source.format == "zip" else [source]


def folder_sources(folder: Path, options: FileOptions) -> list[Source]:
    """Return the files that a person put in a folder and in those below it, in order of name."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return [
        Source(path.as_posix(), folder.absolute() / path, options)
        for path in paths
        if not any(part.startswith(_CLUTTER) for part in path.parts)
    ]


def unzip(source: Source) -> list[Source]:
    with open_archive(source) as archive:
        members = [
            Source(member.filename, archive.read(member), source.options)
            for member in archive_files(archive)
        ]
    if all(is_paperwork(member.name) for member in members):
        raise InputError(f"{source.name} holds no files with data.")
    if nested := [member.name for member in members if member.format == "zip"]:
        raise InputError(f"{source.name} holds another zip, {nested[0]}. Unpack it first.")
    return members


@contextmanager
def open_archive(source: Source, limit: int = MAX_UNPACKED_BYTES) -> Iterator[zipfile.ZipFile]:
    """Open a zip whose declared sizes are in bounds. zipfile never unpacks more than declared."""
    source.require_small()
    try:
        with source.open() as file, zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            if len(archive_files(archive)) > MAX_ARCHIVE_FILES:
                raise InputError(f"{source.name} holds over {MAX_ARCHIVE_FILES:,} files.")
            if sum(member.file_size for member in members) > limit:
                raise InputError(f"{source.name} unpacks to over {limit // MEGABYTE} MB.")
            if any(member.flag_bits & 1 for member in members):
                raise InputError(f"{source.name} has a password. Save it without one.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(f"{source.name} is damaged and cannot be unpacked: {error}.") from error


def archive_files(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Return the files that a person put in a zip, without those that their system added."""
    return [
        member
        for member in archive.infolist()
        if not member.is_dir()
        and not member.filename.startswith("__MACOSX/")
        and not PurePosixPath(member.filename).name.startswith(_CLUTTER)
    ]


def is_paperwork(name: str) -> bool:
    """Say if a file is a read-me or a licence. "Licensed bar.csv" is neither."""
    return _PAPERWORK.fullmatch(PurePosixPath(name).name) is not None


def require_size(
    name: str,
    *,
    rows: int = 0,
    columns: int = 0,
    cells: int = 0,
    characters: int = 0,
    max_rows: int = MAX_ROWS,
) -> None:
    """Refuse a table that is past a limit in any of the measures that are given."""
    if rows > max_rows:
        raise InputError(f"{name} has over {max_rows:,} rows. Split it first.")
    if columns > MAX_COLUMNS:
        raise InputError(f"{name} has over {MAX_COLUMNS:,} columns. A review belongs in a row.")
    if max(cells, rows * columns) > MAX_CELLS:
        raise InputError(f"{name} has over {MAX_CELLS:,} cells. Delete the unneeded columns.")
    if characters > MAX_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to over {MAX_UNPACKED_BYTES // MEGABYTE} MB.")
