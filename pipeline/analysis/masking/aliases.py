"""Names such as `amber-otter-417` that stand in for ids."""

import hashlib
import secrets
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


def alias_key(file: Path) -> bytes:
    """The secret in `file`, made on first need."""
    with FileLock(file.with_suffix(".lock")):
        if not file.exists() or file.stat().st_size != KEY_BYTES:
            file.touch(mode=0o600)
            file.write_bytes(secrets.token_bytes(KEY_BYTES))
        return file.read_bytes()


def aliases_of(ids: pd.Series, key: bytes) -> pd.Series:
    """One for each of some distinct ids, whatever their order. Those who would share one all get more digits."""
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
