"""A real server and a real Chromium, for benchmarks and for browser tests."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = ["--disable-background-networking", "--disable-component-update", "--enable-unsafe-swiftshader"]
COMMAND = [sys.executable, "-c", "import sys; from clickscape.dashboard.cli import main; sys.exit(main())"]


@contextmanager
def serving(workspace: Path, *options: Path | str) -> Iterator[str]:
    """The address of `clickscape serve`, on a free port."""
    arguments = [*map(str, options), "--workspace", str(workspace), "--port", "0", "--no-browser"]
    with subprocess.Popen(COMMAND + arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield re.findall(r"http://\S+(?=/)", server.stdout.readline())[0]
        finally:
            server.terminate()


@contextmanager
def launched() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
