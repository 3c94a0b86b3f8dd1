"""Numbers as people read them."""


def counted(count: float, noun: str) -> str:
    """`1 visitor`, `1,200 visitors`."""
    return f"{count:,.0f} {noun}{'' if round(count) == 1 else 's'}"


def percent(share: float) -> str:
    """Never rounds some to none, or most to all."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
