"""Read pages from JSON Lines."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.files.text import as_text
from clickscape.pipeline.ingest.files.unpack import decompressed
from clickscape.pipeline.ingest.table import File
from clickscape.pipeline.interests.classifier.page_text import FIELDS
from clickscape.pipeline.progress import Progress, silent

BATCH_LINES = 2000  # of raw HTML, about 60 MB


def read_lines(path: Path, progress: Progress = silent, encoding: str | None = None) -> Iterator[pd.DataFrame]:
    """Yield batches with a row for each line that is not blank: url, title, text, html, and `bad` if it is no page."""
    try:
        with TemporaryDirectory(prefix="clickscape-") as scratch:
            plain = as_text(decompressed(File(path.name, path, Path(scratch), "pages", encoding))).path
            with plain.open("rb") as stream:
                lines = filter(str.strip, map(bytes.decode, stream))
                while rows := [_page(line) for line in islice(lines, BATCH_LINES)]:
                    yield pd.DataFrame(rows, columns=[*FIELDS, "bad"], dtype=object).astype({"bad": bool})
                    progress(stream.tell() / plain.stat().st_size)
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check the path.") from error


def _page(line: str) -> list[str | bool]:
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        record = None
    values = [record.get(name) if isinstance(record, dict) else None for name in FIELDS]
    url, *rest = (value if isinstance(value, str) else "" for value in values)
    return [url.encode(errors="backslashreplace").decode(), *rest, not any(isinstance(value, str) for value in values)]
