"""The default method: a log-linear model over the upper categories, with the page's neighbours as the prior."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.engine.arrays import dense, unit
from clickscape.pipeline.interests.classifier.category_embeddings import EncodedCategories, by_word_vectors
from clickscape.pipeline.interests.classifier.encoder import Encoder
from clickscape.pipeline.interests.classifier.index import Index
from clickscape.pipeline.interests.classifier.postings import best_of_rows, top_k
from clickscape.pipeline.interests.classifier.queries import Queries, Reading, as_queries
from clickscape.pipeline.interests.classifier.sites import doubt, in_sites, with_neighbours
from clickscape.pipeline.interests.classifier.tree import UpperTree, heaviest
from clickscape.pipeline.interests.classifier.word_vectors import pooled
from clickscape.pipeline.interests.classifier.words import find

LONGEST_BODY = 3000  # characters; reading on costs time and adds no accuracy
LIKELY = 0.5  # the probability from which a category is more likely right than wrong
POSSIBLE = 0.15  # below this probability, even the best guess is not worth naming
PLATFORM_SHARPNESS = 1.4  # times the logits: the title of an article or a video says more than that of a site
NO_SUBJECT = 4.0  # the logit of "none of these", which in an ontology of few subjects outweighs a faint match
LISTED = 5.0  # added to the logit of a listed site's category on its other pages: it wins unless their words are clear
SMOOTHING = 6.0  # naive Bayes mixes a branch's words with this much of all branches' words
DEEP_VOTERS, DEEP_SHARPNESS = (
    20,
    12,
)  # below the upper categories the best matches vote, with their cosine to this power
TOPICAL = 0.5  # a telling word's cosine with its nearest category; a word that is further from all counts for less
USUAL_WORDS = 8  # of a site's title and description
FEW_ENTRIES = 50  # for each branch: the starter has a few, a directory hundreds
BY_NEIGHBOURS = "like the site’s other pages"


@dataclass(frozen=True)
class Weights:
    """What each kind of evidence adds to a category's logit. They were fitted by maximum likelihood."""

    words: float  # the TF-IDF cosine of the page with the best category in it
    branch: float  # the naive Bayes log-likelihood ratio of its second level
    word_vectors: float  # the cosine by the word vectors
    encoder: float  # the cosine by the encoder
    length: float  # the power of its number of words that scales a page's logits: one word is easily a fluke
    surest: float  # how often the surest answers are right: some pages belong under two subjects, and get the other


# By whether the ontology is small, and whether there is an encoder.
WEIGHTS = {
    (True, False): Weights(10, 0, 12.3, 0, 0.15, 0.92),
    (True, True): Weights(6, 0, 5.5, 12, 0.12, 0.92),
    (False, False): Weights(19, 2.0, 6.3, 0, 0, 0.99),
    (False, True): Weights(10, 1.9, 0, 12.5, 0, 0.99),
}


class Recommended:
    def __init__(self, index: Index, encoder: Encoder | None) -> None:
        self._index, self._tree = index, UpperTree(index.lineage, index.centroids.categories)
        self._vectors = by_word_vectors(index, self._tree)
        self._encoded = EncodedCategories(index, self._tree, encoder) if encoder else None
        self._weights = WEIGHTS[
            len(index.entries.categories) < FEW_ENTRIES * len(index.branches.categories), bool(encoder)
        ]
        # A second level that is split into many categories is likelier for that, but less than in proportion.
        prior = np.bincount(branch := self._tree.lineage[:, 1:3].max(axis=1))[branch] ** -0.5
        self._prior = (prior / prior.sum()).astype(np.float32)
        self._upper_of_voter = self._tree.above(index.centroids.categories)
        self._branch_of_upper = find(index.branches.categories, branch)

    def decide(self, read: pd.DataFrame) -> pd.DataFrame:
        """Decide on pages that are as from `read_pages`, with their `site`, `folder` and `listed` category.

        Returns `category` (the best guess), `likely` (its deepest level that is likely right), `nearest` (the best
        match of the page's words, however faint), `score`, `terms` and `worded` (as in
        `Reading`). Categories are numbers, or -1.
        """
        read = in_sites(read)
        reading = as_queries(read, self._index)
        queries, meanings = reading.whole, reading.meanings
        by_term, vectors = self._index.centroids.rows(queries.terms), queries.vectors
        cosines = vectors @ by_term
        logits = self._logits(read, queries, vectors, cosines, meanings)
        nearest, listed = logits.argmax(axis=1), read["listed"].mask(read["platform"], -1).to_numpy()
        logits += np.log(self._prior * len(self._prior))
        logits[listed >= 0, self._tree.above(listed[listed >= 0])] += LISTED
        chances, swayed = self._probabilities(logits, read, reading)
        category, likely, score = self._descend(chances, cosines)
        best = self._tree.best_within(chances, category, nearest)
        terms, matched = self._terms(queries, by_term, cosines, meanings, best)
        voter = best_of_rows(cosines)
        by_words = np.where(voter >= 0, self._index.centroids.categories[voter], -1)
        found = {
            "category": category,
            "likely": likely,
            "nearest": np.where((likely < 0) | (by_words < 0), by_words, self._tree.categories[nearest]),
            "score": score.clip(max=1) * self._weights.surest,
            "terms": np.where(swayed & ~matched, BY_NEIGHBOURS, terms),
            "worded": reading.worded,
            "platform": read["platform"],
        }
        return pd.DataFrame(found, read.index)

    def _logits(
        self,
        read: pd.DataFrame,
        queries: Queries,
        vectors: sparse.csr_array,
        cosines: sparse.csr_array,
        meanings: np.ndarray,
    ) -> np.ndarray:
        """Return the evidence of each page's own words. Shape: (pages, upper categories)."""
        weights = self._weights
        topical = np.sqrt((unit(meanings) @ self._vectors.T).max(axis=1, keepdims=True).clip(0) / TOPICAL)
        logits = weights.word_vectors * pooled(queries.weights, meanings * topical) @ self._vectors.T
        best = np.zeros(logits.size, np.float32)
        cells = np.repeat(np.arange(len(logits)) * logits.shape[1], np.diff(cosines.indptr))
        np.maximum.at(best, cells + self._upper_of_voter[cosines.indices], weights.words * cosines.data)
        logits += best.reshape(logits.shape)
        if weights.branch:
            logits += weights.branch * dense(vectors @ self._ratios(queries.terms))[:, self._branch_of_upper]
        if self._encoded:
            logits += weights.encoder * self._encoded.cosines(read)
        words = ((queries.weights > 0) @ meanings.any(axis=1).astype(np.float32)).clip(1, USUAL_WORDS * 4)
        sharpness = np.where(read["platform"], PLATFORM_SHARPNESS, (words / USUAL_WORDS) ** weights.length)
        logits *= sharpness[:, None].astype(np.float32)
        return logits

    def _ratios(self, terms: np.ndarray) -> sparse.csr_array:
        """Return the log of how much likelier each term is in a branch than elsewhere. Shape: (terms, branches)."""
        ratios = self._index.branches.rows(terms)
        means = np.repeat(ratios.sum(axis=1), np.diff(ratios.indptr)) / ratios.shape[1]
        ratios.data = np.log1p(ratios.data / (SMOOTHING * means))
        return ratios

    def _probabilities(self, logits: np.ndarray, read: pd.DataFrame, reading: Reading) -> tuple[np.ndarray, np.ndarray]:
        """Return those of the upper categories, and whether its neighbours changed a page's top level or decided it."""
        peak, worded = logits.max(axis=1, keepdims=True), np.diff(reading.whole.weights.indptr) > 0
        if self._encoded:  # it may know words and scripts that nothing else does
            worded |= (read["title"] + read["summary"] + read["body"]).str.contains(r"\pL{2}").to_numpy(bool)
        misleading = doubt(reading.understood, read)[:, None]
        chances = np.exp(logits - peak)
        chances *= worded[:, None] * (1 - misleading) / (chances.sum(axis=1, keepdims=True) + np.exp(NO_SUBJECT - peak))
        chances += misleading * self._prior
        alone = (chances @ self._tree.topics).clip(1e-30)
        mass = alone.sum(axis=1, keepdims=True)
        together = mass * with_neighbours(alone / mass, self._prior @ self._tree.topics, reading.understood > 0, read)
        chances *= (together / alone) @ self._tree.topics.T
        return chances, (together.argmax(axis=1) != alone.argmax(axis=1)) | (
            together.max(axis=1) > 2 * alone.max(axis=1)
        )

    def _descend(self, chances: np.ndarray, cosines: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return each page's best guess, the deepest likely level of that, and the probability of its top level."""
        path, probability = self._tree.likeliest_path(chances)
        if path.shape[1] < self._index.lineage.shape[1] - 1:
            path, probability = self._below(path, probability, cosines)
        named = probability >= POSSIBLE
        named[:, 2:] &= probability[:, 2:] >= LIKELY * probability[:, 1:-1]
        sure = (probability >= LIKELY) & (probability[:, :1] * self._weights.surest >= LIKELY)  # as the score is shown
        guess, likely = (  # sorted paths put the deepest last
            np.where(np.logical_and.accumulate(levels, axis=1), path, -1).max(axis=1) for levels in (named, sure)
        )
        return guess, likely, probability[:, 0]

    def _below(
        self, path: np.ndarray, probability: np.ndarray, cosines: sparse.csr_array
    ) -> tuple[np.ndarray, np.ndarray]:
        """Extend the paths below the upper categories, sharing out their probability among the best word matches."""
        voters, votes = top_k(cosines.copy(), DEEP_VOTERS)
        lineage = self._index.lineage[self._index.centroids.categories[voters]]
        votes = (votes / votes[:, :1].clip(1e-9)) ** DEEP_SHARPNESS
        for level in range(path.shape[1] + 1, lineage.shape[2]):
            votes = votes * (lineage[:, :, level - 1] == path[:, -1:])
            child, total = heaviest(lineage[:, :, level], votes)
            share = total / votes.sum(axis=1).clip(1e-30) * (child >= 0)
            path, probability = (
                np.column_stack([path, child]),
                np.column_stack([probability, probability[:, -1] * share]),
            )
        return path, probability

    def _terms(
        self,
        queries: Queries,
        by_term: sparse.csr_array,
        cosines: sparse.csr_array,
        meanings: np.ndarray,
        best: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the words that each page shares with its `best` upper category, and whether there are any.

        Failing those, it is the one word that is nearest to it in meaning.
        """
        inside = cosines.copy()
        inside.data *= self._upper_of_voter[inside.indices] == np.repeat(best, np.diff(inside.indptr))
        voters, (pages, words) = best_of_rows(inside), queries.pairs
        matched = voters >= 0
        shared = queries.leading_words(queries.shared_with(by_term, voters))
        near, rest = np.zeros(len(pages), np.float32), ~matched[pages]
        near[rest] = np.einsum("ij,ij->i", meanings[words[rest]], self._vectors[best[pages[rest]]])
        return np.where(matched, shared, queries.leading_words(near * queries.weights.data, most=1)), matched
