"""Automated visitors and fleets as an analysis shows them, and deny lists."""

import numpy as np
import pandas as pd
import pytest

from clickscape.pipeline.analysis import open_log
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.servers.deny_list import DenyList
from tests.pipeline.ingest.reading import T0
from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import opener

SCRIPT = ["/", "/pens", "/caps", "/mugs", "/inks", "/pads", "/checkout"]
PAGES = [*SCRIPT[:-1], *(f"/{first}{second}" for first in "abcd" for second in "wxyz")]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """400 people, of whom 40 reach the checkout and 30 pay, and 60 ids that replay one visit up to the checkout."""
    random = np.random.default_rng(0)
    paths = [["/", *random.choice(PAGES, random.integers(4, 9))] for _ in range(400)]
    paths = [path + ["/checkout"] * (at < 40) + ["/paid"] * (at < 30) for at, path in enumerate(paths)]
    rows = [
        (f"v{at:03}", T0 + at * 1000 + int(seconds), page)
        for at, path in enumerate(paths + [SCRIPT] * 60)
        for page, seconds in zip(path, np.cumsum(1 + random.lognormal(3, 1, len(path))), strict=True)
    ]
    return opener(tmp_path_factory.mktemp("shop"), pd.DataFrame(rows, columns=["visitor", "time", "url"]))()


def test_a_fleet_is_counted_and_left_out_until_it_is_asked_for(shop):
    fleet = shop.visitors[shop.visitors["fleet"] != ""]
    assert fleet["visitor"].tolist() == [f"v{at}" for at in range(400, 460)]
    assert fleet[["cluster", "cluster_name", "fleet"]].drop_duplicates().to_numpy().tolist() == [
        [-1, "Automated", "Replaying /inks, /pads, /checkout"]
    ]
    assert (fleet["automated"] >= 0.9).all()
    assert "60 automated visitors, 60 of them in fleets, are left out of the clusters and rates." in shop.remarks
    assert not any(remark.startswith("Set aside") for remark in shop.remarks)
    assert (shop.clusters["visitors"].sum(), shop.having(keep_automated=True).clusters["visitors"].sum()) == (400, 460)


def test_a_fleet_is_a_group_with_a_script_days_and_an_effect(shop):
    [fleet] = shop.robots.fleets
    assert shop.group(fleet.group.key).ids == shop.group("automated").ids == shop.robots.ranking()["visitor"].tolist()
    assert fleet.scripts()["event"].tolist() == ["Viewed “Home”", *(f"Viewed {page}" for page in SCRIPT[1:])]
    assert fleet.by_day()["visitors"].sum() == 60
    assert fleet.effects().iloc[0].tolist() == pytest.approx(["Viewed /checkout", 0.6, "Viewed /paid", 0.3, 0.75])
    portrait = shop.portrait(fleet.group)
    assert portrait.patterns(1)["here"].item() == 1
    assert set(portrait.central(3)["visitor"]) < set(fleet.group.ids)


def test_outliers_are_ranked_among_those_who_are_listed():
    pace = {"robot": 0.3, "person": 1.1}
    odd = [pd.DataFrame({"visitor": who, "time": T0 + np.arange(60) * gap, "url": "/a"}) for who, gap in pace.items()]
    events = pd.concat([*odd, visits(*random_paths(60), gap=9)])
    analysis = open_log(events.assign(is_bot=events["visitor"] == "robot"), projection="pca")
    for automated, listed in ((True, ["robot", "person"]), (False, ["person"])):
        top = analysis.outliers.ranking(automated=automated).head(len(listed))
        assert list(zip(top["rank"], top["visitor"], strict=True)) == list(enumerate(listed, 1))
        assert ("robot" in analysis.outliers.ranking("person", automated=automated)["visitor"].tolist()) == automated


def test_a_deny_list_needs_addresses(shop):
    with pytest.raises(InputError, match="server’s log"):
        shop.deny_list("automated")


def test_a_deny_list_spares_whoever_must_not_be_blocked():
    clients = [
        ("203.0.113.1", "curl", "chosen automated"),
        ("2001:DB8::1", "curl", "chosen"),
        ("203.0.113.2", "Googlebot/2.1", "chosen automated scanning"),  # an impostor
        ("203.0.113.3", "bingbot/2.0", "chosen automated"),
        ("66.249.66.1", "Chrome", "chosen automated scanning"),
        ("10.0.0.5", "curl", "chosen"),
        ("203.0.113.4", "WordPress", "chosen own"),
        ("all; allow", "curl", "chosen"),
        ("172.64.0.9", "curl", "chosen"),
        ("203.0.113.5", "curl", "chosen"),
        ("203.0.113.5", "Firefox", ""),
        ("203.0.113.6", "curl", "automated"),
        ("203.0.113.7", "Firefox", "chosen automated doubt"),
    ]
    table = pd.DataFrame(clients, columns=["address", "agent", "signs"])
    found = DenyList.of(table.join(table["signs"].str.get_dummies(" ").astype(bool)))
    assert found.plain() == "2001:db8::1\n203.0.113.1\n203.0.113.2\n"
    assert found.table["spared"].value_counts().to_dict() == {
        "": 3,
        "own": 3,
        "search": 2,
        "proxy": 1,
        "shared": 1,
        "doubt": 1,
    }
    rules = [line for line in found.nginx().splitlines() if not line.startswith("#")]
    assert rules == [f"deny {address};" for address in found.addresses]
    assert any("CDN" in remark for remark in found.remarks)


def test_a_browser_on_the_path_of_a_script_that_is_no_browser_is_not_blocked():
    random = np.random.default_rng(0)
    paths = [["/", *random.choice(PAGES, 6)] for _ in range(300)] + [[*SCRIPT, "/aw", "/dz"]] * 31
    rows = [
        (f"198.18.{at // 200}.{at % 200}", T0 + at * 1000 + int(seconds), url, "https://x.example/z" * (at <= 300))
        for at, path in enumerate(paths)
        for page, seconds in zip(path, np.cumsum(random.lognormal(3, 0.8, len(path))), strict=True)
        for url in [page, "/a.css"][: 1 + (at <= 300)]
    ]
    requests = pd.DataFrame(rows, columns=["remote_addr", "time", "path", "referrer"]).assign(status=200)
    analysis = open_log(requests)
    [fleet] = analysis.robots.fleets
    assert fleet.group.size == 31
    assert analysis.deny_list(fleet.group.key).addresses == [f"198.18.1.{at}" for at in range(101, 131)]
