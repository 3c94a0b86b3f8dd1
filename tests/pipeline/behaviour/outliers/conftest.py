from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from clickscape.pipeline.behaviour.lexicon.build import Lexicon, build_lexicon
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.read import read_events
from clickscape.sample_data import simulate
from tests.pipeline.runs import score_visitors

START = pd.Timestamp("2025-01-10", tz="UTC")
PAGES = [f"/{section}/{page}" for section in ("news", "sport", "arts", "food", "cars", "jobs") for page in "abcdefghij"]
LETTERS = list("abcdefghijklmnopqrstuvwxyz")


@dataclass(frozen=True)
class Scored:
    log: EventLog
    lexicon: Lexicon
    table: pd.DataFrame  # by visitor id


def _scored(events):
    log = read_events(events).whole
    lexicon = build_lexicon(log)
    return Scored(log, lexicon, score_visitors(log, lexicon).set_axis(log.visitors))


def _visit(name, urls, pauses, sessions=0):
    times = START + pd.to_timedelta(np.cumsum(np.broadcast_to(pauses, len(urls))), "s").round("ms")
    session = [f"{name}-{number}" for number in np.broadcast_to(sessions, len(urls))]
    return pd.DataFrame({"visitor": name, "session": session, "time": times, "url": urls})


def _reading(random, count):
    """Mostly within a section, and otherwise on to the next."""
    section = (random.integers(6) + (random.random(count) < 0.2).cumsum()) % 6
    return [PAGES[page] for page in section * 10 + random.integers(10, size=count)]


def _human(random, count):
    return random.lognormal(3, 1.1, count)


def _ordinary(random, name, count):
    sessions = np.arange(count) // 15
    away = np.diff(sessions, prepend=0) * random.exponential(200_000, count)
    return _visit(name, _reading(random, count), _human(random, count) + away, sessions)


@pytest.fixture(scope="session")
def scored():
    return _scored


@pytest.fixture(scope="session")
def visit():
    return _visit


@pytest.fixture(scope="session")
def readers():
    """400 ordinary visitors of a news site, and one more who is ordinary at great length."""
    random = np.random.default_rng(0)
    people = [_ordinary(random, f"reader{number}", random.integers(5, 60)) for number in range(400)]
    return pd.concat([*people, _ordinary(random, "loyal", 1500)])


@pytest.fixture(scope="session")
def news(readers):
    """The readers, and a visitor named after each of several oddities that the simulator does not have."""
    random = np.random.default_rng(1)
    probes = ["/" + "".join(random.choice(LETTERS, 6)) for _ in range(20)]
    odd = [
        _visit("reload", [*PAGES[:5], *[PAGES[7]] * 25, *PAGES[:3]], _human(random, 33)),
        _visit("ping-pong", PAGES[:2] * 20, _human(random, 40)),
        _visit("lost", list(random.choice(PAGES[:4], 60)), _human(random, 60)),
        _visit("metronome", _reading(random, 30), random.uniform(59, 61, 30)),
        _visit("jitter", _reading(random, 50), random.uniform(20, 50, 50)),
        _visit("hurry", _reading(random, 30), _human(random, 30) / 50 + 0.05),
        _visit("walker", list(random.choice(PAGES, 50)), _human(random, 50)),
        _visit("crawler", PAGES, _human(random, 60)),
        _visit("prober", probes, _human(random, 20)),
        _visit("enumerator", [f"/orders/{number}" for number in range(41000, 41030)], _human(random, 30)),
        _visit("restarter", _reading(random, 15), _human(random, 15) * 5, np.arange(15)),
    ]
    return _scored(pd.concat([readers, *odd]))


@pytest.fixture(scope="session")
def simulation():
    return simulate(1000, seed=11, site="shop")


@pytest.fixture(scope="session")
def shop(simulation):
    return _scored(simulation.events)
