"""What comes just before each error, and at which addresses it occurs. Every occurrence is counted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.ingest.log.events import EventLog

SESSION_START = -1  # in place of the action before an error that opened its session


@dataclass(frozen=True, eq=False)
class ErrorCounts:
    """Errors and other events go by their rows in the sample's lexicon. One past its end is any that it lacks."""

    uses: np.ndarray  # (actions,) of every action
    steps: pd.DataFrame  # error, before, times
    addresses: pd.DataFrame  # error, address, times, visitors: the commonest first

    @classmethod
    def of(cls, actions: int, log: EventLog, lexicon: Lexicon) -> "ErrorCounts":
        """Count a batch. `actions` is the size of the sample's lexicon."""
        action = np.minimum(lexicon.action_of, actions).take(log.code)
        at = np.flatnonzero(lexicon.is_type("error").take(log.code) & (action < actions))
        rows, row_of = np.unique(log.code[at], return_inverse=True)
        errors = pd.DataFrame(
            {
                "error": action[at],
                "before": np.where(log.opens_session[at], SESSION_START, action[at - 1]),
                "address": addresses_of(log.catalog["url"].take(rows)).array.take(row_of),
                "visitor": log.owner[at],
            }
        )
        located = errors[errors["address"] != ""].groupby(["error", "address"], as_index=False)
        return cls(
            np.bincount(action, minlength=actions)[:actions],
            errors.groupby(["error", "before"], as_index=False).agg(times=("visitor", "size")),
            located.agg(times=("visitor", "size"), visitors=("visitor", "nunique")),
        )

    @classmethod
    def summed(cls, batches: Sequence["ErrorCounts"]) -> "ErrorCounts":
        steps = pd.concat([each.steps for each in batches]).groupby(["error", "before"], as_index=False).sum()
        places = pd.concat([each.addresses for each in batches]).groupby(["error", "address"], as_index=False).sum()
        places = places.sort_values("times", ascending=False, kind="stable", ignore_index=True)
        return cls(np.sum([each.uses for each in batches], axis=0), steps, places)

    def before(self, error: int) -> pd.Series:
        """How many times each action, or SESSION_START, came just before the error."""
        return self.steps[self.steps["error"] == error].set_index("before")["times"]


def addresses_of(urls: pd.Series) -> pd.Series:
    """The URLs without their schemes."""
    return urls.str.replace(r"^(?:https?:)?//", "", regex=True)
