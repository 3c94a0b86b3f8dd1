"""Give each page a category."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.engine.arrays import slices
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.classifier import recommended
from clickscape.pipeline.interests.classifier.candidates import Candidates, Decision
from clickscape.pipeline.interests.classifier.category_embeddings import CategoryEmbeddings
from clickscape.pipeline.interests.classifier.encoder import Encoder
from clickscape.pipeline.interests.classifier.index import Index
from clickscape.pipeline.interests.classifier.listed_sites import address, split_address
from clickscape.pipeline.interests.classifier.page_text import read_pages
from clickscape.pipeline.interests.classifier.postings import top_k
from clickscape.pipeline.interests.classifier.queries import Queries, as_queries
from clickscape.pipeline.interests.classifier.tree import winning
from clickscape.pipeline.settings import CLASSIFIERS

UNCLASSIFIED = "unclassified"
NEIGHBOURS = 20  # the paper's: the entries, or else the categories, that vote on a page
KNN_LONGEST_BODY = 200_000  # characters: the whole of any ordinary page
SITE_STRENGTH = 0.15  # a listed site's vote on its other pages: it wins unless their words clearly say otherwise
CORRECTION_NEIGHBOURS = 5  # corrections are few, and only the nearest are telling
CORRECTION_WEIGHT = 1.5  # times the squared cosine: a correction counts for much when near, and little when far
NEAR_DUPLICATE = 0.5  # from this cosine on, it outvotes the whole ontology; a shared site name gives less
BATCH_PAGES, BATCH_COSINES = 4000, 100_000_000  # bounds on the memory that one batch takes


class Classifier:
    """Classifies pages against the index that `build_index` wrote to a folder."""

    def __init__(self, folder: Path, method: str = "recommended", encoder: str | Path | None = None) -> None:
        """`encoder` is an ONNX model's folder, or its name on Hugging Face, from where it is fetched once."""
        if method not in CLASSIFIERS:
            raise InputError(f"There is no method “{method}”. Choose from {', '.join(CLASSIFIERS)}.")
        if encoder and method == "knn":
            raise InputError("The method knn uses no encoder. Leave out one of the two.")
        self._index, self._knn = Index(folder), method == "knn"
        self._postings = self._index.entries if self._knn else self._index.centroids
        self._embeddings = CategoryEmbeddings(self._index, Encoder(encoder)) if encoder else None
        self.categories = self._index.categories

    def classify(self, pages: pd.DataFrame, taught: pd.DataFrame | None = None) -> pd.DataFrame:
        """Return the columns category, score (0 to 1) and terms (the deciding words), with a row for each page.

        `pages` has any of the columns url, title, text and html. `taught` holds corrections, as url, title and
        category: each settles its own URL, and votes on similar pages.
        """
        if not len(pages):
            return pd.DataFrame({"category": UNCLASSIFIED, "score": 0.0, "terms": ""}, pages.index)
        corrections = pd.DataFrame() if taught is None else self._read(taught).assign(category=taught["category"].array)
        size = int(np.clip(BATCH_COSINES // len(self._postings.categories), 1, BATCH_PAGES))
        found = [self._batch(self._read(pages.iloc[rows]), corrections) for rows in slices(len(pages), size)]
        return pd.concat(found).set_axis(pages.index)

    def _read(self, pages: pd.DataFrame) -> pd.DataFrame:
        longest = KNN_LONGEST_BODY if self._knn else recommended.LONGEST_BODY
        return read_pages(pages, longest, self._index.common_words)

    def _batch(self, read: pd.DataFrame, corrections: pd.DataFrame) -> pd.DataFrame:
        site, exact = self._index.listings.look_up(read["url"].tolist())
        found, voters = self._vote(read, corrections, site)
        by_correction = voters >= len(self._postings.categories)
        listed = exact | ((site >= 0) & read["bare"].to_numpy() & ~by_correction)
        by_address = listed | ((site >= 0) & (voters < 0))
        found.loc[by_address, "terms"] = read["url"][by_address].map(lambda url: split_address(url)[0])
        found.loc[listed, "category"], found.loc[listed, "score"] = self._paths(site[listed]), 1.0
        found.loc[read["junk"] | (found["category"] == UNCLASSIFIED)] = UNCLASSIFIED, 0.0, ""
        return _corrected(found, read["url"], corrections) if len(corrections) else found

    def _vote(self, read: pd.DataFrame, corrections: pd.DataFrame, site: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
        """Return the outcome of the vote, and each page's leading voter. Corrections are numbered after the index's."""
        queries = as_queries(pd.concat([read, corrections]) if len(corrections) else read, self._index, plain=self._knn)
        by_term = self._postings.rows(queries.terms)
        candidates = self._ontology_votes(read, queries, by_term) + _site_votes(site)
        if len(corrections):
            candidates += self._correction_votes(queries, corrections, candidates)
            by_term = sparse.hstack([by_term, queries.vectors[len(read) :].T.tocsr()], format="csr")
        decision = _decide_by_knn(candidates) if self._knn else recommended.decide(candidates, self._index)
        voters, scores = candidates.leading(decision.votes), decision.scores.clip(0, 1).astype(float)
        terms = queries.deciding_words(by_term, voters)
        return pd.DataFrame({"category": self._paths(decision.categories), "score": scores, "terms": terms}), voters

    def _ontology_votes(self, read: pd.DataFrame, queries: Queries, by_term: sparse.csr_array) -> Candidates:
        vectors = queries.vectors[: len(read)]
        voters, cosines = top_k(vectors @ by_term, NEIGHBOURS)
        candidates = Candidates(voters, self._postings.categories[voters], cosines)
        if not self._knn:
            candidates = recommended.with_branches(candidates, vectors, queries.terms, self._index)
        if embeddings := self._embeddings:
            candidates = recommended.with_embeddings(
                candidates, embeddings.cosines(read), embeddings.categories, self._index
            )
        return candidates

    def _correction_votes(self, queries: Queries, corrections: pd.DataFrame, others: Candidates) -> Candidates:
        """Return the votes of the corrections, which are the last queries. One with an unknown category has none."""
        voters, cosines = top_k(
            queries.vectors[: -len(corrections)] @ queries.vectors[-len(corrections) :].T, CORRECTION_NEIGHBOURS
        )
        categories = self.categories.get_indexer(corrections["category"])[voters]
        strengths = CORRECTION_WEIGHT * cosines**2 + (cosines >= NEAR_DUPLICATE) * others.strengths.sum(
            axis=1, keepdims=True
        )
        return Candidates(voters + len(self._postings.categories), categories, strengths * (categories >= 0))

    def _paths(self, categories: np.ndarray) -> pd.Index:
        return self.categories.take(categories).where(categories >= 0, UNCLASSIFIED)


def _decide_by_knn(candidates: Candidates) -> Decision:
    """Decide as the paper does: the nearest entries vote, weighted by cosine.

    The score is the winner's vote over the most that it could have been.
    """
    votes = candidates.strengths * winning(candidates.categories, candidates.strengths)
    return Decision(np.where(votes > 0, candidates.categories, -1).max(axis=1), votes.sum(axis=1) / NEIGHBOURS, votes)


def _site_votes(site: np.ndarray) -> Candidates:
    return Candidates(np.full((len(site), 1), -1), site[:, None], np.float32(SITE_STRENGTH) * (site[:, None] >= 0))


def _corrected(found: pd.DataFrame, urls: pd.Series, corrections: pd.DataFrame) -> pd.DataFrame:
    """Give each corrected URL the category of its latest correction."""
    category_of = {
        address(url): category for url, category in zip(corrections["url"], corrections["category"], strict=True) if url
    }
    category = urls.map(lambda url: category_of.get(address(url))).dropna()
    settled = pd.DataFrame({"category": category, "score": (category != UNCLASSIFIED) * 1.0, "terms": ""})
    found.update(settled)
    return found
