"""From events as a source words them to the rows of the catalog."""

import numpy as np
import pandas as pd

from clickscape.pipeline.sources.privacy import without_typed_text
from clickscape.pipeline.sources.roles import fold

WORDS = {
    "url": "url page_view page_viewed page page_load page_visit view_page viewed_page navigation navigate",
    "click": "click clicked tap element_click element_clicked mouse_click",
    "text": "text input change typing type typed text_input input_change keypress keydown keyup paste",
    "error": "error js_error javascript_error exception",
}
TYPES = {fold(word): kind for kind, words in WORDS.items() for word in words.split()}
UNNAMED = {"", "custom", "customevent", "event", "track", "struct", "unstruct"}  # the name is in another column


def build_catalog(events: pd.DataFrame, code: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """The catalog in order of first appearance, and `code` renumbered from rows of `events` to its rows."""
    used = pd.unique(code)
    described = without_typed_text(_typed(events.take(used).reset_index(drop=True)))
    group = described.groupby(list(described.columns), sort=False).ngroup().to_numpy()
    renumbered = np.zeros(len(events), np.int32)
    renumbered[used] = group
    return described.take(np.unique(group, return_index=True)[1]).reset_index(drop=True), renumbered[code]


def _typed(events: pd.DataFrame) -> pd.DataFrame:
    number, words = pd.factorize(events["event"])
    folded = pd.Series([fold(word) for word in words], dtype="str")
    unnamed = folded.isin(UNNAMED).to_numpy()[number] & (events["name"] != "")
    name = events["name"].where(unnamed, events["event"])
    kind = folded.map(lambda word: TYPES.get(word, "custom")).take(number).set_axis(events.index)
    kind = kind.mask(name == "", "url")
    described = events.assign(type=kind, name=name.where(kind == "custom", ""))
    return described[["type", "name", "url", "title", "selector", "value"]]
