"""Whether a visitor does a thing early or late in a session.

Steps from one event to the next miss this when other events come between them.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clickscape.pipeline.behaviour.embeddings.vocabulary import Occurrences, Vocabulary, least_count


@dataclass(frozen=True, eq=False)
class Order:
    """Events are given in order, with a flag on each that opens a session."""

    vocabulary: Vocabulary
    weights: np.ndarray  # (tokens,)

    @classmethod
    def fit(cls, sample: Occurrences, opens_session: np.ndarray) -> "Order":
        vocabulary = Vocabulary.fit(sample)
        lateness = _lateness(vocabulary, sample, opens_session)
        # What everyone does first says nothing. A token counts by how many visitors take it the less usual way.
        minority = np.minimum((lateness > 0).sum(axis=0), (lateness < 0).sum(axis=0))
        return cls(vocabulary, np.where(minority >= least_count(sample.sequences), minority, 0).astype(np.float32))

    def apply(self, batch: Occurrences, opens_session: np.ndarray) -> sparse.csr_array:
        """(sequences, tokens): negative for early, positive for late."""
        lateness = _lateness(self.vocabulary, batch, opens_session)
        lateness.data = np.sign(lateness.data) * np.sqrt(np.abs(lateness.data)) * self.weights[lateness.indices]
        return lateness


def _lateness(vocabulary: Vocabulary, batch: Occurrences, opens_session: np.ndarray) -> sparse.csr_array:
    sums = vocabulary.count(batch, _positions(opens_session))
    sums.data = sums.data.round(3)  # early and late cancel to zero, and not to a rounding error with a sign
    return sums


def _positions(opens_session: np.ndarray) -> np.ndarray:
    """Each event's place in its session, between -1 at the start and 1 at the end."""
    starts = np.flatnonzero(opens_session)
    lengths = np.diff(starts, append=len(opens_session))
    steps = np.arange(len(opens_session)) - np.repeat(starts, lengths)
    return ((2 * steps + 1) / np.repeat(lengths, lengths) - 1).astype(np.float32)
