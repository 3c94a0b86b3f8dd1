"""The rule of five, a form of k-anonymity: text from a log is shown only if at least five visitors share it.

A name, an account number or a pasted secret belongs to one visitor, so it fails the rule without having to be
recognised.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.engine.arrays import tally

FEWEST_VISITORS = 5
GAP = "…"  # stands for the part of an address that too few visitors share
DEPTH = 7  # the host and six folders; the rest of a rare address is dropped
LONGEST_PATH = 400  # characters of a rare address that are looked at


def visitors_sharing(texts: pd.Series, seen: sparse.csr_array) -> pd.Series:
    """How many visitors have each distinct text. `seen` is (visitors, texts), and not 0 where they have that row."""
    code, distinct = pd.factorize(texts)
    counts = seen @ tally(np.arange(len(code)), code, (len(code), len(distinct)))
    return pd.Series(np.bincount(counts.indices, minlength=len(distinct)), distinct)


def shared(texts: pd.Series, seen: sparse.csr_array) -> pd.Index:
    """The distinct texts that pass the rule. The arguments are those of `visitors_sharing`."""
    counts = visitors_sharing(texts, seen)
    return counts.index[counts >= FEWEST_VISITORS]


def shared_addresses(
    pages: pd.Series, seen: sparse.csr_array, are_private: Callable[[pd.Series], pd.Series]
) -> pd.Index:
    """The addresses, and the beginnings of addresses, that pass the rule: what `generalised` needs to know.

    Those that `are_private` fail it, however many visitors share them.
    """
    code, distinct = pd.factorize(pages)
    pages, seen = pd.Series(distinct), seen @ tally(np.arange(len(code)), code, (len(code), len(distinct)))
    found: list[pd.Index] = []

    def learn(addresses: pd.Series) -> pd.Index:
        common = shared(addresses, seen)
        found.append(common[~are_private(pd.Series(common, dtype="str")).to_numpy(bool)])
        return found[-1]

    learn(pages)
    _folded(pages, learn)
    return found[0].append(found[1:]).unique()


def generalised(pages: pd.Series, allowed: pd.Index) -> pd.Series:
    """Each address as it is, if it is `allowed`, or else without its query and with a gap for each rare part.

    `x.com/u/ann-lee/profile?tab=2` becomes `x.com/u/…/profile`.
    """
    rare = ~pages.isin(allowed) & (pages != "")
    return pages.mask(rare, _folded(pages[rare], lambda _: allowed))


def _folded(pages: pd.Series, allowed_of: Callable[[pd.Series], pd.Index]) -> pd.Series:
    """From left to right, a part stays if the address up to and including it is allowed."""
    rest = pages.str.slice(0, LONGEST_PATH).str.replace(r"(?s)\?.*", "", regex=True)
    done, going = pd.Series("", pages.index, dtype="str"), pd.Series(True, pages.index)
    for depth in range(DEPTH):
        start, part = done + "/" * bool(depth), rest.str.replace(r"(?s)/.*", "", regex=True)
        whole = (start + part).where(going)
        done = done.mask(going, whole.where(whole.isin(allowed_of(whole)) | (part == ""), start + GAP))
        going, rest = rest.str.contains("/", regex=False), rest.str.replace(r"^[^/]*/?", "", regex=True)
        if not going.any():
            break
    return done
