import re

import numpy as np
import pytest

from clickscape.pipeline.behaviour.stages import coordinates
from clickscape.pipeline.errors import InputError
from tests.pipeline.logs import random_paths, two_kinds, visits
from tests.pipeline.runs import analysed, analysis_of, changed, rows_of, run_of


@pytest.fixture(scope="module")
def analysis():
    return analysis_of(two_kinds(), k=2)


@pytest.fixture(scope="module")
def grid():
    """Nine visitors on the map, at x and y of 0, 1 and 2, row by row."""
    run = run_of(visits(*"abcdefghi"))
    run.cache.fetch(
        run.key(coordinates), lambda: np.array([(x, y) for y in range(3) for x in range(3)], float), store=False
    )
    return analysed(run)


@pytest.mark.parametrize(
    ("corners", "inside"),
    [
        ("-.5,-.5,1.5,-.5,1.5,1.5,-.5,1.5", [0, 1, 3, 4]),
        ("-.5,1.5,1.5,1.5,1.5,-.5,-.5,-.5", [0, 1, 3, 4]),
        ("-.5,-.5,2.5,-.5,2.5,2.5,1.5,2.5,1.5,.5,.5,.5,.5,2.5,-.5,2.5", [0, 1, 2, 3, 5, 6, 8]),
        (".5,1,1,.5,1.5,1,1,1.5", [4]),
    ],
    ids=["square", "clockwise", "horseshoe", "corners level with dots"],
)
def test_a_lasso_holds_the_dots_inside_it(grid, corners, inside):
    assert grid.group(f"lasso:{corners}").members.tolist() == inside


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "key",
    [
        "",
        "2",
        "-1",
        "0.9",
        "0.",
        "x",
        "did:nothing",
        "lasso:",
        "lasso:1,2,3",
        "lasso:8,8,9,8,9,9",
        "lasso:0,0,inf,inf,nan,1",
    ],
)
def test_a_key_of_no_group_is_explained(analysis, key):
    with pytest.raises(InputError):
        analysis.group(key)


def test_those_who_did_an_event_are_found_however_brief_and_compared_with_all_others():
    analysis = analysis_of(visits("a", "a b", "b c", "c a", "b", gap=5), min_events=2)
    group = analysis.group("did:Viewed /a")
    assert (group.rows.tolist(), group.everyone_else().rows.tolist(), group.share) == ([0, 1, 3], [2, 4], 0.6)


def test_a_split_finds_subgroups_under_what_they_share():
    shared = "hub desk hub desk hub desk "
    paths = [shared + path for path in (*random_paths(30, "abc"), *random_paths(20, "def"))]
    analysis = analysis_of(visits(*paths, *random_paths(30, "uvwxyz"), gap=5), k=2)
    cluster = analysis.group("0")
    assert re.search("hub|desk", cluster.pruned_patterns()[1])
    assert [part.members.tolist() for part in cluster.parts()] == [list(range(30)), list(range(30, 50))]
    assert analysis.group("0.1").members.tolist() == list(range(30, 50))


def test_a_split_follows_a_renamed_event():
    paths = ["hub desk hub desk hub desk " + path for path in (*random_paths(30, "abc"), *random_paths(20, "def"))]
    events = visits(*paths, *random_paths(30, "uvwxyz"), gap=5).rename(columns={"url": "event"})
    renamed = tuple((f"Did /{letter}", f"Chose {letter}") for letter in "abcdef")
    run = run_of(events, k=2)
    analysed(run).group("0").parts()
    after = analysed(changed(run, renamed=renamed))
    assert all("chose" in part.name.lower() for part in after.group("0").parts())


def test_identical_visitors_cannot_be_split():
    analysis = analysis_of(visits(*["a b"] * 30, *["x y"] * 25, gap=5), k=2)
    assert analysis.group("0").parts() == []


def test_a_portrait_tells_what_is_done_more_from_what_is_done_less():
    analysis = analysis_of(visits(*["a"] * 30, *["x"] * 20), k=2)
    portrait = analysis.portrait(analysis.group("0"), analysis.group("1"))
    assert rows_of(portrait.patterns(3), "text", "here", "elsewhere") == [("Viewed /a", 1, 0)]
    assert rows_of(portrait.patterns(3, more=False), "text", "here", "elsewhere") == [("Viewed /x", 0, 1)]


def test_a_portrait_compares_attributes():
    analysis = analysis_of(visits(*"aaaaxx").assign(device=["phone"] * 3 + ["desk", "desk", "phone"]), k=2)
    table = analysis.portrait(analysis.group("0"), analysis.group("1")).attributes()
    assert rows_of(table, *table) == [("device", "phone", 0.75, 0.5), ("device", "desk", 0.25, 0.5)]


def test_similar_visitors_are_others_of_the_same_kind(analysis):
    found = analysis.visitor("v0035").similar(5)["cosine"]
    assert len(found) == 5
    assert set(found.index) <= set(range(30, 50)) - {35}
    assert found.is_monotonic_decreasing


def test_a_search_ignores_case_and_is_no_regular_expression(analysis):
    assert analysis.find_visitors("V004", 2) == ["v0040", "v0041"]
    assert analysis.find_visitors(".*(", 2) == []


def test_an_unknown_visitor_is_explained(analysis):
    with pytest.raises(InputError, match="no visitor"):
        analysis.visitor("nobody")
