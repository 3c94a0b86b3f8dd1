"""Give each page a category."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.engine.arrays import slices
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.classifier import METHODS, knn, recommended
from clickscape.pipeline.interests.classifier.ballot import Ballot
from clickscape.pipeline.interests.classifier.encoder import Encoder
from clickscape.pipeline.interests.classifier.index import Index
from clickscape.pipeline.interests.classifier.listed_sites import address, split_address
from clickscape.pipeline.interests.classifier.meanings import Meanings
from clickscape.pipeline.interests.classifier.postings import leaders
from clickscape.pipeline.interests.classifier.queries import Queries, as_queries
from clickscape.pipeline.interests.classifier.reading import read_pages

UNCLASSIFIED = "unclassified"
SITE_STRENGTH = 0.15  # a listed site's vote on its other pages: it wins unless their words clearly say otherwise
LESSON_VOTERS = 5  # corrections are few, and only the nearest are telling
LESSON_WEIGHT = 1.5  # times the squared cosine: a correction counts for much when near, and little when far
TWIN = 0.5  # from this cosine on, it outvotes the whole ontology; a shared site name gives less
BATCH_PAGES, BATCH_COSINES = 4000, 100_000_000  # bounds on the memory that one batch takes


class Classifier:
    def __init__(self, folder: Path, method: str = "recommended", encoder: str | Path | None = None) -> None:
        """`encoder` is an ONNX model's folder, or its name on Hugging Face, from where it is fetched once."""
        if method not in METHODS:
            raise InputError(f"There is no method “{method}”. Choose from {', '.join(METHODS)}.")
        if encoder and method == "knn":
            raise InputError("The method knn uses no encoder. Leave out one of the two.")
        self._index, self._knn = Index(folder), method == "knn"
        self._postings = self._index.entries if self._knn else self._index.centroids
        self._meanings = Meanings(self._index, Encoder(encoder)) if encoder else None
        self.categories = self._index.categories

    def classify(self, pages: pd.DataFrame, taught: pd.DataFrame | None = None) -> pd.DataFrame:
        """The category, score (0 to 1) and deciding terms of pages with any of url, title, text and html.

        `taught` (url, title, category) are corrections: each settles its own URL, and draws similar pages to it.
        """
        if not len(pages):
            return pd.DataFrame({"category": UNCLASSIFIED, "score": 0.0, "terms": ""}, pages.index)
        lessons = pd.DataFrame() if taught is None else self._read(taught).assign(category=taught["category"].array)
        size = int(np.clip(BATCH_COSINES // len(self._postings.categories), 1, BATCH_PAGES))
        found = [self._batch(self._read(pages.iloc[rows]), lessons) for rows in slices(len(pages), size)]
        return pd.concat(found).set_axis(pages.index)

    def _read(self, pages: pd.DataFrame) -> pd.DataFrame:
        longest = knn.LONGEST_BODY if self._knn else recommended.LONGEST_BODY
        return read_pages(pages, longest, self._index.common_words)

    def _batch(self, read: pd.DataFrame, lessons: pd.DataFrame) -> pd.DataFrame:
        site, exact = self._index.listings.look_up(read["url"].tolist())
        found, voters = self._voted(read, lessons, site)
        drawn = voters >= len(self._postings.categories)
        listed = exact | ((site >= 0) & read["bare"].to_numpy() & ~drawn)
        by_address = listed | ((site >= 0) & (voters < 0))
        found.loc[by_address, "terms"] = read["url"][by_address].map(lambda url: split_address(url)[0])
        found.loc[listed, "category"], found.loc[listed, "score"] = self._paths(site[listed]), 1.0
        found.loc[read["junk"] | (found["category"] == UNCLASSIFIED)] = UNCLASSIFIED, 0.0, ""
        return _corrected(found, read["url"], lessons) if len(lessons) else found

    def _voted(self, read: pd.DataFrame, lessons: pd.DataFrame, site: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
        """The outcome of the vote, and each page's leading voter. The lessons are numbered after the ontology's."""
        queries = as_queries(pd.concat([read, lessons]) if len(lessons) else read, self._index, plain=self._knn)
        by_term = self._postings.rows(queries.terms)
        ballot = self._ontology_votes(read, queries, by_term) + _site_votes(site)
        if len(lessons):
            ballot += self._lesson_votes(queries, lessons, ballot)
            by_term = sparse.hstack([by_term, queries.vectors[len(read) :].T.tocsr()], format="csr")
        verdict = knn.decide(ballot) if self._knn else recommended.decide(ballot, self._index)
        voters, scores = ballot.leading(verdict.votes), verdict.scores.clip(0, 1).astype(float)
        terms = queries.deciding_words(by_term, voters)
        return pd.DataFrame({"category": self._paths(verdict.categories), "score": scores, "terms": terms}), voters

    def _ontology_votes(self, read: pd.DataFrame, queries: Queries, by_term: sparse.csr_array) -> Ballot:
        vectors = queries.vectors[: len(read)]
        voters, cosines = leaders(vectors @ by_term, knn.NEIGHBOURS)
        ballot = Ballot(voters, self._postings.categories[voters], cosines)
        if not self._knn:
            ballot = recommended.with_branches(ballot, vectors, queries.terms, self._index)
        if meanings := self._meanings:
            ballot = recommended.with_meanings(ballot, meanings.cosines(read), meanings.categories, self._index)
        return ballot

    def _lesson_votes(self, queries: Queries, lessons: pd.DataFrame, rivals: Ballot) -> Ballot:
        """The lessons are the last of the queries. One whose category the ontology lacks has no vote."""
        voters, cosines = leaders(queries.vectors[: -len(lessons)] @ queries.vectors[-len(lessons) :].T, LESSON_VOTERS)
        categories = self.categories.get_indexer(lessons["category"])[voters]
        strengths = LESSON_WEIGHT * cosines**2 + (cosines >= TWIN) * rivals.strengths.sum(axis=1, keepdims=True)
        return Ballot(voters + len(self._postings.categories), categories, strengths * (categories >= 0))

    def _paths(self, categories: np.ndarray) -> pd.Index:
        return self.categories.take(categories).where(categories >= 0, UNCLASSIFIED)


def _site_votes(site: np.ndarray) -> Ballot:
    return Ballot(np.full((len(site), 1), -1), site[:, None], np.float32(SITE_STRENGTH) * (site[:, None] >= 0))


def _corrected(found: pd.DataFrame, urls: pd.Series, lessons: pd.DataFrame) -> pd.DataFrame:
    """The latest correction of a URL settles it."""
    told = {address(url): category for url, category in zip(lessons["url"], lessons["category"], strict=True) if url}
    category = urls.map(lambda url: told.get(address(url))).dropna()
    settled = pd.DataFrame({"category": category, "score": (category != UNCLASSIFIED) * 1.0, "terms": ""})
    found.update(settled)
    return found
