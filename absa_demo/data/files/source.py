"""Bytes in: size limits, zip archives and decoding, for every reader."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import BinaryIO

import chardet

from absa_demo.schema import InputError

StrPath = str | PathLike[str]

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 250 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_ARCHIVE_FILES = 1000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 50_000_000
MAX_NODES = 10_000_000  # in a JSON or XML document, where two bytes can cost a hundred in memory
_BLOCK = 65_536
_ENCODING_START, _ENCODING_SAMPLE = 2000, 2 * MEGABYTE
_CLUTTER = (".", "~$", "Thumbs.db", "__MACOSX")
_PAPERWORK = ("readme", "read_me", "license", "licence")


@dataclass(frozen=True)
class Source:
    """One file: on the disk, or unpacked from a zip."""

    name: str
    content: Path | bytes

    def has_suffix(self, *suffixes: str) -> bool:
        """Any of the name's suffixes counts, since the organisers publish `test.xml.gold`."""
        return any(suffix in suffixes for suffix in PurePosixPath(self.name.lower()).suffixes)

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip")

    def open(self) -> BinaryIO:
        content = self.content
        return content.open("rb") if isinstance(content, Path) else io.BytesIO(content)

    def start(self) -> bytes:
        with self.open() as file:
            return file.read(_BLOCK)

    def require_size(self) -> None:
        """For what is read whole."""
        if isinstance(self.content, Path) and self.content.stat().st_size > MAX_FILE_BYTES:
            raise InputError(
                f"{self.name} is over {MAX_FILE_BYTES // MEGABYTE} MB. Split it first, or give "
                "the command a CSV, JSON Lines or Parquet file, which may have any size."
            )

    @cached_property
    def encoding(self) -> str:
        # chardet is shown the start and then the lines that can tell: ASCII would drown them.
        with self.open() as file:
            sample = bytearray(file.read(_ENCODING_START) + file.readline(_BLOCK))
            while len(sample) < _ENCODING_SAMPLE and (line := file.readline(_ENCODING_SAMPLE)):
                if not line.isascii():
                    sample += line
        encoding = chardet.detect(bytes(sample), max_bytes=len(sample) + 1)["encoding"]
        if encoding is None:
            raise InputError(f"{self.name} is not a text file. Save it as CSV, XLSX or JSON.")
        return encoding

    def text(self) -> str:
        self.require_size()
        with self.open() as file:
            return file.read().decode(self.encoding, errors="replace")

    def document(self, openers: str, nodes: str) -> str:
        """The text, for a parser that builds one of its `nodes` at each of the `openers`."""
        text = self.text()
        if sum(map(text.count, openers)) > MAX_NODES:
            raise InputError(f"{self.name} holds over {MAX_NODES:,} {nodes}. Split it first.")
        return text

    def lines(self) -> Iterator[str]:
        """With "\\n" for every kind of line end, and for the doubled ones of some exports."""
        with io.TextIOWrapper(self.open(), self.encoding, "replace", newline="") as file:
            after_return = False
            while line := file.readline(MAX_FILE_BYTES + 1):
                if len(line) > MAX_FILE_BYTES:
                    raise InputError(
                        f"{self.name} has a line of over {MAX_FILE_BYTES // MEGABYTE} MB."
                    )
                if not (after_return and line in ("\r", "\r\n")):
                    yield line.rstrip("\r\n") + "\n"
                after_return = line.endswith("\r")


def read_source(path: StrPath) -> Source:
    path = Path(path)
    if not path.exists() or path.is_dir():
        raise InputError(f"There is no file named {path}.")
    source = Source(path.name, path.absolute())
    if not path.is_file():  # a pipe can be read only once
        with path.open("rb") as pipe:
            source = Source(path.name, content := pipe.read(MAX_FILE_BYTES + 1))
        if len(content) > MAX_FILE_BYTES:
            raise InputError(f"{path} gave over {MAX_FILE_BYTES // MEGABYTE} MB. Name a file.")
    if len(start := source.start()) < _BLOCK and not start.strip():
        raise InputError(f"{path.name} is empty.")
    return source


def read_sources(path: StrPath) -> list[Source]:
    return unpack(read_source(path))


def unpack(source: Source) -> list[Source]:
    """The file itself or, for a zip, the files in it but for its read-me and licence."""
    if not source.is_zip:
        return [source]
    with open_archive(source) as archive:
        members = [Source(m.filename, archive.read(m)) for m in archive_files(archive)]
    members = [m for m in members if not is_paperwork(m.name)]
    if not members:
        raise InputError(f"{source.name} holds no files with data.")
    if nested := [member.name for member in members if member.has_suffix(".zip")]:
        raise InputError(f"{source.name} holds another zip, {nested[0]}. Unpack it first.")
    return members


@contextmanager
def open_archive(source: Source, limit: int = MAX_UNPACKED_BYTES) -> Iterator[zipfile.ZipFile]:
    """Open a zip whose declared sizes are in bounds. zipfile never unpacks more than declared."""
    source.require_size()
    try:
        with source.open() as file, zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            if len(members) > MAX_ARCHIVE_FILES:
                raise InputError(f"{source.name} holds over {MAX_ARCHIVE_FILES:,} files.")
            if sum(member.file_size for member in members) > limit:
                raise InputError(f"{source.name} unpacks to over {limit // MEGABYTE} MB.")
            if any(member.flag_bits & 1 for member in members):
                raise InputError(f"{source.name} has a password. Save it without one.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(f"{source.name} is damaged and cannot be unpacked: {error}.") from error


def archive_files(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The files that a person put in a zip, without those that their system added."""
    return [
        member
        for member in archive.infolist()
        if member.file_size
        and not member.filename.startswith("__MACOSX/")
        and not PurePosixPath(member.filename).name.startswith(_CLUTTER)
    ]


def is_paperwork(name: str) -> bool:
    return PurePosixPath(name.lower()).name.startswith(_PAPERWORK)


def folder_files(folder: Path) -> list[Path]:
    """The same for a folder and those below it, without a read-me or licence, in order of name."""
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and path.stat().st_size
        and not is_paperwork(path.name)
        and not any(part.startswith(_CLUTTER) for part in path.relative_to(folder).parts)
    ]
    if not paths:
        raise InputError(f"{folder} holds no files with data.")
    return paths


def require_width(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{name} has over {MAX_COLUMNS:,} columns. A review belongs in a row.")


def require_table_size(name: str, rows: int, columns: int, max_rows: int = MAX_ROWS) -> None:
    if rows > max_rows:
        raise InputError(f"{name} has over {max_rows:,} rows. Split it first.")
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{name} has over {MAX_CELLS:,} cells. Delete the columns you do not need."
        )
