"""Read event files, or a DataFrame, into an EventLog."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pandas as pd
import pyarrow as pa

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.sources import files, roles
from clickscape.pipeline.sources.assemble import assemble, oldest_first, without_times
from clickscape.pipeline.sources.batches import BatchedLog, Reading
from clickscape.pipeline.sources.database import connect
from clickscape.pipeline.sources.exports import flattened
from clickscape.pipeline.sources.formats import frame
from clickscape.pipeline.sources.plan import make_plan, no_events
from clickscape.pipeline.sources.scan import Rows, scan
from clickscape.pipeline.sources.skips import drop_bad_rows, list_rows, summarise
from clickscape.pipeline.sources.table import File, Skip, Table


def read_events(
    source: pd.DataFrame | Sequence[Path],
    columns: Mapping[str, str] | None = None,
    attributes: Sequence[str] | None = None,
    day_first: bool | None = None,
) -> Reading:
    """Read a DataFrame or some files as one log.

    `columns` names the column of a role that is not recognised, or "" to leave the role unused. `attributes` names
    the columns to keep as attributes, in place of a guess. `day_first` settles dates such as 01/02/2024.
    Raises InputError for anything that the user can fix.
    """
    chosen = columns or {}
    roles.check_roles(chosen)
    sources: Sequence[pd.DataFrame | Path] = (
        [source] if isinstance(source, pd.DataFrame) else files.listed(list(map(Path, source)))
    )
    if not sources:
        raise InputError("No file was given. Name at least one event log.")
    opened = (part for one in sources for part in _parts(one, chosen))
    tables, parts, skips = zip(*(_read(one, chosen, attributes, day_first) for one in opened), strict=True)
    roles.check_chosen(list(tables), chosen)
    for name in attributes or ():
        roles.check_column(list(tables), name, "Pick the attributes among them.")
    skipped = [skip for some in skips for skip in some]
    log = assemble(list(parts), attributes is not None)
    return Reading(BatchedLog.holding([log]), summarise(skipped), list_rows(skipped))


def _parts(source: pd.DataFrame | Path, chosen: Mapping[str, str]) -> Iterator[pd.DataFrame | File]:
    if isinstance(source, pd.DataFrame):
        yield source
        return
    name = source.name if source.is_file() else str(source)
    with TemporaryDirectory(prefix="clickscape-") as scratch:
        try:
            yield from files.parts(File(name, source, Path(scratch)), partial(roles.is_known, chosen))
        except OSError as error:
            raise unreadable(name, error) from error


def _read(
    source: pd.DataFrame | File, chosen: Mapping[str, str], attributes: Sequence[str] | None, day_first: bool | None
) -> tuple[Table, Rows, list[Skip]]:
    """Each source has its own connection and scratch folder, so that copies and buffers do not pile up."""
    name = frame.NAME if isinstance(source, pd.DataFrame) else source.name
    with TemporaryDirectory(prefix="clickscape-") as scratch, connect(Path(scratch)) as database:
        try:
            if isinstance(source, pd.DataFrame):
                table = flattened(frame.open_frame(source, database), database)
            else:
                file = replace(source, scratch=Path(scratch))
                table = files.open_part(file, database, partial(roles.is_known, chosen))
            plan = make_plan(table, chosen, database, attributes)
            roles.check_needed(table, chosen, plan.roles)
            rows, skips = drop_bad_rows(table, *scan(table, plan, database, day_first))
        except (duckdb.Error, pa.ArrowException, OSError) as error:
            raise unreadable(name, error) from error
    if not len(rows.time):
        raise _all_bad(table, skips) if skips else no_events(table)
    return table, oldest_first(rows) if "time" in plan.roles else without_times(rows), skips


def unreadable(name: str, error: Exception) -> InputError:
    """DuckDB's own message is left out, as it may quote a row."""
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
