"""Finding a category among hundreds of thousands."""

import re

import numpy as np
import pandas as pd

from clickscape.pipeline.interests.profiles.tree import ROOT


def search_categories(categories: pd.Index, text: str, count: int) -> list[str]:
    """Paths that hold every word of `text` in any letter case, the shortest first."""
    found = categories[categories != ROOT]
    for word in re.findall(r"[^\W_]+", text):
        found = found[found.str.contains(word, case=False)]
    return found[np.argsort(found.str.len(), kind="stable")[:count]].tolist()
