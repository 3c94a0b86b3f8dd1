"""Add a later export to a log, without counting their overlap twice."""

from contextlib import closing

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.engine.prefetch import prefetched
from clickscape.pipeline.engine.scratch import needing_room
from clickscape.pipeline.ingest.columns.traffic import is_traffic
from clickscape.pipeline.ingest.joining.adding import under_shared_ids
from clickscape.pipeline.ingest.log.batches import BatchedLog, Span, spans_for
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.log.stored import LogBuilder
from clickscape.pipeline.ingest.overlap import compacted, without_overlap
from clickscape.pipeline.ingest.scanning.assemble import IDLE
from clickscape.pipeline.ingest.scanning.skips import Skip, summarise
from clickscape.pipeline.ingest.servers.clients import with_clients

OVERLAP = "already in the dataset"


def merged(old: BatchedLog, new: BatchedLog, name: str) -> BatchedLog:
    """An event is in the overlap if both have it, for the same visitor at the same time. `name` is the new file's."""
    old, new = under_shared_ids(old, new, name)
    log = _by_range(old, new)
    skips = [Skip(*row) for each in (old, new) for row in each.skipped.itertuples(index=False)]
    if repeated := old.events + new.events - log.events:
        skips.append(Skip(OVERLAP, repeated, name))
    log = log.having(
        skipped=summarise(skips),
        skipped_rows=pd.concat([old.skipped_rows, new.skipped_rows], ignore_index=True),
        notices=pd.concat([old.notices, new.notices]).drop_duplicates(ignore_index=True),
        joined_ids=new.joined_ids,
        links=new.links,
    )
    return with_clients(log, [{"clients": each.clients, "fetches": each.fetches} for each in (old, new)])


def _by_range(old: BatchedLog, new: BatchedLog) -> BatchedLog:
    keys = hashes(old.visitors), hashes(new.visitors)

    def batch(span: Span) -> EventLog:
        return _joined(_of(old, span.rows(keys[0])), _of(new, span.rows(keys[1])))

    every = spans_for(old.events + new.events, max(len(old.batches), len(new.batches)))
    spans = [span for span in every if any(len(span.rows(own)) for own in keys)]
    with needing_room(), LogBuilder() as builder, closing(prefetched(batch, spans)) as batches:
        for log in batches:
            builder.add(log)
        return builder.batched()


def _of(log: BatchedLog, rows: np.ndarray) -> EventLog:
    return log.of(rows) if len(rows) else log.batches[0].load().of(rows).compact()


def _joined(old: EventLog, new: EventLog) -> EventLog:
    visitors = pd.Index(old.visitors).union(pd.Index(new.visitors)).sort_values()
    catalog = pd.concat([old.catalog, new.catalog], ignore_index=True)
    events = pd.concat([_events(old, visitors, 0, file=0), _events(new, visitors, len(old.catalog), file=1)])
    events = events.sort_values(["owner", "time"], kind="stable")
    distinct = without_overlap(catalog, *(events[name].to_numpy() for name in ("code", "owner", "time", "file")))
    events, (catalog, code) = events[distinct.kept], compacted(distinct.catalog, distinct.code)
    owner, time = events["owner"].to_numpy(), events["time"].to_numpy()
    known = [log.attributes.set_axis(log.visitors).replace("", None) for log in (new, old)]
    attributes = known[0].combine_first(known[1]).reindex(visitors, columns=sorted({*known[0], *known[1]}))
    attributes.update(known[1][list(filter(is_traffic, known[1]))])  # the first touch stays
    return EventLog(
        visitors=pd.Series(visitors, dtype="str"),
        attributes=attributes.fillna("").astype("str").reset_index(drop=True),
        catalog=catalog,
        offsets=np.searchsorted(owner, np.arange(len(visitors) + 1)),
        code=code,
        time=time,
        # What opens a session in its own file, as nothing comes just before it, may go on with one from the other.
        opens_session=np.where(events["first"], _is_fresh(owner, time), events["opens"]),
    )


def _is_fresh(owner: np.ndarray, time: np.ndarray) -> np.ndarray:
    """Whether each event is its visitor's first, or follows a long pause."""
    return (np.diff(owner, prepend=-1) != 0) | (np.diff(time, prepend=0) >= IDLE)


def _events(log: EventLog, visitors: pd.Index, first_code: int, file: int) -> pd.DataFrame:
    owner, first = visitors.get_indexer(log.visitors)[log.owner], log.opens_session & _is_fresh(log.owner, log.time)
    events = {"owner": owner, "time": log.time, "code": log.code + first_code, "opens": log.opens_session}
    return pd.DataFrame(events).assign(first=first, file=file)
