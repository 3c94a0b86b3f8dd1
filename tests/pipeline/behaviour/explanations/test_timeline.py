import numpy as np

from clickscape.pipeline.behaviour.explanations.timeline import timeline
from clickscape.pipeline.behaviour.outliers.rage import rage_clicks
from tests.pipeline.ingest.reading import T0
from tests.pipeline.logs import visits
from tests.pipeline.runs import one_visitor, rows_of, worded


def lines_of(log, lexicon):
    return timeline(log, lexicon, rage_clicks(log, lexicon, []))


def lines(seconds, **columns):
    return lines_of(*one_visitor(time=T0 + np.array(seconds), **columns))


def test_repeats_are_one_line():
    table = lines_of(*worded(visits("a a a b a", gap=2)))
    assert rows_of(table, "first", "stop", "repeats", "seconds") == [(0, 3, 3, 4), (3, 4, 1, 0), (4, 5, 1, 0)]


def test_a_pause_runs_from_the_last_repeat_and_not_across_sessions():
    table = lines([0, 5, 65, 90_000], url=["/a", "/a", "/b", "/b"])
    assert rows_of(table, "session", "pause") == [(1, 0), (1, 60), (2, 0)]


def test_two_records_of_one_template_are_two_lines():
    assert lines([0, 1], url=["/orders/1234", "/orders/5678"])["arrives"].tolist() == [True, True]


def test_only_three_quick_clicks_are_rage():
    table = lines(
        [0, 2, 4, 10, 10.5, 11, 20, 20.5], eventType="click", selector=["a.slow"] * 3 + ["a.dead"] * 3 + ["a.twice"] * 2
    )
    assert rows_of(table, "repeats", "rage") == [(3, False), (3, True), (2, False)]


def test_a_hundred_thousand_events_are_all_accounted_for():
    table = lines(range(100_000), url=["/a", "/a", "/a", "/b"] * 25_000)
    assert table["repeats"].tolist() == [3, 1] * 25_000
