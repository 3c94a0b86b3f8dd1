"""Loopback servers for the extension's tests: sites to browse, and a relay that records and spoils deliveries."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlparse

import urllib3

PREFIX = "/team"


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, kind, body):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Sites(Handler):
    """Serves `server.pages`, by path, under every name."""

    def do_GET(self):
        page = self.server.pages.get(urlparse(self.path).path, "<title>A page</title><p>Some words")
        self.answer(200, "text/html; charset=utf-8", page.encode())


class Relay(Handler):
    """Passes what is under PREFIX to `server.target`, and keeps each visit sent in `server.sent`.

    `server.refusals` maps a title to the status for any batch that holds it. With `server.mute`, no answer comes back.
    """

    def do_GET(self):
        relay, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        visits = json.loads(body)["visits"] if self.path.endswith("/visits") else []
        relay.sent += visits
        if not self.path.startswith(f"{PREFIX}/"):
            return self.answer(404, "text/html", b"Not here")
        for status in filter(None, (relay.refusals.get(visit["title"]) for visit in visits)):
            return self.answer(status, "application/json", b'{"error": {"code": "refused", "message": "No."}}')
        try:
            url = relay.target + self.path.removeprefix(PREFIX)
            answer = urllib3.request(self.command, url, body=body, headers=dict(self.headers), retries=False)
        except urllib3.exceptions.HTTPError:
            return None
        return None if relay.mute else self.answer(answer.status, answer.headers["Content-Type"], answer.data)

    do_POST = do_GET


@contextmanager
def running(handler, **state):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        vars(server).update(state)
        Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield server
        finally:
            server.shutdown()
