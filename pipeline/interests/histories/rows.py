"""The rows that each history format returns to the reader."""

from typing import NamedTuple

import pandas as pd

BARE_HOST = r"(?:[a-zA-Z0-9-]+\.)+[a-zA-Z]{2,}(?::\d+)?(?:[/?#]|$)"  # the start of a URL that has no scheme


class Rows(NamedTuple):
    """Page views in the file's order. Subframes, redirect hops and broken rows are only counted."""

    visits: pd.DataFrame  # time (int64 microseconds since 1970, or times.UNREADABLE for none), url, title
    skipped: int
