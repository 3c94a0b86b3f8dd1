import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from clickscape.dashboard.components.health import health_panel
from clickscape.pipeline.errors import InputError
from clickscape.sample_data.simulator import simulate
from tests.pipeline.logs import two_kinds, visits
from tests.pipeline.runs import analysed, analysis_of, batched_run_of, opener, run_of

MONDAY = pd.Timestamp("2024-01-01")


def site(daily, seed=0, shares=(("buy", 0.3), ("share", 0.2))):
    """About `daily[i]` visitors on day i, at any hour. Each views a page, and a share of them do each event."""
    random = np.random.default_rng(seed)
    day = np.repeat(np.arange(len(daily)), random.poisson(daily))
    time = MONDAY + pd.to_timedelta(day * 86400 + random.integers(0, 86400, len(day)), unit="s")
    views = pd.DataFrame({"visitor": [f"v{n}" for n in range(len(day))], "time": time, "event": "page_view"})
    done = [views[random.random(len(views)) < share].assign(event=name) for name, share in shares]
    return pd.concat([views, *done], ignore_index=True).assign(url="/home")


def said(events):
    return [notice.text for notice in analysis_of(events).health.notices]


def without(events, since, until, *names):
    lost = events["time"].between(since, until, inclusive="left")
    return events[~(lost & events["event"].isin(names) if names else lost)]


@pytest.mark.parametrize(
    "daily",
    [
        [0.2] * 400,
        [2] * 200,
        [60, 60, 60, 60, 60, 0, 0] * 4,
        [60, 60, 60, 60, 60, 1, 1] * 4,
        [60, 60, 60, 60, 0, 0, 60] * 4,
        [60, 60, 60, 60, 60, 0, 0, 60],
        np.geomspace(0.5, 100, 90),
        [200],
    ],
    ids=["tiny", "small", "office", "quiet weekends", "Friday off", "one weekend", "growing", "one day"],
)
def test_a_sound_log_gets_no_notice(daily):
    assert said(site(daily, shares=[(f"event {n}", 0.3 / n) for n in range(1, 30)])) == []


def test_a_simulated_site_gets_no_notice():
    assert said(simulate(300, site="shop").events) == []


@pytest.mark.parametrize(
    ("daily", "text"),
    [
        ([50] * 9 + [0] + [50] * 4 + [0] * 3 + [50] * 4, "4 of 21 days are missing: 10 Jan and 15–17 Jan 2024."),
        ([50, 50, 0, 50], "1 of 4 days is missing: 3 Jan 2024."),
        ([50] * 3 + [0] * 9 + [50] * 2, "9 of 14 days are missing: 4–12 Jan 2024."),
        ([50] * 5 + [0] * 3 + [50] * 4 + [0] * 2 + [50] * 5, "1 of 19 days is missing: 8 Jan 2024."),
        ([4] * 40 + [0] * 30 + [4] * 40, "30 of 110 days are missing: 10 Feb – 10 Mar 2024."),
        ([200] * 9 + [12] + [200] * 7, "1 of 17 days is nearly empty: 10 Jan 2024."),
    ],
)
def test_gaps_are_named(daily, text):
    assert said(site(daily)) == [text]


def test_days_cut_short_are_named():
    events = without(without(site([150] * 14), "2024-01-09 08:00", "2024-01-10"), "2024-01-01", "2024-01-01 15:00")
    assert said(events) == ["2 of 14 days are cut short: 1 Jan and 9 Jan 2024."]


def test_a_wrong_clock_makes_no_missing_days():
    events = site([50] * 7)
    events.loc[0, "time"] = pd.Timestamp("2001-01-01")
    assert said(events) == ["1 event is dated far from the rest, which are of 1–7 Jan 2024."]


@pytest.mark.parametrize(
    ("since", "until", "kind", "words"),
    [
        ("2024-01-01", "2024-01-09", "event_starts", "before 9 Jan 2024"),
        ("2024-01-15", "2024-01-22", "event_stops", "after 14 Jan 2024"),
        ("2024-01-08", "2024-01-13", "event_pauses", "between 7 Jan 2024 and 13 Jan 2024"),
    ],
)
def test_events_that_are_absent_together_share_a_notice(since, until, kind, words):
    [notice] = analysis_of(without(site([80] * 21), since, until, "buy", "share")).health.notices
    assert (notice.kind, notice.since, notice.days) == (kind, since, (pd.Timestamp(until) - pd.Timestamp(since)).days)
    assert notice.share == pytest.approx(0.3, abs=0.04)
    assert notice.text.startswith(f"Did “buy” is absent {words}, ")
    assert notice.text.endswith("The same goes for Did “share”.")


def test_days_equal_a_recount_in_any_number_of_batches():
    events = site([40, 40, 0, 40, 40])
    events["visitor"] = events["visitor"].str[:3]  # so that they come back
    counts = events.groupby(events["time"].dt.floor("D"))["visitor"].agg(["size", "nunique"]).asfreq("D", fill_value=0)
    days = analysed(batched_run_of(events, 3)).health.days
    assert days[["events", "visitors"]].to_numpy().tolist() == counts.to_numpy().tolist()
    assert days["day"].tolist() == counts.index.tolist()


def test_the_chart_marks_missing_days():
    drawn = analysis_of(site([50, 50, 0, 50])).plot.days()
    assert {trace.name: list(trace.x) for trace in drawn.data} == {
        "Events": ["2024-01-01", "2024-01-02", "2024-01-04"],
        "Missing": ["2024-01-03"],
    }


@pytest.mark.parametrize("column", ["time", "order"])
def test_a_log_without_dates_has_no_days(column):
    events = two_kinds().drop(columns="time")
    analysis = analysis_of(events.assign(**{column: events.index * 5000}))
    assert analysis.health.notices == []
    assert "It has no dates" in str(health_panel(analysis))
    with pytest.raises(InputError, match="no dates"):
        analysis.plot.days()


def test_others_see_neither_a_heavy_id_nor_a_rare_event(tmp_path):
    events = site([40] * 14)
    own = events.query("event == 'page_view'")
    own = own[own["visitor"].isin(["v0", "v1", "v2", "v3"])].assign(event="tell jo")
    daily = [own.assign(time=MONDAY + pd.Timedelta(days=day, hours=12)) for day in range(7)]
    heavy = events.iloc[[9] * 200].assign(visitor="jo-the-tester")
    analysis = opener(tmp_path, pd.concat([events, *daily, heavy]))(min_events=1)
    assert [each["kind"] for each in analysis.summary["health"]] == ["event_stops", "heavy_visitor"]
    assert analysis.remarks[-1].startswith("Visitor jo-the-tester has ")
    shown = json.dumps(analysis.redacted().summary)
    assert "heavy_visitor" in shown
    assert "jo-the-tester" not in shown
    assert "tell jo" not in shown


def test_the_readers_notices_are_passed_on():
    run, notices = run_of(two_kinds()), pd.DataFrame({"kind": ["file"], "text": ["Skipped a.txt."]})
    analysis = analysed(replace(run, read=lambda: run.read().having(notices=notices)))
    assert analysis.remarks[-1] == "Skipped a.txt."
    assert analysis.health.skipped_files


@pytest.mark.parametrize(
    ("options", "remark"),
    [
        ({"url_lacks": "/z"}, "2 visitors have no event that counts under these filters."),
        ({"ignored": ("Viewed /z",)}, "2 visitors have only ignored events."),
    ],
)
def test_visitors_with_no_event_left_are_not_set_aside(options, remark):
    analysis = analysis_of(visits("z z", "z", "a", *["a b"] * 9, *["x y"] * 9, gap=5), min_events=2, **options)
    assert (analysis.summary["visitors_filtered"], analysis.summary["visitors_set_aside"]) == (2, 1)
    assert analysis.visitors["cluster_name"][:3].tolist() == ["No events left", "No events left", "Set aside"]
    assert analysis.remarks[1:3] == [remark, "Set aside 1 visitor with fewer than 2 events."]
