"""What a segment is made of, and its text form: conditions joined by `and`.

    did add_to_cart and did not purchase and device is mobile or tablet
    did /pricing at least 3 times and first came from 2024-03-01 to 2024-03-31
    did /cart then /login then never /checkout and not in c1f3a9e

An event is a step as `indexing` reads it. A text that holds one of the `KEYWORDS` goes in double quotes.
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import TypeAlias

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.wording import dated

AT_LEAST, AT_MOST, EXACTLY = BOUNDS = ("at least", "at most", "exactly")
KEYWORDS = {"and", "or", "not", "did", "then", "never", "is", "in", "came", "first", "at", "exactly"}
QUOTED = r'"(?:[^"\\]|\\.)*"'
EXAMPLE = "did add_to_cart and did not purchase and device is mobile"


@dataclass(frozen=True)
class Did:
    """Did some events so many times, all of them counted together. Never doing them is `EXACTLY` 0 times."""

    steps: tuple[str, ...]
    bound: str = AT_LEAST
    times: int = 1

    def __str__(self) -> str:
        steps = " or ".join(map(_written, self.steps))
        short = {(AT_LEAST, 1): f"did {steps}", (EXACTLY, 0): f"did not {steps}"}
        return short.get((self.bound, self.times), f"did {steps} {self.bound} {self.times} times")


@dataclass(frozen=True)
class InOrder:
    """Did each step after all the earlier ones, in any session, and from then on never did `then_never`, if given."""

    steps: tuple[str, ...]
    then_never: str = ""

    def __post_init__(self) -> None:
        if any(one == other for one, other in pairwise((*self.steps, self.then_never))):
            raise InputError("An event cannot follow itself in an order. Ask for it at least 2 times instead.")

    def __str__(self) -> str:
        end = f" then never {_written(self.then_never)}" if self.then_never else ""
        return f"did {' then '.join(map(_written, self.steps))}{end}"


@dataclass(frozen=True)
class Has:
    """Has one of some values of an attribute. An unknown value is empty."""

    attribute: str
    values: tuple[str, ...]
    negated: bool = False

    def __str__(self) -> str:
        return f"{_written(self.attribute)} is {'not ' * self.negated}{' or '.join(map(_written, self.values))}"


@dataclass(frozen=True)
class Within:
    """Is in the group that has this key."""

    key: str
    negated: bool = False

    def __str__(self) -> str:
        return f"{'not ' * self.negated}in {_written(self.key)}"


@dataclass(frozen=True)
class Came:
    """Has an event, or their `first` event, from one day (UTC) to the end of another. Either may be empty."""

    since: str
    until: str
    first: bool = False

    def __post_init__(self) -> None:
        check_dates(self.since, self.until)

    def __str__(self) -> str:
        ends = f" from {self.since}" * bool(self.since) + f" to {self.until}" * bool(self.until)
        return f"{'first ' * self.first}came{ends}"


Condition: TypeAlias = Did | InOrder | Has | Within | Came


def check_dates(since: str, until: str) -> None:
    """Raise InputError unless both are days or empty, and in order."""
    days = []
    for text in filter(None, (since, until)):
        try:
            days.append(date.fromisoformat(text if re.fullmatch(r"\d{4}-\d\d-\d\d", text) else ""))
        except ValueError:
            raise InputError(f"“{text}” is no date. Write one as 2024-03-31.") from None
    if days != sorted(days):
        raise InputError(f"The first day, {since}, is after the last, {until}.")


def days_in_words(since: str, until: str) -> str:
    """`from 3 Nov 2020 to 5 Dec 2020`, `on 3 Nov 2020`, `on 3 Nov 2020 or later`."""
    first, last = (dated(date.fromisoformat(day)) for day in (since or until, until or since))
    if first != last:
        return f"from {first} to {last}"
    return f"on {first}" + " or later" * (not until) + " or earlier" * (not since)


def written(conditions: Sequence[Condition]) -> str:
    return " and ".join(map(str, conditions))


def parsed(text: str) -> tuple[Condition, ...]:
    """The inverse of `written`. Raises InputError, and quotes the condition that cannot be read."""
    words = re.findall(rf"{QUOTED}(?!\S)|\S+", text)
    if not words:
        raise InputError(f"A segment needs a condition, as in: {EXAMPLE}")
    return tuple(map(_condition, _split(words, "and")))


def _condition(words: list[str]) -> Condition:
    """Reads the keywords in a copy of the condition in which each quoted text is a placeholder."""
    plain = " ".join(f'"{at}"' if word.startswith('"') else word for at, word in enumerate(words))

    def text(part: str) -> str:
        if re.fullmatch(r'"\d+"', part):
            return json.loads(words[int(part[1:-1])], strict=False)
        if not part or any(word.startswith('"') or word in ("then", "or", "never", "not") for word in part.split()):
            raise ValueError(part)
        return part

    try:
        return _read(plain, text)
    except InputError:
        raise
    except ValueError:
        what = f"The condition “{' '.join(words)}” cannot be read" if words else "A condition is missing beside “and”"
        raise InputError(f"{what}. A definition reads like: {EXAMPLE}") from None


def _read(plain: str, text: Callable[[str], str]) -> Condition:
    def texts(part: str, between: str) -> tuple[str, ...]:
        return tuple(map(text, part.split(f" {between} ")))

    if found := re.fullmatch(r"(?:did not|never did) (.+)", plain):
        return Did(texts(found[1], "or"), EXACTLY, 0)
    if found := re.fullmatch(rf"did (.+) ({'|'.join(BOUNDS)}) (\d{{1,9}}) times?", plain):
        return Did(texts(found[1], "or"), found[2], int(found[3]))
    if found := re.fullmatch(r"did (.+) then never (.+)", plain):
        return InOrder(texts(found[1], "then"), text(found[2]))
    if found := re.fullmatch(r"did (.+)", plain):
        return InOrder(texts(found[1], "then")) if " then " in plain else Did(texts(found[1], "or"))
    if found := re.fullmatch(r"(first )?came(?= )(?: from (\S+))?(?: to (\S+))?", plain):
        return Came(found[2] or "", found[3] or "", bool(found[1]))
    if found := re.fullmatch(r"(not )?in (.+)", plain):
        return Within(text(found[2]), bool(found[1]))
    if found := re.fullmatch(r"(.+?) is (not )?(.+)", plain):
        return Has(text(found[1]), texts(found[3], "or"), bool(found[2]))
    raise ValueError(plain)


def _split(words: list[str], between: str) -> list[list[str]]:
    cuts = [-1, *(at for at, word in enumerate(words) if word == between), len(words)]
    return [words[start + 1 : stop] for start, stop in pairwise(cuts)]


def _written(text: str) -> str:
    return text if re.fullmatch(r'[^\s"]+', text) and text not in KEYWORDS else json.dumps(text, ensure_ascii=False)
