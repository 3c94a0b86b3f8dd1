import time
from urllib.parse import quote

import pytest

from clickscape.pipeline.interests.live.credentials import Kind
from tests.dashboard.api.callers import BUYERS, ODD_IDS, READERS, events_of, refusal


@pytest.fixture
def key(api):
    return api.issue(Kind.ANALYSIS)


@pytest.fixture
def visitor(api, key):
    return lambda name, **query: api("GET", f"{api.dataset}/visitors/{quote(name, safe='')}", key, query_string=query)


def test_datasets_are_listed(api, key, services):
    listed = {"id": services.opening.id, "name": "shop.csv", "simulated": False}
    assert api("GET", "/datasets", key).json == {"datasets": [listed]}


def test_a_visitor_is_found_by_any_id(visitor):
    assert [visitor(name).json["visitor"] for name in ODD_IDS] == ODD_IDS
    assert visitor(READERS[0]).json["cluster"] != visitor(BUYERS[0]).json["cluster"]
    assert [visitor("brief").json[name] for name in ("events", "cluster", "x")] == [1, -1, None]


def test_what_does_not_exist_is_not_found(api, key, visitor):
    assert refusal(visitor("nobody")) == refusal(api("GET", "/datasets/0/visitors/brief", key)) == (404, "not_found")


def test_new_events_land_with_their_kind(api, key, visitor):
    events = events_of("buys", ["shoes", "cart", "checkout"]) + events_of("reads", ["blog", "guides", "about"])
    body = {"events": [{"who": each.pop("visitor"), **each} for each in events], "columns": {"visitor": "who"}}
    scored = api("POST", f"{api.dataset}/scores", key, json=body).json["visitors"]
    expected = {"buys": visitor(BUYERS[0]).json["cluster"], "reads": visitor(READERS[0]).json["cluster"]}
    assert {each["visitor"]: each["cluster"] for each in scored} == expected


def test_ids_without_quotes_keep_every_digit(api, key):
    ids = ["1234567890.1234567890", "1234567890.1234567891"]
    events = ",".join(f'{{"visitor": {each}, "time": 1710408600.50, "url": "/shoes"}}' for each in ids)
    scored = api("POST", f"{api.dataset}/scores", key, data=f'{{"events": [{events}]}}', mimetype="application/json")
    assert sorted(each["visitor"] for each in scored.json["visitors"]) == ids


@pytest.mark.parametrize(
    "events",
    [
        [{}],
        [{"colour": "red"}],
        [{"visitor": "a", "time": "never", "url": "/"}],
        [{"visitor": "\ud800", "time": "2025-03-01", "url": "/"}],
        [{"visitor": "a", "time": 10**400, "url": "/"}],
        [{str(number): 1} for number in range(101)],
    ],
)
def test_unusable_events_are_refused(api, key, events):
    assert refusal(api("POST", f"{api.dataset}/scores", key, json={"events": events})) == (422, "invalid")


def test_only_the_first_of_many_wrong_values_is_described(api, key):
    refused = api("POST", f"{api.dataset}/scores", key, json={"events": [{"a": [], "b": []}] * 1000})
    assert refused.json["error"]["message"].count("events.") == 1


@pytest.mark.parametrize("query", [{"k": 0}, {"k": "many"}, {"model": "GPT"}, {"min_event": 2}])
def test_a_wrong_setting_is_refused(visitor, query):
    assert refusal(visitor("brief", **query)) == (422, "invalid")


def test_an_analysis_that_is_not_stored_is_started(visitor):
    answer = visitor(BUYERS[0], model="binary", k=2)
    assert (refusal(answer), answer.headers["Retry-After"]) == ((409, "not_ready"), "2")
    deadline = time.monotonic() + 90
    while answer.status_code == 409 and time.monotonic() < deadline:
        time.sleep(0.1)
        answer = visitor(BUYERS[0], model="binary", k=2)
    assert [answer.json["cluster"], visitor(READERS[0], model="binary", k=2).json["cluster"]] == [1, 0]
