"""All events of a log under one numbering, whatever the URL filters: what goals, funnels and segments are counted on.

A *step* names something that visitors can do. It is an event's key (`custom:purchase`), its text or the user's name for
it, a custom event's own name (`purchase`), or a URL's path (`/thanks`).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.lexicon.build import Lexicon, extended
from clickscape.pipeline.behaviour.lexicon.edits import page_names_in
from clickscape.pipeline.behaviour.sequences.filtering import events_of_interest
from clickscape.pipeline.behaviour.sequences.keys import known_actions
from clickscape.pipeline.engine.arrays import tally
from clickscape.pipeline.engine.texts import Texts
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.pages.error_pages import errors_in
from clickscape.pipeline.ingest.pages.templates import Templates
from clickscape.pipeline.settings import Settings

NEVER = np.iinfo(np.int64).max  # the time of what did not happen
SUGGESTED_FROM = 2000  # of the commonest events, when a step is misspelt


class NoSuchEvent(InputError):
    """A step names nothing that the log has."""


@dataclass(frozen=True, eq=False)
class EventIndex:
    """A log's distinct events, and which of them each row of each batch's catalog is."""

    events: pd.DataFrame  # key, type, text, deed, subject, is_page, visitors
    event_of: tuple[np.ndarray, ...]
    page_of: tuple[np.ndarray, ...]  # a number for the page that it is on, which holds within the batch, or -1

    @classmethod
    def of_batch(cls, templates: Templates, whole: Lexicon, batch: EventLog) -> "EventIndex":
        words = extended(whole, templates.applied(batch))
        actions = words.actions
        known = known_actions(whole.variants, actions["key"])  # an event seen on a new page is the same event
        number, first = pd.factorize(np.where(known >= 0, known, np.arange(len(actions))))
        event_of = number.astype(np.int32)[words.action_of]
        doers = tally(batch.owner, event_of[batch.code], (len(batch.visitors), len(first)))
        events = actions[["key", "type", "text", "deed", "subject"]].take(first).reset_index(drop=True)
        events["visitors"] = np.bincount(doers.indices, minlength=len(events))
        errors = batch.catalog[batch.catalog["type"] == "error"]
        served = errors.index[
            (errors["status"] != "") | (errors["value"] == errors_in(errors["title"]).replace("", None))
        ]
        events["is_page"] = (events["type"] == "url") | events.index.isin(event_of[served])
        return cls(events, (event_of,), (words.page_of,))

    @classmethod
    def total(cls, batches: Sequence["EventIndex"]) -> "EventIndex":
        by_key = pd.concat([each.events for each in batches]).groupby("key", sort=False)
        events = by_key.first().assign(visitors=by_key["visitors"].sum())
        event_of = (events.index.get_indexer(each.events["key"]).astype(np.int32)[each.event_of[0]] for each in batches)
        return cls(events.reset_index(), tuple(event_of), tuple(each.page_of[0] for each in batches))


@dataclass(frozen=True, eq=False)
class Stream:
    """One batch's events by their rows in an index. Each array has an item for each event."""

    log: EventLog
    batch: int
    first: int  # the row in the whole log of its first visitor
    event: np.ndarray
    page: np.ndarray
    time: np.ndarray  # in a log without times, an event's position stands for its time

    @cached_property
    def visitor(self) -> np.ndarray:
        """Rows of the whole log."""
        return self.log.owner + self.first

    def where(self, keep: np.ndarray) -> "Stream":
        return Stream(self.log.where(keep), self.batch, self.first, self.event[keep], self.page[keep], self.time[keep])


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

    def streams(self) -> Iterator[Stream]:
        """The batches one after another, within the dates."""
        settings = Settings(since=self.since, until=self.until, session_minutes=self.session_minutes)
        for number, batch in enumerate(self.log.batches):
            log = events_of_interest(batch.load(), settings, Templates())
            event, page = (each[number][log.code] for each in (self.index.event_of, self.index.page_of))
            time = log.time if self.log.timed else np.arange(len(log.code))
            yield Stream(log, number, int(self.log.starts[number]), event, page, time)

    def occurrences(self, steps: Sequence[str]) -> list[Occurrences]:
        """Of each step, in one pass over the log."""
        wanted = [self.matching(step) for step in steps]
        found = [[_occurrences(stream, each) for each in wanted] for stream in self.streams()] if steps else []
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
        yield events["key"] == step
        yield events["key"].isin(self.whole.actions["key"].reindex(known_actions(self.whole.variants, asked)))
        yield from (events[column] == step for column in ("label", "text", "deed"))
        yield events["key"] == f"custom:{step}"
        yield (events["type"] == "custom") & (_folded(events["key"]) == _folded("custom:" + asked).item())
        if "/" in step:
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


def _folded(keys: pd.Series) -> pd.Series:
    return keys.str.lower().str.replace(r"[\s_-]+", " ", regex=True)


def _occurrences(stream: Stream, wanted: np.ndarray) -> Occurrences:
    at = np.flatnonzero(wanted[stream.event])
    return Occurrences(
        stream.visitor[at], stream.time[at], Texts.of(stream.log.catalog["amount"].take(stream.log.code[at]))
    )


def _joined(parts: Sequence[Occurrences]) -> Occurrences:
    visitors, times, amounts = zip(*parts, strict=True)
    return Occurrences(np.concatenate(visitors), np.concatenate(times), Texts.join(amounts))
