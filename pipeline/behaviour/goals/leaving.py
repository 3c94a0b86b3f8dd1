"""Who leaves a funnel at a step: where they go, and what they had done before it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.indexing import NEVER, IndexedLog, Stream
from clickscape.pipeline.engine.arrays import tally

LEFT = -1
YES_OR_NO = {"true", "false", "yes", "no", "0", "1", ""}


def telling_attributes(attributes: pd.DataFrame) -> pd.DataFrame:
    """Without those of yes or no, such as `converted`: they mostly record what a visitor went on to do."""
    states = [
        name for name, values in attributes.items() if set(values.drop_duplicates().head(8).str.lower()) <= YES_OR_NO
    ]
    return attributes.drop(columns=states)


def next_stops(log: IndexedLog, streams: Sequence[Stream], step: str, since: np.ndarray) -> pd.Series:
    """How many visitors did what after the step: by the row of an event, or LEFT if their session ended there.

    `since` says when each visitor came to the step, and is NEVER for those who are not asked about. It is what came
    after their last try that counts: the first view of another page or, in a log without pages, the next other event.
    """
    is_step, is_view = log.matching(step), log.is_page
    is_stop = (is_view if is_view.sum() > 1 else log.counts) & ~is_step
    found = []
    for whole in streams:
        stream = whole.where(whole.time >= since[whole.visitor])
        session, at = np.cumsum(stream.log.opens_session), np.flatnonzero(is_step[stream.event])
        last = at[np.diff(stream.visitor[at], append=-1) != 0]
        tried = np.zeros(len(since), int)
        tried[stream.visitor[last]] = last
        own = tried[stream.visitor]
        moved = (stream.page != stream.page[own]) | (stream.page < 0) | ~is_view[stream.event]
        onward = np.flatnonzero(is_stop[stream.event] & moved & (session == session[own]) & (np.arange(len(own)) > own))
        firsts = onward[np.diff(stream.visitor[onward], prepend=-1) != 0]
        found += [stream.event[firsts], np.full(len(last) - len(firsts), LEFT)]
    return pd.Series(np.concatenate(found)).value_counts()


def done_before(log: IndexedLog, streams: Sequence[Stream], until: np.ndarray) -> pd.DataFrame:
    """visitor, event: each distinct thing that a visitor did before a time of their own. NEVER leaves them out.

    An event of -1 says that they had been there in an earlier session.
    """
    shape, found = (len(until), len(log.events) + 1), []
    for whole in streams:
        limit = until[whole.visitor]
        stream = whole.where((limit < NEVER) & (whole.time <= limit))
        earlier = log.counts[stream.event] & (stream.time < until[stream.visitor])
        returned = stream.log.opens_session & (np.diff(stream.visitor, prepend=-1) == 0)
        rows = np.concatenate([stream.visitor[earlier], stream.visitor[returned]])
        found.append(tally(rows, np.concatenate([stream.event[earlier] + 1, np.zeros(returned.sum(), int)]), shape))
    visitors, events = sum(found[1:], found[0]).nonzero()
    return pd.DataFrame({"visitor": visitors, "event": events - 1})
