"""Splitting titles, URLs and event names into lower-case words, a whole column at a time."""

import binascii
import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

HEAD, TAIL = 160, 40  # characters read of a long text without spaces; the middle of such a URL is mostly tokens
ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\ufe0f]")  # and characters that take no space
PUNCTUATION = re.compile("[\u0080-\u00bf×\u2000-\u206f\u20a0-\u20bf\u2190-\u21ff\u25a0-\u25ff✓✔✕★☆\u3000-\u3002]")
# For `bytes.translate`. Bytes beyond ASCII stay, so that an unknown script or an emoji is an unknown word.
LETTERS = bytes(byte if byte > 127 or chr(byte).isalpha() else ord(" ") for byte in range(256))


@dataclass(frozen=True, eq=False)
class Words:
    """The words of some texts, in reading order. Digits and punctuation only separate them."""

    spellings: pa.Array  # (distinct words,)
    word: np.ndarray  # (occurrences,) a place in `spellings`
    row: np.ndarray  # (occurrences,) the text that it is in
    cut: np.ndarray  # (texts,) bool: whether the middle of the text was left unread


def split_words(texts: pd.Series, whole: bool = False) -> Words:
    """`bookHIVTest`, `book_hiv_test` and `Book%20HIV%20t%C3%A9st` all give book, hiv, test.

    Unless it is to be read `whole`, a long text without spaces loses its middle.
    """
    texts = texts.fillna("").astype("str").reset_index(drop=True)
    cut = (texts.str.len() > HEAD + TAIL) & ~texts.str.contains(" ", regex=False) & (not whole)
    if cut.any():
        texts = texts.str.slice(0, HEAD).where(cut, texts) + (" " + texts.str.slice(-TAIL)).where(cut, "")
    encoded = ~texts.str.isascii() | texts.str.contains("%", regex=False)
    if encoded.any():
        texts[encoded] = [fold(_unquoted(text)) for text in texts[encoded].tolist()]
    lists = pc.ascii_split_whitespace(_spaced(texts))
    found, row = pc.list_flatten(lists), pc.list_parent_indices(lists)
    filled = pc.greater(pc.binary_length(found), 0)
    found = found.filter(filled).dictionary_encode()
    return Words(found.dictionary, found.indices.to_numpy(), row.filter(filled).to_numpy(), cut.to_numpy(bool))


def split_urls(urls: pd.Series) -> tuple[pd.Series, pd.Series]:
    """The host of each URL, and all that follows it. A URL may lack its scheme, or its host too."""
    rest = pc.replace_substring_regex(pa.array(urls, pa.large_string()), "^[a-z]+://", "", max_replacements=1)
    parts = pc.split_pattern(rest, "/", max_splits=1)
    hosts = pd.Series(pc.list_element(parts, 0), urls.index, dtype="str")
    paths = pc.binary_join(pc.list_slice(parts, 1), pa.scalar("", pa.large_string()))
    return hosts, "/" + pd.Series(paths, urls.index, dtype="str")


def fold(text: str) -> str:
    """The text without accents, and with spaces for the punctuation beyond ASCII."""
    return text if text.isascii() else PUNCTUATION.sub(" ", ACCENTS.sub("", unicodedata.normalize("NFKD", text)))


def _unquoted(text: str) -> str:
    """Percent-decodes twice, for a URL inside a URL. Quoted-printable has a decoder in C, and `unquote` has none."""
    data = text.encode()
    for _ in range(2):
        data = binascii.a2b_qp(data.replace(b"=", b" ").replace(b"%", b"="))
    return data.decode(errors="replace")


def _spaced(texts: pd.Series) -> pa.Array:
    """In lower case, with a space for all but letters and at each hump of camelCase."""
    encoded = [text.encode() for text in texts.tolist()]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    data = np.frombuffer(b"".join(encoded).translate(LETTERS), np.uint8)
    upper, lower = (data >= ord("A")) & (data <= ord("Z")), (data >= ord("a")) & (data <= ord("z"))
    hump = lower[:-1] & upper[1:]
    hump[:-2] |= upper[:-3] & upper[1:-2] & lower[2:-1] & lower[3:]  # HIVTest, but not STDs
    humps = np.flatnonzero(hump) + 1
    buffers = pa.py_buffer(offsets + humps.searchsorted(offsets)), pa.py_buffer(np.insert(data, humps, ord(" ")))
    return pc.utf8_lower(pa.LargeStringArray.from_buffers(len(encoded), *buffers))
