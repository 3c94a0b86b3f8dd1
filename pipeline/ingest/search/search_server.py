"""Requests to Elasticsearch or OpenSearch, in plain HTTP so that one client serves both."""

import json
import os
import re
from base64 import b64encode
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote

import urllib3

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.columns.decimals import with_decimals_quoted

USER, PASSWORD, API_KEY, CA_FILE = (f"CLICKSCAPE_SEARCH_{name}" for name in ("USER", "PASSWORD", "API_KEY", "CA_FILE"))
ADDRESS = re.compile(r"(?P<root>https?://[^/?#\s]+(?:/[^/?#\s]+)*)/(?P<index>[^/?#\s]+)/?")
CONNECT_SECONDS, READ_SECONDS = 5, 60  # a page of a cold index can take most of a minute
RETRIES, BACKOFF_SECONDS = 5, 0.5  # waits of 0, 1, 2, 4 and 8 seconds outlast a burst of load
BUSY = (429, *range(500, 600))


class SearchServer:
    """The server of one index. Messages never quote its answers, which could echo a credential."""

    def __init__(self, address: str) -> None:
        if "@" in address:
            raise InputError(f"The index's address must hold no credentials. Set {USER} and {PASSWORD} instead.")
        if not (parts := ADDRESS.fullmatch(address)):
            raise InputError("Write the index's address as http(s)://HOST:PORT/INDEX, with nothing after it.")
        self.root, self.index = parts["root"], unquote(parts["index"])
        self.index_path = quote(self.index, safe="*,")
        self.pool = urllib3.PoolManager(
            headers=_authorization(),
            ca_certs=os.environ.get(CA_FILE) or None,
            timeout=urllib3.Timeout(connect=CONNECT_SECONDS, read=READ_SECONDS),
            retries=urllib3.Retry(
                total=RETRIES,
                connect=1,
                other=0,
                allowed_methods=("GET", "POST"),
                status_forcelist=BUSY,
                backoff_factor=BACKOFF_SECONDS,
                raise_on_status=False,
                respect_retry_after_header=False,
            ),
        )

    def request(self, path: str, expected: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
        """Return the JSON answer to a GET, or to a POST of `body`. It must have the key `expected`."""
        try:
            response = self.pool.request("POST" if body else "GET", f"{self.root}/{path}", json=body, redirect=False)
        except urllib3.exceptions.HTTPError as error:
            raise InputError(self._failure(error)) from None
        if response.status != 200:
            raise InputError(self._refusal(response.status, path))
        with suppress(ValueError):
            if isinstance(answer := json.loads(with_decimals_quoted(response.data)), dict) and expected in answer:
                return answer
        raise InputError(f"{self.root} does not answer like Elasticsearch or OpenSearch. Check the address.")

    def clear_scroll(self, scroll: str) -> None:
        """Free a scroll on the server. It is tried only once, as a scroll also expires by itself."""
        with suppress(urllib3.exceptions.HTTPError):
            self.pool.request(
                "DELETE",
                f"{self.root}/_search/scroll",
                json={"scroll_id": [scroll]},
                redirect=False,
                retries=False,
                timeout=CONNECT_SECONDS,
            )

    def _failure(self, error: Exception) -> str:
        reason = getattr(error, "reason", error)
        if isinstance(reason, urllib3.exceptions.SSLError):
            return f"No trusted connection to {self.root} can be made. Check that it speaks https, and check {CA_FILE}."
        if isinstance(reason, urllib3.exceptions.ReadTimeoutError):
            return f"{self.root} keeps timing out. Try again later."
        return f"{self.root} cannot be reached. Check the address, and that the server is running."

    def _refusal(self, status: int, path: str) -> str:
        if status in (401, 403):
            return f"{self.root} refused access to {self.index}. Check {USER} and {PASSWORD}, or {API_KEY}."
        if status == 404 and path.startswith(f"{self.index_path}/"):
            return f"{self.root} has no index {self.index}. Check its name."
        if 300 <= status < 400:
            return f"{self.root} redirects elsewhere, and credentials are not sent on. Give the final address."
        advice = "Try again later." if status in BUSY else "The server's log says why."
        return f"{self.root} answered {status} while {self.index} was being read. {advice}"


def _authorization() -> dict[str, str]:
    if key := os.environ.get(API_KEY, "").strip():
        if not re.fullmatch(r"[!-~]+", key):  # http.client would quote it in its own error
            raise InputError(f"{API_KEY} must be the encoded key, on one line.")
        return {"Authorization": f"ApiKey {key}"}
    if user := os.environ.get(USER):
        pair = os.fsencode(f"{user}:{os.environ.get(PASSWORD, '')}")
        return {"Authorization": f"Basic {b64encode(pair).decode()}"}
    return {}
