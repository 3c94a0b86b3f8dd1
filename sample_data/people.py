"""Browsing histories of five simulated people. The page titles are model-written and the hosts invented."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

TITLES = Path(__file__).with_name("people_titles.tsv")
START = pd.Timestamp("2026-01-05", tz="UTC")  # fixed, so that a seed always gives the same history
DAYS = 182
BLANK_TOPIC = "nothing"  # inboxes, sign-in forms and error pages
BLANK_SHARE = 0.1
WAKING_SECONDS = (7 * 3600, 23 * 3600)


@dataclass(frozen=True)
class Interest:
    """A topic of `TITLES`, read with a relative weight from day `start` up to, but not on, day `stop`."""

    topic: str
    weight: float
    start: int = 0
    stop: int = DAYS


PEOPLE: dict[str, tuple[Interest, ...]] = {
    "Simulated runner": (
        Interest("running", 10),
        Interest("cycling", 4, stop=80),
        Interest("cooking", 3),
        Interest("shopping", 1.5),
        Interest("news", 1),
        Interest("health", 1),
        Interest("travel", 12, start=154),
    ),
    "Simulated developer": (
        Interest("programming", 10),
        Interest("machine learning", 7, start=90),
        Interest("security", 2),
        Interest("video games", 4, stop=110),
        Interest("astronomy", 1),
        Interest("news", 1),
        Interest("politics", 0.5),
    ),
    "Simulated gardener": (
        Interest("gardening", 10),
        Interest("cooking", 5),
        Interest("genealogy", 4, stop=70),
        Interest("birding", 4, start=60),
        Interest("shopping", 1),
        Interest("religion", 0.8),
        Interest("health", 0.5),
    ),
    "Simulated investor": (
        Interest("investing", 10),
        Interest("personal finance", 3),
        Interest("news", 3),
        Interest("soccer", 3, stop=140),
        Interest("marketing", 6, start=120),
        Interest("politics", 1),
    ),
    "Simulated student": (
        Interest("music", 9),
        Interest("films", 4),
        Interest("astronomy", 4),
        Interest("chess", 4, stop=60),
        Interest("video games", 1.5),
        Interest("university", 5, start=100),
        Interest("health", 0.5),
    ),
}


def simulate_people(seed: int = 0) -> dict[str, pd.DataFrame]:
    """Each person's 1,500 to 4,000 visits over 26 weeks, oldest first: columns `time` (UTC), `url` and `title`."""
    pages = pd.read_csv(TITLES, sep="\t")
    slugs = pages["title"].str.lower().str.replace(r"[^a-z0-9]+", "-", regex=True).str.strip("-")
    pages["url"] = "https://" + pages["host"] + "/" + slugs
    rng = np.random.default_rng(seed)
    return {name: _browse(interests, pages, rng) for name, interests in PEOPLE.items()}


def _browse(interests: tuple[Interest, ...], pages: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    visits = int(rng.integers(1500, 4001))
    days = np.arange(DAYS)
    weights = np.array([each.weight * ((each.start <= days) & (days < each.stop)) for each in interests], dtype=float)
    # Each day has its own mix, as people read about one thing for a while.
    weights *= rng.exponential(size=weights.shape)
    shares = np.vstack([(1 - BLANK_SHARE) * weights / weights.sum(axis=0), np.full(DAYS, BLANK_SHARE)])
    topic_of, day_of = np.divmod(rng.choice(shares.size, size=visits, p=shares.ravel() / DAYS), DAYS)

    rows = np.empty(visits, dtype=int)
    for number, topic in enumerate([*(each.topic for each in interests), BLANK_TOPIC]):
        chosen = topic_of == number
        candidates = np.flatnonzero(pages["topic"] == topic)
        popularity = rng.dirichlet(np.full(len(candidates), 3.0))
        rows[chosen] = rng.choice(candidates, size=int(chosen.sum()), p=popularity)

    seconds = day_of * 86_400 + rng.integers(*WAKING_SECONDS, size=visits)
    history = pages.iloc[rows][["url", "title"]].reset_index(drop=True)
    history.insert(0, "time", START + pd.to_timedelta(seconds, unit="s"))
    return history.sort_values("time", kind="stable", ignore_index=True)
