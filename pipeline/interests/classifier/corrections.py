"""What users' corrections teach about other pages."""

import numpy as np
import pandas as pd

from clickscape.pipeline.interests.classifier.index import Index
from clickscape.pipeline.interests.classifier.postings import top_k
from clickscape.pipeline.interests.classifier.queries import Queries, as_queries
from clickscape.pipeline.interests.classifier.sites import in_sites

ALIKE = 0.5  # the cosine from which a page follows a corrected one: about half of their telling words are the same
SUREST = 0.95  # a score of 1 is kept for pages that are settled


def lessons(read: pd.DataFrame, corrections: pd.DataFrame, index: Index) -> pd.DataFrame:
    """Return the category, score and terms of the pages in `read` that are much like a corrected one.

    Pages are compared without their site's words, which all of its pages share. Only a page that has no others goes
    by them, and then follows a corrected page that has none either.
    """
    both = pd.concat([read, corrections], ignore_index=True)
    sites = pd.factorize(np.where(both["url"] == "", -1 - np.arange(len(both)), pd.factorize(both["host"])[0]))[0]
    reading = as_queries(in_sites(both.assign(site=sites)), index)
    whole, own = reading.whole, reading.own
    found = _followed(own, len(read), corrections)
    wordless = np.diff(own.weights.indptr) == 0
    whole.weights.data *= wordless[whole.pairs[0]]
    found = found.where(found["score"] >= ALIKE, _followed(whole, len(read), corrections))
    return found.set_axis(read.index)[found["score"].to_numpy() >= ALIKE]


def _followed(queries: Queries, pages: int, corrections: pd.DataFrame) -> pd.DataFrame:
    """Return each page's nearest correction. The corrections are the queries that come after the `pages`."""
    vectors = queries.vectors
    by_term = vectors[pages:].T.tocsr()
    nearest, cosines = (column[:, 0] for column in top_k(vectors @ by_term, 1))
    terms = queries.leading_words(queries.shared_with(by_term, nearest))
    categories = corrections["category"].to_numpy()[nearest]
    return pd.DataFrame({"category": categories, "score": cosines.clip(max=SUREST), "terms": terms})[:pages]
