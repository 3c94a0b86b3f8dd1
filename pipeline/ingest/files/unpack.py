"""Decompresses a file, and converts its text to UTF-8."""

import bz2
import gzip
import lzma
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import charset_normalizer
import pyarrow as pa

from clickscape.pipeline.engine.scratch import needing_room
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.files.limits import UnpackBudget
from clickscape.pipeline.ingest.table import File

CHUNK = 1 << 18  # bytes at a time: small enough to stay in the processor's cache
COMPRESSIONS: dict[bytes, tuple[str, Callable[[Path], Any]]] = {
    b"\x1f\x8b": ("gzip", gzip.open),
    b"\x28\xb5\x2f\xfd": ("zstd", lambda path: pa.input_stream(path, compression="zstd")),
    b"BZh": ("bz2", bz2.open),
    b"\xfd7zXZ\x00": ("xz", lzma.open),
}
# Left to choose among all code pages, charset-normalizer takes a few Western accents for Baltic or Czech.
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def head(file: File) -> bytes:
    """Return the file's first CHUNK bytes."""
    with file.path.open("rb") as stream:
        return stream.read(CHUNK)


def decompressed(file: File, budget: UnpackBudget | None = None) -> File:
    """Return the file itself, or a decompressed copy. Its first bytes decide, whatever its name."""
    start = head(file)
    for magic, (kind, opener) in COMPRESSIONS.items():
        if start.startswith(magic):
            copy = file.scratch / "unpacked"
            budget = budget or UnpackBudget.of(file)
            with unpacking(file, kind), opener(file.path) as packed, copy.open("wb") as plain:
                while chunk := packed.read(CHUNK):
                    budget.spend(plain.write(chunk))
            return replace(file, path=copy)
    return file


@contextmanager
def unpacking(file: File, kind: str) -> Iterator[None]:
    """Turn any failure to unpack the file as `kind`, such as gzip, into an InputError."""
    try:
        with needing_room():
            yield
    except (OSError, EOFError, NotImplementedError, UnicodeError, BadZipFile, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{file.name} cannot be unpacked as {kind} ({error}). Export or download it again.") from error


def as_text(file: File) -> File:
    """Return the file or a copy in UTF-8, with no byte-order mark and one kind of line end, as DuckDB needs it."""
    sample, has_returns = _encoding_sample(file.path)
    match = charset_normalizer.from_bytes(sample, cp_isolation=ENCODINGS, threshold=1.0).best()
    if match is None or "\0" in str(match)[:100]:
        raise not_a_table(file)
    if match.encoding in ("ascii", "utf_8") and not match.bom and not has_returns:
        return file
    copy = file.scratch / "text"
    with (
        file.path.open(encoding=match.encoding, errors="replace") as saved,
        copy.open("w", encoding="utf-8", newline="") as text,
    ):
        text.write(saved.read(1).removeprefix("\ufeff"))
        shutil.copyfileobj(saved, text, CHUNK)
    return replace(file, path=copy)


def not_a_table(file: File) -> InputError:
    return InputError(f"{file.name} is not a table of {file.holds}. Export them as CSV, JSON, Excel or Parquet.")


def _encoding_sample(path: Path) -> tuple[bytes, bool]:
    """Return the first chunk that is not plain ASCII, in whole characters, and whether a line ends in CR."""
    sample, has_returns = b"", False
    with path.open("rb") as stream:
        while not (sample and has_returns) and (chunk := stream.read(CHUNK) + stream.readline(CHUNK)):
            has_returns = has_returns or b"\r" in chunk
            if not sample and (not chunk.isascii() or b"\0" in chunk):
                sample = chunk.rstrip(bytes(range(128, 256)))
    return sample + b"\n" * (len(sample) % 2), has_returns
