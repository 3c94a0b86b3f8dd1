"""Follows a URL to its HTML, as far as robots.txt and the guard on addresses allow."""

import logging
import re
import socket
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from threading import Lock
from urllib.parse import urljoin

import webencodings
from cachetools import TTLCache
from protego import Protego
from urllib3.exceptions import HTTPError
from urllib3.util import Url, parse_url

from clickscape.pipeline.interests.live.fetching.exchange import (
    AGENT,
    PORTS,
    Response,
    exchange,
    host_of,
    port_of,
    seconds_until,
)
from clickscape.pipeline.interests.live.fetching.public_hosts import Refused, Resolver, look_up, public_addresses

Transport = Callable[[tuple[str, int], float], socket.socket]

HTML, ANY = ("text/html", "application/xhtml+xml"), ("",)
MAX_SECONDS = 10.0  # for a page in all: lookups, robots.txt and redirects too
CONNECT_SECONDS = 3.0  # leaves time to try a host's next address
MAX_REDIRECTS = 5
ROBOTS_SITES, ROBOTS_SECONDS = 256, 3600
META_CHARSET = re.compile(rb"<meta[^>]+charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
META_BYTES = 1024  # HTML must declare its encoding within these

log = logging.getLogger(__name__)


class Fetcher:
    """Fetches public web pages. Threads may share one.

    `resolve` gives a name's IP addresses, and `connect` a socket to (address, port).
    """

    def __init__(self, resolve: Resolver = look_up, connect: Transport = socket.create_connection) -> None:
        self.resolve, self.connect = resolve, connect
        self.tls = ssl.create_default_context()
        self._robots: TTLCache[str, Protego] = TTLCache(ROBOTS_SITES, ROBOTS_SECONDS)
        self._lock = Lock()

    def page(self, url: str) -> str | None:
        """Return the page's HTML, or None if the fetch is refused or fails."""
        try:
            response = self._follow(url, HTML, time.monotonic() + MAX_SECONDS, self._obey_robots)
        except (Refused, OSError, ValueError, HTTPError, HTTPException) as error:
            log.debug("Not fetched: %s", error)
            return None
        return _decode(response) or None

    def _follow(
        self, link: str, types: tuple[str, ...], deadline: float, check: Callable[[Url, float], None] | None = None
    ) -> Response:
        for _ in range(MAX_REDIRECTS + 1):
            url = parse_url(link)._replace(auth=None, fragment=None)
            if url.scheme not in PORTS or not url.host:
                raise Refused("not a web address")
            if check:
                check(url, deadline)
            with self._open(url, deadline) as sock:
                response = exchange(sock, url, self.tls, types, deadline)
            if response.location is None:
                return response
            link = urljoin(url.url, response.location)
        raise Refused("too many redirects")

    def _open(self, url: Url, deadline: float) -> socket.socket:
        """Connects to a checked address and never to the name, whose next lookup could give another."""
        for address in public_addresses(host_of(url), self.resolve, seconds_until(deadline)):
            seconds = min(CONNECT_SECONDS, seconds_until(deadline))
            with suppress(OSError):
                sock = self.connect((address, port_of(url)), seconds)
                sock.settimeout(MAX_SECONDS)
                return sock
        raise ConnectionError(f"{url.host} does not answer")

    def _obey_robots(self, url: Url, deadline: float) -> None:
        site = f"{url.scheme}://{url.netloc}"
        with self._lock:
            rules = self._robots.get(site)
        if rules is None:
            rules = _rules(self._follow(f"{site}/robots.txt", ANY, deadline))
            with self._lock:
                self._robots[site] = rules
        if not rules.can_fetch(url.url, AGENT):
            raise Refused(f"robots.txt of {site} forbids it")


def _rules(response: Response) -> Protego:
    """A site without the file allows everything, and one that is failing or busy allows nothing (RFC 9309)."""
    if response.status == 429 or response.status >= 500:
        return Protego.parse("User-agent: *\nDisallow: /")
    return Protego.parse(response.body.decode("utf-8-sig", "replace"))


def _decode(response: Response) -> str:
    meta = META_CHARSET.search(response.body[:META_BYTES])
    declared = webencodings.lookup(response.charset or "") or (meta and webencodings.lookup(meta[1].decode()))
    return webencodings.decode(response.body, declared or webencodings.UTF8)[0]
