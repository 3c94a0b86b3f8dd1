"""A log in several batches, of which only the first is the sample, against the same log in one."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from clickscape.pipeline import InputError
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.behaviour.evaluation.sample import sample_run
from clickscape.pipeline.behaviour.explanations.stages import habits, patterns
from clickscape.pipeline.behaviour.labels.known import labels_of
from clickscape.pipeline.behaviour.labels.prediction import label_table, prediction
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.sample_data import simulate
from tests.pipeline.logs import two_kinds, visits
from tests.pipeline.runs import analysed, batched_run_of, changed, run_of, wordy_kinds


@pytest.fixture(scope="module", autouse=True)
def small_sample():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stages, "SAMPLE_EVENTS", 1)
        yield


@pytest.fixture(scope="module")
def simulation():
    return simulate(1500, seed=5)


@pytest.fixture(scope="module")
def whole(simulation):
    return run_of(simulation.events, k=9, min_events=5)


@pytest.fixture(scope="module")
def batched(simulation):
    return batched_run_of(simulation.events, 3, k=9, min_events=5)


def by_visitor(run, table):
    return pd.DataFrame(table).set_axis(run.log.visitors).sort_index()


def test_everyone_is_clustered_much_as_in_one_batch(whole, batched):
    first, second = (by_visitor(run, analysed(run).visitors) for run in (whole, batched))
    assert batched[stages.sampled] == 500
    assert (first["cluster"] < 0).equals(second["cluster"] < 0)
    assert adjusted_rand_score(first["cluster"], second["cluster"]) > 0.7


def test_oddities_outside_the_sample_are_found_and_explained(simulation, batched):
    table = analysed(batched).visitors.iloc[500:].merge(simulation.truth)
    planted = table[table["oddity"] != ""]
    assert (planted["outlier_score"] >= 1).mean() >= 0.8
    assert (table["outlier_score"] >= 1).mean() < 0.03
    assert (planted["outlier_reason"] != "")[planted["outlier_score"] >= 1].all()


def test_the_sample_is_owned_up_to(whole, batched):
    told = [" ".join(analysed(run).remarks) for run in (whole, batched)]
    assert ["a random 500" in words for words in told] == [False, True]


def test_counts_are_exact(whole, batched):
    pd.testing.assert_frame_equal(*(by_visitor(run, run[habits]) for run in (whole, batched)))
    doers = [set(analysed(run).events.visitors("Viewed “Pricing”")["visitor"]) for run in (whole, batched)]
    assert doers[0] == doers[1]
    assert analysed(batched).inventory.event_table()["events"].sum() == whole.log.events
    pages = [
        analysed(run).inventory.template_table().set_index("path")[["urls", "events"]].sort_index()
        for run in (whole, batched)
    ]
    pd.testing.assert_frame_equal(*pages)


def test_filters_and_edits_reach_every_batch(whole, batched):
    choices = {"exclude": "/docs", "since": "2025-01-10", "ignored": ("Viewed “Pricing”",)}
    first, second = (by_visitor(run, changed(run, **choices)[stages.lengths]) for run in (whole, batched))
    assert first.equals(second)
    assert first[0].sum() < whole.log.events


def test_what_the_sample_never_had_is_named_and_can_be_renamed():
    events = visits(*["a b"] * 10)
    last = batched_run_of(events, 2).log.visitors.iloc[-1]
    events.loc[events.index[events["visitor"] == last][-1], "url"] = "/rare"
    run = batched_run_of(events, 2)
    assert "Viewed /rare" not in set(run[stages.lexicon].actions["text"])
    assert analysed(run).visitor(last).timeline()["deed"].tolist() == ["Viewed /a", "Viewed /rare"]
    renamed = changed(run, renamed=(("Viewed /rare", "Got lost"),))
    assert analysed(renamed).visitor(last).timeline()["deed"].tolist() == ["Viewed /a", "Got lost"]


def test_parts_and_likeness_cover_visitors_outside_the_sample(batched):
    cluster = analysed(batched).groups[0]
    assert sorted(np.concatenate([part.members for part in cluster.parts()])) == cluster.members.tolist()
    assert analysed(batched).outliers.ranking(batched.log.visitors[1499]).index[0] == 1499


def test_a_visitor_outside_the_sample_has_their_own_interests(whole, batched, tmp_path):
    visitor, workspace = batched.log.visitors[1000 + batched.log.lengths[1000:].argmax()], Workspace(tmp_path)
    analyses = (analysed(run, workspace).with_interests() for run in (whole, batched))
    first, second = (each.interests(f"visitor:{visitor}").profile for each in analyses)
    assert first.visits == second.visits > 0
    assert analysed(batched).visitor(visitor).row >= 500


@pytest.mark.parametrize("method", ["recommended", "propagation", "tags"])
def test_labels_spread_across_batches(method):
    truth = pd.Series(["a"] * 60 + ["m"] * 40 + ["u"] * 25, wordy_kinds()["visitor"].unique())
    run = batched_run_of(wordy_kinds(), 2, labels=labels_of(truth[::4]), label_method=method)
    assert (label_table(run, run[prediction]).set_index("visitor")["label"].sort_index() == truth).mean() > 0.7
    assert len(sample_run(run).log.visitors) == 125


@pytest.mark.parametrize(("model", "scheme"), [("binary", "C"), ("FB-1-2", "C"), ("FB-1/8", "E"), ("NN-8", "C")])
def test_every_model_is_applied_to_the_later_batches(model, scheme):
    run = batched_run_of(wordy_kinds(), 2, model=model, scheme=scheme, url_clusters=100, k=3)
    found = by_visitor(run, analysed(run).visitors)["cluster"]
    assert adjusted_rand_score([0] * 60 + [1] * 40 + [2] * 25, found) > 0.9


@pytest.mark.parametrize("emptied", [0, 1])
def test_a_filter_may_empty_a_batch(emptied):
    events = two_kinds()
    gone = events["visitor"].isin(batched_run_of(events, 3).log.batches[emptied].load().visitors)
    run = batched_run_of(events.assign(url=events["url"].mask(gone, "/gone")), 3, exclude="gone", k=2)
    found = analysed(run).visitors
    assert set(found["visitor"][found["cluster"] < 0]) == set(events["visitor"][gone])


@pytest.mark.parametrize("wanted", [stages.vectors, stages.permutation_test, patterns])
def test_setting_the_whole_sample_aside_is_explained(wanted):
    run = batched_run_of(two_kinds(), 3)
    with pytest.raises(InputError, match="in the sample"):
        changed(run, without=tuple(run.log.batches[0].load().visitors))[wanted]
