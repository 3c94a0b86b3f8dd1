import os
import re
from contextlib import closing
from dataclasses import replace
from urllib.parse import urljoin

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from clickscape.dashboard.app import create_app
from clickscape.dashboard.security.sign_ins import COOKIE, SignIns
from clickscape.dashboard.view import Services
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.interests.live.credentials import Kind
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import Jobs

PASSWORD = "corrèct horse"
OPEN = {"/health", "/sign-in", "/sign-out"}


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gate")
    (folder / "log.csv").write_text("visitor,time,url\na,2024-01-01 10:00,/\n")
    workspace = Workspace(folder / "workspace")
    with closing(Jobs(workspace.folder)) as jobs:
        yield Services(workspace, jobs, workspace.add([folder / "log.csv"], Choices()), password=PASSWORD)


@pytest.fixture(scope="module")
def server(services):
    return create_app(services).server


@pytest.fixture
def client(server):
    return server.test_client()


def sign_in(client, password=PASSWORD, **more):
    return client.post("/sign-in", data={"password": password}, **more)


def routes(server):
    """A method and a path for every rule."""
    rules = server.url_map.iter_rules()
    return [(method, re.sub("<.*?>", "1", rule.rule)) for rule in rules for method in rule.methods]


def test_every_route_but_health_needs_the_password(server, client):
    answers = {(method, path): client.open(path, method=method).status_code for method, path in routes(server)}
    assert {("POST", "/_dash-update-component"), ("PUT", "/uploads/1/1"), ("GET", "/assets/1")} <= set(answers)
    assert {path for (_, path), status in answers.items() if status != 401 and not path.startswith("/api/")} == OPEN
    reached = {route for route, status in answers.items() if status < 400 and route[0] != "OPTIONS"}
    assert {path for _, path in reached} == OPEN


@pytest.mark.parametrize("kind", [Kind.EXTENSION, Kind.ANALYSIS])
def test_a_token_opens_nothing_outside_the_api(server, services, client, kind):
    live = services.workspace.live
    profile = live.people.add(kind).id if kind == Kind.EXTENSION else None
    bearer = {"Authorization": f"Bearer {live.credentials.issue(kind, profile).secret}"}
    outside = [(method, path) for method, path in routes(server) if not path.startswith("/api/")]
    opened = {path for method, path in outside if client.open(path, method=method, headers=bearer).status_code != 401}
    assert opened == OPEN
    assert client.get("/api/v1/openapi.json", headers=bearer).status_code == 401


def test_the_api_wants_its_token_and_not_the_password(services, client):
    live = services.workspace.live
    profile = live.people.add("Reader").id
    bearer = f"Bearer {live.credentials.issue(Kind.EXTENSION, profile).secret}"
    extension = {"Authorization": bearer, "Origin": "chrome-extension://a", "Sec-Fetch-Site": "cross-site"}
    assert client.post(f"/api/v1/profiles/{profile}/owner-links", headers=extension).status_code == 201
    sign_in(client)
    assert client.get(f"/api/v1/profiles/{profile}", auth=("", PASSWORD)).status_code == 401
    assert client.get("/api/v1/openapi.json").status_code == 200


@pytest.mark.parametrize("path", ["/api/", "/api/x", "/api/v1/x/y", "/api/../_dash-layout", "/api/v1/openapi.json"])
def test_the_api_is_no_way_round_the_password(client, path):
    assert client.get(path).status_code in (401, 404)


def test_signing_in_leads_back_to_the_link_and_signing_out_ends_the_cookie(client):
    link = "/visitor?id=a%26b+%C3%A9&k=3"
    form = client.get(link, headers={"Accept": "text/html"}).location
    response = client.post(form, data={"password": PASSWORD})
    assert response.location == link
    cookie = client.get_cookie(COOKIE)
    assert (cookie.http_only, cookie.same_site, cookie.secure) == (True, "Lax", False)
    layout = client.get("/_dash-layout")
    assert (layout.status_code, layout.cache_control.no_store) == (200, True)
    client.post("/sign-out")
    client.set_cookie(COOKIE, cookie.value)
    assert client.get("/_dash-layout").status_code == 401


@given(st.text("/\\.:@?#%2eh \t\né"))
@example("//example.com")
@example("/\\example.com")
@example("/../other")
@example("https://example.com")
def test_signing_in_never_leads_elsewhere(server, onward):
    location = sign_in(server.test_client(), base_url="http://localhost/team", query_string={"next": onward}).location
    assert urljoin("http://localhost/", location.replace("\\", "/")).startswith("http://localhost/team/")


def test_a_sign_in_outlasts_a_restart_but_not_a_new_password_or_its_time(tmp_path):
    cookie = SignIns(PASSWORD, tmp_path).begin()
    assert cookie in SignIns(PASSWORD, tmp_path)
    assert cookie not in SignIns("another password", tmp_path)
    os.utime(next((tmp_path / "sign-ins").iterdir()), (0, 0))
    assert cookie not in SignIns(PASSWORD, tmp_path)


def test_a_script_uses_http_basic(client):
    assert client.get("/_dash-layout").headers["WWW-Authenticate"].startswith("Basic")
    assert client.get("/_dash-layout", auth=("anyone", "wrong")).status_code == 401
    assert client.get("/_dash-layout", auth=("anyone", PASSWORD)).status_code == 200


def test_guesses_are_limited_for_each_sender_and_in_all(services):
    server = create_app(replace(services)).server

    def guess(sender, password):
        return sign_in(server.test_client(), password, headers={"X-Forwarded-For": f"127.0.1.{sender}"}).status_code

    assert [guess(0, word) for word in [*"abcde", PASSWORD]] == [403] * 5 + [429]
    basic = server.test_client().get("/", auth=("", PASSWORD), headers={"X-Forwarded-For": "127.0.1.0"})
    assert (basic.status_code, basic.headers["Retry-After"]) == (429, "60")
    member = server.test_client()
    assert sign_in(member).status_code == 303
    assert [guess(sender, "a") for sender in range(1, 57)] == [403] * 55 + [429]
    assert member.get("/").status_code == 200


@pytest.mark.parametrize("passed_on", [{"Sec-Fetch-Site": "same-origin"}, {"X-Forwarded-Host": "team.test"}])
def test_tls_may_end_at_a_proxy_that_rewrites_the_host(client, passed_on):
    response = sign_in(client, headers={"Origin": "https://team.test", **passed_on})
    assert (response.status_code, "Secure" in response.headers["Set-Cookie"]) == (303, True)


@pytest.mark.parametrize("headers", [{"Origin": "https://other.test"}, {"Sec-Fetch-Site": "same-site"}])
def test_another_site_cannot_write_with_a_sign_in(client, headers):
    sign_in(client)
    assert client.post("/_dash-update-component", json={}, headers=headers).status_code == 403
