"""The default method: the nearest categories vote, and the votes are followed down the tree."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from clickscape.pipeline.engine.arrays import similarity
from clickscape.pipeline.interests.classifier.ballot import Ballot, Verdict
from clickscape.pipeline.interests.classifier.index import BRANCH_LEVELS, Index
from clickscape.pipeline.interests.classifier.postings import leaders
from clickscape.pipeline.interests.classifier.tree import descend, winning
from clickscape.pipeline.interests.classifier.words import find

LONGEST_BODY = 3000  # characters; reading on costs time and adds no accuracy
BRANCH_SHARE = 0.5  # a small category gains from a page that is like its whole second level
MEANING_VOTERS = 30  # a category's lead is counted from the first one after these
UNRELATED = 0.15  # the encoder gives any two texts a cosine of about this
CONVINCING = 0.38  # the cosine needed by a page that shares no word with the ontology; most nonsense gets less
SHARPNESS = 12  # the power of a vote, so that many faint matches do not outvote one good one
FAINTEST, CLEAR = 0.01, 0.3  # a best match below the first is chance; from the second on it gets its full score
FEW_ENTRIES = 50  # for each branch: the starter has a few, a directory hundreds


@dataclass(frozen=True)
class Trust:
    topic_sharpness: float  # as SHARPNESS, in choosing the top level
    meaning_weight: float  # of the encoder's cosine beside that of the words


# With few entries any one match may be luck, so more categories have a say, and so has the encoder.
THIN, RICH = Trust(3, 1.0), Trust(24, 0.4)


def trust_in(index: Index) -> Trust:
    return THIN if len(index.entries.categories) < FEW_ENTRIES * len(index.branches.categories) else RICH


def with_branches(ballot: Ballot, vectors: sparse.csr_array, terms: np.ndarray, index: Index) -> Ballot:
    """Each voter's cosine, blended with that of the deepest branch that it is in."""
    cosines = similarity(vectors, index.branches.rows(terms).T)
    places = find(index.branches.categories, index.lineage[ballot.categories, BRANCH_LEVELS]).max(axis=2)
    gains = BRANCH_SHARE * (_at(cosines, places) - ballot.strengths) * (ballot.strengths > 0)
    return replace(ballot, strengths=ballot.strengths + gains)


def with_meanings(ballot: Ballot, cosines: np.ndarray, encoded: np.ndarray, index: Index) -> Ballot:
    """The categories nearest in meaning gain their lead over the others, and join the vote if they had no part."""
    others = np.sort(cosines, axis=1)[:, -min(MEANING_VOTERS + 1, len(encoded))]
    leads = trust_in(index).meaning_weight * (cosines - others.clip(UNRELATED)[:, None]).clip(0)
    leads *= (ballot.strengths.any(axis=1) | (cosines.max(axis=1) >= CONVINCING))[:, None]
    nearest = find(encoded, index.lineage[ballot.categories])
    places = np.where(ballot.strengths > 0, nearest.max(axis=2), -1)  # sorted paths put the deepest last
    strengths = ballot.strengths + _at(leads, places)
    pages, voters = np.nonzero(places >= 0)
    leads[pages, places[pages, voters]] = 0
    joining, joined = leaders(sparse.csr_array(leads), MEANING_VOTERS)
    return replace(ballot, strengths=strengths) + Ballot(np.full(joining.shape, -1), encoded[joining], joined)


def decide(ballot: Ballot, index: Index) -> Verdict:
    """The score is the chosen category's share of the votes, less if even the best match is faint."""
    best = ballot.strengths.max(axis=1)
    relative = ballot.strengths / best.clip(FAINTEST)[:, None] * (best >= FAINTEST)[:, None]
    lineage, cast = index.lineage[ballot.categories], relative ** trust_in(index).topic_sharpness
    chosen, votes = descend(lineage, relative**SHARPNESS * winning(lineage[:, :, 1], cast))
    share = (cast * (votes > 0)).sum(axis=1) / cast.sum(axis=1).clip(1)
    return Verdict(chosen, share * (best / CLEAR).clip(max=1), votes)


def _at(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Each page's values at its places, and 0 at place -1."""
    return np.take_along_axis(np.pad(values, ((0, 0), (0, 1))), places, 1)
