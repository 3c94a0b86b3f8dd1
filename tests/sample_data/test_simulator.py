import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import cross_val_predict
from threadpoolctl import threadpool_limits

from clickscape.sample_data import SITES, simulate
from clickscape.sample_data.oddities import ODDITIES


@pytest.fixture(scope="module", params=SITES)
def site(request):
    return request.param


@pytest.fixture(scope="module")
def simulation(site):
    return simulate(1500, site=site)


def test_the_seed_decides_the_events():
    pd.testing.assert_frame_equal(simulate(100, seed=1).events, simulate(100, seed=1).events)
    assert not simulate(100, seed=1).events.equals(simulate(100, seed=2).events)


def test_the_demo_has_the_size_of_the_papers_log():
    lengths = simulate().events["vid"].value_counts()
    assert len(lengths) == 4400
    assert 285_000 < lengths.sum() < 315_000
    assert lengths.min() <= 2
    assert lengths.max() > 8 * lengths.median()


def test_visitors_interleave_in_time_order(simulation):
    events = simulation.events
    assert events["timeCreate"].is_monotonic_increasing
    assert (events["vid"] != events["vid"].shift()).sum() > 2 * events["sid"].nunique()


def test_session_ids_agree_with_fifteen_idle_minutes(simulation):
    by_visitor = simulation.events.groupby("vid")
    continues = by_visitor["timeCreate"].diff() < pd.Timedelta(minutes=15)
    assert continues.equals(by_visitor["sid"].shift() == simulation.events["sid"])


def test_the_events_do_not_hold_the_truth(simulation):
    answers = {*simulation.truth["persona"], *ODDITIES, "persona", "oddity"}
    for name, column in simulation.events.select_dtypes("str").items():
        assert answers.isdisjoint([name, *column.unique()])


def test_one_visitor_in_a_hundred_is_odd(simulation):
    assert (simulation.truth["oddity"] != "").sum() == 15


def test_the_kinds_of_oddity_are_planted_evenly(simulation):
    counts = simulation.truth["oddity"].value_counts().reindex(ODDITIES, fill_value=0)
    assert set(counts) == {1, 2}


def test_every_field_and_button_of_every_form_is_used(simulation, site):
    used = {selector.split()[-1] for selector in simulation.events["selector"].dropna().unique()}
    listed = [part.selector.split()[-1] for form in SITES[site].forms for part in (*form.fields, form.submit)]
    assert len(set(listed)) == len(listed)
    assert used >= set(listed)


def test_personas_overlap_too_much_for_a_classifier_given_every_label(simulation):
    events = simulation.events
    personas = simulation.truth.set_index("visitor").query("oddity == ''")["persona"]
    section = events["pageUrl"].str.lower().str.extract(r"\.com(?:/(?:de|fr|es)\b)?(/\w*)")[0]
    feature = events["selector"].str.replace(r".*[ .]", "", regex=True).fillna(section)
    counts = feature.groupby(events["vid"]).value_counts().unstack(fill_value=0).loc[personas.index]
    with threadpool_limits(1):
        predicted = cross_val_predict(LogisticRegression(C=0.3, max_iter=300), np.log1p(counts), personas, cv=5)
    assert 0.75 < adjusted_rand_score(personas, predicted) < 0.9


@pytest.mark.parametrize(("arguments", "message"), [({"visitors": 0}, "at least 1"), ({"site": "bank"}, "saas, shop")])
def test_bad_arguments_are_explained(arguments, message):
    with pytest.raises(ValueError, match=message):
        simulate(**arguments)
