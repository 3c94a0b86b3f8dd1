"""Live profiles: people's visits as they happen, and who may read them.

The dashboard and the commands import from here, not from the modules below. `Workspace.live` gives the `Live` of a
workspace. Commands that have no use for live profiles, such as `analyze`, must not import this package.
"""

from clickscape.pipeline.interests.live.classifying import classifying_in_background
from clickscape.pipeline.interests.live.consent import DEPTHS, LONGEST_PURPOSE, App, Consent, NotApproved, State
from clickscape.pipeline.interests.live.credentials import (
    LIFETIMES,
    TYPED,
    UNNAMED_BROWSER,
    Credential,
    Credentials,
    Issued,
    Kind,
    Refused,
)
from clickscape.pipeline.interests.live.database import GONE, Missing, Unavailable
from clickscape.pipeline.interests.live.edits import Edits
from clickscape.pipeline.interests.live.fetching import Fetcher
from clickscape.pipeline.interests.live.people import LONGEST_NAME, Person
from clickscape.pipeline.interests.live.sharing import shared_part
from clickscape.pipeline.interests.live.store import Live
from clickscape.pipeline.interests.live.visits import LONGEST_EXCERPT, LONGEST_TITLE, Visit

__all__ = [
    "DEPTHS",
    "GONE",
    "LIFETIMES",
    "LONGEST_EXCERPT",
    "LONGEST_NAME",
    "LONGEST_PURPOSE",
    "LONGEST_TITLE",
    "TYPED",
    "UNNAMED_BROWSER",
    "App",
    "Consent",
    "Credential",
    "Credentials",
    "Edits",
    "Fetcher",
    "Issued",
    "Kind",
    "Live",
    "Missing",
    "NotApproved",
    "Person",
    "Refused",
    "State",
    "Unavailable",
    "Visit",
    "classifying_in_background",
    "shared_part",
]
