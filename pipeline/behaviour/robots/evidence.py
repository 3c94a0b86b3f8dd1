"""The signs of a robot, each with its weight and its words.

A weight is in log-odds: 1 makes a robot e times as likely. They are round numbers set by judgement, and not fitted.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.robots.norms import Usual
from clickscape.pipeline.behaviour.robots.rhythm import QUICK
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
EXPECTED = (0.1, 0.6)  # of browsers that do a thing: not doing it begins to count, and counts in full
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
    declared = PROOF * traits["declared"].to_numpy()
    yield Evidence(declared * is_client, lambda: "its user agent says that it is a crawler or a script")
    yield Evidence(declared * ~is_client, lambda: "the log names its browser or device as a robot, or flags it as one")
    yield from _of_rhythm(traits, usual)
    if "idle" in traits:
        yield _of_pace(traits, usual)
        yield from _of_interactions(traits, usual)
    elif is_client.any():
        # A mobile app is no browser, and yet a person uses it.
        no_app = is_client & ~traits["is_app"].to_numpy()
        yield from (each._replace(weight=each.weight * no_app) for each in _of_browsers(traits, usual))
        yield from _of_crawling(traits, usual)
        yield from _strongest([*_of_scanning(traits, usual), _of_pace(traits, usual)])


def _step(traits: pd.DataFrame) -> str:
    return "request" if "referred" in traits else "page view" if traits["views"].any() else "event"


def _varied(traits: pd.DataFrame) -> np.ndarray:
    """Flicking between two tabs, or a page that polls a few addresses, is quick and even too."""
    return ramp(traits["targets"], 2, 10)


def _of_pace(traits: pd.DataFrame, usual: Usual) -> Evidence:
    step = _step(traits)
    return Evidence(
        SIGN * (1 - ramp(usual.quick, *SITE_WIDE)) * _varied(traits) * _in_runs(traits, "quick"),
        lambda count: f"{counted(count, step)} each within {duration(QUICK)} of the last",
        ("quick",),
    )


def _of_rhythm(traits: pd.DataFrame, usual: Usual) -> Iterator[Evidence]:
    step, rare_beat = _step(traits), 1 - ramp(usual.even, *SITE_WIDE)
    # A person may keep the beat through a gallery, but not through a whole visit of dozens of pages.
    throughout = ramp(traits["even"], 20, 60) * _mostly(traits, "even") * (step != "event")
    yield Evidence(
        rare_beat * _varied(traits) * (TELLING * _in_runs(traits, "even") + HINT * throughout),
        lambda count, pause: f"{counted(count, step)} at a steady beat, about {duration(pause)} apart",
        ("even", "even_pause"),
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


def _follows_links(traits: pd.DataFrame, usual: Usual) -> np.ndarray:
    """Where the log has no files, following links is the only sign of a browser that is left."""
    return (1 - ramp(usual.files, *EXPECTED)) * _mostly(traits, "referred") * ramp(traits["targets"], 1, 3)


def _of_browsers(traits: pd.DataFrame, usual: Usual) -> Iterator[Evidence]:
    """What a browser does unasked. A reader with a bookmark and a full cache lacks it too, and must stay in doubt."""
    expects_files, expects_referrer = ramp(usual.files, *EXPECTED), ramp(usual.referrers, *EXPECTED)
    files = (traits["styles"] + traits["scripts"] + traits["images"] + traits["fonts"]).to_numpy()
    renders = (traits["files_referred"] > 0).to_numpy()
    yield Evidence(
        -STRONG * np.maximum(renders, _follows_links(traits, usual)) - HINT * (traits["favicons"] > 0).to_numpy()
    )
    yield Evidence(
        HINT * expects_files * (files == 0),
        lambda count: (
            f"made {counted(count, 'request')} and fetched no style, script or image, "
            f"where {percent(usual.files)} of browsers here do"
        ),
        ("steps",),
    )
    yield Evidence(
        HINT * expects_referrer * (files > 0) * ~renders * (traits["referred"] == 0).to_numpy(),
        lambda: "fetched files that no page had asked for",
    )
    yield Evidence(
        HINT * expects_referrer * (1 - _share(traits, "referred")),
        lambda referred, count: (
            f"{count - referred:,.0f} of {count:,.0f} requests named no other page as their referrer"
            if referred
            else "named no other page as its referrer"
        ),
        ("referred", "steps"),
    )
    # Readers of a newsletter also open one page at a time, so much of this rests on their fetching its files.
    often = np.maximum(ramp(traits["targets"], 1, 9), ramp(traits["lone"], 0, 50) * ~renders)
    yield Evidence(
        (HINT + STRONG * expects_files) * expects_referrer * ramp(_share(traits, "lone"), 0, 0.5) * often,
        lambda count: f"came back {counted(count, 'time')} after a pause, by no link",
        ("lone",),
    )
    yield Evidence(STRONG * ramp(usual.agents, 0.5, 0.9) * traits["no_agent"].to_numpy(), lambda: "sent no user agent")
    yield Evidence(
        HINT * ramp(1 - usual.http_1_0, 0.5, 0.9) * (traits["http_1_0"] > 0).to_numpy(),
        lambda: "used HTTP/1.0, which browsers do not",
    )


def _of_crawling(traits: pd.DataFrame, usual: Usual) -> Iterator[Evidence]:
    """What crawlers and feed readers ask for."""
    # Toolbars, extensions and curious people ask for robots.txt too, so for a browser it takes other signs as well.
    styled = ((traits["styles"] + traits["scripts"] > 0) & (traits["files_referred"] > 0)).to_numpy()
    browser = np.maximum(styled, _follows_links(traits, usual))
    doubt = HINT * browser * (1 + (traits["referred"] > 0).to_numpy())
    asked = traits["robots_txt"].to_numpy()
    yield Evidence(
        (TELLING - doubt) * (asked > 0) + HINT * (1 - browser) * (asked > 1),
        lambda: "asked for robots.txt",
    )
    yield Evidence(
        SIGN * (traits["sitemaps"] > 0).to_numpy(),
        lambda: "asked for a file that is meant for crawlers, such as a sitemap",
    )
    yield Evidence(
        SIGN * _mostly(traits, "feeds"),
        lambda count, page: f"{counted(count, 'request')} for a feed, such as {page}",
        ("feeds", "feeds_page"),
    )
    yield Evidence(
        SIGN * ramp(traits["dead_links"], 0, 2) * (traits["referred"] + traits["files_referred"] == 0).to_numpy(),
        lambda count: f"came back {counted(count, 'time')} for a page that is missing or forbidden",
        ("dead_links",),
    )


def _of_scanning(traits: pd.DataFrame, usual: Usual) -> Iterator[Evidence]:
    """What scanners and monitors ask for. One such request may be a slip, and dozens are not."""

    def persistent(name: str) -> np.ndarray:
        return SIGN * ramp(traits[name], 0, 4) + HINT * ramp(traits[name], 10, 50)

    yield Evidence(
        persistent("probes") * _mostly(traits, "probes"),
        lambda count, page: f"{counted(count, 'probe')} for weak spots, such as {page}",
        ("probes", "probes_page"),
    )
    yield Evidence(
        persistent("posts")
        * _mostly(traits, "posts")
        * ramp(usual.referrers, *EXPECTED)
        * ~traits["is_app"].to_numpy(),
        lambda count, page: f"{counted(count, 'POST')} to {page}",
        ("posts_there", "posts_page"),
    )
    yield Evidence(
        persistent("missing") * _mostly(traits, "refused"),
        lambda count: f"asked for {counted(count, 'missing or forbidden page')}",
        ("missing",),
    )
    yield Evidence(
        persistent("heads") * _mostly(traits, "heads"),
        lambda count: f"{counted(count, 'request')} by HEAD or another method that loads no page",
        ("heads",),
    )
    yield Evidence(
        persistent("malformed") * (traits["files_referred"] == 0).to_numpy(),
        lambda count: f"sent {counted(count, 'malformed request')}",
        ("malformed",),
    )


def _strongest(signs: Sequence[Evidence]) -> Iterator[Evidence]:
    """Count only the strongest of some signs that tend to be one and the same fact."""
    best = np.argmax([each.weight for each in signs], axis=0)
    return (each._replace(weight=each.weight * (best == number)) for number, each in enumerate(signs))


def _share(traits: pd.DataFrame, name: str) -> np.ndarray:
    return traits[name].to_numpy() / np.maximum(traits["steps"].to_numpy(), 1)


def _mostly(traits: pd.DataFrame, name: str) -> np.ndarray:
    return ramp(_share(traits, name), SMALL_PART, 0.5)


def _in_runs(traits: pd.DataFrame, name: str) -> np.ndarray:
    return ramp(traits[name], *RUN) * ramp(_share(traits, name), 0, SMALL_PART)
