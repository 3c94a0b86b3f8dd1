"""Reads a file of `visitor,label` rows."""

from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa

from clickscape.pipeline.engine.scratch import Scratch
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.export import unguarded
from clickscape.pipeline.ingest.columns.roles import FOLDED, fold
from clickscape.pipeline.ingest.duck import connect
from clickscape.pipeline.ingest.files.opening import open_file
from clickscape.pipeline.ingest.read import unreadable
from clickscape.pipeline.ingest.table import File, Table

ID_NAMES = (*FOLDED["visitor"], "id")
LABEL_NAMES = ("label", "labels", "class")
# As a spreadsheet saves a true cell, in its own language. Any other word is taken for false, which is the safe side.
TRUE = (
    "true", "1", "1.0", "yes", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "sant", "sann", "sand",
    "tosi", "prawda", "pravda", "igaz", "истина",
)  # fmt: skip


def read_label_file(path: Path, encoding: str | None = None) -> pd.DataFrame:
    """Return each row's `label` as text, and whether an export has it as `predicted`, indexed by visitor id."""
    with Scratch() as scratch, connect(scratch) as database:
        try:
            # The header is not sought by the id's name: "customer" and "user" are likely labels too.
            file = File(path.name, path, scratch, holds="labels", encoding=encoding)
            table = open_file(file, database, lambda name: fold(name) in LABEL_NAMES)
            columns = (*_columns(table), *_export_columns(table))
            query = table.select(", ".join("NULL" if at is None else f"c{at}::VARCHAR" for at in columns))
            rows = database.execute(query, dict(table.parameters)).fetchall()
            rejects = table.rejects()
        except (duckdb.Error, pa.ArrowException, OSError) as error:
            raise unreadable(path.name, error) from error
    if rejects:
        raise InputError(f"{path.name}, {rejects[0].example}: {rejects[0].reason}. Write each row as visitor,label.")
    if not _has_header(table):
        rows.insert(0, (table.columns[0], table.columns[1], None, None))
    ids, labels, known, confidence = (unguarded(pd.Series([row[at] for row in rows], dtype="str")) for at in range(4))
    known = known.fillna("").str.strip().str.casefold()
    added = (known == "") & (confidence.fillna("") == "")  # a row of a plain file, or one typed below an export
    return pd.DataFrame({"label": labels, "predicted": ~(known.isin(TRUE) | added)}).set_axis(ids)


def _export_columns(table: Table) -> tuple[int | None, int | None]:
    """Return the indices of `known` and `confidence`, by which an export tells its predictions from known labels."""
    names = [fold(name) for name in table.columns]
    if not _has_header(table) or len(names) < 3:
        return None, None
    confidence = names.index("confidence") if "confidence" in names else None
    if "known" in names:
        return names.index("known"), confidence
    if confidence is not None and any(name.startswith("p_") for name in table.columns):
        raise InputError(
            f"{table.name} holds predictions, and has no column “known” to tell them from known labels. "
            "Export it again, or keep only the columns visitor and label of the rows that you are sure of."
        )
    return None, None


def _has_header(table: Table) -> bool:
    return fold(table.columns[0]) in ID_NAMES or any(fold(name) in LABEL_NAMES for name in table.columns)


def _columns(table: Table) -> tuple[int, int]:
    """Return the indices of the id column and the label column: found by name, or else the only one left."""
    names = [fold(name) for name in table.columns]
    free = [at for at, name in enumerate(names) if name]
    if not _has_header(table) and len(names) >= 2 and not any(names[2:]):
        return 0, 1
    named = [next((names.index(name) for name in role if name in names), None) for role in (ID_NAMES, LABEL_NAMES)]
    rest = [at for at in free if at not in named]
    found = [rest.pop() if at is None and len(rest) == 1 else at for at in named]
    if found[0] is None or found[1] is None:
        raise InputError(f"{table.name} needs the columns visitor and label. It has: {', '.join(table.columns[:10])}.")
    return found[0], found[1]
