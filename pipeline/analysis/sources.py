"""Looking at a source of events before it is read. Kept apart from the package's root, as most runs need neither."""

import json

import pandas as pd

from clickscape.pipeline.ingest.columns.decimals import with_decimals_quoted
from clickscape.pipeline.ingest.preview import preview
from clickscape.pipeline.ingest.search.search_index import fetched

__all__ = ["fetched", "posted_events", "preview"]


def posted_events(body: bytes) -> pd.DataFrame:
    """Return the list `events` of a JSON object as a table, with its ids as they were written."""
    rows = json.loads(with_decimals_quoted(body))["events"]
    return pd.DataFrame(rows, dtype=object)  # or a gap would turn whole numbers into fractions
