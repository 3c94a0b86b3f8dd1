"""The main journey in the system's Firefox. It needs `pip install marionette_driver`, Mozilla's own driver."""

import shutil
import socket

import pytest

from tests.browser.servers import serving
from tests.browser.steps import ANSWERED, DRAWN, WATCH_FETCHES

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = [pytest.mark.thorough, pytest.mark.skipif(FIREFOX is None, reason="It needs Firefox on PATH.")]

PATIENCE = 90  # seconds
PAGES = ("Funnel", "Segments", "Trends", "Compare", "Interests", "Robots", "Events", "Labels", "Report", "Data")
WATCH_ERRORS = """window.faults = [];
addEventListener("error", ({ message }) => faults.push(message));
addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));
console.error = (...words) => faults.push(words.join(" "));"""
DROP = """const dataTransfer = new DataTransfer();
dataTransfer.items.add(new File([arguments[0]], "log.csv"));
document.getElementById("drop-log").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));"""


@pytest.fixture
def firefox(tmp_path):
    """Whatever it asks of a host other than loopback goes to a proxy that never answers."""
    marionette = pytest.importorskip("marionette_driver.marionette")
    with socket.create_server(("127.0.0.1", 0)) as dead_end:
        proxy = {"type": 1, "failover_direct": False, "allow_bypass": False}
        for scheme in ("http", "ssl"):
            proxy |= {scheme: "127.0.0.1", f"{scheme}_port": dead_end.getsockname()[1]}
        prefs = {f"network.proxy.{name}": value for name, value in proxy.items()}
        prefs |= {"network.dns.disabled": True, "browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        driver = marionette.Marionette(
            bin=FIREFOX, port=port, headless=True, prefs=prefs, gecko_log=str(tmp_path / "gecko.log")
        )
        try:
            driver.start_session()
            driver.set_window_rect(width=1440, height=1000)
            driver.timeout.implicit = PATIENCE
            yield driver
        finally:
            driver.cleanup()


def test_from_the_map_to_a_visit_and_on_to_a_new_log(firefox, site_log, workspace, tmp_path):
    from marionette_driver import Wait

    def run(script, *arguments):
        return firefox.execute_script(script, arguments, sandbox=None)

    def until(condition):
        Wait(firefox, PATIENCE).until(lambda _: run(f"return Boolean({condition})"), message=condition)

    def settle(css):
        for _ in range(3):
            until(f"document.querySelector({css!r}) && {ANSWERED} && {DRAWN}")

    def find(css):
        return firefox.find_element("css selector", css)

    def click(words, within="*"):
        firefox.find_element("xpath", f"//{within}//*[normalize-space() = '{words}']").click()

    with serving(workspace, site_log) as address:
        firefox.navigate(address)
        run(WATCH_ERRORS + WATCH_FETCHES)
        settle("#map .legendtext")
        find(".control-k input").click()
        click("4", "*[@role='listbox']")
        until("document.querySelectorAll('#map .legendtext').length == 4")
        settle(".card")

        drag = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        for number, (x, y) in enumerate([(-380, -150), (0, -140), (0, 150), (-380, 150), (-380, -130)]):
            drag.pointer_move(x, y, duration=50, origin=find("#map .nsewdrag"))
            if not number:
                drag.pointer_down()
        drag.pointer_up().perform()
        settle(".selection")
        click("Explain in full")
        settle(".sankey-link")
        find("a[href*='group.csv']").click()
        Wait(firefox, PATIENCE).until(lambda _: any(b"cluster_name" in f.read_bytes() for f in tmp_path.glob("*.csv")))

        click("Outliers", "nav")
        settle(".ag-cell a")
        visitor = find(".ag-cell a").text
        find(".ag-cell a").click()
        settle(".timeline")
        assert visitor in find("h1").text
        for name in PAGES:
            heading = find("h1").text
            click(name, "nav")
            until(f"(document.querySelector('h1')?.textContent ?? {heading!r}) != {heading!r}")
            settle("h1")
            assert not run("return document.querySelector('#page > .state')")
        assert run("return faults") == []

        run(DROP, "visitor,time,url\na,2024-01-01 10:00,/\na,soon,/\n")
        click("Import", "button")
        until("location.pathname == '/data' && document.body.textContent.includes('Unreadable time')")
