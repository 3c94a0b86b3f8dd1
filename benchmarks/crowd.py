"""Ten simulated people browse while an eleventh waits for a slow model.

They replay the callbacks that Chromium sent for each kind of view, with other values in the address.
"""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import mkdtemp
from threading import Event
from typing import Any
from urllib.parse import urlencode, urljoin

import numpy as np
import pandas as pd
import urllib3
from playwright.sync_api import Page, Request

from benchmarks.bench import Bench
from benchmarks.browser import launched
from benchmarks.page import CALLBACKS, PAGES, SETTLE_MILLISECONDS, VIEWS, at_the_map, timed
from clickscape.dashboard.shell import POLL_MILLISECONDS
from clickscape.sample_data.simulator import DEMO_SITE

PEOPLE = 10
THINKING = (1, 3)  # seconds between a view's last answer and the next click
LONGEST = 60  # seconds of browsing, unless the job ends sooner
SLOW_JOB = "?model=NN&size=300"
FAILURES = (rb"This can\u2019t be", b"sendNotifications")  # a page that says so, or a notice
KS = (4, 13)  # from, and up to
LASSO_CORNERS = 48
# What each kind of view puts in the address, given a source of chance, and the ids and places of the map's dots.
QUERIES: dict[str, Callable[[np.random.Generator, np.ndarray, np.ndarray], dict[str, object]]] = {
    "A new k": lambda rng, ids, dots: {"k": rng.integers(*KS)},
    "A lasso": lambda rng, ids, dots: {"lasso": _lasso(rng, dots)},
    "A cluster’s page": lambda rng, ids, dots: {"k": (k := rng.integers(*KS)), "group": rng.integers(k)},
    "The outliers": lambda rng, ids, dots: {},
    "A visitor": lambda rng, ids, dots: {"id": rng.choice(ids)},
    "Back to the map": lambda rng, ids, dots: {"k": rng.integers(*KS)},
}
DOTS = """() => document.querySelector("#map .js-plotly-plot")._fullData.flatMap(
    ({ x, y, customdata }) => Array.from(x, (each, at) => [customdata[at], each, y[at]])
)"""


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    events, _ = bench.simulated(DEMO_SITE, 0, bench.largest)
    with launched() as chromium, at_the_map(chromium, Path(mkdtemp(dir=bench.scratch)), [events]) as page:
        return browsed(page, bench.largest)


def browsed(page: Page, visitors: int) -> dict[str, pd.DataFrame]:
    address, drawn = urljoin(page.url, CALLBACKS), pd.DataFrame(page.evaluate(DOTS)).set_index(0)
    ids, dots = drawn.index.to_numpy(), drawn.to_numpy()
    bodies = {name: _captured(page, name) for name in QUERIES}
    page.goto("about:blank")
    over, began = Event(), time.perf_counter()

    def person(seed: int) -> list[tuple[str, float]]:
        rng, http, waits = np.random.default_rng(seed), urllib3.PoolManager(), []
        while not over.wait(rng.uniform(*THINKING)):
            name = str(rng.choice(list(QUERIES)))
            search, clicked = f"?{urlencode(QUERIES[name](rng, ids, dots))}", time.perf_counter()
            for body in bodies[name]:
                while pinned := _sent(http, address, body, search).get("response", {}).get("pinned-address"):
                    search = pinned["data"][-1]  # as a browser does, it asks again at the lasting address
            waits.append((name, time.perf_counter() - clicked))
        return waits

    with ThreadPoolExecutor(PEOPLE) as pool:
        people = [pool.submit(person, seed) for seed in range(PEOPLE)]
        try:
            _wait_for_job(address, next(filter(_is_router, bodies["A new k"])))
        finally:
            over.set()
    waits = pd.DataFrame([wait for each in people for wait in each.result()], columns=["Seconds for", "wait"])
    table = pd.concat([waits, waits.assign(**{"Seconds for": "Any view"})]).groupby("Seconds for")["wait"]
    figures = {"Views": table.size(), "Median": table.median(), "95th percentile": table.quantile(0.95)}
    title = (
        f"{PEOPLE} simulated people who think for {THINKING[0]} to {THINKING[1]} s, at {visitors:,} visitors, over "
        f"{time.perf_counter() - began:.0f} s of fitting NN-300: from a click to the last of its answers"
    )
    return {title: pd.DataFrame(figures).reindex([*QUERIES, "Any view"]).reset_index()}


def _captured(page: Page, name: str) -> list[dict[str, Any]]:
    """The callbacks of one view, in the order in which they were sent."""
    requests = list[Request]()

    def note(request: Request) -> None:
        requests.append(request)

    page.wait_for_timeout(3 * SETTLE_MILLISECONDS)
    page.on("request", note)
    timed(page, *(VIEWS | PAGES)[name], 1)
    page.wait_for_timeout(3 * SETTLE_MILLISECONDS)
    page.remove_listener("request", note)
    bodies = [json.loads(each.post_data or "") for each in requests if CALLBACKS in each.url]
    replaced = [body for body in bodies if _is_router(body)][:-1]  # those only led to the lasting address
    return [body for body in bodies if all(body is not other for other in replaced)]


def _is_router(body: dict[str, Any]) -> bool:
    return "progress.hidden" in body["output"]


def _sent(http: urllib3.PoolManager, address: str, body: dict[str, Any], search: str) -> dict[str, Any]:
    """The answer to a callback, asked with another query string."""

    def moved(item: Any) -> Any:
        holds_query = isinstance(item, dict) and (item["id"], item["property"]) in (("url", "search"), ("view", "data"))
        return item | {"value": search} if holds_query else item

    changed = {part: list(map(moved, body.get(part, []))) for part in ("inputs", "state")}
    answer = http.request("POST", address, json=body | changed)
    if answer.status >= 300 or any(sign in answer.data for sign in FAILURES):
        raise RuntimeError(f"{search} failed: {answer.data[:500]!r}")
    return answer.json() if answer.data else {}


def _wait_for_job(address: str, route: dict[str, Any]) -> None:
    """Polls as a page does, for as long as the answer shows the progress bar."""
    http, deadline = urllib3.PoolManager(), time.perf_counter() + LONGEST
    while time.perf_counter() < deadline:
        if _sent(http, address, route, SLOW_JOB)["response"].get("progress") != {"hidden": False}:
            return
        time.sleep(POLL_MILLISECONDS / 1000)


def _lasso(rng: np.random.Generator, dots: np.ndarray) -> str:
    """A circle about some dot, up to half as wide as the map."""
    turn = np.linspace(0, 2 * np.pi, LASSO_CORNERS, endpoint=False)
    radius = np.ptp(dots[:, 0]) * rng.uniform(0.02, 0.25)
    corners = rng.choice(dots) + radius * np.column_stack([np.cos(turn), np.sin(turn)])
    return ",".join(f"{value:.4g}" for value in corners.ravel())
