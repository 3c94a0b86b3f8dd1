"""Which column plays which role."""

import re
from collections.abc import Collection, Mapping

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.sources.table import Table

# The names of each role, the most trusted first. Anonymous ids lead, as an account id is empty before a login.
NAMES = {
    "visitor": """vid visitor_id visitor user_pseudo_id anonymous_id distinct_id domain_userid amplitude_id
        full_visitor_id client_id cookie_id panelist_id user_id uid user device_id customer_id customer person_id
        member_id account_id username""",
    "time": """time_create timestamp event_timestamp event_time derived_tstamp collector_tstamp datetime event_datetime
        ts occurred_at created_at started_at client_time time_usec timestamp_ms timestamp_utc time_utc time
        visit_time created received_at date event_date""",
    "event": "event_type event event_name action event_action activity type",
    "name": "event_name event name",
    "url": """page_url url page_location current_url page_path page uri request_uri path pathname href""",
    "session": "sid session_id session ga_session_id domain_sessionid visit_id",
    "selector": "selector css_selector element_selector element",
    "value": "value element_text el_text error_message text message",
    "title": "page_title title document_title",
}
LISTED_COLUMNS = 40  # more than this in a message buries the fix


def fold(name: str) -> str:
    """A name without its case, spacing and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold()) or name


FOLDED = {role: [fold(name) for name in names.split()] for role, names in NAMES.items()}


def check_roles(chosen: Mapping[str, str]) -> None:
    for role in chosen:
        if role not in NAMES:
            raise InputError(f"There is no role {role!r}. In --column ROLE=NAME, use one of: {', '.join(NAMES)}.")


def is_known(chosen: Mapping[str, str], name: str) -> bool:
    return any(fold(name) in names for names in (*FOLDED.values(), map(fold, chosen.values())))


def find(table: Table, name: str) -> int | None:
    """The column of this name, in this spelling if there is one and else in any."""
    if name in table.columns:
        return table.columns.index(name)
    return next((i for i, column in enumerate(table.columns) if fold(column) == fold(name)), None)


def assign(table: Table, chosen: Mapping[str, str], filled: Collection[int], nested: Collection[str]) -> dict[str, int]:
    """Each role's column: the chosen one, or else the best named, preferring the `filled` to the empty."""
    roles = {role: i for role, name in chosen.items() if (i := find(table, name)) is not None}
    folded = [fold(column) for column in table.columns]
    for role, names in FOLDED.items():
        free = [i for name in names for i, column in enumerate(folded) if column == name and i not in roles.values()]
        if free and role not in roles:
            roles[role] = next((i for i in free if i in filled), free[0])
    for needed in (["visitor"], ["time"], ["event", "url"]):
        if not any(role in roles or role in nested for role in needed):
            check_chosen([table], {role: chosen[role] for role in needed if role in chosen})
            fix = " or ".join(f"--column {role}=NAME" for role in needed)
            raise InputError(f"{table.name} has no {' or '.join(needed)} column. {_listed(table)} Name it with {fix}.")
    return roles


def check_chosen(tables: list[Table], chosen: Mapping[str, str]) -> None:
    """A chosen column need only be in one of the files, as the others may spell theirs differently."""
    for role, name in chosen.items():
        if all(find(table, name) is None for table in tables):
            raise InputError(
                f"{tables[0].name} has no column {name!r}. {_listed(tables[0])} Use one in --column {role}=NAME."
            )


def _listed(table: Table) -> str:
    more = ", ..." if len(table.columns) > LISTED_COLUMNS else ""
    return f"Its columns are: {', '.join(table.columns[:LISTED_COLUMNS])}{more}."
