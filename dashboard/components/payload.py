"""Lists that stay small on the wire, however long a log’s ids, URLs and captions are."""

from typing import TypeVar

from plotly.io.json import to_json_plotly

T = TypeVar("T")
LIST_BYTES = 700_000  # two such lists and the page around them stay under 2 MB


def fitting(items: list[T], most_bytes: int = LIST_BYTES) -> list[T]:
    """As many of the first items as fit."""
    while (size := len(to_json_plotly(items))) > most_bytes:
        items = items[: int(0.95 * len(items) * most_bytes / size)]
    return items
