import numpy as np
import pandas as pd
import pytest

from clickscape.pipeline.behaviour.segments.rates import difference, wilson
from clickscape.pipeline.errors import InputError
from tests.pipeline.logs import visits
from tests.pipeline.runs import analysed, analysis_of, batched_run_of

DAYS = pd.date_range("2024-03-06", "2024-04-02")  # from a Wednesday to a Tuesday
GAP = pd.date_range("2024-03-18", "2024-03-24")  # a whole week
FIRST, SECOND = ("2024-03-06", "2024-03-19"), ("2024-03-20", "2024-04-02")


def shop_events():
    """Visitors come back on other days. Those on mobile stop buying after the gap."""
    random, count = np.random.default_rng(0), 1200
    number, day = random.integers(0, 360, count), random.choice(DAYS.difference(GAP), count)
    mobile = number % 3 == 0
    bought = (random.random(count) < 0.3) & ~(mobile & (day > GAP[0]))
    return pd.DataFrame(
        {
            "visitor": [f"v{each}" for each in number],
            "time": day + pd.to_timedelta(random.integers(0, 86400, count), unit="s"),
            "url": np.where(bought, "/thanks", random.choice(["/a", "/b"], count)),
            "device": np.where(mobile, "mobile", "desktop"),
        }
    )


@pytest.fixture(scope="module")
def events():
    return shop_events()


@pytest.fixture(scope="module")
def analysis(events):
    return analysed(batched_run_of(events, 2, min_events=3, k=2, keep_automated=True)).with_goal("/thanks")


def test_intervals_are_those_in_newcombes_papers():
    assert np.round(wilson(81, 263)[1:], 4).tolist() == [0.2553, 0.3662]
    assert np.round(difference(56, 70, 48, 80), 4).tolist() == [0.2, 0.0524, 0.3339]
    assert np.round(difference(0, 10, 0, 20), 4).tolist() == [0, -0.1611, 0.2775]
    assert not difference(0, 0, 5, 10).is_sure


@pytest.mark.parametrize(("unit", "frequency"), [("day", "D"), ("week", "W")])
def test_a_series_equals_a_recount_and_has_no_figure_where_the_log_has_a_gap(analysis, events, unit, frequency):
    def recount(rows):
        return rows.groupby(rows["time"].dt.to_period(frequency).dt.start_time)["visitor"].nunique()

    series = analysis.trends.series(analysis.group("has:device=mobile"), unit).set_index("start")
    mobile = events[events["device"] == "mobile"]
    assert series["visitors"].dropna().to_dict() == recount(mobile).to_dict()
    assert series["share"].dropna().to_dict() == (recount(mobile) / recount(events)).to_dict()
    assert series["reached"][series["reached"] > 0].to_dict() == recount(mobile[mobile["url"] == "/thanks"]).to_dict()
    assert series.index[series["goal_rate"].isna()].tolist() == list(GAP if unit == "day" else GAP[:1])


def test_a_week_that_the_log_begins_or_ends_in_is_incomplete(analysis):
    assert analysis.trends.series(unit="week")["state"].tolist() == ["incomplete", "", "missing", "", "incomplete"]


def test_two_periods_equal_a_recount_under_the_same_clusters(analysis, events):
    table = analysis.trends.compare(FIRST, SECOND)
    for number, period in enumerate((FIRST, SECOND), 1):
        rows = events[events["time"].dt.normalize().between(*period)]
        came, bought = set(rows["visitor"]), set(rows["visitor"][rows["url"] == "/thanks"])
        members = [came, *(came & set(group.ids) for group in analysis.groups)]
        assert table[f"visitors_{number}"].tolist() == [len(ids) for ids in members]
        assert table[f"reached_{number}"].tolist() == [len(ids & bought) for ids in members]
        assert table[f"share_{number}"][1:].sum() == pytest.approx(1)


def test_only_the_planted_change_is_beyond_chance(analysis):
    groups = [analysis.group(f"has:device={each}") for each in ("mobile", "desktop")]
    table = analysis.trends.compare(FIRST, SECOND, groups)[1:]
    assert (table["goal_rate_sure"].tolist(), table["share_sure"].tolist()) == ([True, False], [False, False])
    assert analysis.trends.coverage(analysis.trends.halves[1]) == (18, 7)


@pytest.mark.parametrize(
    ("period", "said"),
    [(("2024-03-18", "2024-03-19"), "no event from 18 Mar"), (SECOND[::-1], "is after"), (("", "x"), "needs a first")],
)
def test_a_period_that_does_not_fit_is_explained(analysis, period, said):
    with pytest.raises(InputError, match=said):
        analysis.trends.compare(FIRST, period)


def test_a_log_without_dates_has_no_trends():
    with pytest.raises(InputError, match="no dates"):
        analysis_of(visits("a b", "b").assign(time=[1, 2, 1])).trends.series()
