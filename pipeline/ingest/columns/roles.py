"""Finds which column plays which role, such as the visitor's id, the time or the URL."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

import pandas as pd

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.columns import ids
from clickscape.pipeline.ingest.table import Table

# The names of each role, the most trusted first. Anonymous ids lead, as an account id is empty before a login.
NAMES = {
    "visitor": """vid visitor_id visitor user_pseudo_id anonymous_id distinct_id domain_userid amplitude_id
        full_visitor_id client_id cookie_id panelist_id user_id uid user device_id customer_id customer person_id
        member_id account_id username anon_id case_concept_name case_id""",
    "time": """time_create timestamp event_timestamp event_time derived_tstamp collector_tstamp datetime event_datetime
        ts occurred_at created_at started_at client_time time_usec timestamp_ms timestamp_utc time_utc time
        visit_time created received_at time_timestamp complete_timestamp start_timestamp date event_date""",
    "event": "event_type event event_name action event_action activity concept_name activity_name type",
    "name": "event_name event name",
    "url": """page_url url page_location current_url page_path page uri request_uri path pathname href url_full
        url_original url_path""",
    "session": "sid session_id session ga_session_id domain_sessionid visit_id",
    "selector": "selector css_selector element_selector element",
    "value": "value element_text el_text error_message text message",
    "title": "page_title title document_title",
    "order": "order event_order click_order event_index event_number hit_number sequence_number sequence seq step",
    "item": """item_name product_name product_title article_title article_name lesson_name lesson_title course_name
        content_name video_title item product article lesson item_id product_id article_id lesson_id content_id video_id
        movie_id track_id course_id sku stock_code aid""",
    "amount": """amount revenue purchase_revenue order_total order_value total_amount total_price transaction_revenue
        revenue_reporting_amount total price item_price product_price unit_price""",
}
NEEDED = (("visitor", "session"), ("time", "order"), ("event", "url", "item"))  # one role of each group
CLOCK = r"\d:\d\d|^\d{4}-\d\d-\d\d|^\d\d?[./-]\d\d?[./-]\d{4}|^1\d{9}(?:\d{3}){0,3}$"  # a time, a date or an epoch
NESTED = r"""\{\s*["'}]|\[\s*["'{\]]"""  # the start of an object or a list
REMEMBERED_NAMES = 4096  # the files of one export have the same ones
LISTED_COLUMNS = 40  # more than this in a message buries the fix


@lru_cache(REMEMBERED_NAMES)
def fold(name: str) -> str:
    """Return a name without its case, spacing and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold()) or name


FOLDED = {role: [fold(name) for name in names.split()] for role, names in NAMES.items()}
KNOWN = {name for names in FOLDED.values() for name in names}


def check_roles(chosen: Mapping[str, str]) -> None:
    for role in chosen:
        if role not in NAMES:
            raise InputError(f"There is no role {role!r}. In --column ROLE=NAME, use one of: {', '.join(NAMES)}.")


def is_known(chosen: Mapping[str, str], name: str) -> bool:
    """Return whether a column's name is a usual one for some role, or one that the user chose."""
    return (folded := fold(name)) in KNOWN or folded in map(fold, filter(None, chosen.values()))


def find(table: Table, name: str) -> int | None:
    """Return the index of the column with this name, spelled exactly so or else equal under `fold`."""
    if name in table.columns:
        return table.columns.index(name)
    return next((i for i, column in enumerate(table.columns) if fold(column) == fold(name)), None)


def assign(table: Table, chosen: Mapping[str, str], sample: Sequence[pd.Series]) -> dict[str, int]:
    """Return each role's column index: the chosen column, or else the best named, preferring one with values.

    Choosing "" leaves a role without a column. `sample` holds each column's first values.
    """
    roles = {role: i for role, name in chosen.items() if name and (i := find(table, name)) is not None}
    for role, names in FOLDED.items():
        if role in roles or chosen.get(role) == "" or (role == "time" and "order" in roles):
            continue
        if role == "order" and ("time" in roles or ("time" not in chosen and _has_times(sample, roles))):
            continue
        if free := [i for i in named(table, names) if i not in roles.values() and _suits(role, sample[i])]:
            roles[role] = next((i for i in free if (sample[i] != "").any()), free[0])
    return roles


def named(table: Table, names: Sequence[str]) -> list[int]:
    """Return the indices of the columns that have one of these names, in the order of the names."""
    folded = [fold(column) for column in table.columns]
    return [i for name in map(fold, names) for i, column in enumerate(folded) if column == name]


def other_ids(table: Table, found: Mapping[str, int], sample: Sequence[pd.Series]) -> dict[str, int]:
    """Return the columns `account` and `device` of a table that has both kinds of id, one of them as its visitor."""
    anonymous, accounts = (
        [i for i in named(table, names.split()) if _suits("visitor", sample[i])]
        for names in (ids.ANONYMOUS_NAMES, ids.ACCOUNT_NAMES)
    )
    visitor = found.get("visitor", -1)
    if visitor in anonymous and (free := [i for i in accounts if i not in found.values()]):
        return {"account": free[0]}
    if visitor in accounts and (free := [i for i in anonymous if i not in found.values()]):
        return {"account": visitor, "device": free[0]}
    return {}


def _has_times(sample: Sequence[pd.Series], roles: Mapping[str, int]) -> bool:
    """Return whether a spare column holds times, which should be asked for rather than dropped for order numbers."""
    return any(values.str.contains(CLOCK).mean() > 0.5 for i, values in enumerate(sample) if i not in roles.values())


def _suits(role: str, values: pd.Series) -> bool:
    """A `page` of numbers counts the pages of a list, and a `step` of words is no order. No role is nested."""
    values = values[values != ""].str.strip()
    if len(values) and values.str.match(NESTED).all():
        return False
    numbers = values.str.isdigit()
    suits = {
        "url": numbers.empty or not numbers.all(),
        "order": numbers.any(),
        "amount": values.empty or values.str.contains(r"\d").any(),
    }
    return suits.get(role, True)


def check_needed(table: Table, chosen: Mapping[str, str], found: Collection[str]) -> None:
    """Raise InputError unless a role of each group in NEEDED was found."""
    for group in NEEDED:
        if not any(role in found for role in group):
            check_chosen([table], {role: chosen[role] for role in group if role in chosen})
            pair = group[:2]
            fix = " or ".join(f"--column {role}=NAME" for role in pair)
            raise InputError(f"{table.name} has no {' or '.join(pair)} column. {_listed(table)} Name it with {fix}.")


def check_chosen(tables: list[Table], chosen: Mapping[str, str]) -> None:
    """Raise InputError if a chosen column is in no table. One is enough, as others may spell theirs differently."""
    for role, name in chosen.items():
        if name:
            check_column(tables, name, f"Use one in --column {role}=NAME.")


def check_column(tables: list[Table], name: str, fix: str) -> None:
    if all(find(table, name) is None for table in tables):
        raise InputError(f"{tables[0].name} has no column {name!r}. {_listed(tables[0])} {fix}")


def _listed(table: Table) -> str:
    more = ", ..." if len(table.columns) > LISTED_COLUMNS else ""
    return f"Its columns are: {', '.join(table.columns[:LISTED_COLUMNS])}{more}."
