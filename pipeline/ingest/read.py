"""Read event files, or a DataFrame, into batches of visitors."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from clickscape.pipeline.engine.prefetch import prefetched
from clickscape.pipeline.engine.scratch import DISK_FULL, Scratch, disk_full, needing_room
from clickscape.pipeline.errors import InputError, NoEvents
from clickscape.pipeline.ingest.columns import roles
from clickscape.pipeline.ingest.columns.attributes import choose_attributes
from clickscape.pipeline.ingest.columns.exports import flattened
from clickscape.pipeline.ingest.columns.nested import with_paths
from clickscape.pipeline.ingest.columns.plan import Plan, make_plan, no_events
from clickscape.pipeline.ingest.duck import beside, connect
from clickscape.pipeline.ingest.files import opening
from clickscape.pipeline.ingest.files.formats import frame
from clickscape.pipeline.ingest.files.left_out import likeliest, notices
from clickscape.pipeline.ingest.joining.reading import join_ids
from clickscape.pipeline.ingest.log.batches import BatchedLog, Span, spans_for
from clickscape.pipeline.ingest.log.stored import LogBuilder
from clickscape.pipeline.ingest.scanning.assemble import Assembled, assemble
from clickscape.pipeline.ingest.scanning.skips import list_rows, summarise
from clickscape.pipeline.ingest.scanning.source import Source
from clickscape.pipeline.ingest.scanning.spill import Spill
from clickscape.pipeline.ingest.servers.clients import with_clients
from clickscape.pipeline.ingest.servers.records import with_requests_read
from clickscape.pipeline.ingest.table import File, Skip, Table
from clickscape.pipeline.privacy.typed import Typing

READER_VERSION = 3  # raise it when the same file would give other events: stored datasets then count as outdated
OVERLAP = "already in another file"


def read_events(
    source: pd.DataFrame | Sequence[Path],
    columns: Mapping[str, str] | None = None,
    attributes: Sequence[str] | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
    log_format: str | None = None,
) -> BatchedLog:
    """Read a DataFrame or some files as one log.

    `columns` names the column of a role that is not recognised, or "" to leave the role unused. `attributes` names
    the columns to keep as attributes, in place of a guess. `day_first` settles dates such as 01/02/2024.
    `encoding` is that of the text files, and `log_format` that of a server's log as nginx or Apache spells it.
    Raises InputError for anything that the user can fix.
    """
    chosen = columns or {}
    roles.check_roles(chosen)
    sources: Sequence[pd.DataFrame | Path] = (
        [source] if isinstance(source, pd.DataFrame) else opening.listed(list(map(Path, source)))
    )
    if not sources:
        raise InputError("No file was given. Name at least one event log.")
    as_file = partial(File, encoding=encoding, log_format=log_format)
    left_out: list[NoEvents] = []
    read: list[tuple[Table, Source]] = []
    skipped: list[Skip] = []
    with (
        needing_room(),
        Scratch() as scratch,
        connect(scratch) as database,
        closing(each_part(sources, scratch, as_file, left_out)) as parts,
    ):
        spill = Spill(scratch)
        for part in parts:
            try:
                with opened(part, chosen, database, scratch) as (table, own):
                    plan = make_plan(table, chosen, own, attributes)
                    check_needed(table, chosen, plan)
                    scanned = Source.scanned(table, plan, own, day_first, spill)
                    skipped += (skips := scanned.faults.skips())
                if not scanned.events:
                    raise _all_bad(table, skips) if skips else no_events(table)
                read.append((table, scanned))
            except NoEvents as error:
                left_out.append(error)
        if not read:
            raise likeliest(left_out)
        tables = [table for table, _ in read]
        roles.check_chosen(tables, chosen)
        for name in attributes or ():
            roles.check_column(tables, name, "Pick the attributes among them.")
        joins = join_ids([scanned for _, scanned in read])
        log, repeats = _batched([scanned for _, scanned in read], attributes is not None)
    overlap = [Skip(OVERLAP, int(count), table.name) for table, count in zip(tables, repeats, strict=True) if count]
    joins["notices"] = pd.concat([notices(left_out), joins.get("notices")], ignore_index=True)
    log = log.having(skipped=summarise(skipped + overlap), skipped_rows=list_rows(skipped), **joins)
    return with_clients(log, [table.sides for table in tables])


def _batched(sources: Sequence[Source], picked: bool) -> tuple[BatchedLog, np.ndarray]:
    """The log, and for each source the number of its events that an earlier one has too."""
    if len({source.timed for source in sources}) > 1:
        raise InputError("Some of these files have times and some only an order. Read the two kinds apart.")
    typing = Typing({selector for source in sources for selector in source.typed_in})

    def batch(span: Span) -> Assembled | None:
        parts = [source.rows(span) for source in sources]
        return assemble(parts, typing, picked) if any(len(part.time) for part in parts) else None

    rows, found, repeats = [], [], np.zeros(len(sources), np.int64)
    with (
        LogBuilder() as builder,
        closing(prefetched(batch, spans_for(sum(source.events for source in sources)))) as batches,
    ):
        for log, candidates, repeated in filter(None, batches):
            builder.add(log)
            rows.append(log.visitors.index)
            found.append(candidates)
            repeats += repeated
        chosen = choose_attributes(found, picked)
        tables = [pd.DataFrame({name: last[i] for name, last in chosen.items()}, own) for i, own in enumerate(rows)]
        return builder.batched([table.fillna("") for table in tables]), repeats


def each_part(
    sources: Sequence[pd.DataFrame | Path], scratch: Path, as_file: Callable[..., File], left_out: list[NoEvents]
) -> Generator[pd.DataFrame | File, None, None]:
    """Yield each DataFrame, file, member of an archive and sheet. An archive with none is added to `left_out`."""
    for source in sources:
        if isinstance(source, pd.DataFrame):
            yield source
            continue
        name = source.name if source.is_file() else str(source)
        with TemporaryDirectory(dir=scratch) as copies:
            try:
                yield from opening.parts(as_file(name, source, Path(copies)))
            except NoEvents as error:
                left_out.append(error)
            except OSError as error:
                raise unreadable(name, error) from error


@contextmanager
def opened(
    part: pd.DataFrame | File, chosen: Mapping[str, str], database: duckdb.DuckDBPyConnection, within: Path
) -> Iterator[tuple[Table, duckdb.DuckDBPyConnection]]:
    """Open a table with a connection and a scratch folder of its own, so that copies and buffers do not pile up."""
    name = frame.NAME if isinstance(part, pd.DataFrame) else part.name
    with TemporaryDirectory(dir=within) as scratch, beside(database) as own:
        try:
            if isinstance(part, pd.DataFrame):
                table = flattened(frame.open_frame(part, own), own)
            else:
                table = opening.open_part(replace(part, scratch=Path(scratch)), own, partial(roles.is_known, chosen))
            table = with_paths(table, chosen.values(), own)
            yield with_requests_read(table, chosen, own, Path(scratch)), own
        except (duckdb.Error, pa.ArrowException, OSError) as error:
            raise unreadable(name, error) from error


def check_needed(table: Table, chosen: Mapping[str, str], plan: Plan) -> None:
    """Raise NoEvents if the table lacks a column that events need."""
    try:
        roles.check_needed(table, chosen, plan.roles)
    except InputError as error:
        lacking = [pair for pair in roles.NEEDED if not set(pair) & set(plan.roles)]
        is_near = len(lacking) == 1
        reason = f"no {' or '.join(lacking[0][:2])} column is recognised" if is_near else "not a table of events"
        raise NoEvents(str(error), table.name, reason, len(roles.NEEDED) - len(lacking)) from error


def unreadable(name: str, error: Exception) -> InputError:
    """DuckDB's own message is left out, as it may quote a row."""
    if isinstance(error, OSError) and error.errno in DISK_FULL:
        return disk_full()
    if isinstance(error, OSError) and error.strerror:
        return InputError(f"{name} cannot be read: {error.strerror}.")
    if isinstance(error, duckdb.OutOfMemoryException | MemoryError):
        return InputError(f"{name} does not fit in memory. Export a shorter period.")
    return InputError(f"{name} is damaged, malformed or cut short. Export or download it again.")


def _all_bad(table: Table, skips: list[Skip]) -> NoEvents:
    reasons = "; ".join(f"{skip.reason}: {skip.rows:,}, as in {skip.example}" for skip in skips)
    fix = "Correct the rows, or name other columns with --column ROLE=NAME."
    return NoEvents(
        f"{table.name} has no usable row ({reasons}). {fix}", table.name, "no usable row", len(roles.NEEDED)
    )
