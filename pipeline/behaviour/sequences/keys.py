"""Events' keys, which stay the same when a page's title, a translation or a user's name rewords the event.

A key is the event's token: its type and then its page (`url:shop.com/cart`), element (`text:input#email`) or name
(`custom:sign_up`). A click's key ends in its caption (`click:a.button|Buy`), as many buttons can share one selector.
That of a request in a server's log ends in its page (`custom:POST @shop.com/login`).
"""

import numpy as np
import pandas as pd

BAR, BAR_IN_TOKEN = "|", "\\7c "  # the second is the first as CSS escapes it
AT = " @"  # between a request's name and its page
REQUESTED_PAGE = rf"{AT}[^/\s]*/.*$"


def event_keys(events: pd.DataFrame) -> pd.Series:
    """The key of each token and caption."""
    token, caption = events["token"].str.replace(BAR, BAR_IN_TOKEN, regex=False), events["caption"]
    return token.mask(token.str.startswith("click:") & (caption != ""), token + BAR + caption).astype("str")


def variant_rows(variants: pd.DataFrame, keys: pd.Series) -> np.ndarray:
    """Each key's row in a lexicon's variants, or -1. An element that is one event under `any_caption` has one row."""
    loose = variants[variants["any_caption"]]
    by_element = np.append(loose.index, -1)[pd.Index(_uncaptioned(loose["key"])).get_indexer(_uncaptioned(keys))]
    return np.where(by_element >= 0, by_element, pd.Index(variants["key"]).get_indexer(keys))


def known_actions(variants: pd.DataFrame, keys: pd.Series) -> np.ndarray:
    """The action of each key, or -1."""
    return np.append(variants["action"], -1).astype(np.int32)[variant_rows(variants, keys)]


def _uncaptioned(keys: pd.Series) -> pd.Series:
    return keys.str.replace(r"(?s)\|.*", "", regex=True)


def without_hosts(keys: pd.Series) -> pd.Series:
    """The keys that pages and requests have in a log that names no host."""
    return keys.str.replace(rf"^(url:|custom:.*{AT})[^/\s]+/", r"\1/", regex=True)
