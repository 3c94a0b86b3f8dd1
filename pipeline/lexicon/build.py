"""The lexicon of a log. It is the same whichever model and scheme are chosen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clickscape.pipeline.lexicon.actions import action_table
from clickscape.pipeline.lexicon.places import place_table
from clickscape.pipeline.sequences.schemes import recommended
from clickscape.pipeline.sources.log import EventLog


@dataclass(frozen=True, eq=False)
class Lexicon:
    """An event's action is `action_of[log.code]`, and its page `page_of[log.code]`."""

    places: pd.DataFrame  # see place_table
    actions: pd.DataFrame  # see action_table; `events` counts each
    page_of: np.ndarray  # (catalog,) a row of `places`, or -1 where there is no URL
    action_of: np.ndarray  # (catalog,) a row of `actions`

    def is_type(self, kind: str) -> np.ndarray:
        """(catalog,) whether each row is, say, a `click`."""
        return (self.actions["type"] == kind).to_numpy()[self.action_of]


def build_lexicon(log: EventLog) -> Lexicon:
    identity = recommended(log.catalog)
    traffic = np.bincount(log.code, minlength=len(log.catalog))
    weights = traffic + 1e-6  # rows that a filter left unused still need a name
    page_of, pages = pd.factorize(identity["page"].replace("", None), sort=True)
    places = place_table(pages, page_of, log.catalog["title"], weights)
    actions, action_of = action_table(log, identity["token"], page_of, places, weights)
    actions["events"] = np.bincount(action_of, traffic).astype(np.int64)
    return Lexicon(places, actions, page_of.astype(np.int32), action_of)
