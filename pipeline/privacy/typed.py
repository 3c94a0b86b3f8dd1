"""Keep what people typed out of the log."""

import hashlib
import re
import secrets
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.texts import Columns, Texts
from clickscape.pipeline.privacy.masks import PARAMETER_PREFIX, matches, without_secrets

# URL parameters and words in a column's name that announce typed text.
TYPED_WORDS = (
    "q|query|search|searchterm|searchtext|searchquery|keywords?|terms?|text|input|typed|e?mail|password|passwd|pwd|pass"
    "|username|login|(?:first|last|full|sur)[_-]?name|phone|tel|address|comments?|message|feedback|notes?|answer"
)
# In a URL, also a few short keys, and a word with a prefix: search_query, user[email].
TYPED_KEYS = rf"s|k|kw|name|user|search\w*|{PARAMETER_PREFIX}(?:{TYPED_WORDS})"
TYPED_PARAMETER = rf"(?i)([?&#;](?:{TYPED_KEYS})(?:\]|%5D)?=)[^&#]+"
ELEMENT_REST = r"""(?:\[[^\]]*\]|\([^)]*\)|[^\s>+~\[(])*\s*$"""
FIELD = rf"(?i)(?:(?:^|[\s>+~])(?:input|textarea)\b|\[contenteditable[^\]]*\]){ELEMENT_REST}"
BUTTON = rf"""(?i)\[type=["']?(?:submit|button|reset|checkbox|radio|image)["']?\]{ELEMENT_REST}"""
HASH_BYTES = 6  # a million different texts then collide once in 500 reads


@dataclass(frozen=True, eq=False)
class Typing:
    """What all batches of one read share. The key is thrown away with it, so no guess can be checked afterwards."""

    fields: Collection[str]  # the selectors that anyone typed in
    key: bytes = field(default_factory=lambda: secrets.token_bytes(16), repr=False)

    def hashed(self, texts: pd.Series) -> pd.Series:
        """Equal texts get equal hashes."""
        keyed, hashes = hashlib.blake2s(key=self.key, digest_size=HASH_BYTES), []
        for text in texts.tolist():
            (state := keyed.copy()).update(text.encode())
            hashes.append(text and state.hexdigest())
        return pd.Series(hashes, dtype="str")


def without_typed_text(events: Columns, typed: Typing) -> Columns:
    """Catalog columns with typing hashed, and every other place that may repeat it blanked."""
    kind, value, url = events["type"], events["value"], events["url"]
    typing = kind.equals("text")
    shown = kind.equals("error") | (kind.equals("click") & ~_is_field(events["selector"], typed.fields))
    hashed = value.where(typing).compact().map(typed.hashed)
    untyped = masked(url.values)
    has_typed = url.test(lambda urls: urls != untyped)
    return events | {
        "url": url.map(lambda _: without_secrets(untyped)),
        "title": events["title"].map(safe).where(~has_typed),  # a page of results tends to repeat the query
        "value": value.where(shown).compact().map(safe).where(~typing, hashed),
    }


def may_be_typed(name: str, values: pd.Series) -> bool:
    """Whether a column's name or values suggest text that a visitor typed."""
    return announces_typing(name, values) or bool((values.str.contains(r"\S@\S") | (safe(values) != values)).any())


def announces_typing(name: str, values: pd.Series) -> bool:
    """Whether a column has a name such as `searchTerm`, and more in it than yes and no."""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    suspect = any(re.fullmatch(f"{TYPED_WORDS}|value", word) for word in [*words, "".join(words)])
    return suspect and not values.str.lower().isin(["", "true", "false", "0", "1", "yes", "no"]).all()


def _is_field(selector: Texts, fields: Collection[str]) -> np.ndarray:
    """Whether each element takes text, by its tag or by having been typed in. A click reports its content."""
    typed_in = selector.test(lambda selectors: pd.Series([each in fields for each in selectors.tolist()]))
    is_input = selector.test(lambda selectors: selectors.str.contains(FIELD))
    return (typed_in | is_input) & ~selector.test(lambda selectors: selectors.str.contains(BUTTON))


def safe(texts: pd.Series) -> pd.Series:
    """Without the values of typed parameters, and without secrets."""
    return without_secrets(masked(texts))


def masked(texts: pd.Series) -> pd.Series:
    """Without the values of typed parameters."""
    if not matches(texts, TYPED_PARAMETER).any():
        return texts
    return texts.str.replace(TYPED_PARAMETER, r"\1", regex=True)
