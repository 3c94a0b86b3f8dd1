"""Visitors are scored against norms from a sample that they are not in."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from sklearn.metrics import average_precision_score

from clickscape.pipeline.behaviour.outliers.score import fit_norms, ranked, score_batch
from clickscape.pipeline.engine.codec import decode, encode
from tests.pipeline.logs import random_paths, visits

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SAMPLE, REST = np.arange(500), np.arange(500, 1000)


@pytest.fixture(scope="module")
def norms(shop):
    return fit_norms(shop.log.of(SAMPLE), shop.lexicon, sampled=True)[0]


@pytest.fixture(scope="module")
def rest(shop, norms):
    return score_batch(norms, shop.log.of(REST), shop.lexicon, explain_all=True)


def apart(whole, newcomers, *, backwards=False):
    """The newcomers' scores, fitted on everyone else with a lexicon that lacks what only the newcomers do."""
    new = whole.log.visitors.isin(newcomers).to_numpy()
    sample, batch = whole.log.of(np.flatnonzero(~new)), whole.log.of(np.flatnonzero(new))
    seen = np.unique(whole.lexicon.action_of[sample.code])
    unseen = np.setdiff1d(whole.lexicon.actions.index, seen)
    order = np.concatenate([seen, unseen[::-1] if backwards else unseen])
    actions = whole.lexicon.actions.iloc[order].reset_index(drop=True)
    lexicon = replace(whole.lexicon, actions=actions, action_of=order.argsort()[whole.lexicon.action_of])
    fitted = replace(lexicon, actions=actions[: len(seen)], action_of=np.minimum(lexicon.action_of, len(seen) - 1))
    norms, _ = fit_norms(sample, fitted)
    return score_batch(norms, batch, lexicon, explain_all=True).set_axis(batch.visitors)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.data())
def test_a_result_does_not_depend_on_who_else_is_in_the_batch(shop, norms, rest, data):
    anyone = st.sampled_from(rest.index.tolist()) | st.sampled_from(rest.index[rest["score"] > 0].tolist())
    rows = data.draw(st.lists(anyone, min_size=1, max_size=40))
    table = score_batch(norms, shop.log.of(REST[rows]), shop.lexicon, explain_all=True)
    assert_frame_equal(table, rest.iloc[rows].reset_index(drop=True), check_exact=True)


def test_a_large_batch_is_scored_in_parts_with_the_same_result(shop, norms, rest, monkeypatch):
    batch = shop.log.of(REST)
    monkeypatch.setattr("clickscape.pipeline.behaviour.outliers.score.EVENTS_AT_ONCE", len(batch.code) // 3)
    assert_frame_equal(score_batch(norms, batch, shop.lexicon, explain_all=True), rest, check_exact=True)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.data())
def test_any_sample_scores_any_batch_as_it_scores_each_visitor_alone(shop, data):
    def some_log(most):
        log = shop.log.of(np.array(data.draw(st.lists(st.integers(0, 999), max_size=most)), int))
        types = data.draw(st.sets(st.sampled_from(["url", "click", "text", "error", "custom"])))
        log = log.where(~log.catalog["type"].isin(types).to_numpy()[log.code])
        log = log.where(np.arange(len(log.code)) < data.draw(st.sampled_from([10**6, 50, 3, 1])))
        return replace(log, time=log.time * data.draw(st.sampled_from([1, 1, 0])))

    (norms, _), batch = fit_norms(some_log(8), shop.lexicon), some_log(3)
    table = score_batch(norms, batch, shop.lexicon, explain_all=True)
    assert len(ranked(table)) == len(batch.visitors)
    assert np.isfinite(table["score"]).all()
    for row in table.index:
        alone = score_batch(norms, batch.of(np.array([row])), shop.lexicon, explain_all=True)
        assert_frame_equal(alone.set_axis([row]), table.loc[[row]], check_exact=True)


def test_planted_oddities_rank_first_outside_the_sample(simulation, shop, rest):
    planted = simulation.truth.set_index("visitor")["oddity"][shop.table.index[REST]] != ""
    assert average_precision_score(planted, ranked(rest)["score"]) > 0.9


@pytest.mark.parametrize("name", ["reload", "ping-pong", "walker", "crawler", "prober", "enumerator"])
def test_a_newcomer_scores_as_if_added_to_the_sample(news, name):
    inside, outside = fit_norms(news.log, news.lexicon)[1].set_axis(news.log.visitors), apart(news, [name])
    assert outside.loc[name, "score"] == pytest.approx(inside.loc[name, "score"], rel=0.05)


@pytest.mark.parametrize("name", ["metronome", "jitter", "hurry", "restarter"])
def test_a_newcomer_with_odd_timing_is_found_by_the_same_signal(news, name):
    assert apart(news, [name]).loc[name, ["odd", "signal"]].tolist() == [True, news.table.loc[name, "signal"]]


def test_a_newcomer_counts_among_those_who_do_a_thing(scored):
    rare = " ".join(f"rare{letter}" for letter in "ghijklmnopqrst")
    first = apart(scored(visits(*random_paths(200), rare, gap=5)), ["v0200"])
    second = apart(scored(visits(*random_paths(200), rare, rare, gap=5)), ["v0201"])
    assert "were things that no other visitor did" in first["reason"].item()
    assert second["reason"].item().endswith("1 of 201 other visitors did that at all.")


def test_a_type_of_event_that_the_sample_lacks_can_be_odd(readers, visit, scored):
    errors = visit("failing", ["/news/a"] * 30, 20).assign(event="error")
    whole = scored(pd.concat([readers.assign(event="pageview"), errors]))
    assert apart(whole, ["failing"])["odd"].item()


def test_steps_that_the_sample_lacks_are_unusual(scored):
    table = apart(scored(visits(*["a b c d e f g h"] * 200, "a x b y c z d x e y f z g", gap=5)), ["v0200"])
    assert table["odd"].item()
    assert table["reason"].item().startswith("11 of 11 steps between events")


@pytest.mark.parametrize("path", ["x x x x x x x x x y y y y y y y y y", "x y y x y x x y " * 4])
def test_the_numbers_of_unseen_actions_change_no_reason(scored, path):
    whole = scored(visits(*random_paths(200), path, gap=5))
    table = apart(whole, ["v0200"])
    assert table["signal"].item() in {"Repetition", "Going in circles"}
    assert table.equals(apart(whole, ["v0200"], backwards=True))


def test_norms_from_a_sample_are_not_quoted_as_the_whole_log(shop, rest):
    reasons = pd.concat([rest, fit_norms(shop.log, shop.lexicon, sampled=True)[1]])["reason"]
    assert reasons.str.contains("in a sample of the log").any()
    assert reasons.str.contains("of 500 sampled visitors").any()
    assert not reasons.str.contains(r"whole log|other visitor|\d visitor|\d who").any()


def test_everyone_above_zero_has_a_reason_on_request(rest):
    assert (rest["reason"] != "").equals(rest["score"] > 0)


def test_a_batch_words_fewer_but_all_who_keep_a_reason(shop):
    norms, _ = fit_norms(shop.log, shop.lexicon)
    batches = [shop.log.of(rows) for rows in (SAMPLE, REST) * 3]
    few, every = (
        pd.concat([score_batch(norms, batch, shop.lexicon, explain_all=flag) for batch in batches])
        for flag in (False, True)
    )
    assert (few["reason"] != "").sum() < (every["reason"] != "").sum()
    assert ranked(few).equals(ranked(every))


@pytest.mark.parametrize(("store", "load"), [(encode, decode), (pickle.dumps, pickle.loads)], ids=["codec", "pickle"])
def test_stored_norms_score_the_same(shop, norms, rest, store, load):
    assert score_batch(load(store(norms)), shop.log.of(REST), shop.lexicon, explain_all=True).equals(rest)
