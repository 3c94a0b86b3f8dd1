"""Every view of a log with next to nothing in it has an answer, and never a warning."""

import numpy as np
import pytest

from clickscape.pipeline.workspace.folder import Workspace
from tests.pipeline.logs import two_kinds, visits
from tests.pipeline.runs import analysed, run_of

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


@pytest.fixture(scope="module", params=["plain", "redacted"])
def analysis(run, request):
    found = analysed(run, Workspace())
    return found.redacted() if request.param == "redacted" else found


def test_the_exports_account_for_every_visitor(analysis, tmp_path):
    analysis.write(tmp_path)
    assert "<table>" in analysis._repr_html_()
    assert analysis.clusters["cluster_name"].is_unique
    unclustered = analysis.summary["visitors_set_aside"] + analysis.summary["visitors_filtered"]
    assert analysis.clusters["visitors"].sum() + unclustered == len(analysis.visitors)


def test_groups_have_portraits_and_journeys(analysis):
    (commonest,) = analysis.inventory.commonest_events(1)
    selections = [] if analysis.privacy_remarks else [analysis.group(f"did:{commonest}")]
    for group in (*analysis.groups[:2], *selections):
        portrait = analysis.portrait(group)
        for side in (portrait, portrait.reverse):
            assert side.patterns(3, more=False, sequences=True)["here"].between(0, 1).all()
            assert side.attributes()["here"].between(0, 1).all()
            assert (side.habits["events"] >= (not side.group.of_people)) == bool(side.group.size)
            assert set(side.central(3).index) <= set(side.group.rows)
            assert side.journeys().flows.query("step == 0")["sessions"].sum() == side.journeys().sessions
            assert not side.mostly_hidden


def test_the_parts_of_a_cluster_make_it_up(analysis):
    for group in analysis.groups[:2]:
        assert sum(part.size for part in group.parts()) in (0, group.size)


def test_visitors_have_timelines_and_likes(analysis):
    for row in (0, len(analysis.ids) - 1):
        visitor = analysis.visitor(analysis.ids[row])
        lines = visitor.timeline()
        assert (lines["stop"] - lines["first"]).sum() == analysis.inventory.lengths[row]
        assert row not in visitor.similar(3).index
        assert analysis.outliers.ranking(visitor.id).index[0] == row
    assert analysis.outliers.ranking()["rank"].is_monotonic_increasing


def test_every_cluster_is_on_the_map(analysis):
    clusters = analysis.map.clusters
    assert analysis.map.dots(clusters, 100)["alike"].sum() == len(clusters)
    if analysis.settings.projection != "none":
        assert np.isfinite(analysis.map.labels()[["x", "y"]]).all(axis=None)
