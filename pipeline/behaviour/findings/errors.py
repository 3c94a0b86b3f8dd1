"""Error pages and errors that go with leaving, or that people are led into."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.explanations.contrast import z_scores
from clickscape.pipeline.behaviour.findings.evidence import Found, Site, against_the_rest, by_subject, needed_z
from clickscape.pipeline.behaviour.findings.walks import NONE, Walks
from clickscape.pipeline.privacy.quotes import marked
from clickscape.pipeline.wording import counted, percent

ADDRESSES = 3  # are named
TIMES_USUAL = 1.5  # a rate must be this many times that of other pages to be worth a sentence
LEAST_LEAVING = 0.25  # after an error that is no page; most are noise that nobody sees
WIDESPREAD = 0.1  # of all people: such an error counts though they carry on
ONE_SOURCE = 0.3  # of those who meet an error come from one place, for that place to be named


def errors(site: Site, walks: Walks) -> Iterator[Found]:
    is_error = (site.log.events["type"] == "error").to_numpy()
    views, deeds = walks.views, walks.deeds
    kinds = (
        (True, views, by_subject(views, "left"), views["before"].value_counts()),
        (False, walks.errors, (deeds["tried"], deeds["left"]), deeds["followed"]),
    )
    for are_pages, trials, counts, followed in kinds:
        left = against_the_rest(*counts)
        landed = against_the_rest(*by_subject(views, "first")) if are_pages else None
        for event in left.index[is_error[left.index] & (left["tried"] >= site.fewest)]:
            own, leaving = trials[trials["subject"] == event], left.loc[event]
            leave = _stands_out(leaving) and (are_pages or leaving["rate"] >= LEAST_LEAVING)
            source = _source(site, own, followed, left["tried"].sum())
            led = source and (are_pages or len(own) >= WIDESPREAD * site.people.sum())
            if leave or led or (landed is not None and _stands_out(landed.loc[event])):
                failures = walks.failures[walks.failures["subject"] == event]
                members = np.unique(failures["visitor"].to_numpy())
                usual = "on other pages" if are_pages else "after other events"
                sentences = [
                    f"For {own['first'].sum():,} of them it was the first page."
                    if are_pages and own["first"].any()
                    else "",
                    f"{percent(leaving['rate'])} left right there, against {percent(leaving['usual'])} {usual}."
                    * bool(leave),
                    source,
                    _addresses(failures),
                    _with_robots(site, event, len(members)),
                ]
                what = f"saw {site.name(event)}" if are_pages else f"hit the error {site.name(event)}"
                yield Found(
                    "error",
                    site.log.events["key"][event],
                    f"{counted(len(members), 'visitor')} {what}",
                    " ".join(filter(None, sentences)),
                    members,
                    len(members) * (1 if are_pages else max(leaving["rate"], LEAST_LEAVING)),
                    event,
                )


def _stands_out(test: pd.Series) -> bool:
    return bool(test["sure"] and test["rate"] >= TIMES_USUAL * test["usual"])


def _source(site: Site, own: pd.DataFrame, followed: pd.Series, trials: int) -> str:
    """A sentence on what came just before the error for many, and far more often than it does before other things.

    `followed` says how many of all the `trials` came just after each event.
    """
    counts = own["before"][(own["before"] != NONE) & (own["before"] != own["subject"])].value_counts()
    if counts.empty or counts.iloc[0] < ONE_SOURCE * len(own):
        return ""
    source, count = counts.index[0], counts.iloc[0]
    others = followed[source] - count, trials - len(own)
    if z_scores(count, len(own), *others) < needed_z(len(site.log.events) ** 2):
        return ""
    return f"{percent(count / len(own))} came straight from {site.name(source)}."


def _addresses(failures: pd.DataFrame) -> str:
    counts = failures["address"][failures["address"] != ""].value_counts()
    if counts.empty:
        return ""
    named = ", ".join(f"{marked(address)} ({count:,})" for address, count in counts.head(ADDRESSES).items())
    more = len(counts) - ADDRESSES
    return f"It was at {named}" + (
        f" and {more:,} more {'address' if more == 1 else 'addresses'}." if more > 0 else "."
    )


def _with_robots(site: Site, event: int, people: int) -> str:
    everyone = site.log.events["visitors"][event]
    whole_log = not site.log.since and not site.log.until
    return f"With automated visitors, {everyone:,} did." if whole_log and everyone > people else ""
