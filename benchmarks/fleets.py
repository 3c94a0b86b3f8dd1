"""Whether fleets are found: a real shop's own, and copies of its visitors; and whether people are left alone."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.bench import Bench
from clickscape.pipeline.behaviour.fleets.paths import visits_of
from clickscape.pipeline.behaviour.fleets.search import Fleets, find_fleets
from clickscape.pipeline.behaviour.lexicon.build import build_lexicon
from clickscape.pipeline.behaviour.sequences.schemes import recommended
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.log.events import SECOND, EventLog
from clickscape.pipeline.ingest.pages.learning import learn_templates
from clickscape.pipeline.ingest.read import read_events
from clickscape.sample_data import SITES

COPIES = 90
AT_ONCE = 4  # people who are copied into one log
PEOPLE = 8  # for each length of visit and repeat
STEPS = {"3 to 4": (3, 4), "5 to 7": (5, 7), "8 to 19": (8, 19), "20 or more": (20, np.inf)}
CHANGES = ("Exact", "One event dropped", "One event added")
PAUSE, PAUSE_SPREAD = 8, 1  # the median in seconds, and the deviation of its logarithm
# The shop's scripts, as patterns of page views. They are model-labelled, from reading its commonest paths.
SCRIPTS = {
    "Home, Hats, Cart": r"^/ /apparel/hats /basket.html$",
    "Logs in and stops in the checkout": r"^/ /apparel/hats / .*/signin.html .*sandwich\+black /basket.html /yourinfo",
    "Walks the menu, then the checkout": r"^/ /new /apparel /apparel/hats /apparel/kids /apparel/mens /apparel/socks ",
}
OTHER_LOGS = {
    "truth/onboarding.csv.gz": None,
    "truth/pisa_climate.csv.gz": None,
    "truth/hdfs_blocks.csv.gz": None,
    "events/e-shop_clothing_2008.csv.zip": {"visitor": "session ID", "event": "page 2 (clothing model)"},
    "events/apache_access.log.gz": None,
    "truth/blogs_2016.log.xz": None,
    "truth/small_site.log.xz": None,
}


class Site:
    """A log, with the stages before `fleets` worked out."""

    def __init__(self, file: Path, columns: dict[str, str] | None = None) -> None:
        batches = [batch.load() for batch in read_events([file], columns).batches]
        self.templates = learn_templates(batches[0])
        self.batches = [self.templates.applied(batch) for batch in batches]
        self.lexicon = build_lexicon(self.batches[0])
        for batch in self.batches:
            recommended(batch)

    def fleets(self, batches: list[EventLog] | None = None) -> Fleets:
        logs = batches or self.batches
        return find_fleets(BatchedLog.holding(logs), self.templates, self.lexicon, lambda each: list(map(each, logs)))


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    tables = {}
    logs: dict[str, tuple[Path, dict[str, str] | None]] = {}
    for site in SITES:
        for visitors in (bench.visitors, bench.largest):
            logs[f"Simulated {site}, {visitors:,}"] = bench.simulated(site, 0, visitors, ".parquet")[0], None
    if bench.data:
        shop = Site(bench.data / "events" / "ga4_store_2020.parquet")
        tables = shop_tables(shop) | {f"Fleets: share found of {COPIES} copies": planted(shop, bench.repeats)}
        logs |= {Path(name).name: (bench.data / name, columns) for name, columns in OTHER_LOGS.items()}
    return tables | {"Fleets: other logs": pd.DataFrame([found_in(name, Site(*log)) for name, log in logs.items()])}


def found_in(name: str, site: Site) -> dict[str, object]:
    found = site.fleets()
    sizes = {kind: found.table["visitors"][found.table["kind"] == kind] for kind in ("replay", "probe")}
    listed = {f"{kind.capitalize()} fleets": ", ".join(map(str, each)) or "none" for kind, each in sizes.items()}
    return {"Log": name, "Visitors": len(found.of), **listed}


def shop_tables(shop: Site) -> dict[str, pd.DataFrame]:
    start = time.process_time()
    member = shop.fleets().of >= 0
    seconds = time.process_time() - start
    log = BatchedLog.holding(shop.batches).whole
    pages = log.catalog["page"].str.replace(r"^shop\.[^/]*|/google\+redesign", "", regex=True).to_numpy(object)
    views = log.where((log.catalog["type"] == "url").to_numpy()[log.code])
    viewed = pd.Series([" ".join(each) for each in np.split(pages[views.code], views.offsets[1:-1])], dtype=object)
    viewed = viewed.str.replace(r"(?<!\S)(\S+)( \1(?!\S))+", r"\1", regex=True)
    groups = {name: viewed.str.contains(pattern).to_numpy() for name, pattern in SCRIPTS.items()}
    scripted = np.any(list(groups.values()), axis=0)
    groups |= {"All three": scripted, "Everyone else": ~scripted}
    found = [{"Who": name, "Visitors": rows.sum(), "In a fleet": member[rows].sum()} for name, rows in groups.items()]
    began, paid = (
        np.bincount(log.owner, (log.catalog["name"] == name).to_numpy()[log.code]) > 0
        for name in ("begin_checkout", "add_payment_info")
    )
    among = {"Everyone": began, "Without the fleets": began & ~member}
    checkout = [{"Who": name, "Start": rows.sum(), "Go on": paid[rows].mean()} for name, rows in among.items()]
    return {
        f"Fleets: the real shop, in {seconds:.2f} CPU-seconds": pd.DataFrame(found),
        "Fleets: the real shop's checkout": pd.DataFrame(checkout),
    }


def planted(shop: Site, repeats: int) -> pd.DataFrame:
    """For visits of each length, the mean share of their copies found, and of how many 90% are."""
    random, first = np.random.default_rng(0), shop.batches[0]
    visits = visits_of(first)
    steps = np.append(visits.paths.lengths, 0)[visits.path_of] * (shop.fleets().of[: len(first.visitors)] < 0)
    rows = []
    for name, (fewest, most) in STEPS.items():
        people = random.choice(np.flatnonzero((steps >= fewest) & (steps <= most)), PEOPLE * repeats, replace=False)
        row = {"Steps": name}
        for change in CHANGES:
            shares = np.concatenate([_found(shop, some, change, random) for some in people.reshape(-1, AT_ONCE)])
            row[change] = f"{shares.mean():.2f} ({(shares >= 0.9).sum()} of {len(shares)})"
        rows.append(row)
    return pd.DataFrame(rows)


def _found(shop: Site, people: np.ndarray, change: str, random: np.random.Generator) -> np.ndarray:
    """The share of each person's copies that are found, when they are dealt out among the shop's batches."""
    first = shop.batches[0]
    copies = [_changed(first.of(row[None]).code, first, change, random) for row in people.repeat(COPIES)]
    # They are of the first batch's catalog, so half of them make a batch of their own.
    grown, rest = _with(first, copies[::2], random), _with(first.of(people[:0]), copies[1::2], random)
    of = shop.fleets([grown, rest, *shop.batches[1:]]).of[len(first.visitors) :][: len(copies)]
    return (of >= 0).reshape(2, len(people), -1).mean(axis=(0, 2))


def _changed(code: np.ndarray, log: EventLog, change: str, random: np.random.Generator) -> np.ndarray:
    if change == CHANGES[1]:
        return np.delete(code, random.integers(len(code)))
    return np.insert(code, random.integers(len(code) + 1), random.choice(log.code)) if change == CHANGES[2] else code


def _with(log: EventLog, copies: list[np.ndarray], random: np.random.Generator) -> EventLog:
    times = [
        (random.lognormal(np.log(PAUSE), PAUSE_SPREAD, len(each)).cumsum() * SECOND).astype(int) for each in copies
    ]
    count = len(log.visitors) + len(copies)
    return replace(
        log,
        visitors=pd.Series(range(count)).astype("str"),
        attributes=pd.DataFrame(index=range(count)),
        offsets=np.concatenate([[0], log.lengths, list(map(len, copies))]).cumsum(),
        code=np.concatenate([log.code, *copies]),
        time=np.concatenate([log.time, *times]),
        opens_session=np.concatenate([log.opens_session, *(np.arange(len(each)) == 0 for each in copies)]),
    )
