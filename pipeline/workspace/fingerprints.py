"""Identify an import by a hash of its files' contents and of the choices that they are read with."""

import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

from clickscape.pipeline.engine.cache import Cache
from clickscape.pipeline.engine.dask_cluster import Cluster, stamp
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.files.opening import listed

SETTLED_SECONDS = 3  # file times can be as coarse as 2 s, so a file may change again within them and look the same
MANY_FILES, QUICK_TO_HASH = 100, 2**18  # after so many files, one of so few bytes is not worth a cache entry
ALWAYS_HASHED = ("attributes", "dates")  # any other choice counts only when it is made, so that a new one changes no id


def fingerprint(files: Sequence[Path], choices: Choices, cache: Cache, cluster: Cluster | None = None) -> str:
    """The workers of a `cluster` hash the large files that the cache does not know."""
    made = {name: value for name, value in asdict(choices).items() if value is not None or name in ALWAYS_HASHED}
    files = [file for file in listed(files) if not file.is_file() or stamp(file)[0]]
    keys = [_key(file) if i < MANY_FILES or stamp(file)[0] > QUICK_TO_HASH else None for i, file in enumerate(files)]
    known = {}
    if cluster:
        new = [[file] for file, key in zip(files, keys, strict=True) if key and key not in cache]
        known = {file: found for [file], found in zip(new, cluster.map_files(_hashed, new), strict=True)}

    def hashed(file: Path) -> str:
        return known.get(file) or _hashed([file])

    hashes = (
        cache.fetch(key, partial(hashed, file), store=True) if key else hashed(file)
        for file, key in zip(files, keys, strict=True)
    )
    return digest(json.dumps(made, sort_keys=True).encode() + bytes.fromhex("".join(hashes)))


def unhashed_bytes(files: Sequence[Path], cache: Cache) -> int:
    """How much `fingerprint` will have to read."""
    present = filter(Path.is_file, listed(files))
    return sum(file.stat().st_size for file in present if not (key := _key(file)) or key not in cache)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _key(file: Path) -> str | None:
    """The cache key of a file's hash, which changes with the file. None for a file that has only just changed."""
    if not file.is_file():
        return None
    status = file.stat()
    if time.time() - max(status.st_mtime, status.st_ctime) < SETTLED_SECONDS:
        return None
    marks = file.resolve(), status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
    return f"contents {hashlib.sha256(ascii(marks).encode()).hexdigest()}"


def _hashed(share: Sequence[Path]) -> str:
    """The hash of the one file in a share."""
    [file] = share
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from error
