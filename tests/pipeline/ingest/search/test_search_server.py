"""Retries and credentials, against a mock on loopback."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from clickscape.cli import main
from clickscape.pipeline import InputError, fetched
from clickscape.pipeline.ingest.search import search_server
from clickscape.pipeline.ingest.search.search_server import API_KEY, CA_FILE, PASSWORD, USER

SECRET = "s3cret"
ALL = [0, 1, 2]


class Handler(BaseHTTPRequestHandler):
    """Three events, one a page. Each POST takes the next of the server's `faults`."""

    def do_POST(self):
        mock = self.server
        self.note()
        fault = mock.faults.pop(0) if mock.faults else None
        if isinstance(fault, int):
            return self.answer(fault, {"error": SECRET})
        mock.page = mock.page + (fault != "repeat") if self.path == "/_search/scroll" else 0
        if fault == "hang":
            return self.rfile.read()  # until the client gives up
        hits = [{"_index": "events", "_id": str(n), "_source": {"n": n}} for n in ALL[mock.page : mock.page + 1]]
        shards = {"total": 2, "successful": 2 - (fault == "shard"), "failed": int(fault == "shard")}
        page = {"_scroll_id": "s", "timed_out": False, "_shards": shards, "hits": {"total": {"value": 3}, "hits": hits}}
        return self.answer(200, "welcome" if fault == "other" else page)

    def do_DELETE(self):
        self.note()
        self.answer(200, {})

    def note(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.seen.append((self.command, self.headers["Authorization"]))

    def answer(self, status, content):
        self.send_response(status)
        body = json.dumps(content).encode()
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Location", "/moved")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def mock(monkeypatch):
    monkeypatch.setattr(search_server, "BACKOFF_SECONDS", 0)
    for name in (USER, PASSWORD, API_KEY, CA_FILE):
        monkeypatch.delenv(name, raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.faults, server.seen, server.address = [], [], f"http://127.0.0.1:{server.server_port}/events"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def numbers_at(address):
    with fetched(address) as file:
        return [json.loads(line)["n"] for line in file.read_text().splitlines()]


def refusal(address):
    with pytest.raises(InputError) as caught:
        numbers_at(address)
    assert SECRET not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("faults", [[429, 503, None, 502], [None, "hang"], [None, "repeat"]], ids=str)
def test_a_fault_neither_loses_nor_doubles_a_page(mock, monkeypatch, faults):
    monkeypatch.setattr(search_server, "READ_SECONDS", 0.5)
    mock.faults = list(faults)
    assert numbers_at(mock.address) == ALL


@pytest.mark.parametrize(
    ("faults", "cause", "requests"),
    [
        ([503] * 9, "answered 503", ["POST"] * 6),
        ([401], "refused access", ["POST"]),
        ([307], "redirects", ["POST"]),
        (["other"], "does not answer like", ["POST"]),
        ([None, "shard"], "some shards", ["POST", "POST", "DELETE"]),
    ],
)
def test_a_failure_gives_its_cause_and_no_credential(mock, monkeypatch, faults, cause, requests):
    monkeypatch.setenv(API_KEY, SECRET)
    mock.faults = list(faults)
    assert cause in refusal(mock.address)
    assert [method for method, _ in mock.seen] == requests


@pytest.mark.parametrize(
    ("variables", "header"),
    [({}, None), ({USER: "me", PASSWORD: SECRET}, "Basic bWU6czNjcmV0"), ({API_KEY: SECRET}, f"ApiKey {SECRET}")],
)
def test_credentials_come_from_the_environment_and_are_not_logged(mock, monkeypatch, caplog, variables, header):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    caplog.set_level("DEBUG")
    numbers_at(mock.address)
    assert {sent for _, sent in mock.seen} == {header}
    assert str(header).split()[-1] not in caplog.text or not header


def test_a_misplaced_credential_is_refused_unsent(mock, monkeypatch):
    assert "no credentials" in refusal(mock.address.replace("//", f"//me:{SECRET}@"))
    assert "nothing after it" in refusal(f"{mock.address}?key={SECRET}")
    monkeypatch.setenv(API_KEY, f"{SECRET}\n{SECRET}")
    assert "on one line" in refusal(mock.address)
    assert mock.seen == []


def test_the_file_is_private_and_removed(mock):
    with fetched(mock.address) as file:
        assert file.parent.stat().st_mode & 0o077 == 0
    assert not file.parent.exists()


def test_an_unreachable_server_is_said():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "cannot be reached" in refusal(f"http://127.0.0.1:{deaf.getsockname()[1]}/events")


def test_a_missing_ca_file_is_said(mock, monkeypatch, tmp_path):
    monkeypatch.setenv(CA_FILE, str(tmp_path / "absent.pem"))
    assert CA_FILE in refusal(mock.address.replace("http", "https"))


@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["evaluate"], ["analyze", "--out", "unused"]])
def test_each_command_reads_an_index(mock, capsys, command):
    mock.faults = [404]
    assert main([*command, "--index", mock.address]) == 2
    assert "has no index events" in capsys.readouterr().err


@pytest.mark.parametrize(("options", "cause"), [([], "No file"), (["--url-filter", "*"], "needs --index")])
def test_a_command_without_a_source_says_so(capsys, options, cause):
    assert main(["evaluate", *options]) == 2
    assert cause in capsys.readouterr().err
