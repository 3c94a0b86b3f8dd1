"""People's walks from page to page, as the trials that the rules test."""

from dataclasses import dataclass, fields, replace

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.events.errors import addresses_of
from clickscape.pipeline.behaviour.findings.evidence import Site
from clickscape.pipeline.behaviour.indexing import NEVER, Stream
from clickscape.pipeline.behaviour.outliers.rage import paged_actions, rage_clicks
from clickscape.pipeline.behaviour.robots.traits import ASKED_BY_BROWSERS, BROWSER_METHODS, REFUSED, WEAK_SPOT
from clickscape.pipeline.engine.arrays import first_of_each
from clickscape.pipeline.ingest.log.events import EventLog

ROUND_TRIPS = 3  # between two addresses; two are just a second look
NONE = -1


@dataclass(frozen=True, eq=False)
class Walks:
    """Each table has the columns visitor and subject (a row of the index's events), and a row for each such pair.

    A row is of the first time, so that no visitor counts twice. A session that reaches a goal is never `left`.
    """

    views: pd.DataFrame  # first (of all their pages), before and after (pages, or NONE), left, acted (there)
    deeds: pd.DataFrame  # events other than views: before (the event, or NONE), left, raged (at any time)
    moves: pd.DataFrame  # the subject is a pair of pages, as `pair` gives: looped (at any time)
    failures: pd.DataFrame  # errors, with a row for each address too
    exits: pd.DataFrame  # pages opened straight from a step of the funnel, on the way to the next: step

    @classmethod
    def of(cls, site: Site) -> "Walks":
        batches = [cls._of_batch(site, stream) for stream in site.log.streams()]
        tables = (
            pd.concat([getattr(each, field.name) for each in batches], ignore_index=True) for field in fields(cls)
        )
        return cls(*tables)

    @classmethod
    def _of_batch(cls, site: Site, whole: Stream) -> "Walks":
        whole = whole.where(site.people[whole.visitor] & ~_unseen_errors(whole.log))
        stream = whole.where((site.log.counts | site.successes)[whole.event])
        session = np.cumsum(stream.log.opens_session)
        happy = np.isin(session, session[site.successes[stream.event]])
        is_view = site.log.is_page[stream.event]
        at = np.flatnonzero(is_view)
        url = pd.factorize(stream.log.catalog["url"])[0][stream.log.code]
        at = at[_changes(session[at]) | _changes(url[at]) | _changes(stream.event[at])]  # a reload is no move
        return cls(
            _views(site, stream, at, session, happy),
            _deeds(site, stream, np.flatnonzero(~is_view), session, happy),
            _moves(site, stream, at, session[at], url[at]),
            _failures(site, whole),
            _exits(site, stream, at, session),
        )


def pair(site: Site, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """A number for two events in either order. `divmod` by the number of events gives them back."""
    return np.minimum(one, other).astype(np.int64) * len(site.log.events) + np.maximum(one, other)


def _unseen_errors(log: EventLog) -> np.ndarray:
    """Whether each event is a failed request that no person saw: a scanner's, or one that a browser makes unasked.

    One probe is too little to take a client for a robot, but its other misses are then guesses too.
    """
    unseen = np.zeros(len(log.catalog), bool)
    failed = log.catalog[(log.catalog["status"] != "") & (log.catalog["type"] == "error")]
    if failed.empty:
        return unseen[log.code]
    url, probe, is_failed = failed["url"].str.lower(), unseen.copy(), unseen.copy()
    is_failed[failed.index] = True
    probe[failed.index] = failed["status"].isin(REFUSED) & url.str.contains(WEAK_SPOT)
    unseen[failed.index] = url.str.contains(ASKED_BY_BROWSERS) | ~failed["method"].isin(BROWSER_METHODS)
    scanner = np.bincount(log.owner[probe[log.code]], minlength=len(log.visitors)) > 0
    return unseen[log.code] | (is_failed[log.code] & scanner[log.owner])


def _changes(values: np.ndarray) -> np.ndarray:
    return np.diff(values, prepend=NONE) != 0


def _shifted(values: np.ndarray, session: np.ndarray, by: int) -> np.ndarray:
    """The value `by` places on in the same session, or NONE."""
    there = np.arange(len(values)) + by
    inside = there.clip(0, len(values) - 1)
    return np.where((there == inside) & (session[inside] == session), values[inside], NONE)


def _firsts(visitor: np.ndarray, subject: np.ndarray, **columns: np.ndarray) -> pd.DataFrame:
    """A row for the first of each visitor and subject. A column whose name ends in _ever is true if any row was."""
    number = pd.factorize(pd.factorize(subject)[0] * (int(visitor.max(initial=0)) + 1) + visitor)[0]
    first = first_of_each(number)
    kept = {
        name.removesuffix("_ever"): np.bincount(number, column) > 0 if name.endswith("_ever") else column[first]
        for name, column in columns.items()
    }
    return pd.DataFrame({"visitor": visitor[first], "subject": subject[first], **kept})


def _views(site: Site, stream: Stream, at: np.ndarray, session: np.ndarray, happy: np.ndarray) -> pd.DataFrame:
    page, visitor = stream.event[at], stream.visitor[at]
    before, after = (_shifted(page, session[at], by) for by in (-1, 1))
    deliberate = np.flatnonzero(site.log.events["type"].isin(["click", "text"]).to_numpy()[stream.event])
    next_deed = np.append(deliberate, len(session))[deliberate.searchsorted(at)]
    acted = (next_deed < np.append(at[1:], len(session))) & (np.append(session, NONE)[next_deed] == session[at])
    left = (after == NONE) & ~happy[at]
    return _firsts(visitor, page, first=_changes(visitor), before=before, after=after, left=left, acted=acted)


def _deeds(site: Site, stream: Stream, at: np.ndarray, session: np.ndarray, happy: np.ndarray) -> pd.DataFrame:
    log, raged = site.log, np.zeros(len(session), bool)
    if (log.events["type"] == "click").any():
        words = replace(log.whole, actions=log.events, action_of=log.index.event_of[stream.batch])
        raged = rage_clicks(stream.log, words, paged_actions(stream.log, words))
    before, after = (_shifted(stream.event, session, by)[at] for by in (-1, 1))
    left = (after == NONE) & ~happy[at]
    return _firsts(stream.visitor[at], stream.event[at], before=before, left=left, raged_ever=raged[at])


def _moves(site: Site, stream: Stream, at: np.ndarray, session: np.ndarray, url: np.ndarray) -> pd.DataFrame:
    """A loop is between two addresses: going from a list to one item after another is none."""
    page = stream.event[at]
    after = _shifted(page, session, 1)
    returns = np.cumsum(np.append(0, _shifted(url, session, 2) == url))
    run = 2 * ROUND_TRIPS - 1
    looped = returns[np.minimum(np.arange(len(url)) + run, len(url))] - returns[:-1] == run
    moved = (after != NONE) & (after != page)
    return _firsts(stream.visitor[at][moved], pair(site, page, after)[moved], looped_ever=looped[moved])


def _failures(site: Site, stream: Stream) -> pd.DataFrame:
    """Any event on a page that only ever shows an error says that it was seen, though its view was not recorded."""
    is_error, is_view = (site.log.events["type"] == "error").to_numpy()[stream.event], site.log.is_page[stream.event]
    error_of = np.full(stream.page.max(initial=0) + 2, NONE)
    error_of[stream.page[is_view & is_error]] = stream.event[is_view & is_error]
    error_of[stream.page[is_view & ~is_error]] = error_of[-1] = NONE
    subject = np.where(is_error, stream.event, error_of[stream.page])
    at = np.flatnonzero(subject != NONE)
    addresses = addresses_of(stream.log.catalog["url"].take(stream.log.code[at])).array
    return pd.DataFrame({"visitor": stream.visitor[at], "subject": subject[at], "address": addresses}).drop_duplicates()


def _exits(site: Site, stream: Stream, at: np.ndarray, session: np.ndarray) -> pd.DataFrame:
    found = [pd.DataFrame(columns=["visitor", "subject", "step"], dtype=int)]
    for step, key in enumerate(site.conversions.steps[:-1]):
        since, until = (site.conversions.time_of(each)[stream.visitor] for each in (step, step + 1))
        done = np.flatnonzero(site.log.matching(key)[stream.event] & (stream.time >= since) & (stream.time < until))
        done = done[since[done] < NEVER]
        view = np.append(at, NONE)[at.searchsorted(done, "right")]
        view = view[(view != NONE) & (session[view] == session[done]) & (stream.page[view] != stream.page[done])]
        found.append(_firsts(stream.visitor[view], stream.event[view]).assign(step=step))
    return pd.concat(found)
