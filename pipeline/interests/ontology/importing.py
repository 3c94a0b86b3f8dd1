"""Make a file, a folder or a download the workspace's ontology."""

import tarfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

import pandas as pd

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.files.unpack import decompressed, head
from clickscape.pipeline.ingest.read import unreadable
from clickscape.pipeline.ingest.table import File
from clickscape.pipeline.interests.classifier.index import build_index
from clickscape.pipeline.interests.ontology.about import About
from clickscape.pipeline.interests.ontology.download import download
from clickscape.pipeline.interests.ontology.entries import Entries, Row, Selection
from clickscape.pipeline.interests.ontology.formats import curlie, dmoz, documents, tsv
from clickscape.pipeline.interests.ontology.store import Ontology
from clickscape.pipeline.progress import Progress, Report, silent

DOWNLOADING, UNPACKING, READING = "Downloading", "Unpacking", "Reading entries"
FILE_FORMATS = (curlie, dmoz, tsv)  # the first to claim a file gets it


class Format(Protocol):
    """A module of `formats`."""

    CREDIT: str

    def rows(self, file: File, progress: Progress) -> Iterator[Row]: ...


@dataclass(frozen=True)
class Imported:
    """The outcome of an import."""

    about: About
    skipped: Mapping[str, int]  # bad rows, by reason
    left_out: Mapping[str, int]  # entries of the optional branches that were not asked for


def import_path(
    ontology: Ontology, path: Path, selection: Selection, report: Report = silent, encoding: str | None = None
) -> Imported:
    """Index a file or a folder, and make it the workspace's ontology. `encoding` is that of a TSV file."""
    if not (path.is_file() or path.is_dir()):
        raise InputError(f"{path} is not a file or a folder. Check the path.")
    name = path.resolve().name.encode(errors="backslashreplace").decode()
    return _import(ontology, lambda scratch: File(name, path, scratch, encoding=encoding), selection, report)


def import_url(ontology: Ontology, url: str, selection: Selection, report: Report = silent) -> Imported:
    """Download and index a dump, and make it the workspace's ontology."""
    return _import(ontology, partial(download, url, progress=partial(report, DOWNLOADING)), selection, report)


def _import(ontology: Ontology, fetch: Callable[[Path], File], selection: Selection, report: Report) -> Imported:
    entries = Entries(selection)

    def build(index: Path, scratch: Path) -> About:
        file, chosen = _opened(fetch(scratch), report)
        build_index(_batches(file, chosen, entries, partial(report, READING)), index, report)
        return entries.about(file.name, chosen.CREDIT)

    return Imported(ontology.replace(build), dict(entries.skipped.most_common()), dict(entries.left_out))


def _opened(file: File, report: Report) -> tuple[File, Format]:
    if file.path.is_dir():
        return file, documents
    report(UNPACKING, 0)
    try:
        file = decompressed(file)
    except OSError as error:
        raise unreadable(file.name, error) from error
    formats: Iterator[Format] = (kind for kind in FILE_FORMATS if kind.claims(head(file)))
    return file, next(formats)


def _batches(file: File, chosen: Format, entries: Entries, progress: Progress) -> Iterator[pd.DataFrame]:
    try:
        yield from entries.batches(chosen.rows(file, progress))
    except (tarfile.TarError, OSError) as error:
        raise unreadable(file.name, error) from error
    if not entries.count:
        reasons = [f"{reason}: {rows:,}" for reason, rows in entries.skipped.most_common()]
        reasons += [
            f"in {branch}, which needs --include {branch.lower()}: {n:,}" for branch, n in entries.left_out.items()
        ]
        raise InputError(f"{file.name} has no usable entry ({'; '.join(reasons) or 'it is empty'}).")
