"""What the reader would make of each column of some files, judged by their first rows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from clickscape.pipeline.engine.scratch import Scratch, needing_room
from clickscape.pipeline.engine.texts import Texts
from clickscape.pipeline.errors import NoEvents
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.columns import roles
from clickscape.pipeline.ingest.columns.attributes import Candidate, candidates, choose_attributes
from clickscape.pipeline.ingest.columns.plan import SAMPLE_ROWS, Plan, make_plan
from clickscape.pipeline.ingest.duck import connect
from clickscape.pipeline.ingest.files.left_out import likeliest
from clickscape.pipeline.ingest.files.opening import listed
from clickscape.pipeline.ingest.read.tables import each_part, opened
from clickscape.pipeline.ingest.scanning.catalog import build_catalog, typed_in
from clickscape.pipeline.ingest.scanning.lengths import bounded
from clickscape.pipeline.ingest.scanning.scan import EVENT_ROLES
from clickscape.pipeline.ingest.table import File, Table
from clickscape.pipeline.privacy.scrubber import scrub_text
from clickscape.pipeline.privacy.typed import Typing, announces_typing

EXAMPLES = 3
EXAMPLE_LENGTH = 40  # characters, so that three fit on a line
HIDDEN = "•••"
NOTHING = "''"  # SQL for a role that the table lacks
TABLES_WITH_EVENTS = 8  # each takes a fifth of a second, and the files of one export seldom differ
ATTRIBUTE_ROWS = 50_000  # of each table: a column may be the same throughout the first few thousand

T = TypeVar("T")
Sample = dict[str, pd.Series]  # the first rows of each SQL expression: trimmed text, empty where unknown


@dataclass(frozen=True, eq=False)
class Sampled:
    """What the first rows of one table show."""

    columns: pd.DataFrame  # column, role, examples
    candidates: dict[str, Candidate]
    roles_found: int  # of `roles.NEEDED`
    has_rows: bool

    @property
    def has_events(self) -> bool:
        return self.has_rows and self.roles_found == len(roles.NEEDED)


def preview(files: Sequence[Path], choices: Choices) -> pd.DataFrame:
    """A row for each column: column, role (or ""), attribute (bool) and examples (masked text).

    The columns are those of the first tables that have events or, where none has, of the one that comes nearest.
    A role that is read from a vendor's nested fields has a row too, whose column is "".
    """

    def is_enough(found: list[Sampled]) -> bool:
        return sum(each.has_events for each in found) == TABLES_WITH_EVENTS

    found = _of_tables(files, choices, partial(_sampled, choices), is_enough)
    used = [each for each in found if each.has_events] or [max(found, key=lambda each: each.roles_found)]
    columns = pd.concat([each.columns for each in used], ignore_index=True)
    key = columns["column"].map(roles.fold).where(columns["column"] != "", "\0" + columns["role"])
    columns = columns.mask(columns == "").groupby(key, sort=False).first().fillna("").reset_index(drop=True)
    attributes = _attributes(used) if choices.attributes is None else set(map(roles.fold, choices.attributes))
    is_attribute = columns["column"].map(roles.fold).isin(attributes) & (columns["role"] == "")
    return columns.assign(attribute=is_attribute)[["column", "role", "attribute", "examples"]]


def column_names(files: Sequence[Path], choices: Choices) -> list[str]:
    """The columns of all tables in the files."""
    found = _of_tables(files, choices, lambda table, _: table.columns, lambda _: False)
    return [name for names in found for name in names]


def _of_tables(
    files: Sequence[Path],
    choices: Choices,
    function: Callable[[Table, DuckDBPyConnection], T],
    is_enough: Callable[[list[T]], bool],
) -> list[T]:
    """Call `function` on each table in the files, opened as the reader opens it, until its results are enough."""
    found: list[T] = []
    left_out: list[NoEvents] = []
    as_file = partial(File, encoding=choices.encoding, log_format=choices.log_format)
    with (
        needing_room(),
        Scratch() as scratch,
        connect(scratch) as database,
        closing(each_part(listed(files), scratch, as_file, left_out)) as parts,
    ):
        for part in parts:
            try:
                with opened(part, choices.columns, database, scratch) as (table, own):
                    found.append(function(table, own))
            except NoEvents as error:
                left_out.append(error)
            if is_enough(found):
                break
    if not found:
        raise likeliest(left_out)
    return found


def _sampled(choices: Choices, table: Table, database: DuckDBPyConnection) -> Sampled:
    plan = make_plan(table, choices.columns, database)
    sample = _sample(table, [*plan.texts, *plan.roles.values()], SAMPLE_ROWS, database)
    events = _events(plan, sample)
    typing = (events["type"] == "text").to_numpy()
    rows = [
        (column, role, _examples(_shown(column, role, sample[sql], events, typing)))
        for column, role, sql in _fields(table, plan, sample)
    ]
    return Sampled(
        columns=pd.DataFrame(rows, columns=["column", "role", "examples"], dtype="str"),
        candidates=_candidates(table, plan, database) if len(typing) and plan.attributes else {},
        roles_found=sum(any(role in plan.roles for role in pair) for pair in roles.NEEDED),
        has_rows=len(typing) > 0,
    )


def _sample(table: Table, expressions: Iterable[str], limit: int, database: DuckDBPyConnection) -> Sample:
    wanted = list(dict.fromkeys([NOTHING, *expressions]))
    query = table.select(", ".join(f"coalesce(trim({sql}), '') AS t{i}" for i, sql in enumerate(wanted)))
    rows = database.sql(f"{query} LIMIT {limit}", params=table.parameters).to_arrow_table().to_pandas()
    return {sql: rows[name].astype("str") for sql, name in zip(wanted, rows, strict=True)}


def _fields(table: Table, plan: Plan, sample: Sample) -> list[tuple[str, str, str]]:
    """Each column's name, role and SQL. A vendor's role is shown at the plain column that it is taken from."""
    own = {i: column for i, column in enumerate(table.columns) if column not in table.roles.values()}
    places = {i: role for i, role in plan.places.items() if i in own}
    nested = []
    for at, role in plan.places.items():
        if at in own or not (known := (values := sample[plan.texts[at]]) != "").any():
            continue
        free = [i for i in own if i not in places]
        shares = {i: (sample[plan.texts[i]] == values)[known].mean() for i in free}
        named = [i for name in roles.FOLDED.get(role, ()) for i in free if roles.fold(own[i]) == name and shares[i]]
        if sources := named + [i for i in free if shares[i] == 1]:
            places[max(sources, key=shares.__getitem__)] = role
        else:
            nested.append(("", role, plan.texts[at]))
    return [(column, places.get(i, ""), plan.texts[i]) for i, column in own.items()] + nested


def _events(plan: Plan, sample: Sample) -> pd.DataFrame:
    """Each row as the catalog would describe it."""
    texts = {
        role: pa.chunked_array([sample[plan.roles.get(role, NOTHING)].tolist()], pa.string()) for role in EVENT_ROLES
    }
    columns = {role: Texts.of(bounded(texts[role], role)[0].to_pandas()) for role in texts}
    catalog, code = build_catalog(columns, np.arange(len(sample[NOTHING])), Typing(typed_in(columns)))
    return catalog.take(code).reset_index(drop=True)


def _candidates(table: Table, plan: Plan, database: DuckDBPyConnection) -> dict[str, Candidate]:
    visitor = plan.roles.get("visitor", plan.roles.get("session"))
    kinds = {role: plan.roles.get(role, NOTHING) for role in ("event", "name")}
    sample = _sample(table, [visitor or NOTHING, *kinds.values(), *plan.attributes.values()], ATTRIBUTE_ROWS, database)
    typing = (_events(replace(plan, roles=kinds), sample)["type"] == "text").to_numpy()
    owner = Texts.of(sample[visitor]).code if visitor else np.arange(len(typing))
    row = np.argsort(owner, kind="stable")
    columns = {name: Texts.of(sample[sql]) for name, sql in plan.attributes.items()}
    return candidates(columns, row, owner[row], typing[row])


def _attributes(tables: list[Sampled]) -> set[str]:
    """The folded names of the columns that the tables together suggest as attributes."""
    found = defaultdict[str, list[dict[str, Candidate]]](list)
    for table in tables:
        for name, candidate in table.candidates.items():
            found[roles.fold(name)].append({roles.fold(name): candidate})
    return {name for some in found.values() for name in choose_attributes(some)}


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
