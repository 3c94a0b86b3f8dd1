"""Patterns of how much a visitor does, wherever that is: pages seen, events, time spent and visits."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.explanations.habits import dwell
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.engine.arrays import tally
from clickscape.pipeline.engine.texts import Texts, before, row_numbers
from clickscape.pipeline.ingest.log.events import EventLog

DEPTH, RETURN = "(depth)", "(return)"  # what these patterns are about; a card has one of each at most
ONE_PAGE, CAME_BACK = "Saw only one page", "Came back"
FEW_EVENTS, BRIEF = 3, 60  # a glance has no more events than this, or lasts fewer seconds
BANDS = (2, 3, 4, 5, 6, 10, 16, 30)  # pages: where a range of breadth may begin
WIDE = 4  # pages, from which browsing is called wide
SAW = "Saw"
PAGES, OTHER_MEASURES = 0.95, 0.65  # how well they name a group: pages are what a designer pictures


class Habit(NamedTuple):
    holds: pd.Series
    text: str
    name: str
    addition: str
    weight: float = OTHER_MEASURES
    about: str = DEPTH


def visit_table(log: EventLog, lexicon: Lexicon) -> pd.DataFrame:
    """For each visitor: events, sessions, seconds, pages, and whether they only `glanced`, or were `probing`.

    Pages are told apart by their addresses, so two products are two pages. To probe is to send a server mostly
    requests that fail or that ask for no page, as a POST does not.
    """
    catalog, table = log.catalog, pd.DataFrame({"events": log.lengths})
    table["sessions"] = np.bincount(log.owner[log.opens_session], minlength=len(table))
    table["seconds"] = np.bincount(log.owner, dwell(log), len(table))
    address = before(before(catalog["url"], "#"), "?").str.replace(r"^\w+://(?:www\.)?", "", regex=True)
    named = [Texts.of(address.str.removesuffix("/").str.lower())]
    named += [Texts.of(catalog["page"])] if "page" in catalog else []
    page = np.where(lexicon.page_of >= 0, row_numbers(named)[0], -1)
    table["pages"] = np.diff(tally(log.owner, page[log.code], (len(table), len(catalog))).indptr)
    unseen = ((catalog["status"] >= "400") | ~catalog["method"].isin(["", "GET"])).to_numpy()
    table["probing"] = 2 * np.bincount(log.owner, unseen[log.code], len(table)) >= table["events"]
    brief = (table["events"] <= FEW_EVENTS) | ((table["seconds"] < BRIEF) & log.timed)
    table["glanced"] = brief & (table["pages"] == 1) & (table["sessions"] == 1) & ~table["probing"]
    return table


def depth_patterns(visits: pd.DataFrame, timed: bool) -> tuple[sparse.csr_array, pd.DataFrame]:
    """Who each pattern is true of, and its words. `visits` is a `visit_table`."""
    found = [*_breadth(visits), *_length(visits["events"]), *_returns(visits["sessions"])]
    found += _time(visits["seconds"]) if timed else []
    holds = sparse.csr_array(np.column_stack([each.holds for each in found]), dtype=np.float32)
    return holds, pd.DataFrame(found).drop(columns="holds").assign(kind="habit")


def _breadth(visits: pd.DataFrame) -> Iterator[Habit]:
    pages, little = visits["pages"], " and little else"
    yield Habit(pages == 1, ONE_PAGE, "Stay on one page", " and nothing else", PAGES)
    yield Habit(pages.between(1, 2), "Saw only one or two pages", "See a page or two", little, 0.95 * PAGES)
    for least, beyond in sorted(combinations(BANDS, 2), key=lambda band: band[1] - band[0]):  # the narrow win ties
        if beyond <= 3 * least:
            span = {1: f"{least}", 2: f"{least} or {least + 1}"}.get(beyond - least, f"{least} to {beyond - 1}")
            name, addition = _by_breadth(least, beyond - 1)
            yield Habit(pages.between(least, beyond - 1), f"{SAW} {span} pages", name, addition, PAGES)
    for least in BANDS:
        yield Habit(pages >= least, f"{SAW} {least} or more pages", *_by_breadth(least, np.inf), PAGES)


def _by_breadth(least: int, most: float) -> tuple[str, str]:
    """The name and the addition for those who see so many pages."""
    if most <= 5:
        return "Look at a few pages", " and little else"
    if most < 10:
        return "Look at several pages", " and a few other pages"
    if least >= BANDS[-1]:
        return "Go through dozens of pages", " and dozens of other pages"
    return ("Browse widely", " and much else") if least >= WIDE else ("Look around", " and look around")


def _length(events: pd.Series) -> Iterator[Habit]:
    for most in (FEW_EVENTS, 5, 10):
        yield Habit(events.between(1, most), f"Had {most} events or fewer", "Do very little", " in few steps")
    for least in (10, 20, 50, 100, 500):
        yield Habit(events >= least, f"Had {least} events or more", "Do a lot", " in many steps")


def _time(seconds: pd.Series) -> Iterator[Habit]:
    for limit, words in ((10, "10 seconds"), (BRIEF, "a minute")):
        yield Habit(seconds < limit, f"Spent under {words}", f"Leave within {words}", " briefly")
    for minutes in (2, 5, 15, 60):
        yield Habit(seconds >= 60 * minutes, f"Spent {minutes} minutes or more", "Stay a while", " and stay a while")


def _returns(sessions: pd.Series) -> Iterator[Habit]:
    yield Habit(sessions == 1, "Came only once", "Come only once", " only once", about=RETURN)
    yield Habit(sessions >= 2, CAME_BACK, "Come back", " and come back", PAGES, RETURN)
    for least in (3, 5, 10):
        text = f"Came {least} times or more"
        yield Habit(sessions >= least, text, "Keep coming back", " and keep coming back", PAGES, RETURN)
