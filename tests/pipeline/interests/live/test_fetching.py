"""Names and addresses here are only ever given to a fake resolver and a fake transport, which leads to loopback."""

import gzip
import socket
import ssl
import tracemalloc
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import IPv6Address
from threading import Event, Thread

import pytest
import trustme
from hypothesis import given, settings
from hypothesis import strategies as st

from clickscape.pipeline.interests.live.fetching import Fetcher, fetcher
from clickscape.pipeline.interests.live.fetching.exchange import MAX_BYTES
from clickscape.pipeline.interests.live.fetching.public_hosts import is_public

PUBLIC, PUBLIC_6 = "93.184.215.14", "2606:2800:21f::1"
SITE, PAGE = "http://example.org", "<title>Chess</title>"
NOT_PUBLIC = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 168.63.129.16 169.254.1.1 172.16.0.1 192.0.0.192 192.168.1.1
198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::7f00:1 ::ffff:127.0.0.1 ::ffff:0:a00:1 64:ff9b::a00:1
64:ff9b:1::1 2001::1 2001:db8::1 2002:7f00:1:: fc00::1 fe80::1 fec0::1 ff0e::1"""


def reply(body=PAGE, status=200, kind="text/html", **headers):
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    head = f"HTTP/1.1 {status} X\r\nContent-Type: {kind}\r\n{lines}\r\n"
    return head.encode() + (body.encode() if isinstance(body, str) else body)


def moved(target):
    return reply("", 302, Location=target, Set_Cookie="seen=1")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        web, place = self.server, self.headers["Host"] + self.path
        web.asked.append(place)
        web.headers.update(self.headers)
        with suppress(OSError):
            self.wfile.write(web.replies.get(place, reply("Not here", 404)))
            while place == web.drips and not web.over.wait(0.02):
                self.wfile.write(b"a")


class Web(ThreadingHTTPServer):
    """Plays every site, and records what was looked up, dialled and asked for."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.names, self.replies, self.drips, self.over = {}, {"example.org/": reply()}, None, Event()
        self.looked_up, self.dialled, self.asked, self.headers = [], [], [], {}
        self.fetcher = Fetcher(self.resolve, self.connect)
        self.page = self.fetcher.page

    def resolve(self, host):
        self.looked_up.append(host)
        return self.names.get(host, [PUBLIC])

    def connect(self, target, seconds):
        self.dialled.append(target)
        return socket.create_connection(self.server_address, seconds)

    def secure(self, name):
        authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(name).configure_cert(context)
        authority.configure_trust(self.fetcher.tls)
        self.socket = context.wrap_socket(self.socket, server_side=True)


@pytest.fixture
def web():
    with Web() as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.over.set()
        server.shutdown()


def test_connects_to_the_checked_address_under_the_sites_name(web):
    web.replies["example.org:8080/a?b=c"] = reply()
    assert web.page("http://Example.org:8080/a?b=c#d") == PAGE
    assert web.dialled == [(PUBLIC, 8080)] * 2
    assert web.asked == ["example.org:8080/robots.txt", "example.org:8080/a?b=c"]


@pytest.mark.parametrize(("name", "expected"), [("example.org", PAGE), ("other.example", None), (PUBLIC, None)])
def test_the_certificate_must_be_for_the_name(web, name, expected):
    web.secure(name)
    assert web.page("https://example.org/") == expected
    assert set(web.dialled) == {(PUBLIC, 443)}


@pytest.mark.parametrize("host", [PUBLIC, f"[{PUBLIC_6}]", "[64:ff9b::5db8:d70e]"])
def test_a_public_literal_needs_no_lookup(web, host):
    web.replies[f"{host}/"] = reply()
    assert (web.page(f"http://{host}/"), web.looked_up) == (PAGE, [])


def test_the_next_address_is_tried(web):
    def without_ipv6(target, seconds):
        if target[0] == PUBLIC_6:
            raise OSError("no route")
        return web.connect(target, seconds)

    assert Fetcher(lambda _: [PUBLIC_6, PUBLIC], without_ipv6).page(SITE) == PAGE


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_what_is_not_public_is_never_dialled(web, address):
    literal = f"http://[{address}]/" if ":" in address else f"http://{address}/"
    web.names = {"inner.example": [address], "mixed.example": [PUBLIC, address]}
    for url in (literal, "http://inner.example/", "http://mixed.example/"):
        web.replies["example.org/"] = moved(url)
        assert (web.page(url), web.page(SITE)) == (None, None)
    assert web.dialled == [(PUBLIC, 80)] * 4  # the first site's robots.txt, and its three redirects


def test_odd_numbers_and_other_schemes_are_neither_looked_up_nor_dialled(web):
    hosts = ["2130706433", "0x7f000001", "0x7F.1", "0177.0.0.1", "127.1", "127.0.0.1.", "0", "[fe80::1%25lo]", "[x", ""]
    others = ["file:///page.html", "ftp://example.org/", "example.org", f"{SITE}@127.0.0.1/", f"{SITE}:99999/"]
    assert {web.page(url) for url in [f"http://{host}/" for host in hosts] + others} == {None}
    assert web.looked_up == web.dialled == []


@settings(derandomize=True)
@given(st.one_of(st.ip_addresses(v=4), st.ip_addresses(network="10.0.0.0/8")))
def test_no_ipv6_form_makes_a_private_address_public(address):
    number = int(address)
    assert is_public(IPv6Address(0x64FF9B << 96 | number)) == is_public(address)
    assert not any(
        is_public(IPv6Address(form)) for form in (number, 0xFFFF << 32 | number, 0x2002 << 112 | number << 80)
    )


def test_a_name_that_turns_private_is_refused(web):
    answers = iter([[PUBLIC], ["127.0.0.1"]])
    assert Fetcher(lambda _: next(answers), web.connect).page(SITE) is None
    assert web.dialled == [(PUBLIC, 80)]


def test_robots_txt_is_under_the_same_guard(web):
    web.replies["example.org/robots.txt"] = moved("http://10.0.0.1/robots.txt")
    assert (web.page(SITE), web.dialled) == (None, [(PUBLIC, 80)])


def test_robots_txt_is_read_once_and_obeyed_after_redirects(web):
    rules = "\ufeffUser-agent: clickscape\nDisallow: /*secret\n\nUser-agent: *\nDisallow: /"
    web.replies["example.org/robots.txt"] = reply(rules, kind="text/plain")
    web.replies["other.example/"] = moved(f"{SITE}/a/secret")
    assert [web.page(url) for url in (SITE, f"{SITE}/secret", "http://other.example/")] == [PAGE, None, None]
    assert web.asked == ["example.org/robots.txt", "example.org/", "other.example/robots.txt", "other.example/"]


@pytest.mark.parametrize(("status", "expected"), [(404, PAGE), (429, None), (503, None)])
def test_a_missing_robots_txt_allows_and_a_failing_one_forbids(web, status, expected):
    web.replies["example.org/robots.txt"] = reply("", status)
    assert web.page(SITE) == expected


def test_redirects_are_capped(web):
    web.replies |= {f"example.org/{n}": moved(n - 1 or "/") for n in range(1, 7)}
    assert (web.page(f"{SITE}/5"), web.page(f"{SITE}/6")) == (PAGE, None)


def test_no_cookie_credential_or_proxy_is_used(web, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{web.server_port}")
    web.replies["example.org/in"] = moved("http://name:word@example.org/")
    assert web.page("http://name:word@example.org/in") == PAGE
    assert set(web.headers) == {"Host", "User-Agent", "Accept", "Accept-Encoding", "Connection"}
    assert web.asked == ["example.org/robots.txt", "example.org/in", "example.org/"]


@pytest.mark.parametrize(
    "answer", [reply(kind="application/pdf"), reply(status=500), reply(Content_Encoding="gzip"), b"nonsense", b""]
)
def test_what_is_not_a_page_gives_none(web, answer):
    web.replies["example.org/"] = answer
    assert web.page(SITE) is None


def test_size_is_capped_while_decompressing(web):
    web.replies["example.org/"] = reply(gzip.compress(b"a" * 40 * MAX_BYTES), Content_Encoding="gzip")
    tracemalloc.start()
    page, (_, peak) = web.page(SITE), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert page == "a" * MAX_BYTES
    assert peak < 10 * MAX_BYTES


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize("start", [b"HTTP/1.1 200 X\r\nEndless: ", reply()])
def test_a_server_that_drips_is_cut_off(web, monkeypatch, scheme, start):
    monkeypatch.setattr(fetcher, "MAX_SECONDS", 0.5)
    if scheme == "https":
        web.secure("example.org")
    web.replies["example.org/"], web.drips = start, "example.org/"
    assert web.page(f"{scheme}://example.org/") is None
    assert "example.org/" in web.asked


def test_a_lookup_that_hangs_is_given_up(web, monkeypatch):
    monkeypatch.setattr(fetcher, "MAX_SECONDS", 0.1)
    assert Fetcher(lambda _: web.over.wait(), web.connect).page(SITE) is None


@pytest.mark.parametrize(
    ("kind", "start", "encoding"),
    [
        ("text/html; charset=KOI8-R", "<meta charset=utf-8>", "koi8-r"),
        ("text/html", '<meta charset="windows-1251">', "cp1251"),
        ("text/html; charset=punycode", "", "utf-8"),
    ],
)
def test_the_declared_encoding_is_used(web, kind, start, encoding):
    web.replies["example.org/"] = reply(f"{start}Шахматы".encode(encoding), kind=kind)
    assert web.page(SITE) == f"{start}Шахматы"
