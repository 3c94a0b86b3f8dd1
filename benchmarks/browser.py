"""A real server and a real Chromium, for benchmarks and for browser tests."""

import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE, Popen

from playwright.sync_api import Browser, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = ["--disable-background-networking", "--disable-component-update", "--enable-unsafe-swiftshader"]
COMMAND = [sys.executable, "-c", "import sys; from clickscape.cli import main; sys.exit(main())"]


def start_server(workspace: Path, *options: Path | str, port: str = "0", apart: bool = False) -> tuple[Popen[str], str]:
    """`clickscape serve` and its address. `apart`, it leads a process group, which can be killed with its workers."""
    arguments = [*map(str, options), "--workspace", str(workspace), "--port", port, "--no-browser"]
    server = Popen(COMMAND + arguments, stdout=PIPE, text=True, start_new_session=apart)
    assert server.stdout is not None
    address = re.search(r"http://\S+(?=/)", server.stdout.readline())
    assert address, "The server did not start."
    return server, address[0]


@contextmanager
def serving(workspace: Path, *options: Path | str) -> Iterator[str]:
    """The address of a server on a free port."""
    server, address = start_server(workspace, *options)
    with server:
        try:
            yield address
        finally:
            server.terminate()


@contextmanager
def launched() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
