from itertools import combinations

import pandas as pd

from clickscape.sample_data.people import simulate_people


def test_the_seed_decides_the_histories() -> None:
    first, again, other = simulate_people(1), simulate_people(1), simulate_people(2)
    assert all(first[name].equals(again[name]) and not first[name].equals(other[name]) for name in first)


def test_five_people_browse_invented_hosts_for_half_a_year() -> None:
    people = simulate_people()
    assert len(people) == 5
    for history in people.values():
        assert list(history.columns) == ["time", "url", "title"]
        assert 1500 <= len(history) <= 4000
        assert str(history["time"].dt.tz) == "UTC"
        assert history["time"].is_monotonic_increasing
        assert 175 <= (history["time"].max() - history["time"].min()).days <= 182
        assert history["url"].str.match(r"https://[a-z]+\.example/").all()
        assert 0.07 < history["url"].str.contains("//portal.", regex=False).mean() < 0.13


def test_people_share_a_minority_of_their_browsing() -> None:
    shares = [history["url"].value_counts(normalize=True) for history in simulate_people().values()]
    for one, other in combinations(shares, 2):
        assert 0 < pd.concat([one, other], axis=1).fillna(0).min(axis=1).sum() < 0.4


def test_the_runner_drops_cycling_and_later_plans_a_holiday() -> None:
    runner = simulate_people()["Simulated runner"]
    days_left = (runner["time"].max() - runner["time"]).dt.days
    assert days_left[runner["url"].str.contains("chainring")].min() > 90
    assert days_left[runner["url"].str.contains("farebound")].max() < 28
