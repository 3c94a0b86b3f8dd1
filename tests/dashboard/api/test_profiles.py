from urllib.parse import quote

import pytest

from tests.dashboard.api.callers import ODD_IDS, PAGES, refusal


def categories(node):
    return {node["category"]}.union(*map(categories, node["children"]))


def scores(api, owner, token):
    links = api("POST", f"{owner.path}/ranking", token, json={"links": list(PAGES.values())}).json["links"]
    return {list(PAGES)[link["index"]]: link["score"] for link in links}


def test_a_visit_is_queued_then_classified_and_counts_once(api):
    owner, visit = api.owner(), {"id": "1", **PAGES["tennis"]}
    receipt = api.send(owner, [visit, visit, {"id": "2", "url": "chrome://settings"}])
    assert (receipt.status_code, receipt.json) == (202, {"accepted": 1, "duplicates": 1, "skipped": 1})
    assert api("GET", f"{owner.path}/visits/1", owner.token).json["state"] == "queued"
    api.classify()
    assert api.send(owner, [visit]).json["duplicates"] == 1
    assert api("GET", f"{owner.path}/visits/1", owner.token).json["category"] == "Top/Sports/Tennis"
    assert api("GET", owner.path, owner.token).json["visits"] == 1
    assert refusal(api("GET", f"{owner.path}/visits/2", owner.token)) == (404, "not_found")


def test_a_withdrawn_visit_leaves_no_trace_and_the_others_stay(api):
    owner, pages = api.owner(), {"1": PAGES["chess"], "2": PAGES["chess"], "3": PAGES["tennis"]}
    api.send(owner, [{"id": name, **page} for name, page in pages.items()])
    api.classify()
    api.send(owner, [{"id": "queued", **PAGES["tennis"]}])
    assert api("GET", owner.path, owner.token).json["visits"] == 3
    for name in ("2", "3", "queued", "never sent"):
        assert api("DELETE", f"{owner.path}/visits/{name}", owner.token).status_code == 204
    api.classify()
    assert api("GET", owner.path, owner.token).json["visits"] == 1
    assert api.live.database.rows("SELECT url FROM pages WHERE profile = ?", owner.id) == [(PAGES["chess"]["url"],)]


def test_a_visits_id_can_be_any_text(api):
    owner = api.owner()
    api.send(owner, [{"id": name, **PAGES["chess"]} for name in ODD_IDS])
    found = [api("GET", f"{owner.path}/visits/{quote(name, safe='')}", owner.token) for name in ODD_IDS]
    assert {each.status_code for each in found} == {200}


def test_odd_texts_and_clocks_hold_up_no_batch(api):
    odd = [
        {"title": "Chess, and half an emoji \ud83d", "excerpt": "\0\udc00"},
        {"title": "Chess " * 10_000},
        {"time": "0001-01-01T00:00:00+23:59"},
        {"time": "9999-12-31T23:59:59-23:59"},
        {"time": "2025-03-01T10:00:00"},
    ]
    owner = api.owner()
    assert api.send(owner, [{"id": str(at), **PAGES["chess"], **each} for at, each in enumerate(odd)]).json["accepted"]
    api.classify()
    assert api("GET", owner.path, owner.token).json["visits"] == len(odd)
    assert len(api("GET", f"{owner.path}/export", owner.token).json["visits"]) == len(odd)


@pytest.mark.parametrize("mistake", [{"id": ""}, {"id": 7}, {"time": "noon"}, {"time": 1e400}, {"titel": "Chess"}])
def test_a_mistake_is_named_and_nothing_of_its_batch_is_kept(api, mistake):
    owner = api.owner()
    refused = api.send(owner, [{"id": "1", **PAGES["chess"]}, {"id": "2", **PAGES["chess"], **mistake}])
    assert refusal(refused) == (422, "invalid")
    assert refused.json["error"]["message"].startswith(f"visits.1.{next(iter(mistake))}: ")
    assert api.live.visits.counts(owner.id) == (0, 0)


def test_an_app_reads_nothing_until_it_is_approved_nor_once_it_is_denied(api):
    owner = api.owner("chess")
    token = api.app(owner)
    for state in ("pending", "denied"):
        assert api("GET", "/access-requests/current", token).json == {"state": state, "depth": None, "categories": None}
        assert refusal(api("GET", owner.path, token)) == (403, "forbidden")
        assert api("POST", f"{owner.path}/ranking", token, json={"links": [PAGES["chess"]]}).status_code == 403
        api.live.consent.deny(owner.id, api.live.credentials.find(token).id)


def test_an_app_sees_and_ranks_by_only_what_is_shared_and_its_reads_are_logged(api):
    owner = api.owner(*PAGES)
    token = api.app(owner, 1, ["Top/Health", "Top/Sports"])
    granted = {"state": "approved", "depth": 1, "categories": ["Top/Health", "Top/Sports"]}
    assert api("GET", "/access-requests/current", token).json == granted
    assert categories(api("GET", owner.path, token).json["tree"]) == {"Top", "Top/Sports"}
    ranked = scores(api, owner, token)
    assert list(ranked) == ["tennis", "chess", "stars", "cancer"]
    assert [page for page, score in ranked.items() if score] == ["tennis"]
    assert {page for page, score in scores(api, owner, owner.token).items() if score} == {"tennis", "chess", "stars"}
    reads = api("GET", f"{owner.path}/export", owner.token).json["reads"]
    assert [read["action"] for read in reads] == ["Read the profile", "Ranked 4 links"]


def test_erasing_ends_every_token_and_spares_other_people(api):
    owner, other = api.owner("chess"), api.owner("chess")
    app = api.app(owner, 2)
    assert api("DELETE", owner.path, owner.token).status_code == 204
    assert [api("GET", owner.path, token).status_code for token in (owner.token, app)] == [401, 401]
    assert api("GET", other.path, other.token).json["visits"] == 1


def test_an_owner_link_leads_to_the_connections_page_once(api):
    owner = api.owner()
    link = api("POST", f"{owner.path}/owner-links", owner.token).json["path"]
    assert [owner.id in api.client.get(f"/{link}").location for _ in range(2)] == [True, False]
