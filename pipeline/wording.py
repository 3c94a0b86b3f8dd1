"""Numbers and names as people read them."""

import re
from datetime import date


def counted(count: float, noun: str) -> str:
    """`1 visitor`, `1,200 visitors`."""
    return f"{count:,.0f} {noun}{'' if round(count) == 1 else 's'}"


def percent(share: float) -> str:
    """Never rounds some to none, or most to all."""
    if 0 < share <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def duration(seconds: float) -> str:
    """`0.4 s`, `40 s`, `12 min`, `3 h`, `2 days`."""
    if seconds < 9.5:
        return f"{seconds:.1f}".removesuffix(".0") + " s"
    for unit, size, limit in (("s", 1, 99.5), ("min", 60, 99.5), ("h", 3600, 47.5)):
        if seconds / size < limit:
            return f"{seconds / size:.0f} {unit}"
    return counted(seconds / 86400, "day")


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def quoted(name: str) -> str:
    """A title gets quotation marks, and a path stands without."""
    return name if re.match(r"[/…]|[\w.-]+\.\w+(/|$)", name) else f"“{name}”"


def dated(day: date) -> str:
    """`3 Nov 2020`."""
    return f"{day.day} {day:%b %Y}"
