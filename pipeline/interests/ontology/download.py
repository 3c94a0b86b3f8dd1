"""Fetch an ontology's dump over HTTP, or an encoder from Hugging Face."""

import os
import re
import threading
import time
from http.client import HTTPException, HTTPResponse
from pathlib import Path, PurePosixPath
from typing import Any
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


def download_encoder(name: str, progress: Progress) -> None:
    """Put a model's files in Hugging Face's cache, where `Encoder` finds them. It needs the extra `embeddings`."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    from clickscape.pipeline.interests.classifier.encoder import MODEL_FILES, TOKENIZER_FILE

    class Reporting(tqdm):
        """The hub's client tells its progress only to a progress bar."""

        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            self.total, self.n, self.disable = total, initial, True

        def update(self, n: Any = 1) -> None:
            self.n += n
            progress(self.n / self.total if self.total else 0)

    tqdm.set_lock(threading.RLock())  # its own lock is a semaphore, which a killed worker would leak
    try:
        hf_hub_download(name, TOKENIZER_FILE)  # too small to be worth a bar
        hf_hub_download(name, MODEL_FILES[0], tqdm_class=Reporting)
    except Exception as error:  # the hub's client raises its own, its transport's and the system's
        raise InputError(f"{name} cannot be downloaded from Hugging Face: {_hub_cause(error)}.") from error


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


def _hub_cause(error: BaseException) -> str:
    while error.__cause__ and not hasattr(error, "response"):
        error = error.__cause__
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"the server answered {status}"
    return re.sub(r"^\[Errno -?\d+\] ", "", str(error)).partition("\n")[0].rstrip(".") or "the connection failed"
