"""A large file's lines, with progress."""

from collections.abc import Iterator
from typing import IO

from clickscape.pipeline.ingest.files.unpack import CHUNK
from clickscape.pipeline.progress import Progress


def chunks_of(stream: IO[bytes], size: int, progress: Progress) -> Iterator[str]:
    """Yield the text in chunks of whole lines, unless a line is absurdly long. A bad byte spoils only its character."""
    while chunk := stream.read(CHUNK) + stream.readline(CHUNK):
        progress(stream.tell() / size)
        yield chunk.decode(errors="replace")


def lines_of(stream: IO[bytes], size: int, progress: Progress) -> Iterator[str]:
    for chunk in chunks_of(stream, size, progress):
        yield from chunk.split("\n")
