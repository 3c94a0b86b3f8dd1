"""The WebTailor paper's method: the nearest entries vote, weighted by cosine."""

import numpy as np
import pandas as pd

from clickscape.pipeline.interests.classifier.index import Index
from clickscape.pipeline.interests.classifier.postings import top_k
from clickscape.pipeline.interests.classifier.queries import as_plain_queries
from clickscape.pipeline.interests.classifier.tree import heaviest

NEIGHBOURS = 20  # the paper's
LONGEST_BODY = 200_000  # characters: the whole of any ordinary page
SITE_STRENGTH = 0.15  # a listed site's vote on its other pages: it wins unless their words clearly say otherwise


def decide(read: pd.DataFrame, index: Index) -> pd.DataFrame:
    """Return each page's category (a number, or -1), score and terms. The score is the winner's vote over 20."""
    queries = as_plain_queries(read, index)
    by_term, listed = index.entries.rows(queries.terms), read["listed"].to_numpy()[:, None]
    entries, cosines = top_k(queries.vectors @ by_term, NEIGHBOURS)
    categories = np.hstack([index.entries.categories[entries], listed])
    votes = np.hstack([cosines, SITE_STRENGTH * (listed >= 0)])
    category, total = heaviest(categories, votes)
    won = cosines * (categories[:, :-1] == category[:, None])
    leading = np.where(won.any(axis=1), entries[np.arange(len(read)), won.argmax(axis=1)], -1)
    terms = queries.leading_words(queries.shared_with(by_term, leading))
    return pd.DataFrame({"category": category, "score": total / NEIGHBOURS, "terms": terms}, read.index)
