"""Open and scan the tables in some files. It needs nothing of the other files, so any process can do it."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import TypeAlias

import duckdb
import pandas as pd
import pyarrow as pa

from clickscape.pipeline.engine.scratch import DISK_FULL, Scratch, disk_full, needing_room
from clickscape.pipeline.errors import InputError, NoEvents
from clickscape.pipeline.ingest.columns import roles
from clickscape.pipeline.ingest.columns.exports import flattened
from clickscape.pipeline.ingest.columns.nested import with_paths
from clickscape.pipeline.ingest.columns.plan import Plan, make_plan, no_events
from clickscape.pipeline.ingest.duck import beside, connect
from clickscape.pipeline.ingest.files import opening
from clickscape.pipeline.ingest.files.bundles import Bundle, bundled
from clickscape.pipeline.ingest.files.formats import frame
from clickscape.pipeline.ingest.scanning.source import Source
from clickscape.pipeline.ingest.scanning.spill import Spill
from clickscape.pipeline.ingest.servers.records import with_requests_read
from clickscape.pipeline.ingest.table import File, Skip, Table

Part: TypeAlias = pd.DataFrame | File | Bundle


@dataclass(frozen=True)
class Scanned:
    """What some files hold, in their order."""

    sources: list[Source] = field(default_factory=list)  # one for each table, even if none of its rows is usable
    left_out: list[NoEvents] = field(default_factory=list)


@dataclass(frozen=True)
class Scanner:
    """The user's choices, as `read_events` takes them."""

    columns: Mapping[str, str]
    attributes: Sequence[str] | None
    day_first: bool | None
    encoding: str | None
    log_format: str | None

    def scan(self, given: pd.DataFrame | Sequence[Path], spill: Spill) -> Scanned:
        found = Scanned()
        with needing_room(), Scratch() as scratch, connect(scratch) as database:
            if isinstance(given, pd.DataFrame):
                self._add(given, found, database, scratch, spill)
                return found
            as_file = partial(File, encoding=self.encoding, log_format=self.log_format)
            with (
                closing(each_part(given, scratch, as_file, found.left_out)) as files,
                closing(bundled(files, scratch, partial(roles.is_known, self.columns))) as parts,
            ):
                for part in parts:
                    self._add(part, found, database, scratch, spill)
        return found

    def _add(
        self, part: Part, found: Scanned, database: duckdb.DuckDBPyConnection, scratch: Path, spill: Spill
    ) -> None:
        try:
            with opened(part, self.columns, database, scratch) as (table, own):
                plan = make_plan(table, self.columns, own, self.attributes)
                check_needed(table, self.columns, plan)
                found.sources.append(source := Source.scanned(table, plan, own, self.day_first, spill))
        except InputError as error:
            if isinstance(part, Bundle):
                for smaller in part.halves():
                    self._add(smaller, found, database, scratch, spill)
            elif isinstance(error, NoEvents):
                found.left_out.append(error)
            else:
                raise
        else:
            found.left_out.extend(_without_events(source))


def _without_events(source: Source) -> Iterator[NoEvents]:
    """What is to be said of each of a table's files that has none."""
    for name, events in zip(source.table.members.names, source.events, strict=True):
        if not events:
            table, skips = replace(source.table, name=name), [skip for skip in source.skips if skip.file == name]
            yield _all_bad(table, skips) if skips else no_events(table)


def each_part(
    paths: Sequence[Path], scratch: Path, as_file: Callable[..., File], left_out: list[NoEvents]
) -> Generator[File, None, None]:
    """Yield each file, member of an archive and sheet. An archive with none is added to `left_out`."""
    copies = Path(mkdtemp(dir=scratch))
    for path in paths:
        name = path.name if path.is_file() else str(path)
        try:
            yield from opening.parts(as_file(name, path, copies))
        except NoEvents as error:
            left_out.append(error)
        except OSError as error:
            raise unreadable(name, error) from error


@contextmanager
def opened(
    part: Part, chosen: Mapping[str, str], database: duckdb.DuckDBPyConnection, within: Path
) -> Iterator[tuple[Table, duckdb.DuckDBPyConnection]]:
    """Open a table with a connection and a scratch folder of its own, so that copies and buffers do not pile up."""
    name = frame.NAME if isinstance(part, pd.DataFrame) else part.name
    with TemporaryDirectory(dir=within) as scratch, beside(database) as own:
        try:
            if isinstance(part, pd.DataFrame):
                table = flattened(frame.open_frame(part, own), own)
            elif isinstance(part, Bundle):
                table = part.open(Path(scratch), own, partial(roles.is_known, chosen))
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
