"""Event vectors from counts of which events happen near which.

One half of a vector is the event's company, and the other its role. Taking one form's field from another's cancels
the role and swaps the company, which is why equations work.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.embeddings.reduction import leading_axes
from clickscape.pipeline.behaviour.explanations.patterns import is_deliberate
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.engine.arrays import dense, tally, unit
from clickscape.pipeline.ingest.log.events import EventLog

RAREST = 5  # occurrences; fewer say more about one visitor than about the event
MOST_EVENTS = 5000  # as many as a map and a searchable list can hold
COMPANY_REACH = 5  # events either way: from a form's first field to its button
ROLE_REACH = 2  # one step cannot tell a button from the next field, as both follow typing
SMOOTHING = 0.75  # word2vec's power, which keeps rare company from looking telling
SIZE = 64  # 32 to 128 solve about as many analogies


@dataclass(frozen=True, eq=False)
class Space:
    """The events that have a vector, the commonest first."""

    events: pd.DataFrame  # event (its text), token, subject, type, section (a name), count, bookkeeping (bool)
    vectors: np.ndarray  # (events, at most SIZE) float32, of length 1
    steps: sparse.csr_array  # (events, events) how often the column came straight after the row
    left_out: int  # distinct events that are too rare, or never happen near another


def train(log: EventLog, words: Lexicon) -> Space:
    counts = words.actions["events"]
    common = counts[counts >= RAREST].nlargest(MOST_EVENTS).index
    events = _described(log, words, common)
    stream = common.get_indexer(words.action_of).astype(np.int32)[log.code]
    session = np.cumsum(log.opens_session)
    after = [_pairs(stream, session, gap, len(common)) for gap in range(1, COMPANY_REACH + 1)]
    near = sum(after[1:], after[0])
    near = near + near.T
    kept = np.flatnonzero(near.sum(axis=1) > near.diagonal())
    vectors = np.empty((0, SIZE), np.float32)
    if len(kept):
        both = sparse.hstack([_company(near, events["count"]), _roles(after, events["type"])], format="csr")[kept]
        vectors = dense(unit(both @ leading_axes(both, SIZE))).astype(np.float32)
    left_out = int((counts > 0).sum()) - len(kept)
    return Space(events.iloc[kept].reset_index(drop=True), vectors, after[0][kept][:, kept], left_out)


def _described(log: EventLog, words: Lexicon, rows: pd.Index) -> pd.DataFrame:
    actions = words.actions.loc[rows].rename(columns={"text": "event", "events": "count"})
    actions["section"] = words.places["topic"].reindex(actions["section"]).fillna("").set_axis(rows)
    actions["bookkeeping"] = ~is_deliberate(log, words)[rows] & (actions["type"] != "url")
    return actions[["event", "token", "subject", "type", "section", "count", "bookkeeping"]]


def _pairs(stream: np.ndarray, session: np.ndarray, gap: int, size: int) -> sparse.csr_array:
    """How often the column's event comes `gap` events after the row's, within a session."""
    counted = (session[:-gap] == session[gap:]) & (stream[:-gap] >= 0)
    return tally(stream[:-gap][counted], stream[gap:][counted], (size, size))


def _company(near: sparse.csr_array, counts: pd.Series) -> sparse.csr_array:
    """Positive pointwise mutual information. An event is its own company, so neighbours share a column."""
    pairs = (near + sparse.diags_array(counts.to_numpy(float))).tocoo()
    context = pairs.sum(axis=0) ** SMOOTHING
    expected = pairs.sum(axis=1)[pairs.row] * context[pairs.col] / context.sum()
    pairs.data = np.maximum(np.log(pairs.data / expected), 0)
    return unit(pairs.tocsr())


def _roles(after: list[sparse.csr_array], types: pd.Series) -> sparse.csr_array:
    """The types of event seen at each place before and after. Roots make cosines compare whole distributions."""
    codes, names = pd.factorize(types)
    of_type = tally(np.arange(len(codes)), codes, (len(codes), len(names)))
    places = [side @ of_type for pairs in after[:ROLE_REACH] for side in (pairs, pairs.T)]
    return unit(sparse.hstack(places, format="csr").sqrt())
