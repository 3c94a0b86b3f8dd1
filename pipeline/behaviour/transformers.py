"""Transformers: fitted on the sample, and applied to a batch here, on another machine, or to new events."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.embeddings.embed import Embedding, apply_embedding
from clickscape.pipeline.behaviour.embeddings.saved_model import EventRules, Extents
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.lexicon.edits import Renamed, are_among, extended_under_names
from clickscape.pipeline.behaviour.lexicon.tracker import are_trackers_own
from clickscape.pipeline.behaviour.sequences.build import Sequences, build_sequences
from clickscape.pipeline.behaviour.sequences.filtering import admitted, before_first, between_dates, events_of_interest
from clickscape.pipeline.behaviour.sequences.schemes import recommended
from clickscape.pipeline.behaviour.sequences.url_clusters import UrlClusters
from clickscape.pipeline.engine.arrays import Vectors
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.pages.templates import Templates
from clickscape.pipeline.ingest.pages.urls import is_among
from clickscape.pipeline.settings import Settings

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class EventFilter:
    """Gives a batch its pages, and keeps the events of interest: those that pass the filters and are not ignored."""

    settings: Settings
    templates: Templates
    ignored: tuple[str, ...]  # events, by their keys or their texts in `whole`
    counted: pd.Index  # the keys of those of a tracker's own events that are not to be ignored
    whole: Lexicon | None  # needed only if any event is ignored, or ends a visit
    rules: EventRules | None = None  # those of a saved model, which apply as well

    def __call__(self, batch: EventLog) -> EventLog:
        log = self.templates.applied(batch)
        log = log.where(~self.is_bookkeeping(log))
        if self.rules:
            log = self.rules.apply(log, self.settings.since, self.settings.until)
        if self.whole and self.settings.before:
            log = between_dates(log, self.settings.since, self.settings.until)
            log = before_first(log, are_among(log, self.whole, tuple(self.settings.before.splitlines())))
        if self.whole and self.ignored:
            log = log.where(~are_among(log, self.whole, self.ignored))
        return events_of_interest(log, self.settings, self.templates)

    def is_bookkeeping(self, log: EventLog) -> np.ndarray:
        """(events,) whether each is one of a tracker's own that do not count."""
        identity = recommended(self.templates.applied(log))
        return self.ignores_by_default(identity.table["token"]).to_numpy()[identity.row][log.code]

    def ignores_by_default(self, keys: pd.Series) -> pd.Series:
        """The same for some events' keys."""
        custom = (
            keys.str.startswith("custom:") & ~is_among(keys, self.counted) & (not self.settings.keep_tracker_events)
        )
        if not custom.any():
            return custom
        return are_trackers_own(keys[custom].str.removeprefix("custom:")).reindex(keys.index, fill_value=False)

    def lengths(self, batch: EventLog) -> np.ndarray:
        return self(batch).lengths


@dataclass(frozen=True, eq=False)
class LexiconExtender:
    """Filters a batch, and extends the sample's lexicon to the pages and events that only this batch has."""

    event_filter: EventFilter
    lexicon: Lexicon
    renamed: Renamed

    def __call__(self, batch: EventLog) -> tuple[EventLog, Lexicon]:
        log = self.event_filter(batch)
        return log, extended_under_names(self.lexicon, log, self.renamed)

    def then(self, function: Callable[[EventLog, Lexicon], T], batch: EventLog) -> T:
        """`function` of the filtered batch and its lexicon."""
        return function(*self(batch))


@dataclass(frozen=True, eq=False)
class Tokeniser:
    """Turns a batch into sequences of tokens, and those into vectors."""

    event_filter: EventFilter
    settings: Settings
    min_events: int
    excluded: tuple[str, ...]  # visitors' ids
    url_clusters: UrlClusters
    buttons: pd.Index  # see `distinct_buttons`

    def __call__(self, batch: EventLog) -> tuple[Sequences, np.ndarray]:
        """Everyone's sequences, and the rows of those who are clustered."""
        log = self.event_filter(batch)
        rows = admitted(log.visitors, log.lengths, self.min_events, self.excluded)
        return self.sequences(log), rows

    def sequences(self, log: EventLog) -> Sequences:
        """Everyone's sequences, from events that have been filtered. A saved model has its own idea of pages."""
        rules = self.event_filter.rules
        return build_sequences(rules.paged(log) if rules else log, self.settings, self.url_clusters, self.buttons)

    def are_familiar(self, extents: Extents, batch: EventLog) -> np.ndarray:
        """Whether a saved model knows most of the events of each visitor who is clustered."""
        sequences, rows = self(batch)
        return extents.are_familiar(sequences)[rows]

    def vectors(self, embedding: Embedding, batch: EventLog) -> Vectors:
        return apply_embedding(embedding, *self(batch))
