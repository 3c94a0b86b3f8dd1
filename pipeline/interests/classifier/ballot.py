"""The votes cast for each page."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Ballot:
    """Three (pages, voters) arrays. A voter with a strength of 0 is padding."""

    voters: np.ndarray  # a column of the postings, or -1 for one that went by something other than words
    categories: np.ndarray
    strengths: np.ndarray  # on the scale of a cosine

    def __add__(self, other: "Ballot") -> "Ballot":
        return Ballot(*(np.hstack(pair) for pair in zip(vars(self).values(), vars(other).values(), strict=True)))

    def leading(self, votes: np.ndarray) -> np.ndarray:
        """For each page, the voter with the most of these votes among those that went by words, or -1."""
        votes = votes * (self.voters >= 0)
        return np.where(votes.any(axis=1), self.voters[np.arange(len(votes)), votes.argmax(axis=1)], -1)


@dataclass(frozen=True, eq=False)
class Verdict:
    categories: np.ndarray  # (pages,), or -1
    scores: np.ndarray  # (pages,), from 0 to 1
    votes: np.ndarray  # (pages, voters): those that went to the chosen category
