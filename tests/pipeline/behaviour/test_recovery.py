"""The default finds planted structure, and is not swayed by what should not matter."""

import pandas as pd
import pytest

from benchmarks.agreement import agreement, ordinary_personas
from benchmarks.planted import FUNNELS, reordered_funnels, with_bot
from clickscape.pipeline import analyze
from clickscape.pipeline.analysis import open_log
from clickscape.sample_data import SITES, simulate

VISITORS = 1200
# Here each order holds real, smaller clusters, by number of laps or by page of noise, which the automatic k prefers.
NEEDS_K = ("5 pages, up to 6 laps, random pauses", "6 clicks amid noise")


def clustered(events, **settings):
    analysis = open_log(events, projection="none", **settings)
    cluster = pd.Series(analysis.map.clusters, analysis.map.rows).reindex(analysis.ids.index, fill_value=-1)
    return pd.DataFrame({"visitor": analysis.ids, "cluster": cluster})


@pytest.fixture(scope="module", params=SITES)
def site(request):
    simulation = simulate(VISITORS, seed=1, site=request.param)
    return simulation.events, ordinary_personas(simulation.truth), clustered(simulation.events)


def test_personas_are_recovered(site):
    _, personas, visitors = site
    assert agreement(personas, visitors) >= 0.75


@pytest.mark.thorough
def test_personas_are_not_recovered_from_shuffled_events(site):
    events, personas, _ = site
    events = events.assign(vid=events["vid"].sample(frac=1, random_state=0).to_numpy())
    assert agreement(personas, clustered(events)) < 0.02


@pytest.mark.thorough
def test_a_bot_leaves_the_clusters(site):
    events, _, visitors = site
    assert agreement(visitors.set_index("visitor")["cluster"], clustered(with_bot(events, seed=0))) >= 0.95


@pytest.mark.parametrize("name", FUNNELS)
def test_groups_that_differ_only_in_order_are_told_apart(name):
    planted = reordered_funnels(FUNNELS[name], visitors=200, seed=0)
    visitors = clustered(planted.events, k=2 if name in NEEDS_K else None)
    assert agreement(ordinary_personas(planted.truth), visitors) >= 0.95


def test_two_groups_are_found_though_the_silhouette_climbs_again_with_k():
    planted = reordered_funnels(FUNNELS["6 clicks amid noise"], visitors=1000, seed=0)
    assert agreement(ordinary_personas(planted.truth), clustered(planted.events)) >= 0.95


def test_a_model_blind_to_order_cannot_tell_them_apart():
    planted = reordered_funnels(FUNNELS["6 pages amid noise"], visitors=200, seed=0)
    assert agreement(ordinary_personas(planted.truth), clustered(planted.events, model="binary", k=2)) < 0.02


def test_the_result_is_the_same_however_visitors_are_interleaved():
    events = simulate(150).events
    regrouped = events.sort_values("vid", ascending=False, kind="stable")
    pd.testing.assert_frame_equal(analyze(regrouped).visitors, analyze(events).visitors, check_exact=True)
