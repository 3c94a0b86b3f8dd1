from dataclasses import replace

import pytest
from flask import Flask
from limits import RateLimitItemPerMinute

from clickscape.cli import main
from clickscape.dashboard import api as http_api
from clickscape.dashboard.api.rates import WRONG_CODES, WRONG_TOKENS
from clickscape.dashboard.app import create_app
from clickscape.pipeline.interests.live.credentials import TYPED, Kind
from tests.dashboard.api.callers import BUYERS, ROUTES, Api, refusal

UNKNOWN, FORBIDDEN = (401, "unauthorized"), (403, "forbidden")


def test_no_route_is_left_out_of_the_next_test(server):
    rules = [rule for rule in server.url_map.iter_rules() if rule.rule.startswith("/api")]
    served = {f"{method} {rule.rule.removeprefix('/api/v1')}" for rule in rules for method in rule.methods - {"HEAD"}}
    assert served == {*ROUTES, "GET /openapi.json"}


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_opens_to_its_own_credential_and_to_no_other(api, route):
    (method, rule), (kinds, body) = route.split(), ROUTES[route]
    owner, stranger = api.owner("chess"), api.owner()
    path = rule.replace("<profile>", owner.id).replace("/datasets/<dataset>", api.dataset)
    path = path.replace("<text:visit>", "chess").replace("<text:visitor>", BUYERS[0])

    def call(secret):
        return api(method, path, secret, json=body)

    assert refusal(call(None)) == refusal(call("made-up")) == UNKNOWN
    for kind in set(Kind) - kinds:
        unconfirmed = kind in TYPED and kinds.isdisjoint(TYPED)
        assert refusal(call(api.credential(owner, kind))) == (UNKNOWN if unconfirmed else FORBIDDEN), kind
    for kind in kinds:
        api.revoke(revoked := api.credential(owner, kind))
        assert refusal(call(revoked)) == UNKNOWN
        if "<profile>" in rule:
            assert refusal(call(api.credential(stranger, kind))) == FORBIDDEN
    assert (api.live.visits.counts(owner.id), api.live.consent.reads(owner.id)) == ((1, 0), [])
    for kind in kinds:
        assert call(api.credential(owner, kind)).status_code in (200, 201, 202, 204)


def test_a_code_is_used_once_in_any_case_and_without_dashes(api):
    code = api.issue(Kind.PAIRING_CODE, profile := api.live.people.add("Someone").id)
    assert api("POST", "/pairings", code.lower().replace("-", "")).json["profile"] == {"id": profile, "name": "Someone"}
    assert refusal(api("POST", "/pairings", code)) == UNKNOWN


def test_unpairing_ends_that_token_and_nothing_else(api):
    owner = api.owner("chess")
    other = api.issue(Kind.EXTENSION, owner.id)
    assert api("DELETE", "/pairings/current", owner.token).status_code == 204
    assert refusal(api("GET", owner.path, owner.token)) == UNKNOWN
    assert api("GET", owner.path, other).json["visits"] == 1


def test_browsers_of_one_name_are_numbered(api):
    profile = api.owner().id
    for name in ["Edge on Windows"] * 3 + [" ", "x" * 99, "x" * 99]:
        api("POST", "/pairings", api.issue(Kind.PAIRING_CODE, profile), query_string={"name": name})
    assert [each.label for each in api.live.credentials.listed(Kind.EXTENSION, profile)] == [
        *("Browser", "Edge on Windows", "Edge on Windows (2)", "Edge on Windows (3)", "Browser (2)"),
        *("x" * 80, "x" * 76 + " (2)"),
    ]


def test_a_new_code_ends_only_the_earlier_one_of_its_kind_and_profile(api):
    credentials, mine, theirs = api.live.credentials, api.owner().id, api.owner().id
    made = [(Kind.PAIRING_CODE, mine), (Kind.APP_CODE, mine), (Kind.PAIRING_CODE, theirs), (Kind.PAIRING_CODE, mine)]
    codes = [credentials.replace(*each).secret for each in made]
    assert [credentials.find(code) is not None for code in codes] == [False, True, True, True]


def test_an_invalid_request_does_not_use_up_its_code(api):
    code = api.issue(Kind.APP_CODE, api.owner().id)
    assert refusal(api("POST", "/access-requests", code, json={"app": " "})) == (422, "invalid")
    assert api("POST", "/access-requests", code, json={"app": "News"}).status_code == 201


def test_no_secret_is_in_the_workspace(api, services):
    owner = api.owner("chess")
    link = api("POST", f"{owner.path}/owner-links", owner.token).json["path"].rpartition("=")[2]
    secrets = [owner.token, link, *(api.credential(owner, kind) for kind in Kind)]
    stored = b"".join(file.read_bytes() for file in services.workspace.folder.rglob("*") if file.is_file()).upper()
    assert owner.id.upper().encode() in stored
    spellings = [spelling for secret in secrets for spelling in (secret, secret.replace("-", ""))]
    assert [spelling for spelling in spellings if spelling.upper().encode() in stored] == []


def test_guessing_codes_stops_pairing_from_that_address_but_locks_out_no_token(api, server, services):
    owner = api.owner()
    code = api.issue(Kind.PAIRING_CODE, owner.id)
    assert {api("POST", "/pairings", "AAAA-AAAA-AAAA").status_code for _ in range(WRONG_CODES.amount)} == {401}
    assert refusal(refused := api("POST", "/pairings", code)) == (429, "rate_limited")
    assert 1 <= int(refused.headers["Retry-After"]) <= 60
    assert api("GET", owner.path, owner.token).status_code == 200
    assert Api(server, services, address="elsewhere")("POST", "/pairings", code).status_code == 201


def test_wrong_tokens_are_limited_and_lock_out_nobody(api):
    owner = api.owner()
    statuses = [api("GET", owner.path, "made-up").status_code for _ in range(WRONG_TOKENS.amount + 1)]
    assert statuses == [401] * WRONG_TOKENS.amount + [429]
    assert api("GET", owner.path, owner.token).status_code == 200
    assert api("POST", "/pairings", api.issue(Kind.PAIRING_CODE, owner.id)).status_code == 201


def test_each_token_has_its_own_rate(services, monkeypatch):
    monkeypatch.setattr(http_api.authentication, "REQUESTS", RateLimitItemPerMinute(3))
    http_api.register(server := Flask(__name__), services)
    api = Api(server, services)
    busy, quiet = api.issue(Kind.ANALYSIS), api.issue(Kind.ANALYSIS)
    assert [api("GET", "/datasets", key).status_code for key in [busy] * 4 + [quiet]] == [200, 200, 200, 429, 200]


def test_a_password_guards_the_description_and_a_token_needs_none(services):
    api = Api(create_app(replace(services, password="a long enough password")).server, services)
    assert refusal(api("GET", "/openapi.json"))[0] == 401
    assert api("GET", "/datasets", api.issue(Kind.ANALYSIS)).status_code == 200


def test_the_command_makes_lists_and_revokes_a_key(api, services, capsys):
    def key(*options):
        return main(["key", "--workspace", str(services.workspace.folder), *options]), capsys.readouterr().out

    secret = key("--name", "Nightly scores")[1].strip()
    assert api("GET", "/datasets", secret).status_code == 200
    number, _, name = key("--list")[1].splitlines()[-1].split("\t")
    assert name == "Nightly scores"
    assert [key("--revoke", number)[0] for _ in range(2)] == [0, 2]
    assert refusal(api("GET", "/datasets", secret)) == UNKNOWN
