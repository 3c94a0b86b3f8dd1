"""The paper's collection: documents in folders that mirror the categories."""

import os
from collections.abc import Iterator
from pathlib import Path

from clickscape.pipeline.interests.classifier.markup import read_html
from clickscape.pipeline.interests.ontology.entries import Row
from clickscape.pipeline.progress import Progress
from clickscape.pipeline.sources.table import File

CREDIT = ""
SMALLEST_FILE, FEWEST_FILES = 1000, 5  # the paper's rules: bytes, and such files in a folder
LONGEST_READ = 1 << 20  # bytes of a document; its topic is plain long before


def rows(file: File, progress: Progress) -> Iterator[Row]:
    folders = list(_folders(file.path))
    total, done = sum(len(files) for _, files in folders), 0
    for folder, files in folders:
        category = os.fsencode(folder.relative_to(file.path).as_posix()).decode(errors="replace")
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
    found = [_document(path, category) for path in files]
    if sum(not isinstance(row, str) for row in found) >= FEWEST_FILES:
        return found
    return [row if isinstance(row, str) else f"folder of fewer than {FEWEST_FILES} documents" for row in found]


def _document(path: Path, category: str) -> Row:
    try:
        with path.open("rb") as stream:
            content = stream.read(LONGEST_READ)
    except OSError:
        return "unreadable file"
    if len(content) < SMALLEST_FILE:
        return "file under 1 kB"
    if b"\0" in content[:SMALLEST_FILE] or content.startswith(b"%PDF"):
        return "not text or HTML"
    title, summary, text = read_html(content)
    return "", title, f"{summary} {text}".strip(), category
