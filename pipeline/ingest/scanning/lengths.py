"""Cut texts to a length that bounds the time and the memory of all that is done with them."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clickscape.pipeline.privacy.scrubber import scrub_selectors
from clickscape.pipeline.wording import counted

LONGEST_TEXT = 2048  # characters, as in a sitemap's URLs
LONGEST_TITLE = 500  # GA4 keeps 300
# A word that is cut in two goes whole, as the scrubber would not know the start of an e-mail address or a token.
WORD_ENDS = " \t\n/?&#"


def bounded(column: pa.ChunkedArray, role: str = "") -> tuple[pa.ChunkedArray, int]:
    """Return the texts of a role or an attribute with the overlong ones cut, and the number of those."""
    longest = LONGEST_TITLE if role == "title" else LONGEST_TEXT
    if (pc.max(pc.binary_length(column)).as_py() or 0) <= longest:
        return column, 0
    texts = column.combine_chunks()
    overlong = pc.greater(pc.utf8_length(texts), longest).fill_null(False)
    long = texts.filter(overlong)
    if role == "selector":  # its end names the element, and its start may show that what follows was typed
        scrubbed = pa.array(scrub_selectors(pd.Series(long, dtype="str")), texts.type)
        short = pc.utf8_slice_codeunits(scrubbed, -longest)
    else:
        short = pa.array(map(_whole_words, pc.utf8_slice_codeunits(long, 0, longest).to_pylist()), texts.type)
    return pa.chunked_array([pc.replace_with_mask(texts, overlong, short)]), len(long)


def cut_notices(count: int) -> pd.DataFrame:
    """A row of `BatchedLog.notices` if any text was cut."""
    limits = f"{LONGEST_TITLE} characters of a title are kept, and {LONGEST_TEXT:,} of a URL or any other text"
    texts = [f"Shortened {counted(count, 'text')}: at most {limits}."] if count else []
    return pd.DataFrame({"kind": "shortened", "text": texts}, dtype="str")


def _whole_words(start: str) -> str:
    """The start of a text, up to its last whole word, and `…`."""
    return start[: max(map(start[:-1].rfind, WORD_ENDS)) + 1] + "…"
