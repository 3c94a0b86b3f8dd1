"""Text from the log inside a sentence of ours, marked so that the redactor can find it again.

An outlier's reason is written once, for every reader. `Clicked “Pay” 14 times` has marks around `Clicked “Pay”`, and
loses them on its way out of an analysis.
"""

import re
from collections.abc import Callable

import pandas as pd

OPEN, CLOSE = "\ufdd0", "\ufdd1"  # Unicode sets these noncharacters aside for a program's own use
QUOTE = re.compile(f"{OPEN}([^{CLOSE}]*){CLOSE}")


def quoted_from_log(texts: pd.Series) -> pd.Series:
    """Each text between marks. Any mark of its own is dropped, so that it cannot end its quotation early."""
    return OPEN + unquoted(texts) + CLOSE


def marked(text: str) -> str:
    """The same for one text."""
    return OPEN + text.replace(OPEN, "").replace(CLOSE, "") + CLOSE


def unquoted(sentences: pd.Series) -> pd.Series:
    """The sentences as they read, without marks."""
    return sentences.str.replace(OPEN, "", regex=False).str.replace(CLOSE, "", regex=False)


def with_quotes_replaced(sentences: pd.Series, replace: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """The sentences without marks. `replace` gets the distinct quoted texts, and returns what stands in for each."""
    quoting = sentences[sentences.str.contains(OPEN, regex=False).fillna(False)]
    quotes = pd.Series(list({text for each in quoting.tolist() for text in QUOTE.findall(each)}), dtype="str")
    shown = dict(zip(quotes.tolist(), replace(quotes).tolist(), strict=True))
    replaced = [QUOTE.sub(lambda quote: shown[quote[1]], each) for each in quoting.tolist()]
    return sentences.mask(sentences.index.isin(quoting.index), pd.Series(replaced, quoting.index, dtype="str"))
