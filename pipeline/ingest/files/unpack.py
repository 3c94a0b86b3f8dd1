"""Decompresses a file."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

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
