"""Questions about events, asked by their texts or keys, and answered as tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.cluster_identity import named_clusters
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.visitors import visitor_rows
from clickscape.pipeline.behaviour.events.equations import find_examples, ranked
from clickscape.pipeline.behaviour.events.errors import SESSION_START
from clickscape.pipeline.behaviour.events.stages import error_counts, event_coordinates, event_space
from clickscape.pipeline.behaviour.events.training import MOST_EVENTS, RAREST, Space
from clickscape.pipeline.behaviour.stages import clusters, cohort, lexicon
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.privacy.anonymity import FEWEST_VISITORS
from clickscape.pipeline.privacy.redactor import HIDDEN
from clickscape.pipeline.wording import counted

DEFAULT_MAP = "pca"  # as in the paper: only a linear map keeps an equation's arrows parallel
ANSWERS = 8


@dataclass(frozen=True, eq=False)
class Failures:
    """All the occurrences of one error in the log."""

    times: int
    opening: int  # of them were the first event of a session
    located: int  # of them have an address
    distinct_addresses: int
    addresses: pd.DataFrame  # address, times, visitors, share: the commonest of those that may be shown


@dataclass(frozen=True, eq=False)
class EventVectors:
    """A vector for each of a log's events, and what follows from those."""

    _context: Context = field(repr=False)

    @property
    def version(self) -> str:
        """A text that changes whenever the vectors or their map do."""
        return self._context.run.key(event_coordinates)

    @property
    def events(self) -> pd.DataFrame:
        """event, subject, type, section, count: those that have a vector, the commonest first."""
        return self._context.shown(tables.EVENTS, self._space.events.drop(columns=["token", "bookkeeping"]))

    @property
    def keys(self) -> pd.Series:
        """What a link should hold for each of `events`, indexed by its text. It outlasts a change of wording."""
        return self._context.event_keys(self.events["event"])

    def key_of(self, events: pd.Series) -> pd.Series:
        """The same for the texts of any events, with or without a vector."""
        return self._context.event_keys(events)

    def is_error(self, event: str) -> bool:
        return bool(self._context.run[lexicon].actions["type"].iloc[self._action(event)] == "error")

    def text_of(self, event: str) -> str:
        """How the event with this key or text reads now."""
        return self._context.event_text(event)

    @property
    def left_out(self) -> int:
        """How many distinct events have no vector."""
        return self._space.left_out

    @property
    def remarks(self) -> list[str]:
        """Which events are not among `events`, and why."""
        placed, found = len(self._context.run[event_space].events), []
        if not placed:
            return [f"An event needs {RAREST} uses or more, in sessions with other events, before it can be placed."]
        if self.left_out:
            why = "rarer than these" if placed == MOST_EVENTS else f"seen under {RAREST} times, or only alone"
            found.append(f"Left out {counted(self.left_out, 'event')} {why}.")
        if hidden := placed - len(self._space.events):
            found.append(f"{counted(hidden, 'event')} not shown.")
        return found

    @property
    def vectors(self) -> pd.DataFrame:
        """A unit vector for each event, indexed by its text."""
        return pd.DataFrame(self._space.vectors, self.events["event"], copy=True)

    def map(self, projection: str | None = None) -> pd.DataFrame:
        """`events` with x and y, by `pca`, `tsne` or `umap`."""
        run = self._context.run
        x, y = run.having(projection=projection or run.settings.projection)[event_coordinates][self._named[0]].T
        return self.events.assign(x=x, y=y)

    def solve(self, add: str | Sequence[str], subtract: str | Sequence[str] = (), count: int = ANSWERS) -> pd.DataFrame:
        """event, type, cosine: the events nearest the sum, without its own terms."""
        if not len(add) + len(subtract):
            raise InputError("Add an event to start an equation.")
        return self._listed(ranked(self._space.vectors, self._rows(add), self._rows(subtract)).head(count))

    def nearest(self, event: str, count: int = ANSWERS) -> pd.DataFrame:
        """event, type, cosine."""
        return self.solve(event, count=count)

    def leads_to(self, event: str, count: int = ANSWERS) -> pd.DataFrame:
        """The nearest events and the commonest forerunners, with `times` that each came just before this event.

        `share` is that number over this event's occurrences, and `rate` over the listed event's own. An error needs
        no vector, and is counted in the whole log. The cosine is missing where either event has no vector.
        """
        if self.is_error(event):
            return self._before_error(event, count)
        space, (row,) = self._space, self._rows(event)
        cosines = ranked(space.vectors, [row])
        times = pd.Series(space.steps[:, [row]].toarray().ravel().astype(int)).loc[cosines.index]
        rows = cosines.index[:count].union(times[times > 0].nlargest(count).index, sort=False)
        times, counts = times.loc[rows].to_numpy(), space.events["count"].to_numpy()
        table = self._listed(cosines.loc[rows]).assign(
            times=times, share=times / counts[row], rate=times / counts[rows]
        )
        return table.sort_values(["times", "cosine"], ascending=False, ignore_index=True).head(count)

    def failures(self, error: str, count: int = ANSWERS) -> Failures:
        """How often an error occurred, and at which addresses."""
        if not self.is_error(error):
            raise InputError(f"This event is not an error: {self.text_of(error)}")
        context, action = self._context, self._action(error)
        counts = context.run[error_counts]
        times, every = int(counts.uses[action]), counts.addresses[counts.addresses["error"] == action]
        common = every[every["visitors"] >= FEWEST_VISITORS] if context.redaction else every.head(count)
        shown = context.shown(tables.FAILURES, common.drop(columns="error").assign(share=common["times"] / times))
        shown = shown[shown["address"] != HIDDEN].head(count).reset_index(drop=True)
        opening = int(counts.before(action).get(SESSION_START, 0))
        return Failures(times, opening, int(every["times"].sum()), len(every), shown)

    def examples(self) -> pd.DataFrame:
        """start, minus, plus, answer: equations that work in this log."""
        context = self._context
        found = context.run.remembered(context.patterns, "equations", lambda: find_examples(self._space))
        return context.shown(tables.EQUATIONS, found)

    def visitors(self, event: str) -> pd.DataFrame:
        """visitor: all who did the event."""
        return visitor_rows(self._context, np.flatnonzero(self._did(event)))[["visitor"]].reset_index(drop=True)

    def clusters(self, event: str) -> pd.DataFrame:
        """cluster, cluster_name, visitors (who did the event), share (of the cluster): the keenest first."""
        run, names = self._context.run, named_clusters(self._context)["name"]
        doers = np.bincount(run[clusters][self._did(event)[run[cohort].rows]], minlength=len(names))
        sizes = np.maximum(np.bincount(run[clusters], minlength=len(names)), 1)  # a saved model can leave one empty
        columns = {"cluster_name": names, "visitors": doers, "share": doers / sizes}
        table = self._context.shown(tables.NAMES, pd.DataFrame({"cluster": names.index, **columns}))
        return table[doers > 0].sort_values("share", ascending=False, kind="stable", ignore_index=True)

    @property
    def _space(self) -> Space:
        return self._named[1]

    @property
    def _named(self) -> tuple[np.ndarray, Space]:
        """The rows of the event space that may be named, and the space of those alone."""
        context = self._context

        def make() -> tuple[np.ndarray, Space]:
            space = context.run[event_space]
            kept = np.flatnonzero(space.events["event"].isin(context.lexicon.actions["text"]))
            events, steps = space.events.iloc[kept].reset_index(drop=True), space.steps[kept][:, kept]
            return kept, replace(space, events=events, vectors=space.vectors[kept], steps=steps)

        return context.run.remembered(context.patterns, "event space", make)

    def _action(self, event: str) -> int:
        """The event's row in the unredacted lexicon."""
        return int(np.flatnonzero(self._context.run[lexicon].actions["text"] == self.text_of(event))[0])

    def _before_error(self, error: str, count: int) -> pd.DataFrame:
        context, space, action = self._context, self._space, self._action(error)
        counts, actions, placed = context.run[error_counts], context.run[lexicon].actions, space.events["event"]
        table = actions[["text", "type"]].rename(columns={"text": "event"})
        cosines = pd.Series(dtype=float)
        if len(row := np.flatnonzero(placed == self.text_of(error))):
            cosines = ranked(space.vectors, row.tolist()).rename(index=placed)
        times = counts.before(action).reindex(table.index, fill_value=0)
        table = table.assign(cosine=table["event"].map(cosines), times=times, share=times / max(counts.uses[action], 1))
        table["rate"] = times / np.maximum(counts.uses, 1)
        table = table[((times > 0) | table["cosine"].notna()) & table["event"].isin(context.lexicon.actions["text"])]
        table = table.sort_values(["times", "cosine"], ascending=False, ignore_index=True).head(count)
        return context.shown(tables.EVENTS, table)

    def _did(self, event: str) -> np.ndarray:
        self._context.check_event(event)
        return self._context.did(event)

    def _rows(self, events: str | Sequence[str]) -> list[int]:
        texts = [self.text_of(event) for event in ([events] if isinstance(events, str) else events)]
        rows = pd.Index(self._space.events["event"]).get_indexer(pd.Index(texts)).tolist()
        if -1 not in rows:
            return rows
        text = texts[rows.index(-1)]
        raise InputError(f"This event is too rare for a vector, which takes {RAREST} uses or more: {text}")

    def _listed(self, cosines: pd.Series) -> pd.DataFrame:
        table = self._space.events.loc[cosines.index, ["event", "type"]].assign(cosine=cosines)
        return self._context.shown(tables.EVENTS, table.reset_index(drop=True))
