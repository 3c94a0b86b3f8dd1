"""Finding a funnel's steps in the paths of those who reach the goal."""

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.goals.proposal import FEWEST_VISITORS
from clickscape.pipeline.behaviour.indexing import NEVER, IndexedLog
from clickscape.pipeline.engine.arrays import tally

CONVERTERS = 2000  # batches are read until they have this many, which is enough to tell what most of them do
CANDIDATES = 40  # the commonest events among them
MOST_STEPS = 6  # with the goal
# The share of the converters who must have done a step, the share who must have done all steps in order, and the types
# of event that can be steps. Each is tried only while there are fewer steps than its last number.
NAMED = ("url", "custom")
ATTEMPTS = ((0.9, 0.75, NAMED, 1), (0.6, 0.5, NAMED, 2), (0.6, 0.5, (*NAMED, "click"), 1))
LIFT = 2.0  # those who do a step reach the goal this many times as often as the others, or it is just something to do
SAME_PEOPLE = 0.97  # two steps are one if the later keeps this share of the earlier's visitors
COMMON, NEEDED = 0.3, 0.98  # what more of all people do is no step, unless this share of the converters did it
HABITUAL = 8  # what the median converter does this often is browsing, and comes before any funnel


def found_steps(log: IndexedLog, goal: str, people: np.ndarray) -> tuple[str, ...]:
    """The keys of the steps before the goal. `people` says which visitors of the log count."""
    theirs, doers = _before_goal(log, goal, people)
    deadline = theirs.groupby("visitor")["deadline"].first()
    if len(deadline) < FEWEST_VISITORS:
        return ()
    table = theirs.groupby(["event", "visitor"]).size().groupby("event").agg(["size", "median"])
    table = table.assign(doers=np.diff(doers.indptr)[table.index], type=log.events["type"])
    everyone = np.count_nonzero(np.bincount(doers.indices))
    table = table[(table["doers"] <= COMMON * everyone) | (table["size"] >= NEEDED * len(deadline))]
    others = (len(deadline) - table["size"]) / np.maximum(everyone - table["doers"], 1)
    table = table[(table["size"] / table["doers"] >= LIFT * others) & (table["median"] < HABITUAL)]
    table = table[~log.matching(goal)[table.index]]
    best: list[int] = []
    for support, coverage, types, wanted in ATTEMPTS:
        candidates = table[table["type"].isin(types) & (table["size"] >= support * len(deadline))]
        if len(best) < wanted:
            chain = _chain(candidates.nlargest(CANDIDATES, "size"), theirs, doers, deadline, coverage)
            best = max(best, chain, key=len)
    return tuple(log.events["key"].iloc[best[1 - MOST_STEPS :]])


def _chain(
    candidates: pd.DataFrame, theirs: pd.DataFrame, doers: sparse.csr_array, deadline: pd.Series, coverage: float
) -> list[int]:
    """Work back from the goal, in the order in which converters last did the candidates.

    An event joins if enough converters did it before all the later steps, and some who do it go no further. Of a page
    and an event that it sends, the page is kept, as people know a site by its pages.
    """
    theirs = theirs[theirs["event"].isin(candidates.index)]
    lateness = theirs.groupby(["visitor", "event"])["time"].max().groupby("visitor").rank(pct=True)
    steps: list[int] = []
    least, later = coverage * len(deadline), deadline.index
    for event in lateness.groupby("event").mean().sort_values(ascending=False, kind="stable").index:
        own, did = theirs[theirs["event"] == event], pd.Index(doers[[event]].indices)
        last = own[own["time"] <= own["visitor"].map(deadline)].groupby("visitor")["time"].max()
        if len(last) < least:
            continue
        if did.isin(later).mean() < SAME_PEOPLE:
            steps.insert(0, event)
        elif steps and candidates["type"][event] == "url" != candidates["type"][steps[0]]:
            steps[0] = event
        else:
            continue
        deadline, later = last, did
    return steps


def _before_goal(log: IndexedLog, goal: str, people: np.ndarray) -> tuple[pd.DataFrame, sparse.csr_array]:
    """What some people did, up to their first goal if they reached it.

    The table is of those who did: visitor, event, time, deadline (that goal's time). The matrix counts everyone's
    events, and has the shape (events, visitors).
    """
    is_goal, tables, counts, converters = log.matching(goal), [], [], 0
    for stream in log.streams():
        deadline = stream.occurrences(is_goal).first(np.full(len(people), -NEVER))
        converted = people & (deadline < NEVER)
        keep = stream.spread(people) & stream.among(log.counts | is_goal) & (stream.time <= stream.spread(deadline))
        counts.append(tally(stream.visitor[keep], stream.event[keep], (len(people), len(log.events))))
        at = np.flatnonzero(keep & stream.spread(converted))
        columns = {"visitor": stream.visitor[at], "event": stream.event[at], "time": stream.time[at]}
        tables.append(pd.DataFrame(columns).assign(deadline=deadline[columns["visitor"]]))
        if (converters := converters + int(converted.sum())) >= CONVERTERS:
            break
    return pd.concat(tables), sum(counts[1:], counts[0]).T.tocsr()
