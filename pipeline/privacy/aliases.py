"""Names such as `amber-otter-417` that stand in for ids."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock

ADJECTIVES = (
    "amber", "azure", "bold", "brisk", "calm", "cedar", "clear", "coral", "cosy", "crisp", "dawn", "dusky", "early",
    "fleet", "frosty", "gentle", "golden", "hazel", "indigo", "ivory", "jade", "keen", "lilac", "lively", "lunar",
    "maple", "mellow", "merry", "misty", "nimble", "olive", "polar", "quiet", "rapid", "ruby", "sandy", "silver",
    "solar", "sunny", "teal",
)  # fmt: skip
ANIMALS = (
    "badger", "beaver", "bison", "crane", "deer", "dove", "eagle", "egret", "elk", "falcon", "finch", "fox", "gecko",
    "hare", "heron", "ibex", "koala", "lark", "lemur", "llama", "lynx", "marten", "moose", "newt", "orca", "otter",
    "owl", "panda", "puffin", "quail", "raven", "robin", "seal", "stork", "swan", "tapir", "tern", "tiger", "wren",
    "zebra",
)  # fmt: skip
STEMS = pd.array([f"{adjective}-{animal}-" for adjective in ADJECTIVES for animal in ANIMALS], "str")
DIGITS, MOST_DIGITS = 3, 15  # the most use up a hash of 64 bits
KEY_BYTES = 32
SHORTEST_QUOTED = 6  # characters; in a note, a shorter word such as 42 is more likely a number than an id
WORDS = (r"[^\s/?&=|#,:;{}()\[\]“”\"']+", r"[\w-]+", r"[^\W_]+")  # the ways in which an id can stand in a text


@dataclass(frozen=True, eq=False)
class Aliases:
    """The ids of a log's visitors and their aliases, row for row."""

    ids: pd.Index
    aliases: pd.Index

    @classmethod
    def of(cls, ids: pd.Series, key: bytes) -> "Aliases":
        return cls(pd.Index(ids), pd.Index(aliases_of(ids, key)))

    def of_ids(self, ids: pd.Series) -> pd.Series:
        """The alias of each id. It is missing for an id that the log does not have."""
        return pd.Series(self.aliases.array.take(self.ids.get_indexer(ids), allow_fill=True), ids.index)

    def in_text(self, text: str) -> str:
        """What a user wrote, with an alias for each id that stands in it as a word of its own."""
        words = [form for word in text.split() for form in (word, word.strip(".,;:!?()[]“”’\"'"))]
        words = sorted((word for word in set(words) if len(word) >= SHORTEST_QUOTED), key=len, reverse=True)
        for word, alias in self.of_ids(pd.Series(words, words, dtype="str")).dropna().items():
            text = text.replace(word, alias)
        return text


class KnownIds:
    """Finds a log's ids in texts, in any letter case."""

    def __init__(self, *ids: pd.Series) -> None:
        every = pd.concat(ids)
        self._ids = frozenset(every[every.str.len() >= SHORTEST_QUOTED].str.lower().tolist())

    def are_in(self, text: str) -> bool:
        return any(not self._ids.isdisjoint(re.findall(pattern, text.lower())) for pattern in WORDS)

    def in_each(self, texts: pd.Series) -> pd.Series:
        return texts.map(self.are_in).astype(bool)


def alias_key(file: Path) -> bytes:
    """The secret that aliases are made with, so that nobody can check a guessed id. It is made on first need."""
    with FileLock(file.with_suffix(".lock")):
        if not file.exists() or file.stat().st_size != KEY_BYTES:
            file.touch(mode=0o600)
            file.write_bytes(secrets.token_bytes(KEY_BYTES))
        return file.read_bytes()


def aliases_of(ids: pd.Series, key: bytes) -> pd.Series:
    """An alias for each of some distinct ids, whatever their order. Those who would share one get more digits."""
    hashes = b"".join(hashlib.blake2s(each.encode(), key=key, digest_size=8).digest() for each in ids.tolist())
    number, stem = np.divmod(np.frombuffer(hashes, "<u8"), len(STEMS))
    stems = pd.Series(STEMS.take(stem.astype(int)), ids.index)
    digits = pd.Series(number, ids.index).astype("str").str.zfill(MOST_DIGITS)
    found = stems + digits.str[-DIGITS:]
    for count in range(DIGITS + 1, MOST_DIGITS + 1):
        if not (shared := found.duplicated(keep=False)).any():
            break
        found[shared] = stems[shared] + digits[shared].str[-count:]
    return found
