"""Bytes in: size limits, zip archives and decoding, for every reader."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path, PurePosixPath

import chardet

from absa_demo.schema import InputError

StrPath = str | PathLike[str]

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 250 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_ARCHIVE_FILES = 1000
MAX_ROWS = 2_000_000
MAX_CELLS = 50_000_000
_PAPERWORK = ("readme", "read_me", "license", "licence")


@dataclass(frozen=True)
class Source:
    """One file, from the disk or from inside a zip."""

    name: str
    data: bytes

    def has_suffix(self, *suffixes: str) -> bool:
        """Any of the name's suffixes counts, since the organisers publish `test.xml.gold`."""
        return any(suffix in suffixes for suffix in PurePosixPath(self.name.lower()).suffixes)

    def text(self) -> str:
        encoding = chardet.detect(self.data, max_bytes=len(self.data) + 1)["encoding"]
        if encoding is None:
            raise InputError(f"{self.name} is not a text file. Save it as CSV, XLSX or JSON.")
        return self.data.decode(encoding, errors="replace")


def read_source(path: StrPath) -> Source:
    path = Path(path)
    if not path.exists() or path.is_dir():
        raise InputError(f"There is no file named {path}.")
    with path.open("rb") as file:
        source = Source(path.name, file.read(MAX_FILE_BYTES + 1))
    if len(source.data) > MAX_FILE_BYTES:
        raise InputError(f"{path.name} is over {MAX_FILE_BYTES // MEGABYTE} MB. Split it first.")
    if not source.data or source.data.isspace():
        raise InputError(f"{path.name} is empty.")
    return source


def read_sources(path: StrPath) -> list[Source]:
    """The file itself or, for a zip, the files in it but for its read-me and licence."""
    source = read_source(path)
    if not source.name.lower().endswith(".zip"):
        return [source]
    with open_archive(source) as archive:
        members = [Source(m.filename, archive.read(m)) for m in archive_files(archive)]
    members = [m for m in members if not PurePosixPath(m.name.lower()).name.startswith(_PAPERWORK)]
    if not members:
        raise InputError(f"{source.name} holds no files with data.")
    if nested := [member.name for member in members if member.has_suffix(".zip")]:
        raise InputError(f"{source.name} holds another zip, {nested[0]}. Unpack it first.")
    return members


@contextmanager
def open_archive(source: Source, limit: int = MAX_UNPACKED_BYTES) -> Iterator[zipfile.ZipFile]:
    """Open a zip whose declared sizes are in bounds. zipfile never unpacks more than declared."""
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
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
        and not PurePosixPath(member.filename).name.startswith((".", "~$", "Thumbs.db"))
    ]


def require_table_size(name: str, rows: int, columns: int, max_rows: int = MAX_ROWS) -> None:
    if rows > max_rows:
        raise InputError(f"{name} has over {max_rows:,} rows. Split it first.")
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{name} has over {MAX_CELLS:,} cells. Delete the columns you do not need."
        )
