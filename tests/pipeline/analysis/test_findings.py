import re

import pandas as pd
import pytest

from benchmarks.findings import PLANTED, WHO_AND_WHEN, shuffled
from clickscape.pipeline.analysis import open_log
from clickscape.sample_data import simulate
from clickscape.sample_data.problems import PROBLEMS
from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import opener

CROWD = random_paths(400, "abcdefghijkl")


@pytest.fixture(scope="module")
def simulated():
    return simulate(2500, seed=1, site="shop").events


def after_browsing(*tails):
    """Each after pages of their own, so that they are no fleet."""
    return [f"{path} {tail}" for path, tail in zip(CROWD[::-1], tails, strict=False)]


def found_in(events, **options):
    return [(each.kind, each.title, each.visitors) for each in open_log(events, **options).findings]


@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_planted_problem_is_the_first_finding(simulated, problem):
    path, kind, words = PLANTED["shop", problem]
    first = open_log(PROBLEMS[problem](simulated, 1, path)).findings[0]
    assert first.kind == kind and re.search(words, first.title)


def test_a_sound_site_has_no_finding_and_nor_has_noise(simulated):
    assert found_in(simulated) == found_in(shuffled(simulated, WHO_AND_WHEN)) == []


def test_a_dead_end_is_found_with_its_visitors_but_not_a_page_that_is_meant_to_be_last():
    events = visits(*CROWD, *after_browsing(*["stuck"] * 45, *["stuck a"] * 5, *["logout"] * 50), gap=5)
    analysis = open_log(events)
    (finding,) = analysis.findings
    assert finding[:3] == ("dead end", "/stuck is a dead end for 90% of those who get there", 45)
    assert analysis.group(finding.group).ids == [each for each in analysis.ids if "v0400" <= each < "v0445"]
    assert found_in(events, exclude="stuck") == []


def test_a_loop_is_between_two_addresses():
    events = visits(*CROWD, *after_browsing(*["x y x y x y x a b"] * 30), gap=5)
    assert found_in(events, keep_automated=True)[0] == ("loop", "30 visitors go round between /x and /y", 30)


def test_rage_clicks_name_their_button():
    events = visits(*CROWD, gap=5).assign(type="url", selector="", value="")
    last = events.groupby("visitor").tail(1).assign(type="click")
    calm = last.assign(selector="a.more", value="More", time=last["time"] + 1)
    hurried = [
        last.head(40).assign(selector="button#pay", value="Pay", time=last["time"] + 3 + at / 5) for at in range(4)
    ]
    assert ("rage clicks", "40 visitors rage-click “Pay”", 40) in found_in(pd.concat([events, calm, *hurried]))


def test_an_error_page_comes_with_its_addresses_and_a_hidden_page_with_no_finding(tmp_path):
    events = visits(*CROWD, *["gone"] * 20, *["lost"] * 10, "Zqx", *after_browsing(*["diabetes"] * 50), gap=5)
    events["title"] = events["url"].isin(["/gone", "/lost", "/Zqx"]).map({True: "Page not found", False: ""})
    analysis = opener(tmp_path, events)(keep_automated=True)
    dead_end, error = analysis.findings
    assert "/diabetes" in dead_end.title and error.title == "31 visitors saw “Page not found”"
    assert "For 31 of them it was the first page" in error.evidence
    assert error.evidence.endswith("/gone (20), /lost (10), /Zqx (1).")
    (shown,) = analysis.redacted().findings
    assert shown.title == error.title and "Zqx" not in shown.evidence and "/gone (20)" in shown.evidence


@pytest.mark.parametrize(("broken_from_day", "changes"), [(True, 1), (False, 0)])
def test_an_error_that_sets_in_is_a_change_and_one_that_ends_is_none(broken_from_day, changes):
    events = visits(*CROWD, gap=5)
    day = events["visitor"].str[1:].astype(int) % 10
    events = events.assign(time=events["time"] + 86_400 * day, type="url", value="")
    errors = events[(day >= 5) == broken_from_day].groupby("visitor").head(1).assign(type="error", value="Boom")
    assert [kind for kind, *_ in found_in(pd.concat([events, errors]))].count("change") == changes


def test_the_misses_of_scanners_are_no_errors_of_people():
    asked = ["gone"] * 20 + ["a .. b"] * 30 + [".env guess"] * 9 + ["robots.txt"] * 5
    events = visits(*CROWD[:200], *asked, gap=5)
    requests = events.assign(
        remote_addr=events.pop("visitor").map(lambda visitor: f"198.18.{visitor[2]}.{int(visitor[3:])}"),
        status=events["url"].str.fullmatch("/[a-l]").map({True: 200, False: 404}),
        user_agent="Mozilla/5.0 (X11; Linux x86_64; rv:124.0) Gecko/20100101 Firefox/124.0",
    ).drop(columns="visitor", errors="ignore")
    (error,) = [each for each in open_log(requests, keep_automated=True).findings if each.kind == "error"]
    assert error.title == "20 visitors saw “HTTP 404”" and "It was at /gone (20)." in error.evidence
