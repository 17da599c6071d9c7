"""The files in a zip or a folder, without the clutter that comes with them."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath

from absa_demo.data.files.source import (
    MAX_UNPACKED_BYTES,
    Source,
    StrPath,
    read_source,
    require_unpacked_size,
)
from absa_demo.schema import InputError

MAX_ARCHIVE_FILES = 1000
_CLUTTER = (".", "~$", "Thumbs.db", "__MACOSX")
_PAPERWORK = re.compile(r"(?i)(read[ _-]?me|licen[sc]e)([-_][a-z0-9]{2,6})?(\.(md|txt|rst))?")


def read_sources(path: StrPath, encoding: str | None = None) -> list[Source]:
    return unpack(read_source(path, encoding))


def is_zip(source: Source) -> bool:
    return source.has_suffix(".zip")


def is_paperwork(name: str) -> bool:
    """Say if a file is a read-me or a licence. "Licensed bar.csv" is neither."""
    return _PAPERWORK.fullmatch(PurePosixPath(name).name) is not None


def unpack(source: Source) -> list[Source]:
    """Return the file itself or, for a zip, the files in it."""
    if not is_zip(source):
        return [source]
    with open_archive(source) as archive:
        members = [
            replace(source, name=member.filename, content=archive.read(member))
            for member in archive_files(archive)
        ]
    if all(is_paperwork(member.name) for member in members):
        raise InputError(f"{source.name} holds no files with data.")
    if nested := [member.name for member in members if is_zip(member)]:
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
            require_unpacked_size(source.name, sum(member.file_size for member in members), limit)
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


def folder_files(folder: Path) -> list[Path]:
    """Return the files that a person put in a folder and in those below it, in order of name."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith(_CLUTTER) for part in path.relative_to(folder).parts)
    ]
