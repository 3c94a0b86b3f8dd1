"""The paper's URL clusters (4.2.2): TF-IDF of a URL's words, average linkage on cosine distance."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.clusters.agglomerative import agglomerative
from clickscape.pipeline.engine.arrays import hashes, nearest


@dataclass(frozen=True, eq=False)
class UrlClusters:
    """A cluster for each URL template. Templates are clustered and not URLs, since linkage is quadratic."""

    pages: pd.Index
    clusters: np.ndarray

    @classmethod
    def fit(cls, templates: pd.Series, count: int) -> "UrlClusters":
        pages = pd.factorize(templates)[1]
        return cls(pages, agglomerative(_vectors(pages, pages), np.argsort(hashes(pages)), min(count, len(pages)))[-1])

    def of(self, templates: pd.Series) -> pd.Series:
        """Return each template's cluster, as text. A new template joins the most similar known one."""
        codes, pages = pd.factorize(templates)
        known = self.pages.get_indexer(pages)
        if (new := known < 0).any():
            known[new] = nearest(_vectors(self.pages, pages[new]), _vectors(self.pages, self.pages), 1)[0][:, 0]
        return pd.Series(self.clusters[known][codes], templates.index).astype("str")


def _vectors(known: pd.Index, pages: pd.Index) -> sparse.csr_array:
    from sklearn.feature_extraction.text import TfidfVectorizer

    many_hosts = len({page.partition("/")[0] for page in known if page}) > 1

    def words(page: str) -> list[str]:
        host, _, rest = page.partition("/")
        return (re.findall(r"[^/?&_-]+", rest) or ["/"]) + ([host] if many_hosts else [])

    return sparse.csr_array(TfidfVectorizer(analyzer=words, dtype=np.float32).fit(known).transform(pages))
