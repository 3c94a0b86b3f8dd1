"""Decide from a table's names and first rows what to take from each column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd
from duckdb import DuckDBPyConnection

from clickscape.pipeline.errors import NoEvents
from clickscape.pipeline.ingest.columns import amounts, ids, roles, times, traffic
from clickscape.pipeline.ingest.columns.attributes import could_be_attribute
from clickscape.pipeline.ingest.table import Table

SAMPLE_ROWS = 2048  # one DuckDB vector: enough to rule out ids and counters as attributes
LOGGED_OUT_SESSIONS = 5  # user 0 is nobody if it has this many times the sessions of any other user
GA4_ORDER = ("batch_page_id", "batch_ordering_id", "batch_event_index")  # of the events that were sent at one time
JOINS_NOTHING = ("ga_session_id", "session (GA4)")  # the second in which a session began, which many share


@dataclass(frozen=True)
class IdRules:
    """How a table's ids are to be taken."""

    nobody: bool = False  # whether the export has no ids, so that `ids.NOBODY` is its visitor
    counters: bool = False  # whether session numbers start again for each visitor
    timestamps: bool = False  # whether session ids are GA4's
    logged_out: tuple[str, ...] = ()  # those of `ids.LOGGED_OUT` that stand for no visitor
    numbered_apart: tuple[str, ...] = ()  # the roles whose numbers are not those of the visitors


@dataclass(frozen=True)
class Plan:
    """The SQL expressions that take each event's fields from a table's columns."""

    roles: dict[str, str]  # the text of each role that the table has
    attributes: dict[str, str]  # the text of each column that may prove an attribute, by its name
    time: str  # see `times.quick`
    blank: str  # whether the row has no values
    texts: list[str]  # the text of every column
    places: dict[int, str]  # the role of each column that has one, by its number
    ids: IdRules


def make_plan(
    table: Table, chosen: Mapping[str, str], database: DuckDBPyConnection, attributes: Sequence[str] | None = None
) -> Plan:
    """Plan how to read a table. It may lack a needed role: see `roles.check_needed`.

    `chosen` maps roles to the columns that the user named. `attributes` are guessed if they are None.
    """
    if not table.columns:
        raise no_events(table)
    kinds = table.kinds(database)
    texts = [_text(f"c{i}", kind) for i, kind in enumerate(kinds)]
    query = table.select(", ".join(f"nullif({text}, '{ids.NULL}') AS t{i}" for i, text in enumerate(texts)))
    rows = database.sql(f"{query} LIMIT {SAMPLE_ROWS}", params=table.parameters).to_arrow_table().to_pandas()
    sample = [rows[name].dropna().astype("str") for name in rows]
    present = {role: name for role, name in chosen.items() if not name or roles.find(table, name) is not None}
    found = roles.assign(table, {**chosen, **table.roles, **present}, sample)
    currency = found.pop("currency", None)  # a vendor's, which is only a part of the amount
    joins = "visitor" not in present  # the user has not said who the visitor is
    found = {role: i for role, i in found.items() if joins or role not in ids.LINK_ROLES}
    if joins and not found.keys() & set(ids.LINK_ROLES):
        found |= roles.other_ids(table, found, sample)
    fields = {role: texts[i] for role, i in found.items()}
    if "item" in found and "item" not in {**present, **table.roles}:  # an item without a name goes by its id
        items = [i for i in roles.named(table, roles.FOLDED["item"]) if not sample[i].str.match(roles.NESTED).any()]
        fields["item"] = _first_known([texts[i] for i in dict.fromkeys([found["item"], *items])])
    if "amount" in found:
        beside = roles.named(table, amounts.currency_names(table.columns[found["amount"]]))
        own = [currency] if currency is not None and "amount" not in present else []
        if currencies := [texts[i] for i in (*own, *beside)]:
            fields["amount"] = amounts.with_currency(fields["amount"], _first_known(currencies))
    if order := roles.named(table, GA4_ORDER):
        fields["tie"] = "concat(" + ", ".join(f"lpad(coalesce({texts[i]}, ''), 20, '0')" for i in order) + ")"
    if "time" in found and (day := _day_column(table, sample[found["time"]])) is not None:
        fields["time"] = f"({texts[day]} || ' ' || {fields['time']})"
    scalar = [i for i, values in enumerate(sample) if i in found.values() or not values.str.match(r"[\[{]").any()]
    spare = [i for i in scalar if i not in found.values() and not roles.is_known({}, table.columns[i])]
    spare = [i for i in spare if table.columns[i] and i not in order and table.columns[i] not in table.roles.values()]
    guessed = [table.columns[i] for i in spare if traffic.is_traffic(table.columns[i]) or could_be_attribute(sample[i])]
    plain = {table.columns[i]: i for i in scalar}  # a vendor's attribute may share the name of a nested column
    kept = {name: plain.get(name, roles.find(table, name)) for name in (guessed if attributes is None else attributes)}
    return Plan(
        roles=fields,
        attributes={name: texts[i] for name, i in kept.items() if i is not None},
        time=_time(fields, texts, kinds),
        blank=" AND ".join(f"coalesce(trim({texts[i]}), '') = ''" for i in scalar) or "false",
        texts=texts,
        places={i: role for role, i in found.items() if role not in ids.LINK_ROLES},
        ids=_id_rules(table, found, sample),
    )


def _first_known(texts: list[str]) -> str:
    known = [f"nullif(nullif(nullif({text}, ''), '{ids.NULL}'), '(not set)')" for text in texts]
    return f"coalesce({', '.join(known)})" if len(texts) > 1 else texts[0]


def _id_rules(table: Table, found: Mapping[str, int], sample: list[pd.Series]) -> IdRules:
    if "visitor" not in found:
        return IdRules()
    given = sample[found["visitor"]]
    visitor = ids.without_placeholders(given).loc[lambda texts: texts != ""]
    numbers = visitor[ids.is_number(visitor)]
    rules = IdRules(
        nobody="visitor" in table.roles and set(given.unique()) == {ids.NOBODY},
        numbered_apart=tuple(
            role for role in ("account", "device") if role in found and _differ(numbers, sample[found[role]])
        ),
    )
    if "session" not in found:
        return rules
    visits = pd.DataFrame({"visitor": visitor, "session": sample[found["session"]]}).dropna().drop_duplicates()
    sessions = visits["visitor"].value_counts()
    most = max(sessions[~sessions.index.isin(ids.LOGGED_OUT)], default=len(visits))
    logged_out = tuple(each for each in ids.LOGGED_OUT if sessions.get(each, 0) >= LOGGED_OUT_SESSIONS * max(most, 1))
    return replace(
        rules,
        counters=ids.are_counters(visits["session"][~visits["visitor"].isin(logged_out)]),
        timestamps=table.columns[found["session"]] in JOINS_NOTHING,
        logged_out=logged_out,
    )


def _differ(numbers: pd.Series, others: pd.Series) -> bool:
    """Whether the visitors' numbers are mostly not the other ids in the same rows. Both are by row."""
    others = others.reindex(numbers.index).fillna("")
    return bool(len(numbers) and (others == numbers).sum() <= (others != "").sum() / 2)


def no_events(table: Table) -> NoEvents:
    cause = "a header but no rows" if table.columns else "no events"
    return NoEvents(f"{table.name} has {cause}. Export a period that has events.", table.name, "no rows")


def _text(column: str, kind: str) -> str:
    """SQL for a column as text. A gap turns a column of whole numbers into floats, whose ".0" is not the user's."""
    if kind in ("FLOAT", "DOUBLE") or kind.startswith("DECIMAL"):
        whole = f"CASE WHEN {column} = trunc({column}) THEN try_cast({column} AS HUGEINT)::VARCHAR END"
        return f"coalesce({whole}, nullif({column}::VARCHAR, 'nan'))"
    return f"({column}::VARCHAR)"


def _time(fields: Mapping[str, str], texts: list[str], kinds: list[str]) -> str:
    """SQL for a row's time or, in a table that has none, for its order."""
    if "time" not in fields:
        return f"try_cast({fields.get('order', 'NULL')} AS BIGINT)"
    typed = {text: (f"c{i}", kinds[i]) for i, text in enumerate(texts)}
    return times.quick(*typed.get(fields["time"], ("", "VARCHAR")), fields["time"])


def _day_column(table: Table, time: pd.Series) -> int | None:
    """The column with the date, where the time column has only the time of day."""
    if not time.str.match(r"\s*\d\d?:\d\d").any():
        return None
    return next((i for name in ("date", "event_date", "day") if (i := roles.find(table, name)) is not None), None)
