"""The default method: the nearest categories vote, and the votes are followed down the tree."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from clickscape.pipeline.arrays import similarity
from clickscape.pipeline.interests.classifier.ballot import Ballot, Verdict
from clickscape.pipeline.interests.classifier.index import BRANCH_LEVELS, Index
from clickscape.pipeline.interests.classifier.postings import leaders
from clickscape.pipeline.interests.classifier.tree import descend
from clickscape.pipeline.interests.classifier.words import find

LONGEST_BODY = 3000  # characters; reading on costs time and adds no accuracy
BRANCH_WEIGHTS = np.array([0.5, 0.5], np.float32)  # a small category gains from a page that is like its whole branch
MEANING_WEIGHT = 1.0  # of the encoder's cosine beside that of the words
MEANING_VOTERS = 10
SHARPNESS = 6  # the power of a vote, so that many faint matches do not outvote one good one
FAINTEST, CLEAR = 0.02, 0.4  # a best match below the first is chance; from the second on it gets its full score


def with_branches(ballot: Ballot, vectors: sparse.csr_array, terms: np.ndarray, index: Index) -> Ballot:
    """Each voter's cosine, blended with those of the branches that it is in."""
    cosines = similarity(vectors, index.branches.rows(terms).T)
    above = index.lineage[ballot.categories, BRANCH_LEVELS]
    places = find(index.branches.categories, np.where(above >= 0, above, above[:, :, :1]))
    gains = _at(cosines, places) @ BRANCH_WEIGHTS[: places.shape[2]]
    return replace(ballot, strengths=(ballot.strengths + gains * (ballot.strengths > 0)) / (1 + BRANCH_WEIGHTS.sum()))


def with_meanings(ballot: Ballot, cosines: np.ndarray, encoded: np.ndarray, index: Index) -> Ballot:
    """The categories nearest in meaning gain their lead over the others, and join the vote if they had no part."""
    others = np.sort(cosines, axis=1)[:, -min(MEANING_VOTERS + 1, len(encoded))]
    leads = MEANING_WEIGHT * (cosines - others[:, None]).clip(0)
    nearest = find(encoded, index.lineage[ballot.categories])
    places = np.where(ballot.strengths > 0, nearest.max(axis=2), -1)  # sorted paths put the deepest last
    strengths = ballot.strengths + _at(leads, places)
    pages, voters = np.nonzero(places >= 0)
    leads[pages, places[pages, voters]] = 0
    joining, joined = leaders(sparse.csr_array(leads), MEANING_VOTERS)
    return replace(ballot, strengths=strengths) + Ballot(np.full(joining.shape, -1), encoded[joining], joined)


def decide(ballot: Ballot, lineage: np.ndarray) -> Verdict:
    """The score is the chosen category's share of the votes, less if even the best match is faint."""
    best = ballot.strengths.max(axis=1)
    cast = (ballot.strengths / best.clip(FAINTEST)[:, None]) ** SHARPNESS * (best >= FAINTEST)[:, None]
    chosen, votes = descend(lineage[ballot.categories], cast)
    return Verdict(chosen, votes.sum(axis=1) / cast.sum(axis=1).clip(1) * (best / CLEAR).clip(max=1), votes)


def _at(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Each page's values at its places, and 0 at place -1."""
    padded = np.pad(values, ((0, 0), (0, 1)))
    return np.take_along_axis(padded, places.reshape(len(places), -1), 1).reshape(places.shape)
