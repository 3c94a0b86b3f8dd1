"""Pages as vectors of their words."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.engine.arrays import tally, unit
from clickscape.pipeline.interests.classifier.index import Index
from clickscape.pipeline.interests.classifier.postings import top_k
from clickscape.pipeline.interests.classifier.sites import repeated
from clickscape.pipeline.interests.classifier.word_vectors import word_vectors
from clickscape.pipeline.interests.classifier.words import Words, find, hashed, split_words, stems

# How many times a word counts: a page names its subject in its title, summary and address.
OWN_FIELDS, SITE_FIELDS = {"title": 4, "summary": 3, "path_words": 2, "body": 1}, {"name": 4, "host_words": 2}
DAMPING = 0.7  # the power of a word's count: its tenth mention says less than its first
TERMS_SHOWN = 5
# Words that say nothing of a subject when they stand in these fields, though they may in a title.
BOILERPLATE = {
    "body": """
        privacy policy terms conditions rights search email mail links link news info information read view sitemap faq
        faqs help register password username account share print follow facebook twitter rss subscribe newsletter
        comments comment posted post posts blog archive archives browser frames javascript flash enable cookies powered
        updated download online free january february march april june july august september october november december
        monday tuesday wednesday thursday friday saturday sunday jan feb mar apr jun jul aug sep oct nov dec pm phone
        fax tel address main navigation content resources support use using like just time
    """,
    "path_words": """
        id ids uuid hash wiki watch comments questions dp gp ref itm item items product products category categories tag
        tags node view show detail details article articles post posts blog content main en us uk de fr es jsp cfm shtml
    """,
}


@dataclass(frozen=True, eq=False)
class Queries:
    """A batch of pages as weighted words, and as TF-IDF vectors over the stems of those words."""

    words: Words
    weights: sparse.csr_array  # (pages, words)
    terms: np.ndarray  # (terms,): the number of each stem in the index, or -1
    idf: np.ndarray  # (terms,)

    @property
    def vectors(self) -> sparse.csr_array:
        """Shape: (pages, terms), of unit length."""
        columns = self.words.column
        stemmed = tally(np.arange(len(columns)), columns, (len(columns), len(self.terms)), self.idf[columns])
        return sparse.csr_array(unit(self.weights @ stemmed))

    @property
    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The page and the word of each stored weight."""
        return np.repeat(np.arange(self.weights.shape[0]), np.diff(self.weights.indptr)), self.weights.indices

    def shared_with(self, by_term: sparse.csr_array, voters: np.ndarray) -> np.ndarray:
        """Return for each of `pairs` what it adds to the page's cosine with its voter, a column of `by_term` or -1."""
        pages, words = self.pairs
        if not len(pages):
            return self.weights.data
        columns = self.words.column[words]
        return self.weights.data * self.idf[columns] * by_term[columns, voters[pages]] * (voters[pages] >= 0)

    def leading_words(self, gains: np.ndarray, most: int = TERMS_SHOWN) -> list[str]:
        """Return each page's words with the largest `gains`, of which there is one for each of `pairs`."""
        table = sparse.csr_array((gains.clip(0), self.weights.indices, self.weights.indptr), self.weights.shape)
        words, values = top_k(table.copy(), most)
        words = np.where(values > 0.01 * values[:, :1], words, -1)
        terms = np.append(self.words.column, -1)[words]
        words[np.tril(terms[:, :, None] == terms[:, None, :], -1).any(axis=2)] = -1  # one spelling of each stem
        return [", ".join(filter(None, row)) for row in np.append(self.words.spellings, "")[words].tolist()]


@dataclass(frozen=True, eq=False)
class Reading:
    """A batch of pages as the recommended method reads them."""

    whole: Queries  # with the site's words, at its `site_weight`
    own: Queries  # without them
    meanings: np.ndarray  # (words, dimensions): the word vectors
    understood: np.ndarray  # (pages,): how many of its own words the ontology or the word vectors know
    worded: np.ndarray  # (pages,) bool: whether it goes by its own words, rather than by its site's alone


def as_queries(read: pd.DataFrame, index: Index) -> Reading:
    """Vectorise pages, as `in_sites` gives them, with weighted fields and damped counts."""
    fields = {name: read[name].tolist() for name in OWN_FIELDS | SITE_FIELDS}
    words = split_words([text for texts in fields.values() for text in texts], index.stop_words)
    spelt, spellings = words.spelt(), pd.Index(words.spellings)
    counts = {name: spelt[at * len(read) : (at + 1) * len(read)] for at, name in enumerate(fields)}
    for name, boilerplate in BOILERPLATE.items():
        counts[name].data *= ~spellings.isin(boilerplate.split())[counts[name].indices]
    own, site = (
        sparse.csr_array(sum(weight * counts[name] for name, weight in group.items()))
        for group in (OWN_FIELDS, SITE_FIELDS)
    )
    own.eliminate_zeros()
    common = sparse.csr_array((own.data * repeated(own, read), own.indices, own.indptr), own.shape)
    own, site = own - common, site + common
    terms, meanings = _terms(words, index), word_vectors().of_words(words.spellings.tolist())
    alone, known = own.power(DAMPING), (terms[words.column] >= 0) | meanings.any(axis=1)
    understood = (own > 0) @ known.astype(np.int32)
    # Unknown words alone would drown those of the site. On a platform they should, if they are a title.
    worded = (understood > 0) | (read["platform"] & (read["title"] != "") & (np.diff(own.indptr) > 0)).to_numpy()
    weights = sparse.diags_array(worded.astype(np.float32)) @ alone
    weights += sparse.diags_array(read["site_weight"].to_numpy()) @ ((own + site).power(DAMPING) - alone)
    weights.eliminate_zeros()
    whole, apart = (Queries(words, table.tocsr(), terms, index.idf[terms]) for table in (weights, alone))
    return Reading(whole, apart, meanings, understood, worded)


def as_plain_queries(read: pd.DataFrame, index: Index) -> Queries:
    """Vectorise as the paper does: raw counts of what a page shows, or of its address if it shows nothing."""
    texts = (read["title"] + " " + read["body"]).mask(read["bare"], read["host_words"] + " " + read["path_words"])
    words = split_words(texts.tolist(), index.stop_words)
    terms = find(index.terms, words.terms)
    return Queries(words, words.spelt(), terms, index.idf[terms])


def _terms(words: Words, index: Index) -> np.ndarray:
    """Return the number of each stem in the index. A word that it lacks goes by its English, if that is known."""
    terms, english = find(index.terms, words.terms), word_vectors().english
    foreign = [row for row in np.flatnonzero(terms[words.column] < 0) if words.spellings[row] in english]
    terms[words.column[foreign]] = find(
        index.terms, hashed(stems([english[word] for word in words.spellings[foreign]]))
    )
    return terms
