"""One GET over a socket that is already connected, so that nothing here can look up a name or use a proxy."""

import socket
import ssl
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from email.message import Message

from urllib3.connection import HTTPConnection
from urllib3.util import Url

from clickscape.pipeline.timers import if_slower_than

PORTS = {"http": 80, "https": 443}
AGENT = "Clickscape"
HEADERS = {"User-Agent": AGENT, "Accept": "text/html, */*;q=0.1", "Accept-Encoding": "gzip", "Connection": "close"}
MAX_BYTES = 1_000_000  # after decompression; a page has shown its topic long before


@dataclass(frozen=True)
class Response:
    """An HTTP response. `location` is a redirect's target. `body` is cut at MAX_BYTES, and empty unless wanted."""

    status: int
    location: str | None
    charset: str | None
    body: bytes


def seconds_until(deadline: float) -> float:
    """Return the seconds left until a deadline on the monotonic clock, or raise TimeoutError if none are."""
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError("out of time")
    return seconds


def host_of(url: Url) -> str:
    return (url.host or "").strip("[]")


def port_of(url: Url) -> int:
    return url.port or PORTS[str(url.scheme)]


def exchange(sock: socket.socket, url: Url, tls: ssl.SSLContext, types: tuple[str, ...], deadline: float) -> Response:
    """Send one GET, and read the body if its media type starts with one of `types`. The deadline is monotonic."""
    client = HTTPConnection(host_of(url), port_of(url), timeout=seconds_until(deadline))
    with _shut_down_at(sock, deadline), closing(client):
        client.sock = tls.wrap_socket(sock, server_hostname=client.host) if url.scheme == "https" else sock
        client.request("GET", url.request_uri, headers={"Host": url.netloc or "", **HEADERS}, preload_content=False)
        with client.getresponse() as response:
            kind = Message()
            kind["Content-Type"] = response.headers.get("Content-Type", "")
            wanted = response.status == 200 and kind.get_content_type().startswith(types)
            body = response.read(MAX_BYTES) if wanted else b""
    seconds_until(deadline)  # an answer that was cut off can look complete
    return Response(response.status, response.get_redirect_location() or None, kind.get_content_charset(), body)


@contextmanager
def _shut_down_at(sock: socket.socket, deadline: float) -> Iterator[None]:
    """Shut the socket down at the deadline. Its own timeout restarts with each byte, so a slow server evades it."""
    with sock.dup() as duplicate:  # TLS takes the original's descriptor away

        def shut_down() -> None:
            with suppress(OSError):
                duplicate.shutdown(socket.SHUT_RDWR)

        with if_slower_than(seconds_until(deadline), shut_down):
            yield
