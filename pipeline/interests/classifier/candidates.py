"""The candidate categories of each page, and the decision among them."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Candidates:
    """The votes on some pages, as three arrays of shape (pages, voters). A vote with a strength of 0 is padding.

    A voter is an entry or a category of the index, a correction, or a listed site.
    """

    voters: np.ndarray  # a column of the postings, or -1 for a voter that matched by something other than words
    categories: np.ndarray  # what each votes for
    strengths: np.ndarray  # on the scale of a cosine

    def __add__(self, other: "Candidates") -> "Candidates":
        return Candidates(*(np.hstack(pair) for pair in zip(vars(self).values(), vars(other).values(), strict=True)))

    def leading(self, votes: np.ndarray) -> np.ndarray:
        """Return each page's voter with the largest of `votes`, among those that matched by words, or -1."""
        votes = votes * (self.voters >= 0)
        return np.where(votes.any(axis=1), self.voters[np.arange(len(votes)), votes.argmax(axis=1)], -1)


@dataclass(frozen=True, eq=False)
class Decision:
    """The category chosen for each page, with its score and the votes behind it."""

    categories: np.ndarray  # (pages,), or -1
    scores: np.ndarray  # (pages,), from 0 to 1
    votes: np.ndarray  # (pages, voters): those that went to the chosen category
