"""The signs of a robot, each with its weight and its words.

A weight is in log-odds: 1 makes a robot e times as likely. They are round numbers set by judgement, and not fitted.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.robots.norms import Usual
from clickscape.pipeline.wording import counted, duration, percent

SERVER_PRIOR = -1.0  # a large part of a server's clients are robots
TRACKER_PRIOR = -4.0  # few robots run a tracker's script

HINT = 1.0  # people often do it too
SIGN = 2.0  # people sometimes do
STRONG = 3.0  # people seldom do
TELLING = 5.0  # people hardly ever do, but it takes one more sign to be sure in a tracker's log
PROOF = 10.0  # outweighs every sign of a person

RUN = (4, 16)  # steps in runs, from which they begin to count and at which they count in full
SMALL_PART = 0.1  # of a visitor's steps: whoever takes thousands has some odd runs by chance
SITE_WIDE = (0.4, 0.7)  # of everyone's moves: a pace or beat so common comes from the site or its clock


class Evidence(NamedTuple):
    """One sign for all visitors. `words` takes a visitor's value of each of the traits that are `named`."""

    weight: np.ndarray  # (visitors,) positive for a robot, and negative for a person
    words: Callable[..., str] = str
    named: tuple[str, ...] = ()


def ramp(values: Any, low: float, high: float) -> np.ndarray:
    """0 up to `low`, rising in a straight line to 1 at `high`."""
    return np.clip((np.asarray(values, float) - low) / (high - low), 0, 1)


def evidence_of(traits: pd.DataFrame, usual: Usual) -> Iterator[Evidence]:
    """Everything that counts for or against each visitor. The weights add up to the log-odds of a robot."""
    is_client = np.asarray(traits.get("is_client", np.zeros(len(traits))), bool)
    yield Evidence(np.where(is_client, SERVER_PRIOR, TRACKER_PRIOR))
    yield Evidence(
        PROOF * traits["declared"].to_numpy(), lambda: "its user agent says that it is a crawler or a script"
    )
    yield from _of_rhythm(traits, usual)
    if "idle" in traits:
        yield from _of_interactions(traits, usual)
    elif is_client.any():
        for each in (*_of_browsers(traits, usual), *_of_requests(traits, usual)):
            yield each._replace(weight=each.weight * is_client)


def _in_runs(traits: pd.DataFrame, name: str) -> np.ndarray:
    return ramp(traits[name], *RUN) * ramp(traits[name] / traits["steps"].clip(lower=1), 0, SMALL_PART)


def _of_rhythm(traits: pd.DataFrame, usual: Usual) -> Iterator[Evidence]:
    step = "request" if "referred" in traits else "page view" if traits["views"].any() else "event"
    rare_pace, rare_beat = 1 - ramp(usual.quick, *SITE_WIDE), 1 - ramp(usual.even, *SITE_WIDE)
    # Flicking between two tabs, or a page that polls a few addresses, is quick and even too.
    varied = ramp(traits["targets"], 2, 10)
    yield Evidence(
        TELLING * rare_beat * varied * _in_runs(traits, "even"),
        lambda count, pause: f"{counted(count, step)} at a steady beat, about {duration(pause)} apart",
        ("even", "even_pause"),
    )
    yield Evidence(
        SIGN * rare_pace * varied * _in_runs(traits, "quick"),
        lambda count: f"{counted(count, step)} each within 2 s of the last",
        ("quick",),
    )
    # A page that is left open may reload itself, but it does not make a round of other pages.
    rounds = _in_runs(traits, "rounds") * (traits["views"] > 0).to_numpy()
    yield Evidence(
        rare_beat * (STRONG * _in_runs(traits, "returns") + TELLING * rounds),
        lambda count, period: f"repeated the same {step} {counted(count, 'time')}, every {duration(period)}",
        ("returns", "period"),
    )
    yield Evidence(
        SIGN * ramp(traits["hours"], 16, 22),
        lambda hours: f"active in {hours:.0f} of the 24 hours of one day",
        ("hours",),
    )
    yield Evidence(
        SIGN * ramp(traits["targets"] / max(usual.targets, 10), 3, 20) * (step != "event"),
        lambda count: f"opened {count:,.0f} different pages, where most visitors open {usual.targets:,.0f} at most",
        ("targets",),
    )


def _of_interactions(traits: pd.DataFrame, usual: Usual) -> Iterator[Evidence]:
    """What a tracker sees and a server does not."""
    yield Evidence(
        STRONG * ramp(1 - usual.idle, 0.2, 0.6) * _in_runs(traits, "idle") * (traits["views"] > 0).to_numpy(),
        lambda count: (
            f"left {counted(count, 'page')} without a click, scroll or other interaction, "
            f"where visitors here interact with {percent(1 - usual.idle)} of pages"
        ),
        ("idle",),
    )
    yield Evidence(
        PROOF * ramp(traits["guesses"], *RUN),
        lambda count, pause: f"submitted a password {counted(count, 'time')}, about {duration(pause)} apart",
        ("guesses", "guess_pause"),
    )


def _of_browsers(traits: pd.DataFrame, usual: Usual) -> Iterator[Evidence]:
    """What a browser does unasked. One page with no files and no referrer may be a bookmark, and is never sure."""
    files = (traits["styles"] + traits["scripts"] + traits["images"] + traits["fonts"]).to_numpy()
    yield Evidence(
        SIGN * ramp(usual.files, 0.1, 0.6) * (files == 0),
        lambda count: (
            f"made {counted(count, 'request')} and fetched no style, script or image, "
            f"where {percent(usual.files)} of browsers here do"
        ),
        ("steps",),
    )
    unreferred = (traits["referred"] + traits["files_referred"] == 0).to_numpy()
    yield Evidence(
        ramp(usual.referrers, 0.1, 0.5) * unreferred * (HINT + HINT * ramp(traits["targets"], 2, 10)),
        lambda: "never sent a referrer",
    )
    yield Evidence(-SIGN * (traits["files_referred"] > 0).to_numpy())
    yield Evidence(-HINT * (traits["favicons"] > 0).to_numpy())
    yield Evidence(STRONG * ramp(usual.agents, 0.5, 0.9) * traits["no_agent"].to_numpy(), lambda: "sent no user agent")
    yield Evidence(
        HINT * ramp(1 - usual.http_1_0, 0.5, 0.9) * (traits["http_1_0"] > 0).to_numpy(),
        lambda: "used HTTP/1.0, which browsers do not",
    )


def _of_requests(traits: pd.DataFrame, usual: Usual) -> Iterator[Evidence]:
    """What people do not ask a server for."""

    def mostly(name: str) -> np.ndarray:
        return ramp(traits[name] / traits["steps"].clip(lower=1), 0.1, 0.5)

    yield Evidence(TELLING * (traits["robots_txt"] > 0).to_numpy(), lambda: "asked for robots.txt")
    yield Evidence(
        SIGN * (traits["sitemaps"] > 0).to_numpy(), lambda: "asked for a sitemap or another file for crawlers"
    )
    yield Evidence(
        SIGN * mostly("feeds"),
        lambda count, page: f"{counted(count, 'request')} for a feed, such as {page}",
        ("feeds", "feeds_page"),
    )
    yield Evidence(
        SIGN * mostly("heads"),
        lambda count: f"{counted(count, 'request')} by HEAD or another method that loads no page",
        ("heads",),
    )
    yield Evidence(
        SIGN * ramp(usual.referrers, 0.1, 0.5) * mostly("posts"),
        lambda count, page: f"{counted(count, 'POST')} to {page} that came from no page",
        ("posts_there", "posts_page"),
    )
    yield Evidence(
        SIGN * mostly("refused") * ramp(traits["missing"], 1, 5),
        lambda count: f"asked for {count:,.0f} different pages that are missing or forbidden",
        ("missing",),
    )
    yield Evidence(STRONG * mostly("probes"), lambda page: f"probed for weak spots, such as {page}", ("probes_page",))
    yield Evidence(
        HINT * (traits["malformed"] > 0).to_numpy() * (traits["files_referred"] == 0).to_numpy(),
        lambda: "sent something that is no HTTP request",
    )
