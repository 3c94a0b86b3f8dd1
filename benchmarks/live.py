"""Live profiles on a real server: the rate of visits, how soon they show, and what killing the server loses."""

import random
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import numpy as np
import pandas as pd
from playwright.sync_api import Page

from benchmarks import page as page_benchmark
from benchmarks.bench import Bench, timed
from benchmarks.browser import launched
from benchmarks.live_server import Sender, Server, visit
from clickscape.pipeline.interests.live.credentials import Kind
from clickscape.sample_data import write_simulation

RATE = 500  # visits a second
FLAT_OUT = 10**6
KILLS, LIFE_SECONDS = 20, (0.2, 3.0)
FLAT_OUT_SECONDS = 15
PROBES = 20
WARM_SECONDS = 60  # by now a server has compiled UMAP in the background
SCORED_EVENTS = 1000
ROUND = page_benchmark.VIEWS | {"Back to the map": page_benchmark.PAGES["Back to the map"]}  # where the next one starts


class Tally(NamedTuple):
    acknowledged: int
    counted: int
    lost: int
    twice: int
    failed_requests: int
    duplicates: int  # stored, but the kill came before their acknowledgement


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    log, folder = bench.scratch / "live.csv", Path(mkdtemp(dir=bench.scratch))
    write_simulation(log, bench.visitors)
    with closing(Server(folder, log)) as server:
        time.sleep(WARM_SECONDS)
        tables = {
            f"Milliseconds for each route, idle: {PROBES} calls": _routes(server, log),
            f"Seconds from acknowledgement to the profile: {PROBES} visits": _delays(server),
            f"Seconds for the dashboard: median of {bench.repeats}": _dashboard(server, bench.repeats),
            f"Visits a second, sent flat out for {FLAT_OUT_SECONDS} s": _flat_out(server),
        }
    tally = pd.DataFrame([kill_under_load(Server(folder, log), KILLS)]).rename(
        columns=lambda name: name.replace("_", " ")
    )
    return tables | {f"{KILLS} kills at {RATE} visits a second": tally.rename(columns=str.capitalize)}


def kill_under_load(server: Server, kills: int) -> Tally:
    chance = random.Random(0)
    with closing(server):
        sender = Sender(server)
        with sender.sending(RATE):
            for _ in range(kills):
                time.sleep(chance.uniform(*LIFE_SECONDS))
                server.close()
                server.start()
            time.sleep(LIFE_SECONDS[0])
        sender.send(1)
        sender.await_classified(sender.acknowledged - 1)
        counted = Counter(each["id"] for each in sender.call("GET", "/export")["visits"])
    lost = sum(str(number) not in counted for number in range(sender.acknowledged))
    twice = counted.total() - len(counted)
    return Tally(sender.acknowledged, counted.total(), lost, twice, sender.failed_requests, sender.duplicates)


def _flat_out(server: Server) -> pd.DataFrame:
    sender, began = Sender(server), time.perf_counter()
    with sender.sending(FLAT_OUT):
        time.sleep(FLAT_OUT_SECONDS)
    accepted = sender.acknowledged / (time.perf_counter() - began)
    sender.await_classified(sender.acknowledged - 1)
    classified = sender.acknowledged / (time.perf_counter() - began)
    return pd.DataFrame([{"Accepted": f"{accepted:,.0f}", "Accepted and classified": f"{classified:,.0f}"}])


def _delays(server: Server) -> pd.DataFrame:
    quiet, busy = Sender(server), Sender(server)
    seconds = {"Idle": [_delay(quiet, alone=True) for _ in range(PROBES)]}
    with busy.sending(RATE):
        seconds[f"Beside {RATE} visits a second"] = [_delay(quiet, alone=True) for _ in range(PROBES)]
        seconds["In the profile that gets them"] = [_delay(busy, alone=False) for _ in range(PROBES)]
    return _summary(seconds, "When", "{:.2f}")


def _delay(sender: Sender, alone: bool) -> float:
    """Until a read of the profile that holds the visit has come back."""
    time.sleep(0.5)
    if alone:
        sender.send(1)
    last = sender.acknowledged
    while not alone and sender.acknowledged == last:
        time.sleep(0.002)
    return timed(lambda: sender.await_classified(sender.acknowledged - 1)) + timed(lambda: sender.call("GET"))


def _dashboard(server: Server, repeats: int) -> pd.DataFrame:
    sender = Sender(server)
    with launched() as chromium:
        page = chromium.new_page(viewport={"width": 1440, "height": 900})
        page.goto(server.address)
        page.locator("#map .legendtext").first.wait_for(timeout=120_000)
        idle = [_round(page, number) for number in range(0, 2 * repeats, 2)]
        began = time.perf_counter()
        with sender.sending(RATE):
            loaded = [_round(page, number) for number in range(1, 2 * repeats, 2)]
        rate = sender.acknowledged / (time.perf_counter() - began)
    columns = {"Idle": np.median(idle, axis=0), f"At {rate:.0f} visits a second": np.median(loaded, axis=0)}
    return pd.DataFrame(columns, index=list(ROUND)).map("{:.2f}".format).reset_index(names="Seconds for")


def _round(page: Page, number: int) -> list[float]:
    return [page_benchmark.timed(page, *view, number) for view in ROUND.values()]


def _routes(server: Server, log: Path) -> pd.DataFrame:
    sender, issue, call = Sender(server), server.live.credentials.issue, server.call
    key, profile = issue(Kind.ANALYSIS).secret, f"/profiles/{sender.profile}"
    codes = [issue(Kind.PAIRING_CODE, sender.profile).secret for _ in range(PROBES)]
    app_codes = [issue(Kind.APP_CODE, sender.profile).secret for _ in range(PROBES)]
    app, token = server.live.consent.request(issue(Kind.APP_CODE, sender.profile).secret, "Simulated")
    server.live.consent.approve(sender.profile, token.id, depth=3)
    dataset = f"/datasets/{call('GET', '/datasets', key)['datasets'][0]['id']}"
    events = {"events": pd.read_csv(log, nrows=SCORED_EVENTS, dtype=str, keep_default_na=False).to_dict("records")}
    visitor = call("POST", f"{dataset}/scores", key, events)["visitors"][0]["visitor"]
    links = {"links": [{name: visit(number)[name] for name in ("url", "title")} for number in range(20)]}
    others = [Sender(server) for _ in range(PROBES)]
    calls: dict[str, Callable[[], object]] = {
        "Send 500 visits": lambda: sender.send(500),
        "Read a visit": lambda: sender.call("GET", "/visits/0"),
        f"Read a profile of {500 * PROBES:,} pages": lambda: sender.call("GET"),
        "The same, as an app": lambda: call("GET", profile, app),
        "Rank 20 links by it": lambda: call("POST", f"{profile}/ranking", app, links),
        "Export it": lambda: sender.call("GET", "/export"),
        "Erase an empty profile beside it": lambda: others.pop().call("DELETE"),
        "Pair": lambda: call("POST", "/pairings", codes.pop()),
        "Make an owner link": lambda: sender.call("POST", "/owner-links"),
        "Request access": lambda: call("POST", "/access-requests", app_codes.pop(), {"app": "Simulated"}),
        "Read the request": lambda: call("GET", "/access-requests/current", app),
        "List datasets": lambda: call("GET", "/datasets", key),
        "Read a visitor": lambda: call("GET", f"{dataset}/visitors/{visitor}", key),
        f"Score {SCORED_EVENTS:,} events": lambda: call("POST", f"{dataset}/scores", key, events),
    }
    milliseconds = {}
    for name, action in calls.items():
        milliseconds[name] = [1000 * timed(action) for _ in range(PROBES)]
        sender.await_classified(sender.acknowledged - 1)
    return _summary(milliseconds, "Call", "{:.0f}")


def _summary(samples: dict[str, list[float]], heading: str, style: str) -> pd.DataFrame:
    table = pd.DataFrame(samples).agg(["median", "max"]).T.set_axis(["Median", "Slowest"], axis="columns")
    return table.map(style.format).reset_index(names=heading)
