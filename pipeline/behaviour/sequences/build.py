"""Each visitor's events as a sequence of tokens (4.2.4, 4.2.5)."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.sequences.schemes import identify
from clickscape.pipeline.behaviour.sequences.url_clusters import UrlClusters
from clickscape.pipeline.engine.arrays import ragged
from clickscape.pipeline.ingest.log.events import SECOND, EventLog
from clickscape.pipeline.settings import Settings

PAUSES = ("sleep-10", "sleep-60", "sleep-600", "sleep-inf")
PAUSE_BOUNDS = np.array([10, 60, 600]) * SECOND  # upper bounds, inclusive


@dataclass(frozen=True, eq=False)
class Sequences:
    """The visitors' sequences of tokens, end to end: sequence i is `token[offsets[i]:offsets[i + 1]]`."""

    tokens: pd.Index  # the tokens' names, starting with PAUSES
    pages: pd.Index  # URL templates
    offsets: np.ndarray
    token: np.ndarray  # (positions,) into `tokens`
    page: np.ndarray  # (positions,) into `pages`; -1 for a pause, and under the paper's schemes
    opens_session: np.ndarray  # (positions,) bool

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def owner(self) -> np.ndarray:
        """The sequence that each position belongs to. Shape: (positions,)."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    def take(self, rows: np.ndarray) -> "Sequences":
        at, offsets = ragged(self.offsets, rows)
        return replace(
            self, offsets=offsets, token=self.token[at], page=self.page[at], opens_session=self.opens_session[at]
        )


def build_sequences(
    log: EventLog, settings: Settings, url_clusters: UrlClusters | None = None, buttons: Collection[str] = ()
) -> Sequences:
    """Return a sequence for each visitor of the log, under the settings' scheme, contraction and pauses.

    `identify` explains the last two arguments.
    """
    identity = identify(log, settings, url_clusters, buttons)
    (token_of, tokens), (page_of, pages) = identity.numbered("token"), identity.numbered("page")
    log = log.where((token_of >= 0)[log.code])
    if settings.contraction:
        same = np.diff((token_of * np.int64(len(pages) + 1) + page_of)[log.code], prepend=-2) == 0
        log = log.where(~same | log.opens_session)
    gaps = np.diff(log.time, prepend=log.time[:1])
    paused = np.flatnonzero((gaps >= SECOND) & (np.diff(log.owner, prepend=-1) == 0) & settings.pauses)
    is_event = np.ones(len(log.code) + len(paused), bool)
    is_event[pause_at := paused + np.arange(len(paused))] = False
    event_at = np.flatnonzero(is_event)

    def interleaved(of_events: np.ndarray, of_pauses: np.ndarray | int) -> np.ndarray:
        both = np.empty(len(is_event), of_events.dtype)
        both[event_at], both[pause_at] = of_events, of_pauses
        return both

    waits = gaps.take(paused)
    return Sequences(
        tokens=pd.Index([*PAUSES, *tokens], dtype="str"),
        pages=pages,
        offsets=log.offsets + np.searchsorted(paused, log.offsets),
        token=interleaved(token_of.take(log.code) + len(PAUSES), sum(waits > bound for bound in PAUSE_BOUNDS)),
        page=interleaved(page_of.take(log.code), -1),
        opens_session=interleaved(log.opens_session, False),
    )
