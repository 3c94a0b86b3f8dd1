"""Questions about events, asked by their texts and answered as tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis.cluster_notes import named_clusters
from clickscape.pipeline.analysis.groups import did
from clickscape.pipeline.behaviour.events.equations import find_examples, ranked
from clickscape.pipeline.behaviour.events.stages import event_coordinates, event_space
from clickscape.pipeline.behaviour.events.training import RAREST
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.stages import clusters, cohort, lexicon
from clickscape.pipeline.errors import InputError

DEFAULT_MAP = "pca"  # as in the paper: only a linear map keeps an equation's arrows parallel
ANSWERS = 8


@dataclass(frozen=True, eq=False)
class EventVectors:
    run: LogRun

    @property
    def events(self) -> pd.DataFrame:
        """event, subject, type, section, count: those that have a vector, the commonest first."""
        return self.run[event_space].events.drop(columns=["token", "bookkeeping"])

    @property
    def left_out(self) -> int:
        """How many distinct events have no vector."""
        return self.run[event_space].left_out

    @property
    def vectors(self) -> pd.DataFrame:
        """A unit vector for each event, indexed by its text."""
        return pd.DataFrame(self.run[event_space].vectors, self.events["event"], copy=True)

    def map(self, projection: str | None = None) -> pd.DataFrame:
        """`events` with x and y, by `pca`, `tsne` or `umap`."""
        places = self.run.having(projection=projection or self.run.settings.projection)[event_coordinates]
        return self.events.assign(x=places[:, 0], y=places[:, 1])

    def solve(self, add: str | Sequence[str], subtract: str | Sequence[str] = (), count: int = ANSWERS) -> pd.DataFrame:
        """event, type, cosine: the events nearest the sum, without its own terms."""
        if not len(add) + len(subtract):
            raise InputError("Add an event to start an equation.")
        return self._listed(ranked(self.run[event_space].vectors, self._rows(add), self._rows(subtract)).head(count))

    def nearest(self, event: str, count: int = ANSWERS) -> pd.DataFrame:
        """event, type, cosine."""
        return self.solve(event, count=count)

    def leads_to(self, event: str, count: int = ANSWERS) -> pd.DataFrame:
        """The nearest events and the commonest forerunners, with `times` that each came just before this event.

        `share` is that number over this event's occurrences, and `rate` over the listed event's own.
        """
        space, (row,) = self.run[event_space], self._rows(event)
        cosines = ranked(space.vectors, [row])
        times = pd.Series(space.steps[:, [row]].toarray().ravel().astype(int)).loc[cosines.index]
        rows = cosines.index[:count].union(times[times > 0].nlargest(count).index, sort=False)
        times, counts = times.loc[rows].to_numpy(), space.events["count"].to_numpy()
        table = self._listed(cosines.loc[rows]).assign(
            times=times, share=times / counts[row], rate=times / counts[rows]
        )
        return table.sort_values(["times", "cosine"], ascending=False, ignore_index=True).head(count)

    def examples(self) -> pd.DataFrame:
        """start, minus, plus, answer: equations that work in this log."""
        return self.run.remembered(event_space, "examples", lambda: find_examples(self.run[event_space])).copy()

    def visitors(self, event: str) -> pd.DataFrame:
        """visitor: all who did the event."""
        return pd.DataFrame({"visitor": self.run.log.visitors[did(self.run, event)]}).reset_index(drop=True)

    def clusters(self, event: str) -> pd.DataFrame:
        """cluster, cluster_name, visitors (who did the event), share (of the cluster): the keenest first."""
        of, names = self.run[clusters], named_clusters(self.run)["name"]
        doers = np.bincount(of[did(self.run, event)[self.run[cohort].rows]], minlength=len(names))
        table = pd.DataFrame(
            {"cluster": names.index, "cluster_name": names, "visitors": doers, "share": doers / np.bincount(of)}
        )
        return table[doers > 0].sort_values("share", ascending=False, kind="stable", ignore_index=True)

    def _rows(self, events: str | Sequence[str]) -> list[int]:
        texts = [events] if isinstance(events, str) else list(events)
        rows = pd.Index(self.run[event_space].events["event"]).get_indexer(pd.Index(texts)).tolist()
        if -1 not in rows:
            return rows
        text = texts[rows.index(-1)]
        if (self.run[lexicon].actions["text"] == text).any():
            raise InputError(f"This event is too rare for a vector, which takes {RAREST} uses or more: {text}")
        raise InputError(f"This log has no such event: {text}")

    def _listed(self, cosines: pd.Series) -> pd.DataFrame:
        return self.events.loc[cosines.index, ["event", "type"]].assign(cosine=cosines).reset_index(drop=True)
