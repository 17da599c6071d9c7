"""The files in a zip or a folder, without the clutter that comes with them."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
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
_PAPERWORK = ("readme", "read_me", "license", "licence")


def read_sources(path: StrPath, encoding: str | None = None) -> list[Source]:
    return unpack(read_source(path, encoding))


def is_zip(source: Source) -> bool:
    return source.has_suffix(".zip")


def unpack(source: Source) -> list[Source]:
    """Return the file itself or, for a zip, the files in it other than a read-me or licence."""
    if not is_zip(source):
        return [source]
    with open_archive(source) as archive:
        members = [
            Source(member.filename, archive.read(member), source.given_encoding)
            for member in archive_files(archive)
        ]
    members = [m for m in members if not PurePosixPath(m.name.lower()).name.startswith(_PAPERWORK)]
    if not members:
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
        if member.file_size
        and not member.filename.startswith("__MACOSX/")
        and not PurePosixPath(member.filename).name.startswith(_CLUTTER)
    ]


def folder_files(folder: Path) -> list[Path]:
    """Return the files with data in a folder and those below it, in order of name."""
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and path.stat().st_size
        and not path.name.lower().startswith(_PAPERWORK)
        and not any(part.startswith(_CLUTTER) for part in path.relative_to(folder).parts)
    ]
    if not paths:
        raise InputError(f"{folder} holds no files with data.")
    return paths
