"""A large file's lines, with progress."""

import codecs
from collections.abc import Iterator
from typing import IO

from clickscape.pipeline.ingest.files.unpack import CHUNK
from clickscape.pipeline.progress import Progress


def chunks_of(stream: IO[bytes], size: int, progress: Progress) -> Iterator[str]:
    """Yield the text in chunks of whole lines, unless a line is absurdly long.

    Published dumps have a few bytes that are not UTF-8. Each becomes a surrogate, for which its entry is skipped.
    """
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    while chunk := stream.read(CHUNK) + stream.readline(CHUNK):
        progress(stream.tell() / size)
        yield decoder.decode(chunk)


def lines_of(stream: IO[bytes], size: int, progress: Progress) -> Iterator[str]:
    for chunk in chunks_of(stream, size, progress):
        yield from chunk.split("\n")
