"""Names that tell things of one kind apart."""

from collections.abc import Collection


def free_name(name: str, taken: Collection[str]) -> str:
    """The name, or if that is taken, the first of `name (2)`, `name (3)` ... that is not."""
    names = (name, *(f"{name} ({number})" for number in range(2, len(taken) + 2)))
    return next(free for free in names if free not in taken)
