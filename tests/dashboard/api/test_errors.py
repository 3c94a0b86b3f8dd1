import json
import socket
import threading
from http.client import HTTPConnection

import pytest

from clickscape.cli.web_server import web_server
from clickscape.dashboard.api.bodies import MOST_BYTES, MOST_BYTES_READ
from clickscape.pipeline.interests.live.credentials import Kind
from tests.dashboard.api.callers import PAGES, refusal


@pytest.fixture
def connection(server, services):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        waitress = web_server(server, listener, services)
        thread = threading.Thread(target=waitress.run, daemon=True)
        thread.start()
        client = HTTPConnection(*listener.getsockname(), timeout=10)
        yield client
        client.close()
        waitress.trigger.pull_trigger(waitress.close)
        thread.join(10)


@pytest.mark.parametrize("path", ["/api", "/api/", "/api/v1", "/api/v2/datasets", "/api/v1/datasets/", "/api/v1/%0A"])
@pytest.mark.parametrize("method", ["GET", "POST"])
def test_an_unknown_route_is_not_the_dashboards_page(api, method, path):
    assert refusal(api.client.open(path, method=method)) == (404, "not_found")


@pytest.mark.parametrize("method", ["GET", "PUT", "OPTIONS"])
def test_a_wrong_method_is_told_the_right_one(api, method):
    refused = api(method, "/pairings")
    assert (refusal(refused), refused.headers["Allow"]) == ((405, "method_not_allowed"), "POST")


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff", b"[" * 100_000, b'{"visits": ' + b"9" * 5000 + b"}"])
def test_a_body_that_is_no_json_object_is_a_bad_request(api, body):
    owner = api.owner()
    refused = api("POST", f"{owner.path}/visits", owner.token, data=body, content_type="application/json")
    assert refusal(refused) == (400, "bad_request")


def test_a_form_is_told_to_be_json(api):
    owner = api.owner()
    assert "Content-Type" in api("POST", f"{owner.path}/visits", owner.token, data={"a": 1}).json["error"]["message"]


def test_a_batch_holds_up_to_500_visits(api):
    owner, visits = api.owner(), [{"id": str(number), **PAGES["chess"]} for number in range(501)]
    assert [api.send(owner, batch).status_code for batch in (visits, visits[:500], [])] == [422, 202, 422]


def test_a_failure_has_the_same_shape_and_gives_nothing_away(api, services, monkeypatch):
    monkeypatch.setattr(services.workspace.datasets, "all", lambda: {}["private"])
    failed = api("GET", "/datasets", api.issue(Kind.ANALYSIS))
    assert refusal(failed) == (500, "server_error")
    assert "private" not in failed.text


@pytest.mark.parametrize(("size", "status"), [(MOST_BYTES, 202), (MOST_BYTES + 1, 413)])
def test_a_chunked_body_is_held_to_the_limit(api, connection, size, status):
    owner, body = api.owner(), json.dumps({"visits": [{"id": "1", **PAGES["chess"]}]}).encode()
    headers = {"Authorization": f"Bearer {owner.token}", "Content-Type": "application/json"}
    connection.request("POST", f"/api/v1{owner.path}/visits", iter([body, b" " * (size - len(body))]), headers)
    assert connection.getresponse().status == status


@pytest.mark.parametrize(
    ("headers", "start"),
    [
        ({"Content-Length": "1000000000"}, b""),
        ({"Content-Length": "1000000000", "Expect": "100-continue"}, b""),
        ({"Transfer-Encoding": "chunked"}, b"FFFFFFFF\r\n".ljust(MOST_BYTES_READ)),
    ],
    ids=["declared", "expecting", "chunked"],
)
def test_a_huge_body_is_refused_before_it_ends(connection, headers, start):
    connection.request("POST", "/api/v1/pairings", start, headers)
    answer = connection.getresponse()
    assert (answer.status, json.load(answer)["error"]["code"]) == (413, "too_large")
