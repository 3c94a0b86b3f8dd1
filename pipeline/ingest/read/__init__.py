"""Read event files, or a DataFrame, into batches of visitors."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from uuid import uuid4

import numpy as np
import pandas as pd
import pyarrow as pa

from clickscape.pipeline.engine.dask_cluster import Cluster
from clickscape.pipeline.engine.prefetch import prefetched
from clickscape.pipeline.engine.scratch import Scratch, needing_room
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.columns import roles
from clickscape.pipeline.ingest.columns.attributes import Candidate, choose_attributes
from clickscape.pipeline.ingest.files import opening
from clickscape.pipeline.ingest.files.left_out import likeliest, notices
from clickscape.pipeline.ingest.joining.reading import join_ids
from clickscape.pipeline.ingest.log.batches import BatchedLog, Span, load_of, spans_for
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.log.stored import LogBuilder, Stored
from clickscape.pipeline.ingest.read.shares import scan_shares
from clickscape.pipeline.ingest.read.tables import Scanner, unreadable
from clickscape.pipeline.ingest.scanning.assemble import Assembled, assemble
from clickscape.pipeline.ingest.scanning.lengths import cut_notices
from clickscape.pipeline.ingest.scanning.skips import list_rows, summarise
from clickscape.pipeline.ingest.scanning.source import Source, Spilled
from clickscape.pipeline.ingest.scanning.spill import Spill
from clickscape.pipeline.ingest.servers.clients import with_clients
from clickscape.pipeline.ingest.servers.hosts import aliases
from clickscape.pipeline.ingest.table import Skip
from clickscape.pipeline.privacy.typed import Typing

__all__ = ["READER_VERSION", "read_events", "unreadable"]

READER_VERSION = 4  # raise it when the same file would give other events: stored datasets then count as outdated
OVERLAP = "already in another file"
Made = tuple[EventLog | Stored, dict[str, Candidate], np.ndarray]  # as `Assembled`


def read_events(
    source: pd.DataFrame | Sequence[Path],
    columns: Mapping[str, str] | None = None,
    attributes: Sequence[str] | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
    log_format: str | None = None,
    cluster: Cluster | None = None,
) -> BatchedLog:
    """Read a DataFrame or some files as one log.

    `columns` names the column of a role that is not recognised, or "" to leave the role unused. `attributes` names
    the columns to keep as attributes, in place of a guess. `day_first` settles dates such as 01/02/2024.
    `encoding` is that of the text files, and `log_format` that of a server's log as nginx or Apache spells it.
    The workers of a `cluster` scan the files that they can reach, and make the batches.
    Raises InputError for anything that the user can fix.
    """
    scanner = Scanner(columns or {}, attributes, day_first, encoding, log_format)
    roles.check_roles(scanner.columns)
    with needing_room(), Scratch(cluster.folder if cluster else None) as scratch:
        if isinstance(source, pd.DataFrame):
            shares = [scanner.scan(source, Spill(scratch, room=0 if cluster else 1))]
        elif paths := opening.listed(list(map(Path, source))):
            shares = list(scan_shares(paths, scanner, scratch, cluster))
        else:
            raise InputError("No file was given. Name at least one event log.")
        left_out = [error for share in shares for error in share.left_out]
        skipped = [skip for share in shares for each in share.sources for skip in each.skips]
        if not (sources := [each for share in shares for each in share.sources if each.events.any()]):
            raise likeliest(left_out)
        tables = [each.table for each in sources]
        roles.check_chosen(tables, scanner.columns)
        for name in attributes or ():
            roles.check_column(tables, name, "Pick the attributes among them.")
        joins = join_ids(sources)
        _join_hosts(sources)
        log, repeats = _batched(sources, attributes is not None, cluster)
    pa.default_memory_pool().release_unused()  # reading leaves a few hundred MB behind
    names = [name for table in tables for name in table.members.names]
    overlap = [Skip(OVERLAP, int(count), name) for name, count in zip(names, repeats, strict=True) if count]
    said = [notices(left_out), cut_notices(sum(each.shortened for each in sources)), joins.get("notices")]
    joins["notices"] = pd.concat(said, ignore_index=True)
    log = log.having(skipped=summarise(skipped + overlap), skipped_rows=list_rows(skipped), **joins)
    return with_clients(log, [table.sides for table in tables])


def _join_hosts(sources: Sequence[Source]) -> None:
    served = [source for source in sources if source.table.sides]
    found = aliases([source.table.sides for source in served])
    for source in served:
        source.spilled.aliases = found


def _batched(sources: Sequence[Source], picked: bool, cluster: Cluster | None) -> tuple[BatchedLog, np.ndarray]:
    """The log, and for each file the number of its events that an earlier one has too."""
    if len({source.timed for source in sources}) > 1:
        raise InputError("Some of these files have times and some only an order. Read the two kinds apart.")
    events = sum(int(source.events.sum()) for source in sources)
    spans = spans_for(events, load_of(events, sum(source.text_bytes for source in sources)))
    typing = Typing({selector for source in sources for selector in source.typed_in})
    make = partial(_batch, list(Spilled.merged(source.spilled for source in sources)), typing, picked)
    with LogBuilder(cluster.folder if cluster else None) as builder:
        made = cluster.map(partial(_stored_batch, make, builder.folder), spans) if cluster else prefetched(make, spans)
        rows, found, repeats = [], [], []
        with closing(made):
            for batch, candidates, repeated in filter(None, made):
                rows.append(builder.add(batch).outline().visitors.index)
                found.append(candidates)
                repeats.append(repeated)
        chosen = choose_attributes(found, picked)
        tables = [pd.DataFrame({name: last[i] for name, last in chosen.items()}, own) for i, own in enumerate(rows)]
        return builder.batched([table.fillna("") for table in tables]), np.sum(repeats, axis=0)


def _batch(tables: Sequence[Spilled], typing: Typing, picked: bool, span: Span) -> Assembled | None:
    parts, files = [table.rows(span) for table in tables], [table.files for table in tables]
    return assemble(parts, files, typing, picked) if any(len(part.time) for part in parts) else None


def _stored_batch(make: Callable[[Span], Assembled | None], folder: Path, span: Span) -> Made | None:
    """A worker leaves its batch on the shared disk, under a new name in case another has died on the same one."""
    if not (made := make(span)):
        return None
    with needing_room(folder):
        return Stored.write(made.log, folder / str(uuid4())), made.candidates, made.repeats
