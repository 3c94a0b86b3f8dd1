"""The patterns that tell one set of visitors from another."""

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.explanations.patterns import Patterns

SURE = 4.0  # standard errors; thousands of patterns are tried, so chance alone reaches three
LEAST_GAP = 0.03  # a smaller difference in share is not worth a line, however sure
CANDIDATES = 60
OVERLAP_SAMPLE = 400  # visitors of each side on whom two patterns are checked for saying the same


def contrast(patterns: Patterns, members: np.ndarray, others: np.ndarray) -> pd.DataFrame:
    """The pattern table with `here` and `elsewhere` (shares), a signed `strength`, and whether that is `sure`.

    `members` and `others` are rows of the log.
    """
    members, others = patterns.covered(members), patterns.covered(others)
    counts = _counts(patterns, members)
    complement = np.array_equal(np.sort(np.concatenate([members, others]), kind="stable"), patterns.clustered)
    other_counts = patterns.table["visitors"].to_numpy() - counts if complement else _counts(patterns, others)
    here, elsewhere = counts / max(len(members), 1), other_counts / max(len(others), 1)
    effect = _cohens_h(here, elsewhere)  # it favours the exclusive
    # Anscombe's correction: without it, a handful of visitors against none passes for sure.
    evidence = _cohens_h((counts + 3 / 8) / (len(members) + 3 / 4), (other_counts + 3 / 8) / (len(others) + 3 / 4))
    sample = len(members) * len(others) / max(len(members) + len(others), 1)
    return patterns.table.assign(
        here=here,
        elsewhere=elsewhere,
        strength=here - elsewhere + effect / 2,
        sure=(np.abs(evidence) * np.sqrt(sample) >= SURE) & (np.abs(here - elsewhere) >= LEAST_GAP),
    )


def telling(
    patterns: Patterns, candidates: pd.DataFrame, members: np.ndarray, others: np.ndarray, count: int
) -> pd.DataFrame:
    """The strongest rows of a contrast, passing over those that repeat an earlier one."""
    best = candidates.loc[candidates["strength"].abs().nlargest(CANDIDATES).index]
    sample = np.concatenate(
        [side[:: len(side) // OVERLAP_SAMPLE + 1] for side in map(patterns.covered, (members, others))]
    )
    held = patterns.holds[sample][:, best.index.to_numpy()].toarray()
    both = held.T @ held
    overlap = both / np.maximum(both.diagonal()[:, None] + both.diagonal() - both, 1)  # Jaccard
    strength, repeats = best["strength"].abs().to_numpy(), np.zeros(len(best))
    chosen: list[int] = []
    while len(chosen) < count and (repeats < 0.9).any():
        chosen.append(int(np.argmax(np.where(repeats < 0.9, strength * (1 - repeats**2), -1))))
        repeats = np.maximum(repeats, overlap[chosen[-1]])
        repeats[chosen] = 1
    return best.iloc[chosen]


def _cohens_h(here: np.ndarray, elsewhere: np.ndarray) -> np.ndarray:
    return 2 * (np.arcsin(np.sqrt(here)) - np.arcsin(np.sqrt(elsewhere)))


def _counts(patterns: Patterns, members: np.ndarray) -> np.ndarray:
    return np.bincount(patterns.holds[members].indices, minlength=len(patterns.table))
