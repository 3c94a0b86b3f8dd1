"""What counts as an id, and which columns hold a visitor's other ids."""

import pandas as pd

# Beside `visitor` and `session`, a row may name:
# - account: the id of the user who is logged in
# - device: an anonymous id, which several users may share
# - former: an id that an identify or alias event says is the same visitor's
# - person: the vendor's own number for all the ids of one visitor
LINK_ROLES = ("account", "device", "former", "person")
ANONYMOUS_NAMES = """vid visitor_id visitor user_pseudo_id anonymous_id anon_id distinct_id domain_userid amplitude_id
    full_visitor_id client_id cookie_id device_id"""
# Not `account_id`, which is often a company's.
ACCOUNT_NAMES = "user_id uid user customer_id customer person_id member_id username"
NULL = r"\N"  # how MySQL, PostgreSQL, ClickHouse and Snowflake write an empty cell
NOBODY = "anonymous"  # the one visitor of an export in which no event has an id
PLACEHOLDER = (
    r"""(?i)["'(<\[]?(?:null|nil|none|nan|undefined|unknown|not[ _-]?(?:set|provided|authenticated)|#?n/a|empty"""
    r"""|anonymous|guest|false|object object|-+|0{8}[0-]*)["')>\]]?|<NA>|\\N|""|\$device:(?:null|undefined)?"""
)
LOGGED_OUT = ("0", "-1")  # what many sites write for no user, but what a numbering may also start with
SHARED_SESSIONS = 0.1  # of numbered sessions; where more have several visitors, the numbers count each one's sessions


def without_placeholders(ids: pd.Series) -> pd.Series:
    """The ids, with "" for each text that only stands for a missing one."""
    return ids.mask(ids.str.fullmatch(PLACEHOLDER), "")


def is_number(ids: pd.Series) -> pd.Series:
    return ids.str.fullmatch(r"-?\d+(?:\.0)?")


def told_apart(role: str, ids: pd.Series) -> pd.Series:
    """Numbers with their role before them, as session 5 is not visitor 5."""
    return ids.mask(is_number(ids), f"{role} " + ids)


def are_counters(sessions: pd.Series) -> bool:
    """Whether session ids start again for each visitor, as 1, 2, 3 do. Each is given once for each visitor."""
    numbered = sessions[is_number(sessions).to_numpy()]
    return bool(numbered.duplicated().sum() > SHARED_SESSIONS * len(numbered))
