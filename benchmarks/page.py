"""The dashboard in Chromium, from a click to the paint that answers it."""

import time
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pandas as pd
from playwright.sync_api import Page

from benchmarks.bench import Bench
from benchmarks.browser import launched, serving

SETTLE_MILLISECONDS = 700
# What is done, and what must then be on the screen, as JavaScript. `n` is the number of the round.
VIEWS = {
    "A new k": ("set({k: 6 + n})", "all('#map .legendtext').length == 6 + n"),
    "A lasso": ("set({lasso: `0,0,99,0,99,99,${n},99`})", "one('.selection') && one('#map .shapelayer path')"),
    "A cluster’s page": ("open('/cluster', {group: n})", "one('.sankey-link')"),
    "A split": ("set({split: n})", "one('.leaf')"),
    "A comparison": ("open('/compare', {a: n, b: n + 1})", "one('.side-head') && all('.sankey').length == 2"),
    "The outliers": ("open('/outliers')", "one('.ag-row a')"),
    "A visitor": ("all('.ag-row a')[n].click()", "one('.timeline')"),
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
        if (performance.now() - began > 60000) throw new Error("The view never came.");
        await frame();
    }
    await frame();
    return (performance.now() - began) / 1000;
}"""


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    logs: dict[str, list[Path]] = {"Demo": []}
    if bench.data:
        logs["Real shop"] = [bench.data / "events" / "ga4_store_2020.parquet"]
    with launched() as chromium:
        columns = {
            name: _seconds(bench, chromium.new_page(viewport={"width": 1440, "height": 900}), files)
            for name, files in logs.items()
        }
    table = pd.DataFrame(columns).map("{:.2f}".format).reset_index(names="Seconds for")
    return {f"The dashboard, without a graphics card: median of {bench.repeats}": table}


def _seconds(bench: Bench, page: Page, files: list[Path]) -> pd.Series:
    began = time.perf_counter()
    with serving(Path(mkdtemp(dir=bench.scratch)), *files) as address:
        page.goto(address)
        page.locator("#map .legendtext").first.wait_for(timeout=120_000)
        first = time.perf_counter() - began
        rounds = [[_timed(page, *view, number) for view in VIEWS.values()] for number in range(bench.repeats)]
        page.close()
    return pd.Series(
        [first, *np.median(rounds, axis=0)], ["The command to the first map, in an empty workspace", *VIEWS]
    )


def _timed(page: Page, action: str, condition: str, number: int) -> float:
    page.wait_for_timeout(SETTLE_MILLISECONDS)
    return page.evaluate(TIMER.replace("ACTION", action).replace("CONDITION", condition), number)
