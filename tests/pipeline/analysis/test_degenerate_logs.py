"""Every view of a log with next to nothing in it has an answer, and never a warning."""

import numpy as np
import pytest

from clickscape.pipeline.analysis.groups import cluster_groups, everyone_else, find_group, parts_of
from clickscape.pipeline.analysis.outliers import ranking
from clickscape.pipeline.analysis.portrait import Portrait
from clickscape.pipeline.analysis.results import Analysis, remarks
from clickscape.pipeline.analysis.visitors import similar
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.behaviour.clusters.dots import dots, label_positions
from clickscape.pipeline.behaviour.explanations.journeys import journeys
from clickscape.pipeline.behaviour.explanations.timeline import timeline
from tests.pipeline.logs import two_kinds, visits
from tests.pipeline.runs import run_of

pytestmark = pytest.mark.filterwarnings("error")

NAMED = two_kinds().assign(event=lambda events: "did_" + events["url"].str[1:], device="phone")
LOGS = {
    "one event": (visits("a"), {}),
    "one visitor": (visits("a b c", gap=5), {}),
    "all identical": (visits(*["a b c"] * 30, gap=5), {}),
    "no URLs": (NAMED.drop(columns="url"), {}),
    "some events without a URL": (NAMED.assign(url=NAMED["url"].where(NAMED.index % 3 > 0)), {}),
    "a cluster without URLs": (NAMED.assign(url=NAMED["url"].where(NAMED["visitor"] < "v0030")), {"k": 2}),
    "visitors emptied by a filter": (two_kinds(), {"exclude": "/[u-z]"}),
    "scored by distance, some set aside": (two_kinds(), {"outlier_score": "distance", "min_events": 8}),
    "no map": (two_kinds(), {"projection": "none"}),
}


@pytest.fixture(scope="module", params=LOGS)
def run(request):
    events, settings = LOGS[request.param]
    return run_of(events, **settings)


def test_the_exports_account_for_every_visitor(run, tmp_path):
    analysis = Analysis.of(run)
    analysis.write(tmp_path)
    remarks(analysis.summary)
    assert analysis.clusters["cluster_name"].is_unique
    assert analysis.clusters["visitors"].sum() + analysis.summary["visitors_set_aside"] == len(analysis.visitors)


def test_groups_have_portraits_and_journeys(run):
    commonest = run[stages.lexicon].actions.nlargest(1, "events")["text"].item()
    for group in (*cluster_groups(run)[:2], find_group(run, f"did:{commonest}")):
        portrait = Portrait(run, group, everyone_else(run, group))
        for side in (portrait, portrait.reverse):
            assert side.patterns(3, more=False, sequences=True)["here"].between(0, 1).all()
            assert side.attributes()["here"].between(0, 1).all()
            assert (side.habits["events"] > 0) == bool(len(side.rows))
            assert set(side.central(3)) <= set(side.rows)
            found = journeys(run[stages.sample], run[stages.lexicon], side.rows, steps=4)
            assert found.flows.query("step == 0")["sessions"].sum() == found.sessions


def test_the_parts_of_a_cluster_make_it_up(run):
    for group in cluster_groups(run)[:2]:
        assert sum(len(part.members) for part in parts_of(run, group)) in (0, len(group.members))


def test_visitors_have_timelines_and_likes(run):
    log = run[stages.sample]
    for row in (0, len(log.visitors) - 1):
        assert timeline(*stages.visit_of(run, row))["repeats"].sum() == log.lengths[row]
        assert row not in similar(run, row, 3).index
        assert ranking(run, row).index[0] == row
    assert ranking(run)["rank"].is_monotonic_increasing


def test_every_cluster_is_on_the_map(run):
    places, clusters = run[stages.coordinates], run[stages.clusters]
    assert dots(places, clusters, run[stages.cohort].order, np.array([0]))["alike"].sum() == len(clusters)
    if run.settings.projection != "none":
        assert np.isfinite(label_positions(places, clusters)).all(axis=None)
