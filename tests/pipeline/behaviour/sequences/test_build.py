import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.pipeline.ingest.reading import T0
from tests.pipeline.logs import sequences_of, spelled, visits

BOUNDS = {0.999: None, 1: "10", 10: "10", 10.001: "60", 60: "60", 60.001: "600", 600: "600", 600.001: "inf"}


@pytest.mark.parametrize(("gap", "pause"), BOUNDS.items())
def test_a_pause_at_its_bounds(gap, pause):
    between = [f"sleep-{pause}"] if pause else []
    assert spelled(sequences_of(visits("a b", gap=gap))) == [["url:/a", *between, "url:/b"]]


def test_no_pause_lies_between_two_visitors():
    events = visits("a", "b").assign(time=[T0, T0 + 30])
    assert spelled(sequences_of(events)) == [["url:/a"], ["url:/b"]]


def test_repeats_are_dropped_before_pauses_go_in():
    assert spelled(sequences_of(visits("a a a b", gap=5))) == [["url:/a", "sleep-60", "url:/b"]]


def test_a_repeat_that_opens_a_session_stays():
    sequences = sequences_of(visits("a a", gap=3600))
    assert spelled(sequences) == [["url:/a", "sleep-inf", "url:/a"]]
    assert sequences.opens_session.tolist() == [True, False, True]


def test_pauses_and_contraction_can_be_turned_off():
    assert spelled(sequences_of(visits("a a", gap=5), pauses=False, contraction=False)) == [["url:/a", "url:/a"]]


def test_under_scheme_a_a_visitor_without_clicks_keeps_an_empty_sequence():
    events = visits("a", "a b", "a").assign(eventType=["url", "click", "click", "url"], selector=["", "p", "i", ""])
    assert spelled(sequences_of(events, scheme="A")) == [[], ["click:p", "click:i"], []]


@pytest.fixture(scope="module")
def sequences():
    return sequences_of(visits("a b", "c", "d e f", gap=5))


@given(st.lists(st.integers(0, 2), min_size=1, max_size=5))
def test_take_picks_whole_sequences(sequences, rows):
    assert spelled(sequences.take(np.array(rows))) == [spelled(sequences)[row] for row in rows]
