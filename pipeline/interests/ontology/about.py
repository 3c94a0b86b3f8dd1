"""The summary of an ontology, and the version of its index. It is light to import."""

from dataclasses import dataclass

FORMAT = "1"  # of the index: raise it whenever one that `build_index` wrote earlier would be misread


@dataclass(frozen=True)
class About:
    """What a page or a command shows about an ontology."""

    id: str  # changes with the entries, and with the index's format
    name: str
    entries: int
    categories: int  # those that hold an entry of their own
    credit: str  # to be shown wherever the ontology is; empty if none is asked for
    starter: bool  # whether it is the one that ships with Clickscape
