import numpy as np
import pytest

from clickscape.pipeline.behaviour.explanations.contrast import contrast, telling
from clickscape.pipeline.behaviour.explanations.habits import habit_table
from clickscape.pipeline.behaviour.explanations.patterns import find_patterns
from tests.pipeline.ingest.reading import T0
from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import one_visitor, rows_of, worded


def patterns_of(*paths, gap=5):
    return find_patterns(*worded(visits(*paths, gap=gap)), np.arange(len(paths)))


def shares(patterns, members, others):
    table = contrast(patterns, np.array(members), np.array(others))
    return {text: (here, elsewhere) for text, here, elsewhere in rows_of(table, "text", "here", "elsewhere")}


def test_shares_count_visitors_and_not_events():
    found = shares(patterns_of("a b a b", "a a a b", "a b c", "c", "b a", "a b c"), range(4), [4, 5])
    assert found["Viewed /a"] == (3 / 4, 1)
    assert found["Went from /a to /b"] == (3 / 4, 1 / 2)
    assert found["Went from /b to /a"] == (1 / 4, 1 / 2)
    assert found["/a → /b → /c"] == (1 / 4, 1 / 2)


def test_every_step_agrees_with_a_recount_between_overlapping_groups():
    paths, sides = random_paths(40, "abcd"), (range(25), range(20, 35))
    found = shares(patterns_of(*paths), *sides)
    for step in (f"{one} {other}" for one in "abcd" for other in "abcd" if one != other):
        recounted = [np.mean([step in paths[member] for member in side]) for side in sides]
        assert found[f"Went from /{step[0]} to /{step[2]}"] == pytest.approx(recounted)


def test_mostly_means_more_than_half():
    assert shares(patterns_of("a a b", "a a b", "a b", "a b"), [0, 1], [2, 3])["Stayed mostly on /a"] == (1, 0)


def test_a_sequence_does_not_cross_sessions_or_visitors():
    assert "sequence" not in set(patterns_of(*["a b"] * 4, gap=86_400).table["kind"])


def test_groups_drawn_by_lot_seldom_have_a_sure_pattern():
    patterns, random = patterns_of(*random_paths(300)), np.random.default_rng(0)
    halves = (np.split(random.permutation(300), 2) for _ in range(100))
    assert np.mean([contrast(patterns, *sides)["sure"].any() for sides in halves]) <= 0.05


def test_a_handful_of_visitors_against_none_is_not_sure():
    patterns = patterns_of(*["x"] * 8, *["a"] * 292)
    assert not contrast(patterns, np.arange(150), np.arange(150, 300))["sure"].any()


def test_patterns_true_of_the_same_visitors_are_told_once():
    patterns, members, others = patterns_of(*["a b c"] * 20, *["x"] * 20), np.arange(20), np.arange(20, 40)
    table = contrast(patterns, members, others)
    assert len(telling(patterns, table[table["strength"] > 0], members, others, 5)) == 1


def test_habits_leave_out_the_time_between_sessions():
    log, lexicon = one_visitor(
        time=T0 + np.array([0, 4, 10, 90_000, 90_002]),
        url=["/a", "/b", "/b", "/a", "/c"],
        eventType=["url", "url", "error", "url", "url"],
    )
    assert habit_table(log, lexicon, []).to_dict("records") == [
        {"events": 5, "sessions": 2, "pages": 3, "seconds": 12, "pace": 4, "errors": True, "rage": False}
    ]


def test_a_small_difference_between_large_shares_is_not_worth_a_line():
    patterns = patterns_of(*["a"] * 1880, *["x"] * 120, *["a"] * 1780, *["x"] * 220)
    table = contrast(patterns, np.arange(2000), np.arange(2000, 4000)).set_index("text")
    assert not table.loc["Viewed /a", "sure"]
