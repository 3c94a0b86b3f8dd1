"""Copies of one visit are a fleet; people who walk the same way are not."""

import numpy as np
import pandas as pd
import pytest

from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.engine import codec
from clickscape.pipeline.ingest.read import read_events
from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import batched_run_of, run_of

PAGES = "abcdefghijklmnop"
PEOPLE = random_paths(600, PAGES)
SCRIPT = ["a", "k", "c", "p", "e", "b", "m", "d", "o", "f"]


def timed(paths):
    """With human pauses."""
    events = visits(*paths)
    return events.assign(time=events["time"] + np.random.default_rng(0).lognormal(2, 1, len(events)).cumsum().round())


def members(run):
    fleets = run[stages.fleets]
    return sorted(int(visitor[1:]) for visitor in run.log.visitors[fleets.of >= 0])


COPIES = {
    "exact": [SCRIPT] * 50,
    "dropped": [SCRIPT, *([*SCRIPT[: i % 10], *SCRIPT[i % 10 + 1 :]] for i in range(49))],
    "added": [SCRIPT, *([*SCRIPT[: i % 10], "ghijl"[i // 10], *SCRIPT[i % 10 :]] for i in range(49))],
    "same opening": [[*SCRIPT, *SCRIPT[::2], *SCRIPT[1::2], *each.split()] for each in PEOPLE[:50]],
}


@pytest.mark.parametrize("kind", COPIES)
def test_copies_of_a_visit_are_one_fleet(kind):
    run = run_of(timed([*PEOPLE, *map(" ".join, COPIES[kind])]))
    assert members(run) == list(range(600, 650))
    assert run[stages.fleets].table[["kind", "visitors"]].to_numpy().tolist() == [["replay", 50]]


def test_a_fleet_is_counted_over_batches_stored_and_known_again():
    events = timed([*PEOPLE, *[" ".join(SCRIPT)] * 30])
    run = batched_run_of(events, 4)
    fleets = codec.decode(codec.encode(run[stages.fleets]))
    assert members(run) == list(range(600, 630))
    assert fleets.table["key"].tolist() == run_of(events)[stages.fleets].table["key"].tolist()
    keys = run[stages.whole_lexicon].actions["key"][fleets.scripts["action"]]
    assert keys.tolist() == [f"url:/{page}" for page in SCRIPT]
    new = read_events(timed([" ".join(SCRIPT), " ".join([*SCRIPT, "g"]), PEOPLE[0]])).whole
    assert dict(zip(new.visitors, fleets.assign(new), strict=True)) == {"v0000": 0, "v0001": 0, "v0002": -1}


def test_a_person_who_takes_a_scripts_path_at_their_own_pace_is_no_member():
    script, person = (visits(*[" ".join(SCRIPT)] * count, gap=gap) for count, gap in ((50, 2), (1, 11)))
    script["visitor"], person["visitor"] = script["visitor"].str.replace("v0", "v1"), "v2000"
    run = run_of(pd.concat([timed(PEOPLE), script, person]))
    assert members(run) == list(range(1000, 1050))
    new = read_events(pd.concat([script.head(len(SCRIPT)), person])).whole
    assert dict(zip(new.visitors, run[stages.fleets].assign(new), strict=True)) == {"v1000": 0, "v2000": -1}


FORM = ["a", "q1", "next", "q2", "next", "q3", "next", "q4", "next", "done"]


@pytest.mark.parametrize(
    "paths",
    [
        ["a sale"] * 200,
        ["news offer thanks"] * 200,
        ["a s1 s2 s3 done"] * 150 + ["a s1 b", "a s1 s2 b", "a s1 s2 s3 b"] * 10,
        [" ".join(FORM)] * 150 + [" ".join(FORM[:end]) for end in range(2, 10)],
    ],
    ids=["popular link", "newsletter", "wizard", "form"],
)
def test_people_who_walk_the_same_way_are_no_fleet(paths):
    assert members(run_of(timed([*PEOPLE, *paths]))) == []


def test_the_requests_of_one_page_load_are_no_fleet():
    assert members(run_of(visits(*PEOPLE, *[" ".join(SCRIPT)] * 50))) == []


def test_password_guessers_are_a_fleet_and_those_who_log_in_or_follow_a_dead_link_are_not(tmp_path):
    clients = (
        [[("POST /wp-login.php", 200)] * 3] * 20
        + [[("POST /wp-login.php", 200), ("POST /wp-login.php", 302), ("GET /wp-admin/", 200)]] * 12
        + [[("GET /old", 404)]] * 30
    )
    lines = [
        f'8.8.4.{number} - - [01/Mar/2024:10:00:{second:02} +0000] "{request} HTTP/1.1" {status} 9 "-" "Mozilla/5.0"\n'
        for number, requests in enumerate(clients, 1)
        for second, (request, status) in enumerate(requests)
    ]
    (file := tmp_path / "access.log").write_text("".join(lines))
    run = run_of([file])
    fleets = run[stages.fleets]
    assert fleets.table[["kind", "visitors"]].to_numpy().tolist() == [["probe", 20]]
    assert pd.Series(fleets.assign(run.log.whole)).equals(pd.Series(fleets.of))
