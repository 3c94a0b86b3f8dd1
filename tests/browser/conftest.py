"""A real server and a real Chromium. Any console error or outside request fails the test."""

import os
import re
import shutil
from contextlib import ExitStack, contextmanager
from functools import partial

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import CHROMIUM
from clickscape.pipeline.analysis import Analysis, Need
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.sample_data import write_simulation
from tests.browser.flags import FLAGS
from tests.browser.lasting_tab import LastingTab
from tests.browser.servers import serving
from tests.browser.steps import WATCH_FETCHES

PATIENCE = 90_000  # milliseconds; only a test that fails waits this long
VIEWPORT = {"width": 1440, "height": 900}
HEADLESS_SHELL = shutil.which("chromium-headless-shell")  # the same engine, with no window around the page to draw
OWN_ADDRESS = re.compile(r"(http://127\.0\.0\.1:\d+)|blob:|data:")

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def serve():
    return serving


@pytest.fixture(scope="session")
def _common_folder(tmp_path_factory, worker_id):
    """The same folder for all parallel workers, so that the first to need something makes it for the rest."""
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


@pytest.fixture(scope="session")
def site_log(_common_folder):
    log = _common_folder / "site.parquet"
    with FileLock(_common_folder / "site.lock"):
        if not log.exists():
            write_simulation(log, visitors=900)
    return log


@pytest.fixture(scope="session")
def analysed(site_log, _common_folder):
    """A workspace that has the log's default results. It is only to be copied."""
    folder = _common_folder / "analysed"
    with FileLock(_common_folder / "analysed.lock"):
        if not folder.exists():
            _analyse(site_log, scratch := _common_folder / "analysing")
            shutil.copytree(scratch, folder)  # the original's databases stay open, and can change under a copy
    return folder


def _analyse(site_log, folder):
    workspace = Workspace(folder)
    analysis = Analysis.of_dataset(workspace, workspace.add([site_log], Choices()).id, Settings())
    analysis.redacted().work.do(set(Need) - {Need.MODELS, Need.LABELS})


@pytest.fixture(scope="session")
def copy_analysed(analysed, tmp_path_factory):
    """A function that gives a new workspace with the log's default results."""
    return lambda: shutil.copytree(analysed, tmp_path_factory.mktemp("workspace") / "copy")


@pytest.fixture(scope="module")
def workspace(copy_analysed):
    """Each module has its own, so that what one writes is not seen by the next."""
    return copy_analysed()


@pytest.fixture(scope="module")
def address(chromium, site_log, workspace):
    with serving(workspace, site_log) as found:
        yield found


@pytest.fixture(scope="session")
def chromium(_caching_context):
    return _caching_context.browser


@pytest.fixture(scope="session")
def _caching_context(tmp_path_factory):
    """Only a context with a profile on disk keeps compiled scripts, which saves seconds at each page load."""
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need Chromium on PATH.")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch_persistent_context(
            tmp_path_factory.mktemp("profile"),
            executable_path=HEADLESS_SHELL or CHROMIUM,
            args=FLAGS,
            viewport=VIEWPORT,
            reduced_motion="reduce",
        ) as context,
    ):
        context.set_default_timeout(PATIENCE)
        context.add_init_script(WATCH_FETCHES)
        yield context


@pytest.fixture(scope="session")
def _lasting_tab(_caching_context):
    return LastingTab(_caching_context, VIEWPORT)


@pytest.fixture
def visit(_caching_context, _lasting_tab, address):
    """A function that opens a path and gives the tab. Prefer it to `page`, which costs seconds more.

    The tab outlives the test, so it takes no listeners, scripts or routes.
    """
    faults = []
    with _watched(_caching_context, _lasting_tab, faults):
        yield partial(_lasting_tab.visit, address)
        _lasting_tab.put_away(address)
    assert faults == []


@pytest.fixture
def page(_caching_context, _lasting_tab):
    """A new tab, without cookies or storage. Add scripts and listeners to it, since its context outlives the test."""
    faults = []
    with _watched(_caching_context, _lasting_tab, faults):
        yield _caching_context.new_page()
    assert faults == []


@pytest.fixture
def failing_page(_caching_context, _lasting_tab):
    """The same for a test that makes requests fail, which are console errors."""
    with _watched(_caching_context, _lasting_tab, []):
        yield _caching_context.new_page()


@contextmanager
def _watched(context, lasting, faults):
    origins = set()

    def check_request(sent):
        if not (own := OWN_ADDRESS.match(sent.url)):
            faults.append(sent.url)
        elif own[1]:
            origins.add(own[1])

    listeners = {
        "console": lambda message: message.type == "error" and faults.append(message.text),
        "weberror": lambda error: faults.append(str(error.error)),
        "request": check_request,
    }
    with ExitStack() as stack:
        for event, listener in listeners.items():
            context.on(event, listener)
            stack.callback(context.remove_listener, event, listener)
        stack.callback(_reset, context, lasting, origins)
        yield


def _reset(context, lasting, origins):
    blank, *tabs = context.pages  # Chromium would end with its last tab
    for tab in tabs:
        if tab is not lasting.page:
            tab.close()
    context.unroute_all()
    context.set_offline(False)
    context.clear_permissions()
    context.clear_cookies()
    devtools = context.new_cdp_session(blank)
    for origin in origins:
        devtools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "local_storage,indexeddb"})
    devtools.detach()
