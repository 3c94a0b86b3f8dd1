import numpy as np
import pytest

from clickscape.pipeline.behaviour.embeddings.token_order import TokenOrder
from clickscape.pipeline.behaviour.embeddings.vocabulary import Occurrences


def order_of(*sessions):
    """A visitor for each session of tokens, and a column for each token."""
    owner = np.repeat(np.arange(len(sessions)), list(map(len, sessions)))
    events = Occurrences.hashed(owner, np.concatenate(sessions).astype(np.uint64), len(sessions))
    opens = np.diff(owner, prepend=-1) > 0
    return TokenOrder.fit(events, opens).apply(events, opens).toarray()


def test_early_is_negative_and_late_is_positive():
    late = np.sqrt(2 / 3)
    assert order_of([1, 2, 3], [3, 2, 1]) == pytest.approx(np.array([[-late, 0, late], [late, 0, -late]]), abs=1e-3)


def test_what_everyone_does_first_does_not_count():
    assert not order_of([1, 2, 3], [1, 3, 2])[:, 0].any()
