"""The dashboard in Chromium, from a click to the paint that answers it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Page, Request

from benchmarks.bench import Bench
from benchmarks.browser import launched, serving
from clickscape.sample_data.simulator import DEMO_SITE

SETTLE_MILLISECONDS = 700
PATIENCE_MILLISECONDS = 600_000
CALLBACKS = "/_dash-update-component"
# What is done, and what must then be on the screen, as JavaScript. `n` is the number of the round.
VIEWS = {
    "A new k": ("set({k: 6 + n})", "all('#map .legendtext').length == 6 + n"),
    "A lasso": ("set({lasso: `0,0,99,0,99,99,${n},99`})", "one('.selection') && one('#map .shapelayer path')"),
    "A cluster’s page": ("open('/cluster', {group: n})", "one('.sankey-link')"),
    "A split": ("set({split: `${n}.0`})", "one('.tree .tree, .tree li > .empty')"),
    "A comparison": ("open('/compare', {a: n, b: n + 1})", "one('.side-head') && all('.sankey').length == 2"),
    "The outliers": ("open('/outliers')", "one('.ag-row a')"),
    "A visitor": ("all('.ag-row a')[n].click()", "one('.timeline')"),
}
PAGES = {
    "Events": ("open('/events')", "one('#event-map .legendtext')"),
    "Labels": ("open('/labels')", "one('#label-map .legendtext')"),
    "Models": ("open('/models')", "one('h1') && !one('#label-map')"),
    "Interests": ("open('/interests')", "one('.lens') && (one('.topics .slice') || one('.nothing'))"),
    "Connections": ("open('/connections')", "one('h1') && !one('.lens')"),
    "Data": ("open('/data')", "one('#event-edits .ag-row') && one('#data-lengths .point')"),
    "Back to the map": ("open('/')", "one('#map .legendtext')"),
}
TIMER = """async (n) => {
    const one = (css) => document.querySelector(css), all = (css) => document.querySelectorAll(css);
    const frame = () => new Promise(requestAnimationFrame);
    const open = (path, query = {}) => {
        history.pushState({}, "", `${path}?${new URLSearchParams(query)}`);
        dispatchEvent(new CustomEvent("_dashprivate_pushstate"));
    };
    const set = (query) => open(location.pathname, [...new URLSearchParams(location.search), ...Object.entries(query)]);
    const began = performance.now();
    ACTION;
    while (!(CONDITION)) {
        if (performance.now() - began > 300000) throw new Error("The view never came.");
        await frame();
    }
    await frame();
    return (performance.now() - began) / 1000;
}"""


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    logs: dict[str, list[Path]] = {"Demo": []}
    if bench.data:
        logs["Real shop"] = [bench.data / "events" / "ga4_store_2020.parquet"]
    logs[f"{bench.largest:,} simulated visitors"] = [bench.simulated(DEMO_SITE, 0, bench.largest)[0]]
    with launched() as chromium:
        columns = {name: _figures(bench, chromium, files) for name, files in logs.items()}
    table = pd.DataFrame(columns).map("{:.2f}".format).reset_index(names="Seconds for")
    return {f"The dashboard, without a graphics card: median of {bench.repeats}": table}


@contextmanager
def at_the_map(chromium: Browser, workspace: Path, files: list[Path]) -> Iterator[Page]:
    """A new server, and a new tab that shows its map."""
    with serving(workspace, *files) as address, chromium.new_page(viewport={"width": 1440, "height": 900}) as page:
        page.goto(address)
        page.locator("#map .legendtext").first.wait_for(timeout=PATIENCE_MILLISECONDS)
        yield page


def timed(page: Page, action: str, condition: str, number: int) -> float:
    page.wait_for_timeout(SETTLE_MILLISECONDS)
    return page.evaluate(TIMER.replace("ACTION", action).replace("CONDITION", condition), number)


def _figures(bench: Bench, chromium: Browser, files: list[Path]) -> pd.Series:
    workspace, began = Path(mkdtemp(dir=bench.scratch)), time.perf_counter()
    with at_the_map(chromium, workspace, files) as page:
        first, requests = time.perf_counter() - began, list[Request]()
        page.on("requestfinished", lambda request: requests.append(request))
        for view in PAGES.values():  # so that their results are stored
            timed(page, *view, 0)
        views = VIEWS | PAGES
        rounds = [[timed(page, *view, number) for view in views.values()] for number in range(bench.repeats)]
        sizes = [request.sizes() for request in list(requests) if CALLBACKS in request.url]
    return pd.Series(
        {
            "The command to the first map, in an empty workspace": first,
            "A restart, from the command to the map": np.median(
                [_restart(chromium, workspace, files) for _ in range(bench.repeats)]
            ),
            **dict(zip(views, np.median(rounds, axis=0), strict=True)),
            "The largest callback, in MB": max(max(n["requestBodySize"], n["responseBodySize"]) for n in sizes) / 1e6,
        }
    )


def _restart(chromium: Browser, workspace: Path, files: list[Path]) -> float:
    began = time.perf_counter()
    with at_the_map(chromium, workspace, files):
        return time.perf_counter() - began
