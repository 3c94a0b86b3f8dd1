"""Turns a file's bytes into text. Nothing is guessed: a byte-order mark decides, or the user does, or it is UTF-8."""

import codecs
from collections.abc import Iterator
from dataclasses import replace
from io import IncrementalNewlineDecoder

import webencodings

from clickscape.pipeline.engine.texts import is_utf8
from clickscape.pipeline.errors import InputError, NoEvents, UnreadableText
from clickscape.pipeline.ingest.files.unpack import CHUNK, head
from clickscape.pipeline.ingest.table import File


def as_text(file: File) -> File:
    """Return the file or a copy in UTF-8, with no byte-order mark and one kind of line end, as DuckDB needs it."""
    if _is_plain(file):
        return replace(file, encoding=None)
    copy = file.scratch / "text"
    with copy.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(_decoded(file))
    return replace(file, path=copy, encoding=None)


def whole_lines(file: File) -> bytes:
    """Return all of a small file, ending in a line break so that another file may follow."""
    text = file.path.read_bytes()
    return text if text.endswith(b"\n") else text + b"\n"


def first_lines(file: File) -> list[str]:
    """Return the lines at the start of what `as_text` gave. The last may be cut short."""
    return lines_in(head(file))


def lines_in(start: bytes) -> list[str]:
    """Split the first bytes of what `as_text` gave into lines, less a character that is cut in two at the end."""
    return codecs.getincrementaldecoder("utf-8")().decode(start).split("\n")


def not_a_table(file: File) -> NoEvents:
    message = f"{file.name} is not a table of {file.holds}. Export them as CSV, JSON, Excel or Parquet."
    return NoEvents(message, file.name, f"not a table of {file.holds}")


def _is_plain(file: File) -> bool:
    """Whether the file needs no copy."""
    start = head(file)
    if _encoding(file.encoding or "utf-8").codec_info.name != "utf-8" or start.startswith(codecs.BOM_UTF8):
        return False
    with file.path.open("rb") as stream:
        while chunk := stream.read(CHUNK) + stream.readline(CHUNK):
            if b"\r" in chunk or not is_utf8(chunk):
                return False
    return b"\0" not in start.partition(b"\n")[0]


def _decoded(file: File) -> Iterator[str]:
    """Yield the file a chunk at a time, as text whose lines end in LF."""
    decoder = webencodings.IncrementalDecoder(_encoding(file.encoding or "utf-8"), errors="strict")
    line_ends, line = IncrementalNewlineDecoder(None, translate=True), 1
    with file.path.open("rb") as stream:
        while True:
            saved = stream.read(CHUNK) + stream.readline(CHUNK)
            try:
                text = line_ends.decode(decoder.decode(saved, final=not saved), final=not saved)
            except UnicodeDecodeError as error:
                before = decoder.encoding.codec_info.decode(error.object[: error.start])[0]
                line += line_ends.decode(before, final=True).count("\n")
                raise _unreadable(file, line, decoder.encoding.name) from error
            if line == 1 and "\0" in text.partition("\n")[0]:  # as in UTF-16 that has no byte-order mark
                raise _unreadable(file, line, decoder.encoding.name)
            yield text
            if not saved:
                return
            line += text.count("\n")


def _encoding(name: str) -> webencodings.Encoding:
    try:
        "a".encode(name)  # which refuses codecs that are not for text, such as base64
        return webencodings.Encoding(name, codecs.lookup(name))
    except (LookupError, ValueError) as error:
        raise InputError(
            f"There is no encoding “{name}”. Give --encoding a name such as utf-8, windows-1252 or shift_jis."
        ) from error


def _unreadable(file: File, line: int, encoding: str) -> UnreadableText:
    return UnreadableText(
        f"{file.name}, line {line}: this is not {encoding.upper()} text. Correct the line, save the file as UTF-8, or "
        "name its encoding with --encoding, such as windows-1252 (Western), windows-1250 (Central European), "
        "windows-1251 (Cyrillic) or utf-16-le."
    )
