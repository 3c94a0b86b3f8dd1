"""Chunks of rows in order of their visitors' hashes, from which each batch takes its range."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import numpy as np
import pyarrow as pa

from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.engine.texts import Coded, Columns, Texts, renumbered
from clickscape.pipeline.ingest.log import batches
from clickscape.pipeline.ingest.scanning.assemble import stable_order
from clickscape.pipeline.ingest.scanning.scan import ACTOR_ROLES, EVENT_ROLES, Rows

Arrays = list[pa.Array]  # hashes, offsets, actor, event, time, places, and then each column's codes and values
FILE = ACTOR_ROLES.index("file")


@dataclass(frozen=True, eq=False)
class Ordered:
    """A chunk's rows by visitor, and otherwise in the order of their file."""

    rows: Rows
    hashes: np.ndarray  # (visitors,) rising
    offsets: np.ndarray  # (visitors + 1,) visitor i has the rows offsets[i]:offsets[i + 1]
    places: np.ndarray  # (rows,) int32: where each row was in the chunk

    @classmethod
    def of(cls, rows: Rows) -> "Ordered":
        visitor = rows.actors["visitor"].take(rows.actor).compact()
        keys = hashes(visitor.values)
        rising = np.argsort(keys)
        rank = np.empty(len(keys), np.int32)
        rank[rising] = np.arange(len(keys))
        owner = rank[visitor.code]
        order, offsets = stable_order(owner), np.concatenate([[0], np.bincount(owner).cumsum()])
        return cls(rows.take(order), keys[rising], offsets, order.astype(np.int32))


class Spill:
    """Keeps chunks: in memory while there is `room`, which is counted in batches, and then as files in `folder`."""

    def __init__(self, folder: Path, room: float = 1) -> None:
        self.folder, self._room = folder, room

    def keep(self, chunk: Ordered) -> Arrays | Path:
        if self._room <= 0:
            return _written(_arrays(chunk), self.folder / f"{uuid4()}.arrow")  # other processes write there too
        self._room -= batches.load_of(len(chunk.rows.time), chunk.rows.text_bytes)
        return _arrays(chunk)


def replaced(kept: Arrays | Path, chunk: Ordered) -> Arrays | Path:
    """Keep a chunk in place of an earlier one."""
    if not isinstance(kept, Path):
        return _arrays(chunk)
    written = _written(_arrays(chunk), kept.with_name(f"{kept.stem}-joined.arrow"))
    with suppress(OSError):  # Windows keeps a file that is still mapped
        kept.unlink()
    return written


def _arrays(chunk: Ordered) -> Arrays:
    rows = chunk.rows
    numbers = chunk.hashes, chunk.offsets, rows.actor, rows.event, rows.time, chunk.places
    arrays = [pa.array(each) for each in numbers]
    for column in (*rows.actors.values(), *rows.attributes.values(), *rows.events.values()):
        code, values = column.coded
        arrays += [pa.array(code), values]
    return arrays


def _written(arrays: Arrays, path: Path) -> Path:
    lists = {str(i): pa.LargeListArray.from_arrays([0, len(array)], array) for i, array in enumerate(arrays)}
    record = pa.record_batch(lists)
    with pa.OSFile(str(path), "wb") as file, pa.ipc.new_file(file, record.schema) as writer:
        writer.write(record)
    return path


class Piece(NamedTuple):
    """Rows of one chunk, with only the texts that they use."""

    actor: np.ndarray
    event: np.ndarray
    time: np.ndarray
    actors: list[Coded]  # and attributes
    events: list[Coded]


def gathered(
    chunks: Sequence[Arrays | Path], attributes: Sequence[str], span: batches.Span, files_before: Sequence[int] = ()
) -> Rows:
    """The rows of some chunks whose visitors are in `span`. Each visitor's are in the order of the chunks.

    A chunk's files are numbered from its entry in `files_before`, or else from 0.
    """
    pieces = [_piece(_opened(chunk), len(ACTOR_ROLES) + len(attributes), span) for chunk in chunks]
    for piece, before in zip(pieces, files_before, strict=False):
        code, numbers = piece.actors[FILE]
        piece.actors[FILE] = code, pa.array([str(before + int(n or 0)) for n in numbers.to_pylist()], numbers.type)
    actor, actors = _end_to_end([(piece.actor, piece.actors) for piece in pieces])
    event, events = _end_to_end([(piece.event, piece.events) for piece in pieces])
    return Rows(
        actors=dict(zip(ACTOR_ROLES, islice(actors, len(ACTOR_ROLES)), strict=True)),
        attributes=dict(zip(attributes, actors, strict=True)),
        events=dict(zip(EVENT_ROLES, events, strict=True)),
        actor=actor,
        event=event,
        time=np.concatenate([piece.time for piece in pieces]),
    )


def as_scanned(chunk: Arrays | Path, attributes: Sequence[str]) -> Rows:
    """All the rows of a chunk, in the order of their file."""
    rows = gathered([chunk], attributes, batches.spans_for(1)[0])
    order = np.empty(len(rows.time), np.int32)
    order[_opened(chunk)[5].to_numpy()] = np.arange(len(order))
    return rows.take(order)


def actors_of(chunk: Arrays | Path) -> tuple[Columns, np.ndarray, np.ndarray]:
    """A chunk's `actors`, `actor` and `time`, as `Rows` has them, without reading the rest."""
    arrays = _opened(chunk)
    columns = (
        Texts.of_parts([(code.to_numpy(), values)]) for code, values in zip(arrays[6::2], arrays[7::2], strict=True)
    )
    return dict(zip(ACTOR_ROLES, columns, strict=False)), arrays[2].to_numpy(), arrays[4].to_numpy()


def _opened(chunk: Arrays | Path) -> Arrays:
    """A file is mapped anew each time, as its pages count as the process's memory for as long as it is."""
    if not isinstance(chunk, Path):
        return chunk
    with pa.memory_map(str(chunk)) as file:
        return [column.values for column in pa.ipc.open_file(file).get_batch(0).columns]


def _piece(arrays: Arrays, actor_columns: int, span: batches.Span) -> Piece:
    keys, offsets, actor, event, time = (array.to_numpy() for array in arrays[:5])
    columns = [(code.to_numpy(), values) for code, values in zip(arrays[6::2], arrays[7::2], strict=True)]
    rows = slice(offsets[keys.searchsorted(span.lowest)], offsets[keys.searchsorted(span.highest, "right")])
    actor, actors = _used(actor[rows], columns[:actor_columns])
    event, events = _used(event[rows], columns[actor_columns:])
    return Piece(actor, event, time[rows].copy(), actors, events)


def _used(row: np.ndarray, columns: list[Coded]) -> tuple[np.ndarray, list[Coded]]:
    row, rows = renumbered(row, len(columns[0][0]))
    return row, [_used_values(code[rows], values) for code, values in columns]


def _used_values(code: np.ndarray, values: pa.Array) -> Coded:
    if len(values) == 1 and len(code):  # as in each role that the log lacks
        return code, values
    code, used = renumbered(code, len(values))
    return code, values.take(used)


def _end_to_end(tables: list[tuple[np.ndarray, list[Coded]]]) -> tuple[np.ndarray, Iterator[Texts]]:
    firsts = np.cumsum([0, *(len(columns[0][0]) for _, columns in tables[:-1])], dtype=np.int32)
    row = np.concatenate([row + first for (row, _), first in zip(tables, firsts, strict=True)])
    return row, map(Texts.of_parts, zip(*(columns for _, columns in tables), strict=True))
