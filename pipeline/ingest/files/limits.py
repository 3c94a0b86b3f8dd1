"""Limits on the size and nesting of input files, against decompression bombs. Each is well above real use."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.table import File

LARGEST_UNPACKED = 100 * 10**9  # bytes: a 2 GB upload of JSON that packs 50 to 1
LARGEST_RATIO = 500  # event logs pack 10 to 100 times, and a run of one byte 1,000 times or more
ANY_RATIO_UP_TO = 250 * 10**6  # bytes: this much unpacks in a second, however well it was packed
DEEPEST_ARCHIVE = 3  # zips within one another; a download of a zipped export makes two
LONGEST_ROW = 2_000_000  # bytes in a CSV row or a log's line; DuckDB's default, far above any real event
LONGEST_RECORD = 16 * 2**20  # bytes in a JSON record; DuckDB's default, enough for a session's list of events
DEEPEST_JSON = 200  # levels; exports have fewer than 10, and parsers that recurse fail near 1,000
JSON_CHUNK = 1 << 20  # bytes of JSON checked at a time

NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}\n'))
DEPTH_CHANGES = np.array([(byte in b"[{") - (byte in b"]}") for byte in range(256)], np.int8)


@dataclass
class UnpackBudget:
    """The bytes that one file may still unpack to, with all that it holds."""

    name: str
    left: int

    @staticmethod
    def of(file: File) -> "UnpackBudget":
        by_ratio = max(ANY_RATIO_UP_TO, LARGEST_RATIO * file.path.stat().st_size)
        return UnpackBudget(file.name, min(by_ratio, LARGEST_UNPACKED))

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise InputError(
                f"{self.name} unpacks to more than {LARGEST_UNPACKED // 10**9} GB or {LARGEST_RATIO} times its size. "
                "If you trust it, unpack it yourself."
            )


def check_nesting(file: File, by_line: bool) -> None:
    """Refuse JSON that is too deep. In JSON Lines, a broken line leaves no bracket open for the next."""
    depth = 0
    for brackets in _brackets(file):
        marks = np.frombuffer(b" " + brackets, np.uint8)
        depths = depth + np.cumsum(DEPTH_CHANGES[marks], dtype=np.int32)
        if by_line:
            ends = marks == ord("\n")
            depths -= np.concatenate([[0], depths[ends]])[np.cumsum(ends)]
        if depths.max() > DEEPEST_JSON:
            raise InputError(f"{file.name} nests JSON more than {DEEPEST_JSON} levels deep. Export it again.")
        depth = depths[-1]


def _brackets(file: File) -> Iterator[bytes]:
    """Yield the brackets and line ends that stand outside strings, a chunk at a time."""
    carried = b""
    with file.path.open("rb") as stream:
        while chunk := stream.read(JSON_CHUNK):
            plain = carried + chunk
            if b"\\" in plain:
                plain = re.sub(rb'\\[\\"]', b"", plain)
            marks = plain.translate(None, NOT_STRUCTURE).replace(b'""', b"")
            outside, quote, _ = re.sub(rb'"[^"\n]*(?:"|(?=\n))', b"", marks).partition(b'"')
            carried = quote + b"\\" * plain.endswith(b"\\")
            yield outside
