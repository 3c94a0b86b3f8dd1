"""Identify an import by a hash of its files' contents and of the choices that they are read with."""

import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

from clickscape.pipeline.engine.cache import Cache
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.files.opening import listed

SETTLED_SECONDS = 3  # file times can be as coarse as 2 s, so a file may change again within them and look the same
MANY_FILES, QUICK_TO_HASH = 100, 2**18  # after so many files, one of so few bytes is not worth a cache entry
ALWAYS_HASHED = ("attributes", "dates")  # any other choice counts only when it is made, so that a new one changes no id


def fingerprint(files: Sequence[Path], choices: Choices, cache: Cache) -> str:
    made = {name: value for name, value in asdict(choices).items() if value is not None or name in ALWAYS_HASHED}
    parts = [json.dumps(made, sort_keys=True).encode()]
    for number, file in enumerate(listed(files)):
        try:
            if file.is_file() and not file.stat().st_size:
                continue
            key = _key(file) if number < MANY_FILES or file.stat().st_size > QUICK_TO_HASH else None
            parts.append(bytes.fromhex(cache.fetch(key, partial(_hashed, file), store=True) if key else _hashed(file)))
        except OSError as error:
            raise InputError(f"{file} cannot be read: {error.strerror}.") from error
    return digest(b"".join(parts))


def unhashed_bytes(files: Sequence[Path], cache: Cache) -> int:
    """How much `fingerprint` will have to read."""
    present = filter(Path.is_file, listed(files))
    return sum(file.stat().st_size for file in present if not (key := _key(file)) or key not in cache)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _key(file: Path) -> str | None:
    """The cache key of a file's hash, which changes with the file. None for a file that has only just changed."""
    status = file.stat()
    if not file.is_file() or time.time() - max(status.st_mtime, status.st_ctime) < SETTLED_SECONDS:
        return None
    marks = file.resolve(), status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
    return f"contents {hashlib.sha256(ascii(marks).encode()).hexdigest()}"


def _hashed(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
