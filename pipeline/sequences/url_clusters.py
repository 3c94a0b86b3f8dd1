"""The paper's URL clusters (4.2.2): TF-IDF of a URL's words, average linkage on cosine distance."""

import re

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.arrays import hashes
from clickscape.pipeline.clusters.agglomerative import agglomerative
from clickscape.pipeline.sequences.urls import templates


def url_clusters(urls: pd.Series, count: int) -> pd.Series:
    """Each URL's cluster, as text. Templates are clustered, since linkage is quadratic in its input."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    codes, pages = pd.factorize(templates(urls))
    many_hosts = len({page.partition("/")[0] for page in pages if page}) > 1

    def words(page: str) -> list[str]:
        host, _, rest = page.partition("/")
        return (re.findall(r"[^/?&_-]+", rest) or ["/"]) + ([host] if many_hosts else [])

    vectors = TfidfVectorizer(analyzer=words, dtype=np.float32).fit_transform(pages)
    clusters = agglomerative(sparse.csr_array(vectors), np.argsort(hashes(pages)), min(count, len(pages)))[-1]
    return pd.Series(clusters[codes], urls.index).astype("str")
