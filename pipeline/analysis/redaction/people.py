"""Addresses that are about one person. Five others may read such a page, so the rule of five does not hide it."""

import pandas as pd

from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.ingest.pages.urls import ID
from clickscape.pipeline.interests.profiles.sensitive import harmless_texts
from clickscape.pipeline.privacy.aliases import KnownIds
from clickscape.pipeline.privacy.anonymity import GAP

# What follows one of these folders is somebody's name, even a plain word such as `rose`, unless it is a screen.
OF_PEOPLE = "u|users?|members?|people|persons?|profiles?|authors?|patients?"
SCREENS = (
    "account|activity|add|all|billing|confirm(?:ation)?|create|dashboard|delete|edit|forgot.*|home|index|invite|list"
    "|log.?(?:in|out)|me|messages|new|notifications|orders|overview|password.*|preferences|privacy|profile|register"
    "|reset.*|search|security|settings|sign.?(?:in|out|up)|verify"
)
# These hold other pages too, so what follows is a name only if it is no plain word.
WITH_PEOPLE = "in|team|staff|employees?|students?|customers?|clients?|contacts?|candidates?"
HANDLE = r"/(?:[@~]|%40|%7e)[^/?]*[a-z]"
NAMELESS = f"{ID}|{GAP}"


def known_ids(run: LogRun) -> KnownIds:
    """The ids that the log's visitors have, and had before they were joined."""
    return run.cache.fetch(
        f"{run.log_id} known ids", lambda: KnownIds(run.log.visitors, run.log.joined_ids["id"]), store=False
    )


def name_a_person(addresses: pd.Series) -> pd.Series:
    """Whether each address names somebody, as `/users/ann-lee/posts` and `/@ann` do, and `/users/:id` does not."""
    addresses = addresses.str.lower()
    found = addresses.str.contains(HANDLE)
    surely, perhaps = _after(OF_PEOPLE, addresses), _after(WITH_PEOPLE, addresses)
    named = surely.index[~surely.str.fullmatch(rf"{NAMELESS}|(?:{SCREENS})(?:\.\w+)?")]
    unknown = perhaps.index[~perhaps.str.fullmatch(NAMELESS) & ~harmless_texts(perhaps)]
    return found | addresses.index.isin(named.union(unknown))


def tell_who(ids: KnownIds, addresses: pd.Series) -> pd.Series:
    """Whether each address has somebody's name, or a visitor's id."""
    return name_a_person(addresses) | ids.in_each(addresses)


def are_personal(addresses: pd.Series) -> pd.Series:
    """Whether each is the page of one person, whether it names them or has an id for them."""
    return name_a_person(addresses) | addresses.str.contains(f"(?i)/(?:{OF_PEOPLE}|{WITH_PEOPLE})/{ID}")


def _after(folders: str, addresses: pd.Series) -> pd.Series:
    """Each segment that follows one of some folders, under the index of its address."""
    having = addresses[addresses.str.contains(f"/(?:{folders})/[^/?]")]
    return having.str.findall(f"/(?:{folders})(?=/([^/?]+))").explode().astype("str")
