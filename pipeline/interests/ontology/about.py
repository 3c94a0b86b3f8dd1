"""What a page or a command says of an ontology."""

from dataclasses import dataclass


@dataclass(frozen=True)
class About:
    id: str  # changes with the entries, and with the index's format
    name: str
    entries: int
    categories: int  # those that hold an entry of their own
    credit: str  # to be shown wherever the ontology is; empty if none is asked for
    starter: bool
