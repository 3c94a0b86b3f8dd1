"""Keep what people typed out of the log."""

import hashlib
import re
import secrets

import pandas as pd

# URL parameters and words in a column's name that announce typed text.
TYPED_WORDS = """q query search searchterm searchtext searchquery keyword keywords term terms text input typed email mail
    password passwd pwd pass username login firstname lastname fullname surname phone tel address comment message
    feedback note notes answer""".split()
TYPED_PARAMETER = (
    rf"(?i)([?&#;](?:s|k|kw|name|user|(?:[\w.%\[-]*(?:[_.\[-]|%5B))?(?:{'|'.join(TYPED_WORDS)}|(?:first|last|full)[_-]name)"
    r"(?:\]|%5D)?|search\w*)=)[^&#]+"
)
ELEMENT_REST = r"""(?:\[[^\]]*\]|\([^)]*\)|[^\s>+~\[(])*\s*$"""
FIELD = rf"(?i)(?:(?:^|[\s>+~])(?:input|textarea)\b|\[contenteditable[^\]]*\]){ELEMENT_REST}"
BUTTON = rf"""(?i)\[type=["']?(?:submit|button|reset|checkbox|radio|image)["']?\]{ELEMENT_REST}"""
HASH_BYTES = 6  # a million different texts then collide once in 500 reads


def without_typed_text(events: pd.DataFrame) -> pd.DataFrame:
    """Catalog rows with typing hashed, and every other place that may repeat it blanked."""
    kind, selector = events["type"], events["selector"]
    typing = kind == "text"
    field = selector.str.contains(FIELD) & ~selector.str.contains(BUTTON)
    field |= selector.isin(selector[typing].unique()) & (selector != "") & ~selector.str.contains(BUTTON)
    value = events["value"].where((kind == "error") | ((kind == "click") & ~field), "")
    typed = events["value"][typing & (events["value"] != "")]
    value[typed.index] = _hashed(typed)
    url = _masked(events["url"])
    # A page of results tends to repeat the query in its title.
    return events.assign(url=url, title=events["title"].where(url == events["url"], ""), value=_masked(value))


def may_be_typed(name: str, values: pd.Series) -> bool:
    """Whether a column's name or values suggest text that a visitor typed."""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    suspect = {*words, "".join(words)} & {*TYPED_WORDS, "value"}
    is_flag = values.isin(["", "true", "false", "0", "1", "yes", "no"]).all()
    return not is_flag and bool(suspect or values.str.contains(r"\S@\S").any() or (_masked(values) != values).any())


def _masked(texts: pd.Series) -> pd.Series:
    return texts.str.replace(TYPED_PARAMETER, r"\1", regex=True)


def _hashed(texts: pd.Series) -> list[str]:
    """Equal texts get equal hashes. The key is thrown away, so no guess can be checked afterwards."""
    key = secrets.token_bytes(16)
    return [hashlib.blake2s(text.encode(), key=key, digest_size=HASH_BYTES).hexdigest() for text in texts.tolist()]
