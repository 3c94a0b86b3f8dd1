"""Whether a visitor does a thing early or late in a session.

Steps from one event to the next miss this when other events come between them.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clickscape.pipeline.behaviour.embeddings.vocabulary import Occurrences, Vocabulary, least_count


@dataclass(frozen=True, eq=False)
class TokenOrder:
    """Features for how early or late in a session a visitor has each token.

    Its methods take the events in order, and `opens_session`, which flags the first event of each session.
    """

    vocabulary: Vocabulary
    weights: np.ndarray  # (tokens,)

    @classmethod
    def fit(cls, sample: Occurrences, opens_session: np.ndarray) -> "TokenOrder":
        vocabulary = Vocabulary.fit(sample)
        positions = _summed_positions(vocabulary, sample, opens_session)
        # What everyone does first says nothing. A token counts by how many visitors take it the less usual way.
        minority = np.minimum((positions > 0).sum(axis=0), (positions < 0).sum(axis=0))
        return cls(vocabulary, np.where(minority >= least_count(sample.sequences), minority, 0).astype(np.float32))

    def apply(self, batch: Occurrences, opens_session: np.ndarray) -> sparse.csr_array:
        """Return weights that are negative for early tokens and positive for late ones. Shape: (sequences, tokens)."""
        positions = _summed_positions(self.vocabulary, batch, opens_session)
        positions.data = np.sign(positions.data) * np.sqrt(np.abs(positions.data)) * self.weights[positions.indices]
        return positions


def _summed_positions(vocabulary: Vocabulary, batch: Occurrences, opens_session: np.ndarray) -> sparse.csr_array:
    sums = vocabulary.count(batch, _positions(opens_session))
    sums.data = sums.data.round(3)  # early and late cancel to zero, and not to a rounding error with a sign
    return sums


def _positions(opens_session: np.ndarray) -> np.ndarray:
    """Return each event's position in its session, between -1 at the start and 1 at the end."""
    starts = np.flatnonzero(opens_session)
    lengths = np.diff(starts, append=len(opens_session))
    steps = np.arange(len(opens_session)) - np.repeat(starts, lengths)
    return ((2 * steps + 1) / np.repeat(lengths, lengths) - 1).astype(np.float32)
