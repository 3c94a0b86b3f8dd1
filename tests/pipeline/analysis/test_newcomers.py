from dataclasses import replace

import pandas as pd
import pytest

from clickscape.pipeline import InputError
from clickscape.pipeline.analysis import Need
from clickscape.pipeline.engine.cache import Cache
from clickscape.pipeline.engine.scheduling import complete
from clickscape.sample_data import simulate
from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import analysed, run_of, wordy_kinds


def restarted(events, folder, **settings):
    """A run that has only what an earlier one stored."""
    complete(replace(run_of(events, **settings), cache=Cache(folder)), Need.CLUSTERS.value)
    return replace(run_of(events, **settings), cache=Cache(folder), stored_only=True)


@pytest.fixture(scope="module")
def events():
    return simulate(800, seed=2).events


@pytest.fixture(scope="module")
def run(events, tmp_path_factory):
    return restarted(events, tmp_path_factory.mktemp("cache"), min_events=5)


def test_one_visitor_is_their_row_of_the_table(run):
    table = analysed(run).visitors
    for row in (table["cluster"].idxmin(), table["outlier_score"].idxmax()):
        found = analysed(run).visitor(table["visitor"][row]).table
        pd.testing.assert_frame_equal(found, table.iloc[[row], :10])


def test_known_events_come_out_as_they_did(run, events):
    known, again = analysed(run).visitors, analysed(run).score(events)
    assert (again["cluster"] == known["cluster"]).mean() > 0.99
    assert again["outlier_score"].corr(known["outlier_score"]) > 0.95
    assert again["x"].corr(known["x"]) > 0.99


def test_a_result_does_not_depend_on_who_else_is_sent(run):
    new = simulate(200, seed=3).events
    together = analysed(run).score(new).set_index("visitor").nlargest(4, "outlier_score")
    alone = pd.concat(analysed(run).score(new[new["vid"] == visitor]) for visitor in together.index)
    pd.testing.assert_frame_equal(alone.set_index("visitor"), together, atol=1e-3)


@pytest.mark.parametrize("model", ["recommended", "binary", "FB-1-2/8", "NN-8"])
def test_a_newcomer_joins_their_kind_under_a_stored_model(model, tmp_path):
    run = restarted(wordy_kinds(), tmp_path, model=model, k=3, min_events=3)
    paths = [" ".join(kind + first + second for first in "vuqpo" for second in "mkjhg") for kind in "ua"]
    found = analysed(run).score(visits(*paths, "a"))
    assert found["cluster"].tolist() == [2, 0, -1]


def test_the_neural_model_scores_a_known_visitor_into_their_cluster():
    """Short visits over few pages have no clear kinds, so a vector that is a little off changes its cluster."""
    events = visits(*random_paths(150))
    analysis = analysed(run_of(events, model="NN-8", k=12))
    assert analysis.score(events)["cluster"].tolist() == analysis.visitors["cluster"].tolist()


@pytest.mark.parametrize(
    ("new", "clustered"),
    [
        (visits("never seen before at all"), True),
        (visits("a b c d e").drop(columns="time").assign(order=range(5)), True),
        (visits("a"), False),
    ],
    ids=["unseen pages", "no times", "only brief visitors"],
)
def test_events_unlike_the_log_are_scored(run, new, clustered):
    (found,) = analysed(run).score(new).itertuples()
    assert (found.cluster >= 0) == clustered
    assert found.outlier_score >= 0


def test_a_bad_event_is_refused_by_its_row(run):
    with pytest.raises(InputError, match=r"no visitor.*row 2"):
        analysed(run).score(visits("a b").assign(visitor=["x", ""]))
