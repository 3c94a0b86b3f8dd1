"""The files within a zip archive or a workbook, one at a time."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath, PurePosixPath
from zipfile import ZipFile, ZipInfo

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.files.formats import workbook
from clickscape.pipeline.ingest.files.limits import DEEPEST_ARCHIVE, UnpackBudget
from clickscape.pipeline.ingest.files.unpack import CHUNK, decompressed, head, unpacking
from clickscape.pipeline.ingest.table import File

ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
CLUTTER_STARTS = (".", "~$", "__macosx")  # hidden files, Excel's locks and the Finder's notes
CLUTTER_STEMS = ("readme", "license", "licence", "thumbs", "desktop", "_success")  # the last is Spark's and Hadoop's
CLUTTER_SUFFIXES = ("", ".txt", ".md", ".rst", ".html", ".pdf", ".db", ".ini")


def is_clutter(path: PurePath) -> bool:
    """Return whether a path in a folder or an archive is no data, such as a hidden file or a README."""
    hidden = any(part.lower().startswith(CLUTTER_STARTS) for part in path.parts)
    return hidden or (path.stem.lower() in CLUTTER_STEMS and path.suffix.lower() in CLUTTER_SUFFIXES)


def contents(file: File) -> Iterator[File]:
    """Yield the file unpacked, or each file or sheet in it. Each temporary copy overwrites the one before."""
    return _contents(file, UnpackBudget.of(file), depth=0)


def _contents(file: File, budget: UnpackBudget, depth: int) -> Iterator[File]:
    file = decompressed(file, budget)
    start = head(file)
    if start.startswith(ZIP_STARTS):
        yield from _zipped(file, budget, depth + 1)
    elif start.startswith(workbook.OLD_START):
        yield from workbook.sheets(file)
    else:
        yield file


def _zipped(file: File, budget: UnpackBudget, depth: int) -> Iterator[File]:
    with unpacking(file, "zip"):
        archive = ZipFile(file.path)
    with archive:
        members = [one for one in archive.infolist() if not (one.is_dir() or is_clutter(PurePosixPath(one.filename)))]
        budget.spend(sum(member.file_size for member in members))  # zipfile never reads past a declared size
        if workbook.PARTS & set(archive.namelist()):
            yield from workbook.sheets(file)
            return
        if depth > DEEPEST_ARCHIVE:
            raise InputError(f"{budget.name} nests archives more than {DEEPEST_ARCHIVE} deep. Unpack it first.")
        for member in sorted(members, key=lambda member: member.filename):
            yield from _contents(_extracted(file, archive, member), budget, depth)


def _extracted(file: File, archive: ZipFile, member: ZipInfo) -> File:
    """Copy a member into the scratch folder. Its name is only shown, and never becomes a path."""
    if member.flag_bits & 1:
        raise InputError(f"{file.name} has a password. Unpack it first.")
    scratch = file.scratch / "within"
    scratch.mkdir(exist_ok=True)
    copy = replace(file, name=f"{file.name}/{member.filename}", path=scratch / "member", scratch=scratch)
    with unpacking(file, "zip"), archive.open(member) as packed, copy.path.open("wb") as plain:
        shutil.copyfileobj(packed, plain, CHUNK)
    return copy
