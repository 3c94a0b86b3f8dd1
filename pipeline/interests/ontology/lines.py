"""A large file's lines, with progress."""

from collections.abc import Iterator
from typing import IO

from clickscape.pipeline.ingest.files.unpack import CHUNK
from clickscape.pipeline.progress import Progress


def stretches_of(stream: IO[bytes], size: int, progress: Progress) -> Iterator[str]:
    """The text in runs of whole lines, unless a line is absurdly long. A bad byte spoils only its own character."""
    while stretch := stream.read(CHUNK) + stream.readline(CHUNK):
        progress(stream.tell() / size)
        yield stretch.decode(errors="replace")


def lines_of(stream: IO[bytes], size: int, progress: Progress) -> Iterator[str]:
    for stretch in stretches_of(stream, size, progress):
        yield from stretch.split("\n")
