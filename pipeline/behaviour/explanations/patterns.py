"""Things that can be said of a visitor, such as "Went from Pricing to Sign up", and who they are true of."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.embeddings.vocabulary import least_count
from clickscape.pipeline.behaviour.explanations.habits import action_counts
from clickscape.pipeline.behaviour.explanations.roles import roles
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.lexicon.places import containing
from clickscape.pipeline.engine.arrays import tally
from clickscape.pipeline.ingest.log.events import EventLog

AMBIENT_SHARE = 0.4  # of the visitors
MOST_OF_A_KIND = 1500  # the commonest; a rarer pattern could describe only a sliver of any group

Found: TypeAlias = tuple[sparse.csr_array, pd.DataFrame]


@dataclass(frozen=True, eq=False)
class Patterns:
    """`table` has a row for each pattern: kind (event, place or sequence), text, topic (a word or two for a name),
    visitors and, if it is about one place, that place's section and role (what people do there, as in `readers`)."""

    holds: sparse.csr_array  # (the sample's visitors, patterns) 1 where it is true of the visitor
    table: pd.DataFrame
    clustered: np.ndarray  # the rows of those whom `visitors` counts

    def covered(self, rows: np.ndarray) -> np.ndarray:
        """Those of some rows of the log that are in the sample."""
        return rows[rows < self.holds.shape[0]]


def find_patterns(log: EventLog, lexicon: Lexicon, rows: np.ndarray) -> Patterns:
    """The patterns of all of a log's visitors, of whom those in `rows` are clustered."""
    places = lexicon.places.assign(role=roles(log, lexicon))
    page, action = lexicon.page_of[log.code], lexicon.action_of[log.code]
    label = places["label"]
    section = np.append(places["section"], -1)[page]
    chosen = np.where(is_deliberate(log, lexicon)[action], action, -1)
    deed = lexicon.actions["deed"]
    parts = [
        _events(log, lexicon, places),
        *_places(log, places, page),
        _sequences(log, page, 2, "Went from " + label + " to ", label, places["topic"]),
        _sequences(log, page, 3, label + " → ", label, places["topic"]),
        _sequences(log, section, 2, "Went from " + label + " to ", label, places["topic"]),
        _sequences(
            log, chosen, 2, deed + ", then ", deed.str[0].str.lower() + deed.str[1:], lexicon.actions["subject"]
        ),
    ]
    holds = sparse.hstack([held for held, _ in parts], format="csr").sign()
    table = pd.concat([described for _, described in parts], ignore_index=True).fillna({"role": ""})
    table["visitors"] = np.bincount(holds[rows].indices, minlength=len(table))
    kept = np.flatnonzero(~table["text"].duplicated())
    return Patterns(holds[:, kept], table.iloc[kept].reset_index(drop=True), rows)


def is_deliberate(log: EventLog, lexicon: Lexicon) -> np.ndarray:
    """(actions,) neither a page view nor a tracker's bookkeeping, such as `scroll`, which comes on any page."""
    actions = lexicon.actions
    visitors = np.bincount(action_counts(log, lexicon).indices, minlength=len(actions))
    ambient = (actions["type"] == "custom") & (visitors > AMBIENT_SHARE * len(log.visitors)) & (actions["page"] < 0)
    return ((actions["type"] != "url") & ~(ambient & (actions["section"] >= 0))).to_numpy()


def _capitalised(words: pd.Series) -> pd.Series:
    return words.str[0].str.upper() + words.str[1:]


def _common(counts: sparse.csr_array) -> np.ndarray:
    visitors = np.bincount(counts.indices, minlength=counts.shape[1])
    best = np.argsort(-visitors, kind="stable")[:MOST_OF_A_KIND]
    return best[visitors[best] >= least_count(counts.shape[0])]


def _events(log: EventLog, lexicon: Lexicon, places: pd.DataFrame) -> Found:
    counts = action_counts(log, lexicon)
    kept = _common(counts)
    actions = lexicon.actions.iloc[kept]
    viewed = places.reindex(actions["page"].where(actions["type"] == "url", -1)).set_axis(actions.index)
    topic = viewed["topic"].fillna(_capitalised(actions["subject"]).where(actions["type"] == "custom", actions["deed"]))
    return counts[:, kept], pd.DataFrame(
        {"kind": "event", "text": actions["text"], "topic": topic, "role": viewed["role"], "section": viewed["section"]}
    )


def _places(log: EventLog, places: pd.DataFrame, page: np.ndarray) -> list[Found]:
    counts = tally(log.owner, page, (len(log.visitors), len(places))) @ containing(places)
    visited = counts @ sparse.diags_array(places["folder"].to_numpy(np.float32))
    mostly = (sparse.diags_array(1 / np.maximum(log.lengths, 1)) @ counts > 0.5).astype(np.float32)
    inside = pd.Series(
        np.where(places["label"].str.startswith("the "), "Stayed mostly in ", "Stayed mostly on "), dtype="str"
    )
    found = []
    for held, text in ((visited, "Visited " + places["label"]), (mostly, inside + places["label"])):
        held.eliminate_zeros()
        kept = _common(held)
        found.append((held[:, kept], places[["topic", "role", "section"]].assign(kind="place", text=text).iloc[kept]))
    return found


def _sequences(
    log: EventLog, step: np.ndarray, length: int, leading: pd.Series, last: pd.Series, topics: pd.Series
) -> Found:
    """Runs of `length` steps within a session, with repeats and negative steps left out."""
    session = np.cumsum(log.opens_session)
    at = np.flatnonzero(step >= 0)
    at = at[(np.diff(step[at], prepend=-1) != 0) | (np.diff(session[at], prepend=0) != 0)]
    starts = (
        np.flatnonzero(session[at[: len(at) - length + 1]] == session[at[length - 1 :]])
        if len(at) >= length
        else at[:0]
    )
    runs = np.zeros(len(starts), np.int64)
    for offset in range(length):
        runs = runs * len(topics) + step[at[starts + offset]]
    run_of, distinct = pd.factorize(runs)
    counts = tally(log.owner[at[starts]], run_of, (len(log.visitors), len(distinct)))
    kept = _common(counts)
    steps = np.array([distinct[kept] // len(topics) ** power % len(topics) for power in reversed(range(length))])
    text = leading.to_numpy(object)[steps[:-1]].sum(axis=0) + last.to_numpy(object)[steps[-1]]
    topic = [" → ".join(names) for names in zip(*(topics.to_numpy(object)[each] for each in steps), strict=True)]
    return counts[:, kept], pd.DataFrame({"kind": "sequence", "text": text, "topic": topic}, dtype="str")
