"""How long work says where it is."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], None]  # the share of one step that is done
Report: TypeAlias = Callable[[str, float], None]  # a step's name, and the share of it that is done
READING = "Reading events"  # the first step of any analysis


def silent(*_: object) -> None:
    """Stands in for either where nobody is watching."""
