"""Read event files, or a DataFrame, into batches of visitors."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pandas as pd
import pyarrow as pa

from clickscape.pipeline.engine.prefetch import prefetched
from clickscape.pipeline.engine.scratch import DISK_FULL, Scratch, disk_full, needing_room
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.columns import roles
from clickscape.pipeline.ingest.columns.attributes import Candidate, choose_attributes
from clickscape.pipeline.ingest.columns.exports import flattened
from clickscape.pipeline.ingest.columns.plan import make_plan, no_events
from clickscape.pipeline.ingest.duck import connect
from clickscape.pipeline.ingest.files import opening
from clickscape.pipeline.ingest.files.formats import frame
from clickscape.pipeline.ingest.log.batches import BatchedLog, Span, spans_for
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.log.stored import LogBuilder
from clickscape.pipeline.ingest.scanning.assemble import assemble
from clickscape.pipeline.ingest.scanning.skips import list_rows, summarise
from clickscape.pipeline.ingest.scanning.source import Source
from clickscape.pipeline.ingest.scanning.spill import Spill
from clickscape.pipeline.ingest.table import File, Skip, Table
from clickscape.pipeline.privacy.typed import Typing

READER_VERSION = 2  # raise it when the same file would give other events: stored datasets then count as outdated


def read_events(
    source: pd.DataFrame | Sequence[Path],
    columns: Mapping[str, str] | None = None,
    attributes: Sequence[str] | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
) -> BatchedLog:
    """Read a DataFrame or some files as one log.

    `columns` names the column of a role that is not recognised, or "" to leave the role unused. `attributes` names
    the columns to keep as attributes, in place of a guess. `day_first` settles dates such as 01/02/2024.
    `encoding` is that of the text files. Raises InputError for anything that the user can fix.
    """
    chosen = columns or {}
    roles.check_roles(chosen)
    sources: Sequence[pd.DataFrame | Path] = (
        [source] if isinstance(source, pd.DataFrame) else opening.listed(list(map(Path, source)))
    )
    if not sources:
        raise InputError("No file was given. Name at least one event log.")
    as_file = partial(File, encoding=encoding)
    with needing_room(), Scratch() as scratch, closing(_parts(sources, chosen, scratch, as_file)) as parts:
        spill = Spill(scratch)
        read = [_read(part, chosen, attributes, day_first, spill, scratch) for part in parts]
        tables, scanned, skips = zip(*read, strict=True)
        roles.check_chosen(list(tables), chosen)
        for name in attributes or ():
            roles.check_column(list(tables), name, "Pick the attributes among them.")
        skipped = [skip for some in skips for skip in some]
        return _batched(scanned, attributes is not None).having(
            skipped=summarise(skipped), skipped_rows=list_rows(skipped)
        )


def _batched(sources: Sequence[Source], picked: bool) -> BatchedLog:
    if len({source.timed for source in sources}) > 1:
        raise InputError("Some of these files have times and some only an order. Read the two kinds apart.")
    typing = Typing({selector for source in sources for selector in source.typed_in})

    def batch(span: Span) -> tuple[EventLog, dict[str, Candidate]] | None:
        parts = [source.rows(span) for source in sources]
        return assemble(parts, typing, picked) if any(len(part.time) for part in parts) else None

    rows, found = [], []
    with (
        LogBuilder() as builder,
        closing(prefetched(batch, spans_for(sum(source.events for source in sources)))) as batches,
    ):
        for log, candidates in filter(None, batches):
            builder.add(log)
            rows.append(log.visitors.index)
            found.append(candidates)
        chosen = choose_attributes(found, picked)
        tables = [pd.DataFrame({name: last[i] for name, last in chosen.items()}, own) for i, own in enumerate(rows)]
        return builder.batched([table.fillna("") for table in tables])


def _parts(
    sources: Sequence[pd.DataFrame | Path], chosen: Mapping[str, str], scratch: Path, as_file: Callable[..., File]
) -> Generator[pd.DataFrame | File, None, None]:
    for source in sources:
        if isinstance(source, pd.DataFrame):
            yield source
            continue
        name = source.name if source.is_file() else str(source)
        with TemporaryDirectory(dir=scratch) as copies:
            try:
                yield from opening.parts(as_file(name, source, Path(copies)), partial(roles.is_known, chosen))
            except OSError as error:
                raise unreadable(name, error) from error


def _read(
    source: pd.DataFrame | File,
    chosen: Mapping[str, str],
    attributes: Sequence[str] | None,
    day_first: bool | None,
    spill: Spill,
    within: Path,
) -> tuple[Table, Source, list[Skip]]:
    """Each source has its own connection and scratch folder, so that copies and buffers do not pile up."""
    name = frame.NAME if isinstance(source, pd.DataFrame) else source.name
    with TemporaryDirectory(dir=within) as scratch, connect(Path(scratch)) as database:
        try:
            if isinstance(source, pd.DataFrame):
                table = flattened(frame.open_frame(source, database), database)
            else:
                file = replace(source, scratch=Path(scratch))
                table = opening.open_part(file, database, partial(roles.is_known, chosen))
            plan = make_plan(table, chosen, database, attributes)
            roles.check_needed(table, chosen, plan.roles)
            scanned = Source.scanned(table, plan, database, day_first, spill)
            skips = scanned.faults.skips()
        except (duckdb.Error, pa.ArrowException, OSError) as error:
            raise unreadable(name, error) from error
    if not scanned.events:
        raise _all_bad(table, skips) if skips else no_events(table)
    return table, scanned, skips


def unreadable(name: str, error: Exception) -> InputError:
    """DuckDB's own message is left out, as it may quote a row."""
    if isinstance(error, OSError) and error.errno in DISK_FULL:
        return disk_full()
    if isinstance(error, OSError) and error.strerror:
        return InputError(f"{name} cannot be read: {error.strerror}.")
    if isinstance(error, duckdb.OutOfMemoryException | MemoryError):
        return InputError(f"{name} does not fit in memory. Export a shorter period.")
    return InputError(f"{name} is damaged, malformed or cut short. Export or download it again.")


def _all_bad(table: Table, skips: list[Skip]) -> InputError:
    reasons = "; ".join(f"{skip.reason}: {skip.rows:,}, as in {skip.example}" for skip in skips)
    return InputError(
        f"{table.name} has no usable row ({reasons}). Correct the rows, or name other columns with --column ROLE=NAME."
    )
