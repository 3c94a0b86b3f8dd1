"""The models, under the paper's names for them. Light to import, so that the command line starts at once."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from clickscape.pipeline.errors import InputError

RECOMMENDED = "recommended"
MAX_NGRAM = 10
MAX_SIZE = 1000


class Family(NamedTuple):
    title: str
    takes: tuple[str, ...] = ()  # a size, as in NN-80, or n-grams and perhaps a size, as in FB-1-5/300


FAMILIES = {
    RECOMMENDED: Family("Recommended"),
    "binary": Family("Binary"),
    "FB": Family("Frequency (FB)", ("ngrams", "size")),
    "NN": Family("Neural (NN)", ("size",)),
}
ENDINGS = {
    (): "",
    ("size",): r"-(?P<size>\d+)",
    ("ngrams", "size"): r"-(?P<shortest>\d+)(?:-(?P<longest>\d+))?(?:/(?P<size>\d+))?",
}


@dataclass(frozen=True)
class Model:
    """A way to turn sequences into vectors."""

    family: str = RECOMMENDED
    ngrams: tuple[int, int] = (1, 1)  # shortest and longest
    size: int | None = None  # dimensions

    @classmethod
    def named(cls, name: str) -> "Model":
        for family, about in FAMILIES.items():
            if found := re.fullmatch(re.escape(family) + ENDINGS[about.takes], name, re.IGNORECASE):
                given = {part: int(digits) for part, digits in found.groupdict().items() if digits}
                shortest = given.get("shortest", 1)
                return cls(family, (shortest, given.get("longest", shortest)), given.get("size"))
        raise InputError(f"There is no model “{name}”. Try recommended, binary, FB-1, FB-1-5/300 or NN-80.")

    def __post_init__(self) -> None:
        if not 1 <= self.ngrams[0] <= self.ngrams[1] <= MAX_NGRAM:
            raise InputError(f"A model’s n-grams run from 1 to {MAX_NGRAM}, shortest first, as in FB-1-5.")
        if self.size is not None and not 2 <= self.size <= MAX_SIZE:
            raise InputError(f"A model’s size is from 2 to {MAX_SIZE}, not {self.size}.")

    @property
    def ngram_range(self) -> str:
        """`1-5`, or empty for a family that takes none."""
        return "-".join(map(str, sorted(set(self.ngrams)))) if "ngrams" in FAMILIES[self.family].takes else ""

    def __str__(self) -> str:
        return model_name(self.family, self.ngram_range, str(self.size or ""))


def model_name(family: str, ngrams: str, size: str) -> str:
    """Of the parts, those that the family takes."""
    takes = FAMILIES[family].takes if family in FAMILIES else ()
    ending = "/".join(part for name, part in (("ngrams", ngrams), ("size", size)) if part and name in takes)
    return f"{family}-{ending}" if ending else family
