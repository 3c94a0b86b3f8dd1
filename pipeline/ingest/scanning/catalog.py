"""Build the catalog: give each of a source's events a type, scrub it, and keep each distinct one once."""

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.texts import Columns, factorized, row_numbers
from clickscape.pipeline.ingest.columns import amounts
from clickscape.pipeline.ingest.columns.ids import without_placeholders
from clickscape.pipeline.ingest.columns.roles import NESTED, fold
from clickscape.pipeline.ingest.log.events import DETAILS
from clickscape.pipeline.ingest.pages.error_pages import errors_at
from clickscape.pipeline.privacy.scrubber import scrub_events
from clickscape.pipeline.privacy.typed import Typing, without_typed_values

WORDS = {
    "url": "url page_view page_viewed page page_load page_visit view_page viewed_page navigation navigate",
    "click": "click clicked tap element_click element_clicked mouse_click",
    "text": "text input change typing type typed text_input input_change keypress keydown keyup paste",
    "error": "error js_error javascript_error exception",
}
TYPES = {fold(word): kind for kind, words in WORDS.items() for word in words.split()}
UNNAMED = {"", "custom", "customevent", "event", "track", "struct", "unstruct"}  # the name is in another column


def build_catalog(events: Columns, code: np.ndarray, typing: Typing) -> tuple[pd.DataFrame, np.ndarray]:
    """The catalog in order of first appearance, and `code` renumbered from rows of `events` to its rows."""
    described = scrub_events(without_typed_values(_with_error_pages(_typed(events)), typing))
    group, example = row_numbers(described.values())
    number, used = factorized(group.take(code))
    catalog = pd.DataFrame({name: column.take(example[used]).expand() for name, column in described.items()})
    return catalog, number


def typed_in(events: Columns) -> set[str]:
    """The selectors of the typing events."""
    return set(events["selector"].take(_typed(events)["type"].equals("text")).compact().values.tolist()) - {""}


def _with_error_pages(events: Columns) -> Columns:
    """A view of an error page is an error, whose message is the page's title."""
    error = errors_at(events["title"], events["url"])
    fine = error.equals("") | ~events["type"].equals("url")
    return events | {"type": events["type"].where(fine, "error"), "value": events["value"].where(fine, error)}


def _typed(events: Columns) -> Columns:
    event = events["event"].where(~events["event"].equals(""), events["name"])
    word = event.map(lambda words: words.map(fold))
    named_apart = word.test(lambda words: words.isin(UNNAMED)) & ~events["name"].equals("")
    name = events["name"].where(named_apart, event)
    kind = word.map(lambda words: words.map(lambda word: TYPES.get(word, "custom"))).where(~name.equals(""), "url")
    rest = {role: events[role] for role in ("url", "title", "selector", "value", *DETAILS)}
    item, amount = (
        events[role].map(tidy) if (events[role].values != "").any() else events[role]
        for role, tidy in (("item", _items), ("amount", amounts.tidied))
    )
    if (typing := kind.equals("text")).any():  # of a field, they may be what was typed
        item, amount = item.where(~typing), amount.where(~typing)
    return {"type": kind, "name": name.where(kind.equals("custom")), **rest, "item": item, "amount": amount}


def _items(texts: pd.Series) -> pd.Series:
    return without_placeholders(texts.mask(texts.str.match(NESTED), ""))
