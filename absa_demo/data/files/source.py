"""One file's bytes and text, and the limits of size that every reader keeps to."""

import io
from collections.abc import Iterator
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
MAX_ROWS = 2_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 50_000_000
MAX_NODES = 10_000_000  # in a JSON or XML document, where two bytes can cost a hundred in memory
_BLOCK = 65_536
_ENCODING_START, _ENCODING_SAMPLE = 2000, 2 * MEGABYTE


@dataclass(frozen=True)
class Source:
    """One file: on the disk, or unpacked from a zip."""

    name: str
    content: Path | bytes

    def has_suffix(self, *suffixes: str) -> bool:
        """Any of the name's suffixes counts, since the organisers publish `test.xml.gold`."""
        return any(suffix in suffixes for suffix in PurePosixPath(self.name.lower()).suffixes)

    def open(self) -> BinaryIO:
        content = self.content
        return content.open("rb") if isinstance(content, Path) else io.BytesIO(content)

    def start(self) -> bytes:
        with self.open() as file:
            return file.read(_BLOCK)

    def require_size(self) -> None:
        """Refuse a file that is too large to be read whole."""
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
        """Return JSON or XML text, unless its `openers`, such as "<", start too many `nodes`."""
        text = self.text()
        if sum(map(text.count, openers)) > MAX_NODES:
            raise InputError(f"{self.name} holds over {MAX_NODES:,} {nodes}. Split it first.")
        return text

    def lines(self) -> Iterator[str]:
        """Yield each line with "\\n" as its end, also where an export doubled the line ends."""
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


def require_unpacked_size(name: str, size: int, limit: int = MAX_UNPACKED_BYTES) -> None:
    if size > limit:
        raise InputError(f"{name} unpacks to over {limit // MEGABYTE} MB.")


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
