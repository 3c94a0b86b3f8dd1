"""How long work says where it is."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], None]  # the share of one step that is done
Report: TypeAlias = Callable[[str, float], None]  # a step's name, and the share of it that is done


def silent(*_: object) -> None:
    """Stands in for either where nobody is watching."""
