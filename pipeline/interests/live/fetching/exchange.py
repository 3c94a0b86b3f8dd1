"""One GET over a socket that is already connected, so that nothing here can look up a name or use a proxy."""

import socket
import ssl
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from threading import Timer

from urllib3.connection import HTTPConnection
from urllib3.util import Url

PORTS = {"http": 80, "https": 443}
AGENT = "Clickscape"
HEADERS = {"User-Agent": AGENT, "Accept": "text/html, */*;q=0.1", "Accept-Encoding": "gzip", "Connection": "close"}
MAX_BYTES = 1_000_000  # after decompression; a page has shown its topic long before


@dataclass(frozen=True)
class Answer:
    """`location` is a redirect's target. `body` is cut at MAX_BYTES, and empty unless it is of a wanted type."""

    status: int
    location: str | None
    charset: str | None
    body: bytes


def seconds_until(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError("out of time")
    return seconds


def host_of(url: Url) -> str:
    return (url.host or "").strip("[]")


def port_of(url: Url) -> int:
    return url.port or PORTS[str(url.scheme)]


def exchange(sock: socket.socket, url: Url, tls: ssl.SSLContext, types: tuple[str, ...], deadline: float) -> Answer:
    """`types` are the beginnings of the media types to read. The deadline is on the monotonic clock."""
    client = HTTPConnection(host_of(url), port_of(url), timeout=seconds_until(deadline))
    with _cut_off(sock, deadline), closing(client):
        client.sock = tls.wrap_socket(sock, server_hostname=client.host) if url.scheme == "https" else sock
        client.request("GET", url.request_uri, headers={"Host": url.netloc or "", **HEADERS}, preload_content=False)
        with client.getresponse() as response:
            kind = Message()
            kind["Content-Type"] = response.headers.get("Content-Type", "")
            wanted = response.status == 200 and kind.get_content_type().startswith(types)
            body = response.read(MAX_BYTES) if wanted else b""
    seconds_until(deadline)  # an answer that was cut off can look complete
    return Answer(response.status, response.get_redirect_location() or None, kind.get_content_charset(), body)


@contextmanager
def _cut_off(sock: socket.socket, deadline: float) -> Iterator[None]:
    """A socket's own timeout starts anew with each byte, so a server that drips would never meet it."""
    with sock.dup() as twin:  # TLS takes the original's descriptor away

        def cut() -> None:
            with suppress(OSError):
                twin.shutdown(socket.SHUT_RDWR)

        timer = Timer(seconds_until(deadline), cut)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
