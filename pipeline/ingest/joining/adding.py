"""Join the ids of a log and of one that is added to it."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.engine.prefetch import prefetched
from clickscape.pipeline.engine.scratch import needing_room
from clickscape.pipeline.engine.texts import Texts
from clickscape.pipeline.ingest.columns.traffic import is_traffic
from clickscape.pipeline.ingest.joining.groups import KINDS, Groups
from clickscape.pipeline.ingest.joining.tables import joined_ids, notices
from clickscape.pipeline.ingest.log.batches import BatchedLog, Span, spans_for
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.log.former_ids import current_ids
from clickscape.pipeline.ingest.log.stored import LogBuilder
from clickscape.pipeline.ingest.scanning.assemble import IDLE, by_visitor_and_time


def under_shared_ids(old: BatchedLog, new: BatchedLog, name: str) -> tuple[BatchedLog, BatchedLog]:
    """Both logs, with one id for each visitor. The second has the `joined_ids` and `links` of both, and a notice."""
    links = pd.concat([old.links, new.links]).drop_duplicates(ignore_index=True)
    earlier = pd.concat([old.joined_ids, new.joined_ids], ignore_index=True)
    if links.empty:
        return old, new.having(joined_ids=earlier[~earlier["id"].isin(pd.concat([old.visitors, new.visitors]))])
    texts = Texts.of(pd.concat([old.visitors, new.visitors, links["id"], links["to"]])).values
    index = pd.Index(texts)
    groups = Groups(texts, _numbered(links, index))
    owns = [index.get_indexer(pd.Index(log.visitors)) for log in (old, new)]
    # A visitor who goes by a device's id is really their account, and the other log may have another on that device.
    alone = [Groups(texts, _numbered(log.links, index)) for log in (old, new)]
    before = np.concatenate(owns)
    member = np.concatenate([each.heads[each.group[own]] for each, own in zip(alone, owns, strict=True)])
    # An id that has named one visitor must not pass to another, or what was written about the first would too.
    taken = old.joined_ids[old.joined_ids["id"].isin(new.visitors)]
    holders = member[pd.Index(old.visitors).get_indexer(pd.Index(taken["visitor"]))]
    names = groups.names(np.append(before, index.get_indexer(pd.Index(taken["id"]))), np.append(member, holders))
    after = names[groups.group[member]]
    visitors = texts.take(after).reset_index(drop=True)
    found = joined_ids(groups, names, before, after)
    earlier["visitor"] = current_ids(pd.Index(earlier["visitor"]), found)
    joined = pd.concat([earlier[: len(old.joined_ids)], found, earlier[len(old.joined_ids) :]])
    joined = joined[~joined["id"].isin(visitors)].drop_duplicates("id", ignore_index=True)
    said = pd.concat([new.notices, notices(before, after, f"When {name} was added, ")], ignore_index=True)
    count = len(old.visitors)
    renamed = _renamed(new, visitors[count:].reset_index(drop=True))
    return _renamed(old, visitors[:count]), renamed.having(joined_ids=joined, links=links, notices=said)


def _numbered(links: pd.DataFrame, index: pd.Index) -> pd.DataFrame:
    ends = {end: index.get_indexer(pd.Index(links[end])) for end in ("id", "to")}
    return pd.DataFrame({**ends, "kind": pd.Index(KINDS).get_indexer(pd.Index(links["kind"]))})


def _renamed(log: BatchedLog, visitors: pd.Series) -> BatchedLog:
    """The log with another id for each visitor. Those who get the same become one."""
    if visitors.equals(log.visitors):
        return log
    keys = hashes(visitors)

    def batch(span: Span) -> EventLog:
        rows = span.rows(keys)
        return _united(log.of(rows), Texts.of(visitors.iloc[rows]).sorted())

    spans = [span for span in spans_for(log.events, len(log.batches)) if len(span.rows(keys))]
    with needing_room(), LogBuilder() as builder, closing(prefetched(batch, spans)) as batches:
        for each in batches:
            builder.add(each)
        made = builder.batched()
    fields = ("batches", "starts", "visitors", "attributes", "lengths")
    return replace(log, **{field: getattr(made, field) for field in fields})


def _united(log: EventLog, visitors: Texts) -> EventLog:
    # Where times are equal, the id that was in use first comes first.
    by_start = np.lexsort((log.time[log.offsets[1:] - 1], log.time[log.offsets[:-1]]))
    log, code = log.of(by_start), visitors.code[by_start]
    order = by_visitor_and_time(code[log.owner], log.time)
    owner, time = code[log.owner][order], log.time[order]
    # An id's first event opened a session, but may only go on with that of the id before it.
    fresh = (np.diff(owner, prepend=-1) != 0) | (np.diff(time, prepend=0) >= IDLE)
    opens = np.where((np.diff(log.owner, prepend=-1) != 0)[order], fresh, log.opens_session[order])
    known = log.attributes.replace("", None).groupby(code)
    attributes = {name: known[name].first() if is_traffic(name) else known[name].last() for name in log.attributes}
    return EventLog(
        visitors=visitors.values,
        attributes=pd.DataFrame(attributes, visitors.values.index).fillna("").astype("str"),
        catalog=log.catalog,
        offsets=np.searchsorted(owner, np.arange(len(visitors.values) + 1)),
        code=log.code[order],
        time=time,
        opens_session=opens,
    ).compact()
