"""The choices that shape a profile. Light to import, so that the command line starts at once."""

from dataclasses import dataclass
from datetime import date

from clickscape.pipeline.errors import InputError

WEIGHTINGS = {"vote": "Vote", "count": "Page count"}
PERIODS = {"long": "Long-term", "short": "Short-term"}
SHORT_TERM_DAYS = 7  # a whole week, so that working days and the weekend both count


@dataclass(frozen=True)
class Lens:
    weighting: str = "vote"
    period: str = "long"  # short: the last days before the newest visit, within the dates if any are given
    since: date | None = None  # both days are included, in UTC
    until: date | None = None
    sensitive: bool = False  # whether health, religion, sexuality and politics are shown
    pruned: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name, choices in (("weighting", WEIGHTINGS), ("period", PERIODS)):
            if getattr(self, name) not in choices:
                raise InputError(f"There is no {name} “{getattr(self, name)}”. Choose from {', '.join(choices)}.")
        if self.since and self.until and self.since > self.until:
            raise InputError(f"The period ends on {self.until}, before it begins on {self.since}.")


def day(text: date | str | None) -> date | None:
    try:
        return date.fromisoformat(str(text)) if text else None
    except ValueError:
        raise InputError(f"“{text}” is not a date. Write it as in 2025-03-31.") from None
