import numpy as np
import pandas as pd
import pytest
from gensim.models.phrases import Phrases

from clickscape.pipeline.behaviour.embeddings import neural, phrases
from clickscape.pipeline.behaviour.embeddings.phrases import texts_of, with_phrases
from clickscape.pipeline.behaviour.sequences.build import PAUSES
from clickscape.pipeline.engine.arrays import unit
from clickscape.pipeline.progress import silent
from clickscape.pipeline.settings import Settings
from clickscape.sample_data import simulate
from tests.pipeline.logs import random_paths, sequences_of, visits

FILLERS = [first + second for first in "ghjkmopquv" for second in "ghjkmopquvwxyz"]


def funnel_lengths(gap, joined):
    """How many words it takes to say "a b c", in a log where those always come together."""
    sequences = sequences_of(visits(*["a b c"] * 20, *random_paths(100, FILLERS), gap=gap))
    texts = texts_of(sequences)
    return {len(text) for text in (with_phrases(texts) if joined else texts)[:20]}


def test_two_passes_join_three_tokens():
    assert funnel_lengths(gap=0, joined=True) == {1}


def test_phrases_reach_across_pauses():
    assert funnel_lengths(gap=5, joined=True) == {1}


def test_phrases_can_be_turned_off():
    assert funnel_lengths(gap=0, joined=False) == {3}


def test_phrases_are_gensims():
    texts = expected = [[], *texts_of(sequences_of(simulate(150).events)), []]
    pauses = frozenset(phrases._words(pd.Index(PAUSES)))
    for delimiter in phrases.DELIMITERS:
        frozen = Phrases(
            expected, phrases.MIN_COUNT, phrases.THRESHOLD, delimiter=delimiter, connector_words=pauses
        ).freeze()
        assert frozen.phrasegrams
        expected = [frozen[text] for text in expected]
    assert with_phrases(texts) == expected


@pytest.mark.parametrize("texts", [[], [[]], [["a"], ["b"]]])
def test_texts_without_pairs_stay_as_they_are(texts):
    assert with_phrases(texts) == texts


def test_tokens_past_the_ten_thousandth_count():
    # Words must be rare, or gensim skips most of them and never reaches its limit.
    early, late, other = ([f"{kind}{number}" for number in range(1000)] for kind in "abc")
    texts = [early * 11 + late * 5, late, other, other * 5]
    long, like_its_end, unlike, _ = unit(neural.paragraph_vectors(texts, [[0], [1], [2], [3]], 8, silent))
    assert long @ like_its_end > long @ unlike + 0.3


def test_each_epoch_is_reported():
    shares = []
    neural.paragraph_vectors([["a", "b"]], [[0]], 4, shares.append)
    np.testing.assert_allclose(shares, np.arange(1, 31) / 30)


def test_the_regression_gives_the_trained_vectors():
    sequences = sequences_of(simulate(150).events)
    trained = neural.paragraph_vectors(with_phrases(texts_of(sequences)), [[row] for row in range(150)], 16, silent)
    given = neural.fit_neural(sequences, Settings(model="NN-16"), silent).apply(sequences)
    assert (unit(trained) * unit(given)).sum(axis=1).mean() > 0.95
