"""Fetch an ontology's dump over HTTP."""

import time
from http.client import HTTPException, HTTPResponse
from pathlib import Path, PurePosixPath
from urllib import request
from urllib.error import HTTPError
from urllib.parse import urlsplit

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.files.unpack import CHUNK
from clickscape.pipeline.ingest.table import File
from clickscape.pipeline.progress import Progress

LARGEST = 1_000_000_000  # bytes; over five times Curlie's archive
SILENCE_SECONDS = 30  # to connect, and between two packets
TOTAL_SECONDS = 2 * 3600  # Curlie's archive at 25 kB/s; stops a server that only drips
BY_HAND = "You can also fetch the file in a browser, and give it to `clickscape ontology import`."


def download(url: str, scratch: Path, progress: Progress) -> File:
    """Download a URL into `scratch`. The file is named after the last redirect, but is not saved under that name."""
    path = scratch / "download"
    if not url.lower().startswith(("http://", "https://")):
        raise InputError(f"{url} is not an http or https URL. For a file, use `clickscape ontology import`.")
    try:
        with _opener().open(url, timeout=SILENCE_SECONDS) as response:
            _save(response, path, progress)
            final = urlsplit(response.url)
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"{url} cannot be downloaded: {_cause(error)}. {BY_HAND}") from error
    return File(PurePosixPath(final.path).name or str(final.hostname), path, scratch)


def _opener() -> request.OpenerDirector:
    """Return an opener that, unlike urllib's own, speaks only HTTP and HTTPS, wherever a redirect points."""
    opener = request.OpenerDirector()
    opener.addheaders = [("User-Agent", "Clickscape")]
    for handler in (
        request.ProxyHandler,
        request.HTTPHandler,
        request.HTTPSHandler,
        request.UnknownHandler,
        request.HTTPRedirectHandler,
        request.HTTPDefaultErrorHandler,
        request.HTTPErrorProcessor,
    ):
        opener.add_handler(handler())
    return opener


def _save(response: HTTPResponse, path: Path, progress: Progress) -> None:
    promised, deadline = response.length or 0, time.monotonic() + TOTAL_SECONDS
    with path.open("wb") as saved:
        while chunk := response.read1(CHUNK):
            saved.write(chunk)
            if max(saved.tell(), promised) > LARGEST:
                raise ValueError(f"it is larger than {LARGEST / 1e6:,.0f} MB")
            if time.monotonic() > deadline:
                raise TimeoutError
            progress(saved.tell() / promised if promised else 0)
        if saved.tell() < promised:
            raise ValueError(f"the connection ended after {saved.tell():,} of {promised:,} bytes")


def _cause(error: Exception) -> str:
    if isinstance(error, HTTPError):
        error.close()
        return (
            "its redirects lead to no file" if error.code < 400 else f"the server answered {error.code} {error.reason}"
        )
    cause = getattr(error, "reason", error)
    if isinstance(cause, TimeoutError):
        return "the server took too long"
    return getattr(cause, "strerror", None) or str(cause).strip()
