import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from clickscape.pipeline import InputError
from clickscape.pipeline.behaviour.embeddings import embed as embedding
from clickscape.pipeline.engine.arrays import dense, similarity
from clickscape.pipeline.progress import silent
from clickscape.pipeline.settings import Settings
from tests.pipeline.logs import random_paths, sequences_of, spelled, visits

MODELS = ["recommended", "binary", "FB-1-2", "FB-1/4", "NN-8"]


def vectors_of(sequences, model="recommended"):
    return dense(embedding.embed(sequences, np.arange(len(sequences)), Settings(model=model), silent))


def cosines(sequences, model="recommended"):
    vectors = vectors_of(sequences, model)
    return similarity(vectors, vectors)


@pytest.fixture(scope="module")
def sequences():
    return sequences_of(visits(*random_paths(120), gap=5))


@pytest.mark.parametrize(("model", "ngrams"), [("FB-1", (1, 1)), ("FB-3", (3, 3)), ("FB-1-5", (1, 5))])
def test_fb_is_scikit_learns_tf_idf(sequences, model, ngrams):
    vectorizer = TfidfVectorizer(ngram_range=ngrams, min_df=5, token_pattern=r"\S+")
    expected = vectorizer.fit_transform(map(" ".join, spelled(sequences)))
    assert vectors_of(sequences, model).shape == expected.shape
    np.testing.assert_allclose(cosines(sequences, model), similarity(expected, expected), atol=1e-5)


def test_svd_gives_the_size_asked_for(sequences):
    assert vectors_of(sequences, "FB-1-5/10").shape == (120, 10)


def test_svd_to_more_than_the_rank_keeps_the_cosines(sequences):
    np.testing.assert_allclose(cosines(sequences, "FB-1/300"), cosines(sequences, "FB-1"), atol=1e-4)


def test_binary_ignores_counts():
    assert cosines(sequences_of(visits("a b", "a b a b a", "a c")), "binary")[0] == pytest.approx([1, 1, 0.5])


@pytest.mark.parametrize("model", MODELS)
def test_vectors_have_length_one(sequences, model):
    np.testing.assert_allclose(np.linalg.norm(vectors_of(sequences, model), axis=1), 1, atol=1e-5)


@pytest.mark.parametrize("model", MODELS)
def test_identical_visitors_have_one_vector(model):
    first, second, _ = vectors_of(sequences_of(visits("a b c", "a b c", "d e a")), model)
    np.testing.assert_allclose(first, second, atol=1e-6)


@pytest.mark.parametrize("model", MODELS)
def test_a_visitor_with_no_known_token_has_zeros(model):
    assert not vectors_of(sequences_of(visits(*random_paths(50), "z")), model)[-1].any()


@pytest.mark.parametrize("model", MODELS)
def test_visitors_who_share_nothing_are_refused(model):
    with pytest.raises(InputError, match="nothing that these visitors share"):
        vectors_of(
            sequences_of(visits(*("x" * length for length in range(1, 50))).rename(columns={"url": "event"})), model
        )


@pytest.mark.parametrize("model", ["recommended", "FB-1-2"])
def test_batches_do_not_change_the_vectors(sequences, model, monkeypatch):
    whole = vectors_of(sequences, model)
    monkeypatch.setattr(embedding, "AT_ONCE", 50)
    np.testing.assert_allclose(vectors_of(sequences, model), whole, atol=1e-5)


@pytest.mark.parametrize(("pages", "told_apart"), [("a b", False), ("a b " * 40, True)], ids=["one pause", "many"])
def test_pace_counts_once_there_are_enough_pauses(pages, told_apart):
    events = visits(pages, pages, gap=2)
    events["time"] += (events["time"] - events["time"].min()) * 10 * (events["visitor"] == "v0001")
    assert (cosines(sequences_of(events))[0, 1] < 0.98) == told_apart


@pytest.mark.parametrize("model", MODELS)
def test_two_fits_give_the_same_vectors(sequences, model):
    np.testing.assert_array_equal(vectors_of(sequences, model), vectors_of(sequences, model))
