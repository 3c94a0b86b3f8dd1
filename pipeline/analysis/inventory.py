"""What a dataset holds, before any filter, and what the filters leave of it."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.behaviour.counts import edited_events, template_table
from clickscape.pipeline.behaviour.goals.stages import indexed_log
from clickscape.pipeline.behaviour.stages import cohort, event_filter, lengths, lexicon, sampled

PREVIEWED_EVENTS = 2_000_000  # about as many as can be filtered while someone types


class Kept(NamedTuple):
    """What the filters leave. Unless it is `exact`, it is scaled up from a random part of the visitors."""

    events: int
    visitors: int
    exact: bool


@dataclass(frozen=True, eq=False)
class Inventory:
    _context: Context = field(repr=False)

    @property
    def events(self) -> int:
        return self._context.run.log.events

    @property
    def visitors(self) -> int:
        return len(self._context.run.log.visitors)

    @property
    def period(self) -> tuple[pd.Timestamp, pd.Timestamp] | None:
        """The first and the last time, in UTC. None for a log that has an order but no times."""
        log = self._context.run.log
        return (pd.Timestamp(log.period[0], unit="us"), pd.Timestamp(log.period[1], unit="us")) if log.timed else None

    @property
    def attributes(self) -> pd.Series:
        """The number of values of each attribute, by its name."""
        return self._context.attributes.nunique()

    @property
    def attribute_names(self) -> list[str]:
        return list(self._context.attributes)

    @property
    def has_addresses(self) -> bool:
        """Whether it is a server's log."""
        return not self._context.run.log.clients.empty

    @property
    def skipped(self) -> pd.DataFrame:
        """reason, rows, example: why rows of the files were no events."""
        return self._context.shown(tables.SKIPS, self._context.run.log.skipped)

    @property
    def skipped_rows(self) -> pd.DataFrame:
        """file, place, reason: the first of those rows, one by one."""
        return self._context.shown(tables.SKIPS, self._context.run.log.skipped_rows)

    @property
    def lengths(self) -> np.ndarray:
        """Each visitor's number of events after the filters."""
        return self._context.run[lengths]

    @property
    def min_events(self) -> int:
        """Visitors with fewer events are set aside."""
        return self._context.run[cohort].min_events

    @property
    def clustered(self) -> int:
        return len(self._context.run[cohort].rows)

    @property
    def without_events(self) -> int:
        """How many visitors have no event left, as all of theirs are filtered out or ignored."""
        return int(np.count_nonzero(self.lengths == 0))

    @property
    def set_aside(self) -> int:
        """How many have events left and are not clustered: the brief, the excluded and the automated."""
        return self.visitors - self.without_events - self.clustered

    @property
    def sampled(self) -> int:
        """How many visitors the models are fitted on: all of them, unless the log is large."""
        return self._context.run[sampled]

    def kept(self) -> Kept:
        """A quick count of what the filters leave, for which no slow work has to be done."""
        run = self._context.run
        log = run.log
        count = max(1, len(log.batches) * PREVIEWED_EVENTS // max(log.events, 1))
        left = np.concatenate([run[event_filter].lengths(batch.load()) for batch in log.batches[:count]])
        scale = len(log.visitors) / len(left)
        return Kept(round(scale * left.sum()), round(scale * np.count_nonzero(left)), scale == 1)

    def commonest_events(self, count: int) -> list[str]:
        """The texts of the sample's commonest events after the filters."""
        texts = self._context.run[lexicon].actions.query("events > 0").nlargest(count, "events")[["text"]]
        return self._context.shown(tables.INVENTORY, texts)["text"].tolist()

    def event_keys(self, texts: list[str]) -> list[str]:
        """What a link should hold for each of `commonest_events`."""
        return self._context.event_keys(pd.Series(texts, dtype="str")).tolist()

    def steps(self, count: int) -> pd.DataFrame:
        """key, name: what the most visitors do, whatever the filters. Each can be a goal, or a step of a funnel."""
        self._context.refuse_if_redacted()
        log = self._context.run[indexed_log]
        events = log.events.nlargest(count, "visitors")[["key", "label"]].rename(columns={"label": "name"})
        return self._context.shown(tables.INVENTORY, events.reset_index(drop=True))

    def event_table(self) -> pd.DataFrame:
        """key, text, type, events, name (the user's, or empty), ignored and tracker, the commonest first."""
        rows = self._context.run[edited_events].groupby("row", sort=False)
        table = rows.first().assign(events=rows["events"].sum())
        table = table.sort_values("events", ascending=False, kind="stable", ignore_index=True)
        return self._context.shown(tables.INVENTORY, table)

    def template_table(self) -> pd.DataFrame:
        """template, path (as it is shown), urls (that it stands for), events, and cluster (the paper's, from 1)."""
        return self._context.shown(tables.INVENTORY, self._context.run[template_table].drop(columns="name"))
