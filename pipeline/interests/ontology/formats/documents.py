"""The paper's collection: documents in folders that mirror the categories."""

import os
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from clickscape.pipeline.engine.arrays import slices
from clickscape.pipeline.ingest.table import File
from clickscape.pipeline.interests.classifier.page_text import read_pages
from clickscape.pipeline.interests.ontology.entries import Row
from clickscape.pipeline.progress import Progress

CREDIT = ""
SMALLEST_FILE, FEWEST_FILES = 1000, 5  # the paper's rules: bytes, and such files in a folder
LONGEST_READ, LONGEST_TEXT = 1 << 20, 10_000  # bytes of a document, and characters of its text: enough for its topic
FILES_AT_ONCE = 200  # bounds the memory that a huge folder takes


def rows(file: File, progress: Progress) -> Iterator[Row]:
    """Yield a row for each document below the folder `file`, with its folder's path as its category."""
    folders = list(_folders(file.path))
    total, done = sum(len(files) for _, files in folders), 0
    for folder, files in folders:
        category = folder.relative_to(file.path).as_posix()
        yield from _documents(files, "" if folder == file.path else category)
        done += len(files)
        progress(done / total)


def _folders(root: Path) -> Iterator[tuple[Path, list[Path]]]:
    """Each folder that has files, in a fixed order, without what is hidden."""
    for folder, below, names in os.walk(root):
        below[:] = _visible(below)
        if files := [path for name in _visible(names) if (path := Path(folder, name)).is_file()]:
            yield Path(folder), files


def _visible(names: list[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith("."))


def _documents(files: list[Path], category: str) -> list[Row]:
    found = [row for some in slices(len(files), FILES_AT_ONCE) for row in _read(files[some], category)]
    if sum(not isinstance(row, str) for row in found) >= FEWEST_FILES:
        return found
    return [row if isinstance(row, str) else f"folder of fewer than {FEWEST_FILES} documents" for row in found]


def _read(files: list[Path], category: str) -> Iterator[Row]:
    contents = [_content(path) for path in files]
    yield from (reason for reason in contents if isinstance(reason, str))
    if markup := [content for content in contents if isinstance(content, bytes)]:
        pages = read_pages(pd.DataFrame({"html": markup}), LONGEST_TEXT)
        for title, summary, body in zip(pages["title"], pages["summary"], pages["body"], strict=True):
            yield "", title, f"{summary} {body}".strip(), category


def _content(path: Path) -> bytes | str:
    """A document's bytes, or the reason why the file is none."""
    try:
        with path.open("rb") as stream:
            content = stream.read(LONGEST_READ)
    except OSError:
        return "unreadable file"
    if len(content) < SMALLEST_FILE:
        return "file under 1 kB"
    if b"\0" in content[:SMALLEST_FILE] or content.startswith(b"%PDF"):
        return "not text or HTML"
    return content
