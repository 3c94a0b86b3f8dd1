"""What the reader would make of each column of a file, judged by its first rows."""

from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from clickscape.pipeline.engine.scratch import Scratch, needing_room
from clickscape.pipeline.engine.texts import Texts
from clickscape.pipeline.ingest.columns import roles
from clickscape.pipeline.ingest.columns.attributes import candidates, choose_attributes
from clickscape.pipeline.ingest.columns.plan import SAMPLE_ROWS, Plan, make_plan
from clickscape.pipeline.ingest.duck import connect
from clickscape.pipeline.ingest.files.opening import open_part, parts
from clickscape.pipeline.ingest.read import unreadable
from clickscape.pipeline.ingest.scanning.catalog import build_catalog, typed_in
from clickscape.pipeline.ingest.scanning.scan import EVENT_ROLES
from clickscape.pipeline.ingest.table import File, Table
from clickscape.pipeline.privacy.scrubber import scrub_text
from clickscape.pipeline.privacy.typed import Typing, announces_typing

EXAMPLES = 3
EXAMPLE_LENGTH = 40  # characters, so that three fit on a line
HIDDEN = "•••"
NOTHING = "''"  # SQL for a role that the table lacks

Sample = dict[str, pd.Series]  # the first rows of each SQL expression: trimmed text, empty where unknown


def preview(file: Path) -> pd.DataFrame:
    """A row for each column: column, role (or ""), attribute (bool) and examples (masked text).

    A role that is read from a vendor's own fields has a row too, whose column is "".
    """
    table, plan, sample = _open(file)
    events = _events(plan, sample)
    typing = (events["type"] == "text").to_numpy()
    attributes = _attributes(plan, sample, typing)
    names = ["" if column in table.roles.values() else column for column in table.columns]
    fields = [(column, plan.places.get(i, ""), plan.texts[i]) for i, column in enumerate(names)]
    rows = [
        (column, role, sql in attributes, _examples(_shown(column, role, sample[sql], events, typing)))
        for column, role, sql in fields
    ]
    return pd.DataFrame(rows, columns=["column", "role", "attribute", "examples"])


def _open(file: Path) -> tuple[Table, Plan, Sample]:
    with needing_room(), Scratch() as scratch, connect(scratch) as database:
        try:
            is_known = partial(roles.is_known, {})
            table = open_part(next(parts(File(file.name, file, scratch))), database, is_known)
            plan = make_plan(table, {}, database)
            return table, plan, _sample(table, plan, database)
        except (duckdb.Error, pa.ArrowException, OSError) as error:
            raise unreadable(file.name, error) from error


def _sample(table: Table, plan: Plan, database: duckdb.DuckDBPyConnection) -> Sample:
    wanted = [NOTHING, *plan.texts, *plan.roles.values(), *plan.attributes.values()]
    query = table.select(", ".join(f"coalesce(trim({sql}), '') AS t{i}" for i, sql in enumerate(wanted)))
    rows = database.sql(f"{query} LIMIT {SAMPLE_ROWS}", params=table.parameters).to_arrow_table().to_pandas()
    return {sql: rows[name].astype("str") for sql, name in zip(wanted, rows, strict=True)}


def _events(plan: Plan, sample: Sample) -> pd.DataFrame:
    """Each row as the catalog would describe it."""
    columns = {role: Texts.of(sample[plan.roles.get(role, NOTHING)]) for role in EVENT_ROLES}
    catalog, code = build_catalog(columns, np.arange(len(sample[NOTHING])), Typing(typed_in(columns)))
    return catalog.take(code).reset_index(drop=True)


def _attributes(plan: Plan, sample: Sample, typing: np.ndarray) -> list[str]:
    """The SQL of each column that the first rows suggest as an attribute."""
    if not len(typing):
        return []
    visitor = plan.roles.get("visitor", plan.roles.get("session"))
    owner = Texts.of(sample[visitor]).code if visitor else np.arange(len(typing))
    row = np.argsort(owner, kind="stable")
    columns = {name: Texts.of(sample[sql]) for name, sql in plan.attributes.items()}
    return [plan.attributes[name] for name in choose_attributes([candidates(columns, row, owner[row], typing[row])])]


def _shown(column: str, role: str, values: pd.Series, events: pd.DataFrame, typing: np.ndarray) -> pd.Series:
    """The values that may be shown: none of a nested column, and none that a visitor may have typed."""
    known = values != ""
    if not role and values.str.match(r"[\[{]").any():
        return values[:0]
    if role in ("url", "title", "selector", "value"):
        shown = events[role].where(~typing | (role != "value"), "")
        return shown.where(shown != "", HIDDEN)[known]
    if not role and (typing[known].all() or announces_typing(column, values)):
        return values.where(~known, HIDDEN)[known]
    return scrub_text(values[known].drop_duplicates().head(EXAMPLES))


def _examples(values: pd.Series) -> str:
    texts = (" ".join(text.split()) for text in values.drop_duplicates().head(EXAMPLES))
    return " · ".join(map(_shortened, texts))


def _shortened(text: str) -> str:
    """Without its middle, as URLs differ at the end."""
    half = EXAMPLE_LENGTH // 2
    return text if len(text) <= EXAMPLE_LENGTH else f"{text[: half - 1]}…{text[-half:]}"
