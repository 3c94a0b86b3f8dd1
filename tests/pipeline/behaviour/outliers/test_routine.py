"""What is usual for an event is no oddity."""

import numpy as np
import pandas as pd
import pytest

from clickscape.pipeline.behaviour.outliers.rage import paged_actions, rage_clicks
from tests.pipeline.ingest.reading import T0
from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import analysis_of, worded


def repeats(visitor, event, count, pause, **more):
    """They follow the page views of one of the `browsers`."""
    times = 1000 * (T0 + 100) + np.arange(count) * round(1000 * pause)
    return pd.DataFrame({"visitor": f"v{visitor:04}", "time": times, "url": "/a", "event": event, **more})


def clicks(visitor, selector, caption, pause, count=7):
    return repeats(visitor, "click", count, pause, selector=selector, value=caption)


def browsers(count):
    events = visits(*random_paths(count))
    seconds = pd.Series(np.random.default_rng(0).lognormal(1, 1, len(events))).groupby(events["visitor"]).cumsum()
    return events.assign(time=(1000 * (T0 + seconds)).astype(int), event="page_view")


def test_a_heartbeat_is_not_odd_but_a_flood_of_it_is(scored):
    beats = [repeats(visitor, "tick", 10 + 5 * visitor, 10) for visitor in range(9)]
    odd = scored(pd.concat([browsers(300), *beats, repeats(9, "tick", 60, 0.2)])).table["odd"]
    assert odd.head(10).tolist() == [False] * 9 + [True]


def test_scripts_that_do_nothing_but_keep_a_beat_stay_odd(scored):
    scripts = [repeats(visitor, "guess", 40, 10) for visitor in range(300, 309)]
    table = scored(pd.concat([browsers(300), *scripts])).table.tail(9)
    assert table["odd"].all()
    assert table["reason"].str.contains("Did “guess” on /a 40 times").all()


@pytest.mark.parametrize(
    ("selector", "caption", "pause", "visitors", "error", "rage"),
    [
        ("button.x", "More", 0.6, 8, False, False),
        ("button.x", "More", 0.6, 2, False, True),
        ("button.x", "More", 0.2, 8, False, True),
        ("button.x", "More", 0.6, 8, True, True),
        ("button.x", "Pay now", 0.6, 8, False, True),
        ("button.x", "+", 0.2, 1, False, False),
        ("button.qtyUp", "", 0.2, 1, False, False),
        ("button.carousel-next", "Next", 0.2, 1, True, True),
    ],
    ids=["paged", "by too few", "hammered", "failing", "made for once", "a plus", "a stepper", "a broken carousel"],
)
def test_paging_is_told_from_rage(selector, caption, pause, visitors, error, rage):
    parts = [clicks(visitor, selector, caption, pause) for visitor in range(visitors)]
    errors = [part.tail(1).assign(event="error", value="Oops", time=part["time"].max() + 50) for part in parts]
    log, lexicon = worded(pd.concat([browsers(10), *parts, *errors * error]))
    assert rage_clicks(log, lexicon, paged_actions(log, lexicon)).sum() == 7 * visitors * rage


def test_the_score_the_timeline_and_the_rate_agree_on_who_rages():
    paging = [clicks(visitor, "button.x", "More", 0.6) for visitor in range(1, 20)]
    analysis = analysis_of(pd.concat([browsers(200), clicks(0, "button.y", "Go", 0.2), *paging]))
    raging, calm = (analysis.visitor(name) for name in ("v0000", "v0001"))
    assert [each.timeline()["rage"].any() for each in (raging, calm)] == [True, False]
    assert [each.habits["rage"] for each in (raging, calm)] == [True, False]
    assert [each.oddity["odd"] for each in (raging, calm)] == [True, False]
