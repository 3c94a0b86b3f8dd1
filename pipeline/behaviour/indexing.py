"""All events of a log under one numbering, whatever the URL filters: what goals, funnels and segments are counted on.

A *step* names something that visitors can do. It is an event's key (`custom:purchase`), its text or the user's name for
it, a custom event's own name (`purchase`), or a URL's path (`/thanks`).
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.lexicon.build import Lexicon, extended
from clickscape.pipeline.behaviour.lexicon.edits import keyed_events, page_names_in
from clickscape.pipeline.behaviour.sequences.filtering import events_of_interest
from clickscape.pipeline.behaviour.sequences.keys import known_actions, variant_rows, without_hosts
from clickscape.pipeline.engine.arrays import first_of_each, tally
from clickscape.pipeline.engine.run import on_batch, results_of
from clickscape.pipeline.engine.texts import Texts
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.batches import Batch, BatchedLog
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.pages.error_pages import errors_in
from clickscape.pipeline.ingest.pages.templates import Templates
from clickscape.pipeline.settings import Settings

T = TypeVar("T")
NEVER = np.iinfo(np.int64).max  # the time of what did not happen
SUGGESTED_FROM = 2000  # of the commonest events, when a step is misspelt


class NoSuchEvent(InputError):
    """A step names nothing that the log has."""


@dataclass(frozen=True, eq=False)
class EventIndex:
    """A log's distinct events, and which of them each row of each batch's catalog is.

    It is built with a row for each key, whatever the user's edits. `pooled` then joins those that are listed as one.
    """

    # key, type, text, deed, subject, is_page, visitors, and text_visitors: those who did any event with this text
    events: pd.DataFrame
    event_of: tuple[np.ndarray, ...]
    page_of: tuple[np.ndarray, ...]  # a number for the page that it is on, which holds within the batch, or -1

    @classmethod
    def of_batch(cls, templates: Templates, whole: Lexicon, batch: EventLog) -> "EventIndex":
        words = extended(whole, paged := templates.applied(batch))
        keyed, row = keyed_events(words, paged)
        number, keys = pd.factorize(_main_keys(whole, keyed["key"]))
        event_of = number.astype(np.int32)[row]
        known = known_actions(whole.variants, keys.to_series())  # an event seen on a new page is the same event
        action = np.where(known >= 0, known, words.action_of[np.unique(event_of, return_index=True)[1]])
        events = words.actions[["type", "text", "deed", "subject"]].take(action).reset_index(drop=True)
        events.insert(0, "key", keys)
        doers = tally(batch.owner, event_of.take(batch.code), (len(batch.visitors), len(events)))
        events["visitors"] = np.bincount(doers.indices, minlength=len(events))
        by_text = doers @ tally(np.arange(len(events)), action, (len(events), len(words.actions)))
        counts = np.bincount(by_text.indices, minlength=len(words.actions))
        events["text_visitors"] = np.where(events["text"].duplicated(), 0, counts[action])  # once, for `total` to add
        errors = batch.catalog[batch.catalog["type"] == "error"]
        served = errors.index[
            (errors["status"] != "") | (errors["value"] == errors_in(errors["title"]).replace("", None))
        ]
        events["is_page"] = (events["type"] == "url") | events.index.isin(event_of[served])
        return cls(events, (event_of,), (words.page_of,))

    @classmethod
    def total(cls, batches: Sequence["EventIndex"]) -> "EventIndex":
        every = pd.concat([each.events for each in batches])
        by_key, by_text = every.groupby("key", sort=False), every.groupby("text")["text_visitors"].sum()
        events = by_key.first().assign(visitors=by_key["visitors"].sum())
        events["text_visitors"] = events["text"].map(by_text)
        event_of = (events.index.get_indexer(each.events["key"]).astype(np.int32)[each.event_of[0]] for each in batches)
        return cls(events.reset_index(), tuple(event_of), tuple(each.page_of[0] for each in batches))

    def pooled(self, row: np.ndarray) -> "EventIndex":
        """Join the events that share a `row`, such as links with one caption. Each goes by the first of its keys.

        `visitors` is an upper bound where several events are joined and their namesakes are not.
        """
        events, by_row = self.events.take(first_of_each(row)).reset_index(drop=True), self.events.groupby(row)
        if len(events) == len(row):
            return self
        events["visitors"] = np.minimum(by_row["visitors"].sum(), events["text_visitors"])
        events["is_page"] = by_row["is_page"].any()
        return EventIndex(events, tuple(row.astype(np.int32)[each] for each in self.event_of), self.page_of)

    def batches(
        self, log: BatchedLog, since: str = "", until: str = "", session_minutes: int | None = None
    ) -> list["IndexedBatch"]:
        """The log's batches under this index, within some dates."""
        settings = Settings(since=since, until=until, session_minutes=session_minutes)
        parts = zip(log.batches, log.starts[:-1].tolist(), self.event_of, self.page_of, strict=True)
        return [IndexedBatch(*each, settings, log.timed) for each in parts]


@dataclass(frozen=True, eq=False)
class Stream:
    """One batch's events by their rows in an index. Arrays have an item for each event, unless noted."""

    log: EventLog
    first: int  # the row in the whole log of its first visitor
    event_of: np.ndarray  # (catalog,) as in EventIndex
    page_of: np.ndarray  # (catalog,)
    time: np.ndarray  # in a log without times, an event's position stands for its time

    @cached_property
    def event(self) -> np.ndarray:
        return self.event_of.take(self.log.code)

    @cached_property
    def page(self) -> np.ndarray:
        return self.page_of.take(self.log.code)

    @cached_property
    def visitor(self) -> np.ndarray:
        """Rows of the whole log."""
        return self.log.owner + self.first

    def among(self, events: np.ndarray) -> np.ndarray:
        """Whether each is one of some events, given as a flag for each of the index's."""
        return events.take(self.event_of).take(self.log.code)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """The value of each event's visitor, given one for each visitor of the whole log."""
        return np.repeat(values[self.first : self.first + len(self.log.visitors)], self.log.lengths)

    def occurrences(self, events: np.ndarray) -> "Occurrences":
        """Of some events, given as in `among`."""
        at = np.flatnonzero(self.among(events))
        visitor = (self.log.offsets.searchsorted(at, "right") - 1 + self.first).astype(np.int32)
        return Occurrences(visitor, self.time[at], Texts.of(self.log.catalog["amount"].take(self.log.code[at])))

    def where(self, keep: np.ndarray) -> "Stream":
        log = self.log.where(keep)
        return replace(self, log=log, time=log.time if self.time is self.log.time else self.time[keep])


@dataclass(frozen=True, eq=False)
class IndexedBatch:
    """A batch with its part of an index, which can be sent to another machine."""

    batch: Batch
    first: int
    event_of: np.ndarray
    page_of: np.ndarray
    settings: Settings
    timed: bool  # the whole log

    def load(self) -> Stream:
        log = events_of_interest(self.batch.load(), self.settings, Templates())
        return Stream(
            log, self.first, self.event_of, self.page_of, log.time if self.timed else np.arange(len(log.code))
        )


def each_stream(executor: Executor, function: Callable[[Stream], T], batches: Sequence[IndexedBatch]) -> list[T]:
    """`function` of each batch, in order. It must pickle, as the executor may be elsewhere."""
    return list(results_of(executor, partial(on_batch, function), batches))


class Occurrences(NamedTuple):
    """Each time that a step was done, by visitor and then by time."""

    visitor: np.ndarray
    time: np.ndarray
    amount: Texts  # as the catalog has it

    def first(self, not_before: np.ndarray) -> np.ndarray:
        """For each visitor of the log, when they first did it at or after a time of their own, or NEVER.

        Events with equal times count in either order, as trackers send several at once.
        """
        found, late = np.full(len(not_before), NEVER), self.time >= not_before[self.visitor]
        np.minimum.at(found, self.visitor[late], self.time[late])
        return found


@dataclass(frozen=True, eq=False)
class IndexedLog:
    """A log with its index, and the user's edits to its events."""

    log: BatchedLog
    index: EventIndex
    whole: Lexicon
    row_of: pd.Series  # by key, the row of the index that the event is joined into
    names: pd.Series  # for each of the index's events, the user's name, or missing
    counts: np.ndarray  # and whether it is behaviour: neither ignored nor a tracker's own
    since: str = ""
    until: str = ""
    session_minutes: int | None = None

    @cached_property
    def events(self) -> pd.DataFrame:
        """The index's, with `label`: how each reads as a step."""
        return self.index.events.assign(label=self.names.astype("str").fillna(self.index.events["deed"]))

    @property
    def is_page(self) -> np.ndarray:
        """Whether each of the events is the view of a page, which may be an error page."""
        return self.events["is_page"].to_numpy()

    def subject(self, event: int) -> str:
        """What a row of `events` is about: a page's name, a button's caption, an error's message."""
        if self.names.isna()[event]:
            return self.events["subject"][event]
        return page_names_in(self.names[[event]]).item()

    @property
    def batches(self) -> list[IndexedBatch]:
        """Within the dates."""
        return self.index.batches(self.log, self.since, self.until, self.session_minutes)

    def streams(self) -> Iterator[Stream]:
        return map(IndexedBatch.load, self.batches)

    def occurrences(self, steps: Sequence[str]) -> list[Occurrences]:
        """Of each step, in one pass over the log."""
        return self.occurrences_of([self.matching(step) for step in steps])

    def occurrences_of(self, wanted: Sequence[np.ndarray]) -> list[Occurrences]:
        """The same for sets of events, each given as `matching` gives it."""
        found = [list(map(stream.occurrences, wanted)) for stream in self.streams()] if wanted else []
        return [_joined(parts) for parts in zip(*found, strict=True)]

    def matching(self, step: str) -> np.ndarray:
        """Whether each of the events is the step. Raises NoSuchEvent if none is."""
        events = self.events
        for found in self._readings(step):
            if found.any():
                return (found | self.names.isin(self.names[found].dropna())).to_numpy()
        common = events.nlargest(SUGGESTED_FROM, "visitors")
        known = [*common["key"][common["type"] == "custom"].str.removeprefix("custom:"), *self._paths[common.index]]
        hint = "".join(f" Did you mean {each}?" for each in get_close_matches(step, known, 1))
        raise NoSuchEvent(f"This log has no such event: {step}{'.' * bool(hint)}{hint}")

    def matching_any(self, steps: Sequence[str]) -> np.ndarray:
        return np.any([np.zeros(len(self.events), bool), *map(self.matching, steps)], axis=0)

    def commonest(self, step: str) -> int:
        """The row of the event that stands for a step: that of its events which the most visitors did."""
        return self.events["visitors"][self.matching(step)].idxmax()

    def label(self, step: str) -> str:
        """How a step reads."""
        return self.events["label"][self.commonest(step)]

    def key(self, step: str) -> str:
        """The key of the step's event, which outlasts any renaming, or the step as it is if it has several."""
        keys = self.events["key"][self.matching(step)]
        return keys.item() if len(keys) == 1 else step

    def _readings(self, step: str) -> Iterator[pd.Series]:
        events, asked = self.events, pd.Series([step], dtype="str")
        yield events.index.to_series() == self.row_of.get(_main_keys(self.whole, asked).item(), -1)
        yield from (events[column] == step for column in ("label", "text", "deed"))
        yield events["key"] == f"custom:{step}"
        yield (events["type"] == "custom") & (_folded(events["key"]) == _folded("custom:" + asked).item())
        if "/" in step:
            yield without_hosts(events["key"]) == step
            yield self._views_of(step)

    def _views_of(self, address: str) -> pd.Series:
        """On any host unless it names one, and with any query unless it has one."""
        address = address.lower().partition("://")[2].removeprefix("www.") or address.lower()
        pages = self._paths if address.startswith("/") else self.events["key"].str.removeprefix("url:").str.lower()
        pages = pages if "?" in address else pages.str.replace(r"(?s)\?.*", "", regex=True)
        return (self.events["type"] == "url") & (pages.str.rstrip("/") == address.rstrip("/"))

    @cached_property
    def _paths(self) -> pd.Series:
        keys = self.events["key"].where(self.events["type"] == "url", "")
        return keys.str.replace(r"^url:[^/]*", "", regex=True).str.lower()


def _main_keys(whole: Lexicon, keys: pd.Series) -> pd.Series:
    """The keys, with one for all the translations of an element's caption."""
    return whole.variants["key"].reindex(variant_rows(whole.variants, keys)).set_axis(keys.index).fillna(keys)


def _folded(keys: pd.Series) -> pd.Series:
    return keys.str.lower().str.replace(r"[\s_-]+", " ", regex=True)


def _joined(parts: Sequence[Occurrences]) -> Occurrences:
    visitors, times, amounts = zip(*parts, strict=True)
    return Occurrences(np.concatenate(visitors), np.concatenate(times), Texts.join(amounts))
