"""Event logs with a known answer: two groups that differ only in order, and a bot."""

from dataclasses import dataclass
from random import Random
from string import ascii_lowercase

import numpy as np
import pandas as pd

from clickscape.sample_data import Simulation

START = pd.Timestamp("2025-01-06", tz="UTC")
NOISE_PAGES = 12
BOT_EVENTS = 20_000


@dataclass(frozen=True)
class Funnel:
    """Half of the visitors go through the steps in one order, and half in another."""

    steps: int
    clicks: bool = False  # the steps are buttons on one page, and not pages
    folder: str = ""  # the section that holds all the steps
    pauses: bool = False  # of random length, and not a steady five seconds
    noise: int = 0  # the most views of pages that both groups share, at random points of a visit
    laps: int = 1  # the most times that a visitor goes through, without a break
    other_order: str = ""  # such as "cdab"; without it, the reverse


FUNNELS = {
    "2 pages": Funnel(2),
    "3 pages": Funnel(3),
    "12 pages": Funnel(12),
    "5 clicks": Funnel(5, clicks=True),
    "5 pages, random pauses": Funnel(5, pauses=True),
    "5 clicks, random pauses": Funnel(5, clicks=True, pauses=True),
    "5 pages of one section, random pauses": Funnel(5, folder="/checkout", pauses=True),
    "5 pages, up to 6 laps, random pauses": Funnel(5, pauses=True, laps=6),
    "10 pages, halves swapped": Funnel(10, pauses=True, other_order="fghijabcde"),
    "6 clicks, two swapped": Funnel(6, clicks=True, pauses=True, other_order="abdcef"),
    "10 pages, halves swapped, amid noise": Funnel(10, pauses=True, noise=6, other_order="fghijabcde"),
    "6 pages amid noise": Funnel(6, pauses=True, noise=6),
    "6 pages of one section amid noise": Funnel(6, folder="/checkout", pauses=True, noise=6),
    "6 clicks amid noise": Funnel(6, clicks=True, pauses=True, noise=6),
}


def reordered_funnels(funnel: Funnel, visitors: int, seed: int) -> Simulation:
    """Visitors come in pairs that have exactly the same events, one in each order."""
    random, rows, truth = Random(seed), [], []
    steps = ascii_lowercase[: funnel.steps]
    for pair in range(visitors // 2):
        chance = random.random()
        for persona, order in (("one", steps), ("other", funnel.other_order or steps[::-1])):
            ordered = _visit(funnel, order, Random(chance))
            visitor = f"{persona}-{pair}"
            seconds = np.cumsum([random.lognormvariate(2, 1.3) if funnel.pauses else 5 for _ in ordered])
            rows += [(visitor, second, *event) for second, event in zip(seconds, ordered, strict=True)]
            truth.append((visitor, persona, ""))
    table = pd.DataFrame(rows, columns=["vid", "timeCreate", "eventType", "pageUrl", "selector"])
    return Simulation(
        table.assign(timeCreate=_times(table["timeCreate"].to_numpy()), value=""),
        pd.DataFrame(truth, columns=["visitor", "persona", "oddity"]),
    )


def with_bot(events: pd.DataFrame, seed: int) -> pd.DataFrame:
    """One more visitor, who opens a page every second or so: the site's own, and as many that do not exist."""
    random = np.random.default_rng(seed)
    urls = events["pageUrl"].drop_duplicates().sample(BOT_EVENTS, replace=True, random_state=seed)
    probes = ["/".join(random.choice(list("abcdefgh"), 4)) for _ in urls]
    missing = urls.str.extract(r"^(\w+://[^/]+)", expand=False) + "/old/" + np.array(probes)
    bot = {
        "vid": "bot",
        "sid": "bot",
        "eventType": "url",
        "timeCreate": _times(random.exponential(1, BOT_EVENTS).cumsum()),
        "pageUrl": np.where(random.random(BOT_EVENTS) < 0.5, urls, missing),
    }
    return pd.concat([events, pd.DataFrame(bot)], ignore_index=True)


def _visit(funnel: Funnel, order: str, random: Random) -> list[tuple[str, str, str]]:
    """Each event's type, URL and selector."""
    names = [f"step-{letter}" for letter in order]
    events = [
        ("click", "https://example.com/wizard", f"button.{name}")
        if funnel.clicks
        else ("url", f"https://example.com{funnel.folder}/{name}", "")
        for name in names * random.randint(1, funnel.laps)
    ]
    for _ in range(random.randint(0, funnel.noise)):
        page = f"https://example.com/topic-{random.randrange(NOISE_PAGES)}"
        events.insert(random.randint(0, len(events)), ("url", page, ""))
    return events


def _times(seconds: np.ndarray) -> pd.DatetimeIndex:
    return START + pd.to_timedelta((seconds * 1000).round(), "ms")
