"""A seeded simulation of a site's visitors, with the truth about each."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from random import Random

import numpy as np
import pandas as pd
import pyarrow as pa

from clickscape.sample_data.browser import DAY, Browser, Recording
from clickscape.sample_data.oddities import ODDITIES
from clickscape.sample_data.site import Persona, Site
from clickscape.sample_data.sites import SITES
from clickscape.sample_data.visitor import ACTIVE_DAYS, Visitor, draw_length

DEMO_SITE = "saas"
DEMO_VISITORS = 4400  # as many as in the paper's log
DEMO_SCRAPERS = 15  # on top of the few among those, so that five labels leave some to be found
FIRST_DAY = 1_736_121_600  # 6 January 2025, in seconds
COHORT = 10_000  # visitors held in memory at once
COHORT_PERIOD = (ACTIVE_DAYS + 1) * DAY  # cohorts never overlap, so one after another they are in time order
ODD_SHARE = 0.01
WHOLLY_ODD = 0.15  # share of odd visitors who come for nothing else
PACE_SPREAD = 0.3  # sigma of the log-normal: enough for the paces of personas to overlap
DEVICES = {"desktop": 62, "mobile": 31, "tablet": 7}


@dataclass(frozen=True, eq=False)
class Simulation:
    """Simulated events in time order, and what a method should find in them.

    `events` has the paper's fields, null where they do not apply:

    - `vid`, `sid`, `rid`: ids of the visitor, the session and the record (one page view)
    - `eventType`; `eventName` of a custom event
    - `time`: milliseconds since the record began; `timeCreate`: UTC
    - `value`: a caption, a URL, typed text or an error's message
    - `pageUrl`, `selector`, `pageTitle`
    - `loggedIn`, `converted` (both: at any time) and `device`: the same in all of a visitor's rows

    `truth` has a row for each visitor: `visitor`, `persona`, and `oddity`, which is "" for an ordinary one.
    """

    events: pd.DataFrame
    truth: pd.DataFrame


def simulate(visitors: int = DEMO_VISITORS, seed: int = 0, site: str = DEMO_SITE, scrapers: int = 0) -> Simulation:
    """The same arguments always give the same simulation. Further `scrapers` come after the others’ events."""
    cohorts = list(simulate_cohorts(visitors, seed, site, scrapers))
    return Simulation(
        events=pd.concat([cohort.events for cohort in cohorts], ignore_index=True),
        truth=pd.concat([cohort.truth for cohort in cohorts], ignore_index=True),
    )


def simulate_cohorts(visitors: int, seed: int, site: str, scrapers: int = 0) -> Iterator[Simulation]:
    """`simulate` in parts, each with its own visitors and its own five weeks."""
    if visitors < 1:
        raise ValueError(f"A simulation needs at least 1 visitor, not {visitors}.")
    if site not in SITES:
        raise ValueError(f"There is no simulated site {site!r}. Choose from: {', '.join(SITES)}.")
    random = Random(seed)
    plans = [(min(COHORT, visitors - done), done // COHORT, "") for done in range(0, visitors, COHORT)]
    plans += [(scrapers, 0, "scraper")] if scrapers else []
    return (_cohort(SITES[site], size, FIRST_DAY + turn * COHORT_PERIOD, random, fleet) for size, turn, fleet in plans)


def _cohort(site: Site, size: int, start: float, random: Random, fleet: str) -> Simulation:
    """In a `fleet`, everyone has that oddity."""
    personas = random.choices(site.personas, [persona.share for persona in site.personas], k=size)
    odd = dict(zip(random.sample(range(size), round(size * ODD_SHARE)), cycle(ODDITIES)))
    truth = pd.DataFrame(
        {
            "visitor": _ids(size, random),
            "persona": [persona.name for persona in personas],
            "oddity": [fleet or odd.get(row, "") for row in range(size)],
        }
    )
    recording = Recording()
    attributes = {}
    for visitor, persona, oddity in zip(truth["visitor"], personas, truth["oddity"], strict=True):
        browser = Browser(visitor, site, recording, random, persona.pace * random.lognormvariate(0, PACE_SPREAD))
        _visit(browser, persona, oddity, start)
        device = random.choices(list(DEVICES), list(DEVICES.values()))[0]
        attributes[visitor] = (browser.logged_in, browser.converted, device)
    return Simulation(_event_table(recording, attributes, random), truth)


def _visit(browser: Browser, persona: Persona, oddity: str, start: float) -> None:
    random = browser.random
    length = 1 if oddity and random.random() < WHOLLY_ODD else draw_length(browser.site, random)
    odd_from = random.randint(1, length)
    for _ in Visitor(browser, persona).browse(length, start):
        if oddity and browser.recorded >= odd_from:
            # The stretch counts towards the length, so odd visitors are not simply the longest.
            ODDITIES[oddity](browser, random.random())
            oddity = ""


def _ids(count: int, random: Random) -> pd.Series:
    """Opaque ids of 11 characters, like the paper's."""
    alphabet = np.frombuffer(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", np.uint8)
    letters = np.random.default_rng(random.getrandbits(64)).choice(alphabet, (count, 11))
    return pa.array(letters.view("S11").ravel()).cast(pa.string()).to_pandas()


def _table(rows: list, columns: dict[str, pa.DataType]) -> pa.Table:
    return pa.Table.from_struct_array(pa.array(rows, pa.struct(columns)))


def _event_table(recording: Recording, attributes: dict[str, tuple[bool, bool, str]], random: Random) -> pd.DataFrame:
    text, row, seconds, flag = pa.large_string(), pa.int64(), pa.float64(), pa.bool_()
    events = _table(
        recording.events,
        {"view": row, "at": seconds, "eventType": text, "eventName": text, "selector": text, "value": text},
    ).sort_by("at")
    views = _table(recording.views, {"session": row, "opened": seconds, "pageUrl": text, "pageTitle": text})
    views = views.append_column("rid", pa.array(_ids(len(views), random))).take(events["view"])
    sessions = _table(
        [(visitor, *attributes[visitor]) for visitor in recording.sessions],
        {"vid": text, "loggedIn": flag, "converted": flag, "device": text},
    )
    sessions = sessions.append_column("sid", pa.array(_ids(len(sessions), random))).take(views["session"])
    at, opened = ((times.to_numpy() * 1000).astype(np.int64) for times in (events["at"], views["opened"]))
    columns = {
        "vid": sessions["vid"],
        "sid": sessions["sid"],
        "rid": views["rid"],
        "eventType": events["eventType"],
        "eventName": events["eventName"],
        "time": at - opened,
        "timeCreate": pa.array(at, pa.timestamp("ms", "UTC")),
        "value": events["value"],
        "pageUrl": views["pageUrl"],
        "selector": events["selector"],
        "pageTitle": views["pageTitle"],
        **{name: sessions[name] for name in ("loggedIn", "converted", "device")},
    }
    return pa.table(columns).to_pandas()
