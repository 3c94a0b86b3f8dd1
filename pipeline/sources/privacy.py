"""Keep what people typed out of the log."""

import hashlib
import re
import secrets

import numpy as np
import pandas as pd

from clickscape.pipeline.sources.texts import Columns, Texts

# URL parameters and words in a column's name that announce typed text.
TYPED_WORDS = (
    "q|query|search|searchterm|searchtext|searchquery|keywords?|terms?|text|input|typed|e?mail|password|passwd|pwd|pass"
    "|username|login|(?:first|last|full|sur)[_-]?name|phone|tel|address|comments?|message|feedback|notes?|answer"
)
# In a URL, also a few short keys, and a word with a prefix: search_query, user[email].
PARAMETER_PREFIX = r"(?:[\w.%\[-]*(?:[_.\[-]|%5B))?"
TYPED_KEYS = rf"s|k|kw|name|user|search\w*|{PARAMETER_PREFIX}(?:{TYPED_WORDS})"
TYPED_PARAMETER = rf"(?i)([?&#;](?:{TYPED_KEYS})(?:\]|%5D)?=)[^&#]+"
ELEMENT_REST = r"""(?:\[[^\]]*\]|\([^)]*\)|[^\s>+~\[(])*\s*$"""
FIELD = rf"(?i)(?:(?:^|[\s>+~])(?:input|textarea)\b|\[contenteditable[^\]]*\]){ELEMENT_REST}"
BUTTON = rf"""(?i)\[type=["']?(?:submit|button|reset|checkbox|radio|image)["']?\]{ELEMENT_REST}"""
HASH_BYTES = 6  # a million different texts then collide once in 500 reads


def without_typed_text(events: Columns) -> Columns:
    """Catalog columns with typing hashed, and every other place that may repeat it blanked."""
    kind, value, url = events["type"], events["value"], events["url"]
    typing = kind.equals("text")
    shown = kind.equals("error") | (kind.equals("click") & ~_is_field(events["selector"], typing))
    hashed = value.where(typing).compact().map(_hashed)
    safe_urls = masked(url.values)
    has_typed = url.test(lambda urls: urls != safe_urls)
    return events | {
        "url": url.map(lambda _: safe_urls),
        "title": events["title"].where(~has_typed),  # a page of results tends to repeat the query in its title
        "value": value.where(shown).compact().map(masked).where(~typing, hashed),
    }


def may_be_typed(name: str, values: pd.Series) -> bool:
    """Whether a column's name or values suggest text that a visitor typed."""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    suspect = any(re.fullmatch(f"{TYPED_WORDS}|value", word) for word in [*words, "".join(words)])
    is_flag = values.isin(["", "true", "false", "0", "1", "yes", "no"]).all()
    return not is_flag and bool(suspect or values.str.contains(r"\S@\S").any() or (masked(values) != values).any())


def _is_field(selector: Texts, typing: np.ndarray) -> np.ndarray:
    """Whether each element takes text, by its tag or by having been typed in. A click reports its content."""
    typed_in = np.isin(selector.code, selector.code[typing]) & ~selector.equals("")
    is_input = selector.test(lambda selectors: selectors.str.contains(FIELD))
    return (typed_in | is_input) & ~selector.test(lambda selectors: selectors.str.contains(BUTTON))


def masked(texts: pd.Series) -> pd.Series:
    return texts.str.replace(TYPED_PARAMETER, r"\1", regex=True)


def _hashed(texts: pd.Series) -> pd.Series:
    """Equal texts get equal hashes. The key is thrown away, so no guess can be checked afterwards."""
    key = secrets.token_bytes(16)
    hashes = texts.map(lambda text: hashlib.blake2s(text.encode(), key=key, digest_size=HASH_BYTES).hexdigest())
    return hashes.where(texts != "", "")
