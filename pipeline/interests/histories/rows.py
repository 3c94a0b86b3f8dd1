"""What a format hands to the reader."""

from typing import NamedTuple

import pandas as pd


class Rows(NamedTuple):
    """Page views in the file's order. Subframes, redirect hops and broken rows are only counted."""

    visits: pd.DataFrame  # time (int64 microseconds since 1970, or times.UNREADABLE for none), url, title
    skipped: int
