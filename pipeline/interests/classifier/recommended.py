"""The default method: the nearest categories vote, and the votes are followed down the tree."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from clickscape.pipeline.engine.arrays import similarity
from clickscape.pipeline.interests.classifier.candidates import Candidates, Decision
from clickscape.pipeline.interests.classifier.index import BRANCH_LEVELS, Index
from clickscape.pipeline.interests.classifier.postings import top_k
from clickscape.pipeline.interests.classifier.tree import descend, winning
from clickscape.pipeline.interests.classifier.words import find

LONGEST_BODY = 3000  # characters; reading on costs time and adds no accuracy
BRANCH_SHARE = 0.5  # a small category gains from a page that is like its whole second level
ENCODER_VOTERS = 30  # a category's margin is counted from the first one after these
UNRELATED = 0.15  # the encoder gives any two texts a cosine of about this
CONVINCING = 0.38  # the cosine needed by a page that shares no word with the ontology; most nonsense gets less
SHARPNESS = 12  # the power of a vote, so that many faint matches do not outvote one good one
FAINTEST, CLEAR = 0.01, 0.3  # a best match below the first is chance; from the second on it gets its full score
FEW_ENTRIES = 50  # for each branch: the starter has a few, a directory hundreds


@dataclass(frozen=True)
class Weighting:
    """The parameters of the vote that depend on the size of the ontology."""

    topic_sharpness: float  # as SHARPNESS, in choosing the top level
    encoder_weight: float  # of the encoder's cosine beside that of the words


# With few entries any one match may be luck, so more categories have a say, and so has the encoder.
FOR_SMALL_ONTOLOGY, FOR_LARGE_ONTOLOGY = Weighting(3, 1.0), Weighting(24, 0.4)


def weighting_for(index: Index) -> Weighting:
    return (
        FOR_SMALL_ONTOLOGY
        if len(index.entries.categories) < FEW_ENTRIES * len(index.branches.categories)
        else FOR_LARGE_ONTOLOGY
    )


def with_branches(candidates: Candidates, vectors: sparse.csr_array, terms: np.ndarray, index: Index) -> Candidates:
    """Blend each voter's cosine with that of the deepest branch that it is in."""
    cosines = similarity(vectors, index.branches.rows(terms).T)
    indices = find(index.branches.categories, index.lineage[candidates.categories, BRANCH_LEVELS]).max(axis=2)
    gains = BRANCH_SHARE * (_at(cosines, indices) - candidates.strengths) * (candidates.strengths > 0)
    return replace(candidates, strengths=candidates.strengths + gains)


def with_embeddings(candidates: Candidates, cosines: np.ndarray, encoded: np.ndarray, index: Index) -> Candidates:
    """Add the encoder's evidence: its nearest categories gain their margin over the others, or join the vote with it.

    `cosines` has shape (pages, encoded), where `encoded` lists the categories that have an embedding.
    """
    others = np.sort(cosines, axis=1)[:, -min(ENCODER_VOTERS + 1, len(encoded))]
    margins = weighting_for(index).encoder_weight * (cosines - others.clip(UNRELATED)[:, None]).clip(0)
    margins *= (candidates.strengths.any(axis=1) | (cosines.max(axis=1) >= CONVINCING))[:, None]
    nearest = find(encoded, index.lineage[candidates.categories])
    indices = np.where(candidates.strengths > 0, nearest.max(axis=2), -1)  # sorted paths put the deepest last
    strengths = candidates.strengths + _at(margins, indices)
    pages, voters = np.nonzero(indices >= 0)
    margins[pages, indices[pages, voters]] = 0
    joining, joined = top_k(sparse.csr_array(margins), ENCODER_VOTERS)
    return replace(candidates, strengths=strengths) + Candidates(np.full(joining.shape, -1), encoded[joining], joined)


def decide(candidates: Candidates, index: Index) -> Decision:
    """Choose each page's category. The score is its share of the votes, reduced if even the best match is faint."""
    best = candidates.strengths.max(axis=1)
    relative = candidates.strengths / best.clip(FAINTEST)[:, None] * (best >= FAINTEST)[:, None]
    lineage, topic_votes = index.lineage[candidates.categories], relative ** weighting_for(index).topic_sharpness
    chosen, votes = descend(lineage, relative**SHARPNESS * winning(lineage[:, :, 1], topic_votes))
    share = (topic_votes * (votes > 0)).sum(axis=1) / topic_votes.sum(axis=1).clip(1)
    return Decision(chosen, share * (best / CLEAR).clip(max=1), votes)


def _at(values: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Return each row's values at its `indices`, and 0 at index -1."""
    return np.take_along_axis(np.pad(values, ((0, 0), (0, 1))), indices, 1)
