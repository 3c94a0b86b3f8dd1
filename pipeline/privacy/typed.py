"""Find the values and the columns of a log that hold typed text, which no pattern could recognise."""

import hashlib
import re
import secrets
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.texts import Columns, Texts
from clickscape.pipeline.privacy.patterns import TYPED_WORDS
from clickscape.pipeline.privacy.scrubber import scrub_text

ELEMENT_REST = r"""(?:\[[^\]]*\]|\([^)]*\)|[^\s>+~\[(])*\s*$"""
FIELD = rf"(?i)(?:(?:^|[\s>+~])(?:input|textarea)\b|\[contenteditable[^\]]*\]){ELEMENT_REST}"
BUTTON = rf"""(?i)\[type=["']?(?:submit|button|reset|checkbox|radio|image)["']?\]{ELEMENT_REST}"""
HASH_BYTES = 6  # a million different texts then collide once in 500 reads


@dataclass(frozen=True, eq=False)
class Typing:
    """The text fields and the hash key of one read. The key is never stored, so a hash cannot be tested by guessing."""

    fields: Collection[str]  # the selectors that anyone typed in
    key: bytes = field(default_factory=lambda: secrets.token_bytes(16), repr=False)

    def hashed(self, texts: pd.Series) -> pd.Series:
        """Equal texts get equal hashes."""
        keyed, hashes = hashlib.blake2s(key=self.key, digest_size=HASH_BYTES), []
        for text in texts.tolist():
            (state := keyed.copy()).update(text.encode())
            hashes.append(text and state.hexdigest())
        return pd.Series(hashes, dtype="str")


def without_typed_values(events: Columns, typed: Typing) -> Columns:
    """Catalog columns in which typing has a hash for its value, and only captions and error messages keep theirs."""
    kind, value = events["type"], events["value"]
    typing = kind.equals("text")
    shown = kind.equals("error") | (kind.equals("click") & ~_is_field(events["selector"], typed.fields))
    hashed = value.where(typing).compact().map(typed.hashed)
    return events | {"value": value.where(shown).compact().where(~typing, hashed)}


def may_be_typed(name: str, values: pd.Series) -> bool:
    """Whether a column's name or values suggest text that a visitor typed."""
    return (
        announces_typing(name, values) or values.str.contains(r"\S@\S").any() or not scrub_text(values).equals(values)
    )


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
