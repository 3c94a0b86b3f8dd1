"""People's walks from page to page, as the trials that the rules test."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.events.errors import addresses_of
from clickscape.pipeline.behaviour.findings.evidence import Site
from clickscape.pipeline.behaviour.goals.conversions import Conversions
from clickscape.pipeline.behaviour.grouping import changes, firsts
from clickscape.pipeline.behaviour.indexing import NEVER, Stream, each_stream
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.outliers.rage import Bursts
from clickscape.pipeline.behaviour.robots.traits import ASKED_BY_BROWSERS, BROWSER_METHODS, REFUSED, WEAK_SPOT
from clickscape.pipeline.ingest.log.events import EventLog

ROUND_TRIPS = 3  # between two addresses; two are just a second look
NONE = -1


@dataclass(frozen=True, eq=False)
class Walks:
    """A trial is the first time that a visitor met a subject, which is a row of the index's events or a pair of them.

    So no visitor counts twice. A session that reaches a goal is never `left`. `deeds` and `moves` count the trials by
    subject. The other tables list trials, with the columns visitor and subject.
    """

    views: pd.DataFrame  # first (of all their pages), before and after (pages, or NONE), left, acted (there)
    deeds: pd.DataFrame  # of events other than views: tried, left, raged (at any time), followed (by any such trial)
    errors: pd.DataFrame  # the deeds that are errors: before (the event, or NONE)
    rages: pd.DataFrame  # the deeds that were raged at
    moves: pd.DataFrame  # between two pages, which `divmod` by the number of events gives: tried, looped (at any time)
    loops: pd.DataFrame  # the moves that were looped
    failures: pd.DataFrame  # errors and error pages, with a row for each address too
    exits: pd.DataFrame  # pages opened straight from a step of the funnel, on the way to the next: step

    @classmethod
    def of(cls, site: Site, executor: Executor) -> "Walks":
        log = site.log
        steps = tuple(map(log.matching, site.conversions.steps[:-1]))
        words = replace(log.whole, actions=log.events[["key", "type", "subject", "is_page"]])
        walker = _Walker(words, site.people, log.counts | site.successes, site.successes, site.conversions, steps)
        batches = each_stream(executor, walker.walks, log.batches)
        listed = ("views", "errors", "rages", "loops", "failures", "exits")
        return cls(
            deeds=sum((each.deeds for each in batches[1:]), batches[0].deeds),
            moves=pd.concat([each.moves for each in batches]).groupby(level=0).sum(),
            **{name: pd.concat([getattr(each, name) for each in batches], ignore_index=True) for name in listed},
        )


@dataclass(frozen=True, eq=False)
class _Walker:
    """What it takes to find the walks of one batch, here or on another machine."""

    words: Lexicon  # whose actions are the index's events
    people: np.ndarray  # (visitors,)
    counts: np.ndarray  # (events,) whether each is a part of a walk
    successes: np.ndarray  # (events,)
    conversions: Conversions
    steps: tuple[np.ndarray, ...]  # for each step before the goal, whether each event is that step

    def walks(self, whole: Stream) -> Walks:
        seen = whole.spread(self.people) & ~_unseen_errors(whole.log)
        stream = whole.where(seen & whole.among(self.counts))
        session = stream.log.opens_session.cumsum(dtype=np.int32)
        happy = np.zeros(session.max(initial=0) + 1, bool)  # by session
        happy[session[stream.among(self.successes)]] = True
        at = np.flatnonzero(stream.among(self._is_page))
        url = self._urls(stream)[stream.log.code[at]]
        moved = changes(session[at]) | changes(url) | changes(stream.event[at])  # a reload is no move
        at, url = at[moved], url[moved]
        return Walks(
            self._views(stream, at, session, happy),
            *self._deeds(stream, session, happy),
            *self._moves(stream, at, session[at], url),
            self._failures(whole, seen),
            self._exits(stream, at, session),
        )

    @property
    def _is_page(self) -> np.ndarray:
        return self.words.actions["is_page"].to_numpy()

    def _is_type(self, *types: str) -> np.ndarray:
        return self.words.actions["type"].isin(types).to_numpy()

    def _urls(self, stream: Stream) -> np.ndarray:
        """(catalog,) a number for the URL of each page view."""
        is_view, numbers = self._is_page[stream.event_of], np.full(len(stream.event_of), NONE, np.int32)
        numbers[is_view] = pd.factorize(stream.log.catalog["url"][is_view])[0]
        return numbers

    def _views(self, stream: Stream, at: np.ndarray, session: np.ndarray, happy: np.ndarray) -> pd.DataFrame:
        """`at` has the positions of the page views."""
        page, visitor, own = stream.event[at], stream.visitor[at], session[at]
        before, after = (_shifted(page, own, by) for by in (-1, 1))
        deliberate = np.flatnonzero(stream.among(self._is_type("click", "text")))
        next_deed = np.append(deliberate, len(session))[deliberate.searchsorted(at)]
        acted = (next_deed < np.append(at[1:], len(session))) & (session.take(next_deed, mode="clip") == own)
        left = (after == NONE) & ~happy[own]
        return _trials(visitor, page, first=changes(visitor), before=before, after=after, left=left, acted=acted)

    def _deeds(
        self, stream: Stream, session: np.ndarray, happy: np.ndarray
    ) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
        """The tables `deeds`, `errors` and `rages`."""
        log, words = stream.log, replace(self.words, action_of=stream.event_of)
        at = np.flatnonzero(firsts(stream.event, log.owner) & ~stream.among(self._is_page))
        deed, before = stream.event[at], np.where(log.opens_session[at], NONE, stream.event[at - 1])
        left = np.append(log.opens_session[1:], True)[at] & ~happy[session[at]]
        bursts = Bursts.of(log, words)
        raged = bursts.rage_clicks(words, bursts.paged_actions(log, words))
        rages = _trials(stream.visitor[raged], stream.event[raged])
        counted = {"tried": deed, "left": deed[left], "raged": rages["subject"], "followed": before[before != NONE]}
        deeds = pd.DataFrame({name: np.bincount(each, minlength=len(self.counts)) for name, each in counted.items()})
        failed = self._is_type("error")[deed]
        return deeds, _trials(stream.visitor[at[failed]], deed[failed], before=before[failed]), rages

    def _moves(
        self, stream: Stream, at: np.ndarray, session: np.ndarray, url: np.ndarray
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The tables `moves` and `loops`. A loop is between two addresses: going from a list to each item is none."""
        page, visitor = stream.event[at], stream.visitor[at]
        after = _shifted(page, session, 1)
        returns = np.cumsum(np.append(0, _shifted(url, session, 2) == url))
        run = 2 * ROUND_TRIPS - 1
        looped = returns[np.minimum(np.arange(len(url)) + run, len(url))] - returns[:-1] == run
        moved = (after != NONE) & (after != page)
        pair = np.minimum(page, after).astype(np.int64) * len(self.counts) + np.maximum(page, after)
        moves, loops = (_trials(visitor[each], pair[each]) for each in (moved, moved & looped))
        tried, hits = (each["subject"].value_counts(sort=False) for each in (moves, loops))
        return pd.DataFrame({"tried": tried, "looped": hits.reindex(tried.index, fill_value=0)}), loops

    def _failures(self, stream: Stream, seen: np.ndarray) -> pd.DataFrame:
        """Any event on a page that only ever shows an error says that it was seen, though its view was not recorded."""
        log, is_error = stream.log, self._is_type("error")[stream.event_of]
        error_of = np.full(stream.page_of.max(initial=0) + 2, NONE)
        if (is_error & self._is_page[stream.event_of]).any():
            views = log.code[seen & stream.among(self._is_page)]
            failed, fine = views[is_error[views]], views[~is_error[views]]
            error_of[stream.page_of[failed]] = stream.event_of[failed]
            error_of[stream.page_of[fine]] = error_of[-1] = NONE
        subject = np.where(is_error, stream.event_of, error_of[stream.page_of])
        at = np.flatnonzero(seen & (subject != NONE).take(log.code))
        code = log.code[at]
        table = pd.DataFrame({"visitor": stream.visitor[at], "subject": subject[code]})
        return table.assign(address=addresses_of(log.catalog["url"].take(code)).array).drop_duplicates()

    def _exits(self, stream: Stream, at: np.ndarray, session: np.ndarray) -> pd.DataFrame:
        found = [pd.DataFrame(columns=["visitor", "subject", "step"], dtype=int)]
        for step, is_step in enumerate(self.steps):
            done = np.flatnonzero(stream.among(is_step))
            since, until = (self.conversions.time_of(each)[stream.visitor[done]] for each in (step, step + 1))
            done = done[(since < NEVER) & (stream.time[done] >= since) & (stream.time[done] < until)]
            view = np.append(at, NONE)[at.searchsorted(done, "right")]
            page, next_page = (stream.page_of[stream.log.code[each]] for each in (done, view))
            view = view[(view != NONE) & (session[view] == session[done]) & (next_page != page)]
            found.append(_trials(stream.visitor[view], stream.event[view]).assign(step=step))
        return pd.concat(found)


def _unseen_errors(log: EventLog) -> np.ndarray:
    """Whether each event is a failed request that no person saw: a scanner's, or one that a browser makes unasked.

    One probe is too little to take a client for a robot, but its other misses are then guesses too.
    """
    if not (served := log.catalog["status"] != "").any():
        return np.zeros(len(log.code), bool)
    unseen, failed = np.zeros(len(log.catalog), bool), log.catalog[served & (log.catalog["type"] == "error")]
    url, probe, is_failed = failed["url"].str.lower(), unseen.copy(), unseen.copy()
    is_failed[failed.index] = True
    probe[failed.index] = failed["status"].isin(REFUSED) & url.str.contains(WEAK_SPOT)
    unseen[failed.index] = url.str.contains(ASKED_BY_BROWSERS) | ~failed["method"].isin(BROWSER_METHODS)
    scanner = np.bincount(log.owner[probe[log.code]], minlength=len(log.visitors)) > 0
    return unseen[log.code] | (is_failed[log.code] & scanner[log.owner])


def _shifted(values: np.ndarray, session: np.ndarray, by: int) -> np.ndarray:
    """The value `by` places on in the same session, or NONE."""
    shifted = np.full(len(values), NONE, values.dtype)
    here, there = (slice(None, -by), slice(by, None)) if by > 0 else (slice(-by, None), slice(None, by))
    shifted[here] = np.where(session[here] == session[there], values[there], NONE)
    return shifted


def _trials(visitor: np.ndarray, subject: np.ndarray, **columns: np.ndarray) -> pd.DataFrame:
    """A row for the first of each visitor and subject."""
    first, columns = np.flatnonzero(firsts(subject, visitor)), {"visitor": visitor, "subject": subject, **columns}
    return pd.DataFrame({name: column.take(first) for name, column in columns.items()}, copy=False)
