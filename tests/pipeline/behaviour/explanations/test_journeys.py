import numpy as np
import pytest

from clickscape.pipeline.behaviour.explanations.journeys import LEFT, LESS_COMMON, OTHER, RARE, drop_offs, journeys
from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import rows_of, worded


def journeys_of(*paths, gap=5):
    return journeys(*worded(visits(*paths, gap=gap)), np.arange(len(paths)), steps=4)


def test_a_page_called_left_is_not_taken_for_leaving():
    log, lexicon = worded(visits("a b", "a", gap=5))
    lexicon.places.loc[lexicon.places["name"] == "/b", "name"] = LEFT
    flows = journeys(log, lexicon, np.arange(2), steps=2).flows
    assert sorted(flows["target"]) == [LEFT, f"“{LEFT}”"]


def test_a_page_named_like_its_pooled_section_stays_apart():
    log, lexicon = worded(visits(*["home blog/all"] * 20, *(f"home blog/{name}" for name in "xyz"), gap=5))
    pool = lexicon.places.query("folder")["topic"].iloc[-1] + " pages"
    lexicon.places.loc[lexicon.places["template"] == "/blog/all", "name"] = pool
    flows = journeys(log, lexicon, np.arange(23), steps=2).flows
    assert rows_of(flows, "target", "sessions") == [(f"“{pool}”", 20), (pool, 3)]


@pytest.mark.parametrize(
    ("counts", "named", "pools"),
    [
        ([30, 5, 5, 5, 5, 4, 4], 5, {OTHER: 8}),
        ([10, 6, 6, 6, 6, 5, 4, 3], 6, {OTHER: 7}),
        ([5] * 7 + [4, 4, 2, 2, 2, 2], 7, {LESS_COMMON: 8, RARE: 8}),
        ([200, 1, 1], 1, {OTHER: 2}),
    ],
    ids=["the usual five", "more stops", "a long tail", "hairlines"],
)
def test_other_is_never_the_largest_stop(counts, named, pools):
    paths = [page for page, count in zip("abcdefghijklm", counts, strict=False) for _ in range(count)]
    sizes = journeys_of(*paths).flows.set_index("source")["sessions"]
    assert (sizes.index.str.startswith("/").sum(), sizes.filter(regex="^[A-Z]").to_dict()) == (named, pools)


def test_flows_count_sessions_and_pass_over_reloads():
    flows = journeys_of("a a b c", "a b", "b").flows
    assert sorted(rows_of(flows, "step", "source", "target", "sessions")) == [
        (0, "/a", "/b", 2),
        (0, "/b", LEFT, 1),
        (1, "/b", "/c", 1),
        (1, "/b", LEFT, 1),
        (2, "/c", LEFT, 1),
    ]


def test_entries_and_exits_are_shares_of_sessions():
    found = journeys_of("a b", "a c", "a c", "b c")
    assert rows_of(found.entries, "stop", "share") == [("/a", 0.75), ("/b", 0.25)]
    assert rows_of(found.exits, "stop", "share") == [("/c", 0.75), ("/b", 0.25)]


def test_each_session_is_a_journey():
    assert journeys_of("a a b", gap=86_400).sessions == 3


def test_every_session_that_reaches_a_stop_goes_on_or_leaves():
    paths = [path[: 1 + 2 * (number % 5)] for number, path in enumerate(random_paths(200, "abcdefghijkl"))]
    flows = journeys_of(*paths).flows
    assert {OTHER, RARE} & set(flows["source"])
    assert flows.query("step == 0")["sessions"].sum() == 200
    for step in (1, 2):
        arriving = flows[flows["step"] == step - 1].groupby("target")["sessions"].sum().drop(LEFT)
        assert flows[flows["step"] == step].groupby("source")["sessions"].sum().to_dict() == arriving.to_dict()


def test_without_urls_the_stops_are_events():
    events = visits("open play", gap=5)
    events["event"] = events.pop("url").str[1:]
    assert journeys(*worded(events), np.array([0]), steps=4).exits.values.tolist() == [["Did “play”", 1]]


def drop_offs_of(*paths, visitors=None):
    log, words = worded(visits(*paths, gap=5))
    return drop_offs(log, words, np.arange(len(paths))[:visitors], np.zeros(len(log.code), bool))


def test_a_drop_off_is_a_high_rate_of_leaving_and_not_a_busy_page():
    paths = ["a b a b a"] * 30 + ["a b a b"] * 30 + ["a pay"] * 20
    assert journeys_of(*paths).exits["stop"].iloc[-1] == "/pay"
    assert rows_of(drop_offs_of(*paths), "stop", "here", "elsewhere") == [("/pay", 1, 60 / 290)]


def test_chance_or_a_single_page_makes_no_drop_off():
    assert drop_offs_of(*random_paths(300, "abcdefgh")).empty
    assert drop_offs_of(*["a"] * 20, "b c", visitors=20).empty
    assert drop_offs_of("a b", visitors=0).empty
