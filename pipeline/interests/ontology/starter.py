"""The ontology that ships with Clickscape."""

from collections import deque
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from clickscape.pipeline.interests.ontology.about import About
from clickscape.pipeline.interests.ontology.entries import Entries, Row, Selection
from clickscape.pipeline.interests.ontology.formats import tsv

NAME = "Starter ontology"
CREDIT = "Category names after the Open Directory Project (CC BY 3.0). Their descriptions are model-written."


@cache
def about() -> About:
    """Return the starter's summary, without indexing it."""
    entries = Entries(Selection())
    deque(entries.batches(_rows()), maxlen=0)
    return entries.about(NAME, CREDIT, starter=True)


def build(index: Path, _scratch: Path) -> About:
    """Write the starter's index into the folder `index`, as `IndexStore.replace` asks."""
    from clickscape.pipeline.interests.classifier.index import build_index

    build_index(Entries(Selection()).batches(_rows()), index)
    return about()


def _rows() -> Iterator[Row]:
    from clickscape.sample_data.ontology import FILES

    for file in FILES:
        with file.open(encoding="utf-8") as lines:
            yield from tsv.parse(lines, file.name)
