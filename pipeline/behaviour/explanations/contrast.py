"""The patterns that tell one set of visitors from another."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from clickscape.pipeline.behaviour.explanations.patterns import THEN, Patterns

SURE = 4.0  # standard errors; thousands of patterns are tried, so chance alone reaches three
# However sure, a difference in share is worth a line only if it is large, or if one share is twice the other.
LARGE_GAP, LEAST_GAP = 0.15, 0.05
SAME_VISITORS = 0.85  # the Jaccard overlap from which two patterns say the same
CANDIDATES = 60
OVERLAP_SAMPLE = 400  # visitors of each side on whom two patterns are checked for saying the same


def contrast(patterns: Patterns, members: np.ndarray, others: np.ndarray) -> pd.DataFrame:
    """The pattern table with `here` and `elsewhere` (shares), a signed `strength`, and whether that is `sure`.

    `members` and `others` are rows of the log.
    """
    members, others = patterns.covered(members), patterns.covered(others)
    counts = counts_among(patterns, members)
    complement = np.array_equal(np.sort(np.concatenate([members, others]), kind="stable"), patterns.clustered)
    other_counts = patterns.table["visitors"].to_numpy() - counts if complement else counts_among(patterns, others)
    return patterns.table.assign(**differences(counts, len(members), other_counts, len(others)))


def differences(counts: np.ndarray, size: int, other_counts: np.ndarray, other_size: int) -> dict[str, np.ndarray]:
    """The columns that `contrast` adds, for how many of `size` visitors and of `other_size` others did some things."""
    here, elsewhere = counts / max(size, 1), other_counts / max(other_size, 1)
    gap = np.abs(here - elsewhere)
    notable = (gap >= LARGE_GAP) | ((gap >= LEAST_GAP) & (gap >= np.minimum(here, elsewhere)))
    sure = (np.abs(z_scores(counts, size, other_counts, other_size)) >= SURE) & notable
    return {"here": here, "elsewhere": elsewhere, "strength": strength_of(here, elsewhere), "sure": sure}


def z_scores(counts: ArrayLike, sizes: ArrayLike, other_counts: ArrayLike, other_sizes: ArrayLike) -> np.ndarray:
    """By how many standard errors one share exceeds another, on the arcsine scale."""
    counts, sizes, other_counts, other_sizes = map(np.asarray, (counts, sizes, other_counts, other_sizes))
    # Anscombe's correction: without it, a handful of visitors against none passes for sure.
    evidence = _cohens_h((counts + 3 / 8) / (sizes + 3 / 4), (other_counts + 3 / 8) / (other_sizes + 3 / 4))
    return evidence * np.sqrt(sizes / np.maximum(sizes + other_sizes, 1) * other_sizes)


def strength_of(here: np.ndarray, elsewhere: np.ndarray) -> np.ndarray:
    """The difference in shares plus half of Cohen's h, which favours the exclusive."""
    return here - elsewhere + _cohens_h(here, elsewhere) / 2


def telling(
    patterns: Patterns,
    candidates: pd.DataFrame,
    members: np.ndarray,
    others: np.ndarray,
    count: int,
    first: Sequence[int] = (),
) -> pd.DataFrame:
    """The strongest rows of a contrast, after those in `first`, passing over those that repeat an earlier one.

    A pattern repeats another if it holds for nearly the same visitors, or is about nothing that the other is not.
    """
    leading = [row for row in first if row in candidates.index]
    ranked = candidates["about"].iloc[np.argsort(-candidates["strength"].abs().to_numpy(), kind="stable")]
    best = candidates.loc[list(dict.fromkeys([*leading, *ranked.drop_duplicates().index[:CANDIDATES]]))]
    sample = np.concatenate(
        [side[:: len(side) // OVERLAP_SAMPLE + 1] for side in map(patterns.covered, (members, others))]
    )
    held = patterns.holds[sample][:, best.index.to_numpy(int)].toarray()
    held = np.where(best["strength"] > 0, held, 1 - held) if (best["strength"] > 0).any() else held
    both = held.T @ held
    overlap = both / np.maximum(both.diagonal()[:, None] + both.diagonal() - both, 1)
    about = [f"{THEN}{subjects}{THEN}" for subjects in best["about"]]
    strength, repeats = best["strength"].abs().to_numpy(), np.zeros(len(best))
    chosen: list[int] = []
    while len(chosen) < count and (len(chosen) < len(leading) or (repeats < SAME_VISITORS).any()):
        worth = np.where(repeats < SAME_VISITORS, strength * (1 - repeats**2), -1)
        chosen.append(len(chosen) if len(chosen) < len(leading) else int(np.argmax(worth)))
        told = about[chosen[-1]]
        within = [each in told or (told in each and told.count(THEN) > 2) for each in about]
        repeats = np.maximum.reduce([repeats, overlap[chosen[-1]], np.array(within, float)])
    return best.iloc[chosen]


def counts_among(patterns: Patterns, members: np.ndarray) -> np.ndarray:
    """(patterns,) how many of some visitors of the sample each is true of."""
    return np.bincount(patterns.holds[members].indices, minlength=len(patterns.table))


def _cohens_h(here: np.ndarray, elsewhere: np.ndarray) -> np.ndarray:
    return 2 * (np.arcsin(np.sqrt(here)) - np.arcsin(np.sqrt(elsewhere)))
