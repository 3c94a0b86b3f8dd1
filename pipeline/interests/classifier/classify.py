"""Give each page a category."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.arrays import batches, unit
from clickscape.pipeline.interests.classifier.addresses import address
from clickscape.pipeline.interests.classifier.postings import Postings, leaders, mapped
from clickscape.pipeline.interests.classifier.tree import descend
from clickscape.pipeline.interests.classifier.words import count_terms, find

UNCLASSIFIED = "unclassified"


class Classifier:
    def __init__(self, folder: Path, method: str = "recommended") -> None:
        self.categories = pd.Index(pd.read_parquet(folder / "categories.parquet")["path"])
        self._terms, self._idf, self._lineage = (mapped(folder, name) for name in ("terms", "idf", "lineage"))
        self._postings = Postings.open(folder, "entries" if method == "knn" else "categories")
        self._stop = frozenset(json.loads((folder / "stop_words.json").read_text()))

    def classify(self, pages: pd.DataFrame, taught: pd.DataFrame | None = None) -> pd.DataFrame:
        pages = pages.reindex(columns=["url", "title", "text", "html"]).astype("str").fillna("")
        found = pd.concat([self._batch(pages.iloc[rows]) for rows in batches(max(len(pages), 1), 2000)])
        if taught is not None and len(taught):
            told = pages["url"].map(address).map(dict(zip(taught["url"].map(address), taught["category"], strict=True)))
            found["category"] = np.where(told.notna(), told, found["category"])
        return found

    def _batch(self, pages: pd.DataFrame) -> pd.DataFrame:
        counts = count_terms(
            pages["url"] + " " + pages["title"] + " " + pages["text"] + " " + pages["html"], self._stop
        )
        terms = find(self._terms, counts.terms)
        queries = unit(counts.matrix @ sparse.diags_array(self._idf[terms] * (terms >= 0)))
        voters, cosines = leaders(queries @ self._postings.rows(terms), 20)
        chosen, _ = descend(self._lineage[self._postings.categories[voters]], cosines**4)
        category = np.where(chosen >= 0, self.categories.take(chosen), UNCLASSIFIED)
        return pd.DataFrame({"category": category, "score": cosines.max(axis=1), "terms": ""}, pages.index)
