"""Every request goes to a server that the test itself runs on loopback."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from clickscape.cli import main
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.ontology import download
from clickscape.pipeline.interests.ontology.entries import Selection
from clickscape.pipeline.interests.ontology.importing import import_url
from tests.pipeline.interests.ontology.dumps import CURLIE, archive


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/silent":
            self.rfile.read(1)  # until the client gives up
            return
        status, headers, body = {
            "/latest": (302, {"Location": "/curlie.tar.gz"}, b""),
            "/curlie.tar.gz": (200, {}, archive(CURLIE)),
            "/loop": (302, {"Location": "/loop"}, b""),
            "/ftp": (302, {"Location": f"ftp://127.0.0.1:{self.server.server_port}/"}, b""),
            "/short": (200, {"Content-Length": "900"}, b"abc"),
            "/promises-much": (200, {"Content-Length": "5000"}, b"abc"),
            "/sends-much": (200, {}, bytes(5000)),
            "/page": (200, {}, b"<html>Please log in"),
        }.get(self.path, (404, {}, b""))
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def test_a_download_follows_redirects_and_prints_the_credit(server, tmp_path, capsys):
    assert main(["ontology", "download", "--url", f"{server}/latest", "--workspace", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert "curlie.tar.gz" in printed
    assert "With content from Curlie.org" in printed
    assert not list(tmp_path.rglob("download"))


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/gone", "answered 404"),
        ("/loop", "redirects lead to no file"),
        ("/ftp", "unknown url type"),
        ("/short", "after 3 of 900 bytes"),
        ("/promises-much", "larger than"),
        ("/sends-much", "larger than"),
        ("/page", "not an ontology"),
    ],
)
def test_a_bad_download_gets_a_message(server, ontology, monkeypatch, path, message):
    monkeypatch.setattr(download, "LARGEST", 1000)
    with pytest.raises(InputError, match=message):
        import_url(ontology, server + path, Selection())


@pytest.mark.parametrize(("path", "limit"), [("/silent", "SILENCE_SECONDS"), ("/sends-much", "TOTAL_SECONDS")])
def test_a_slow_server_is_given_up(server, ontology, monkeypatch, path, limit):
    monkeypatch.setattr(download, limit, 1e-6)
    with pytest.raises(InputError, match="took too long"):
        import_url(ontology, server + path, Selection())


def test_a_refused_connection_gets_a_message(ontology, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="refused"):
            import_url(ontology, f"http://127.0.0.1:{deaf.getsockname()[1]}/", Selection())


def test_only_http_is_downloaded(ontology, tmp_path):
    with pytest.raises(InputError, match="not an http"):
        import_url(ontology, tmp_path.as_uri(), Selection())
