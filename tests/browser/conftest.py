"""A real server and a real Chromium. Any console error or outside request fails the test."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHROMIUM, launched, serving
from clickscape.pipeline.analysis.interests import for_profiles
from clickscape.pipeline.analysis.results import NEEDS
from clickscape.pipeline.engine.scheduling import complete
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.interests.profiles.stages import site_pages
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.sample_data import write_simulation

PATIENCE = 45_000

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def serve():
    return serving


@pytest.fixture(scope="session")
def site_log(tmp_path_factory):
    log = tmp_path_factory.mktemp("site") / "site.parquet"
    write_simulation(log, visitors=900)
    return log


@pytest.fixture(scope="session")
def analysed(site_log, tmp_path_factory):
    """A workspace that has the log's default results."""
    workspace = Workspace(tmp_path_factory.mktemp("analysed"))
    complete(for_profiles(workspace.run(workspace.add([site_log], Choices()).id, Settings())), [*NEEDS, site_pages])
    return workspace.folder


@pytest.fixture(scope="module")
def address(chromium, site_log, analysed, tmp_path_factory):
    """Each module has a workspace of its own, so that what one writes is not seen by the next."""
    with serving(shutil.copytree(analysed, tmp_path_factory.mktemp("workspace") / "copy"), site_log) as found:
        yield found


@pytest.fixture(scope="session")
def chromium():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need Chromium on PATH.")
    with launched() as browser:
        yield browser


@pytest.fixture
def page(chromium):
    faults = []
    with chromium.new_context(viewport={"width": 1440, "height": 900}, reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE)
        context.on("console", lambda message: message.type == "error" and faults.append(message.text))
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on(
            "request", lambda sent: re.match("http://127.0.0.1:|blob:|data:", sent.url) or faults.append(sent.url)
        )
        yield context.new_page()
    assert faults == []
