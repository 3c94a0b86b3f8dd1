"""Codes, tokens and keys. Each is random, shown once and kept only as a hash."""

import hashlib
import re
import secrets
import sqlite3
import time
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.live.database import Database, one_line, storable
from clickscape.pipeline.interests.live.people import LONGEST_NAME


class Kind(StrEnum):
    PAIRING_CODE = "pairing code"
    EXTENSION = "extension token"
    APP_CODE = "app code"
    APP = "app token"
    ANALYSIS = "analysis key"
    OWNER_LINK = "owner link"
    OWNER = "owner cookie"


LIFETIMES = {Kind.PAIRING_CODE: 600, Kind.APP_CODE: 24 * 3600, Kind.OWNER_LINK: 600}  # seconds; these have one use
TYPED = (Kind.PAIRING_CODE, Kind.APP_CODE)  # short enough for a person to type
UNNAMED_BROWSER = "Browser"
ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # without 0, O, 1, I and L, which look alike
GROUPS, GROUP = 3, 4  # 59 bits, which cannot be guessed in a code's lifetime
CURRENT = "SELECT id, kind, profile, label, created FROM credentials WHERE (expires IS NULL OR expires > ?)"


class Refused(InputError):
    """A secret that is unknown, used, expired or revoked."""


@dataclass(frozen=True)
class Credential:
    id: int
    kind: Kind
    profile: str  # empty for an analysis key
    label: str
    created: float  # seconds since 1970


class Issued(NamedTuple):
    secret: str
    credential: Credential


@dataclass(frozen=True)
class Credentials:
    database: Database

    def issue(self, kind: Kind, profile: str | None = None, label: str = "") -> Issued:
        """Make a credential for a profile. An analysis key is the only kind that has no `profile`."""
        with self.database.writing(profile) as database:
            return issue(database, kind, profile, label)

    def replace(self, kind: Kind, profile: str) -> Issued:
        """Issue a code, and end the profile's earlier codes of that kind."""
        with self.database.writing(profile) as database:
            database.execute("DELETE FROM credentials WHERE kind = ? AND profile = ?", (kind, profile))
            return issue(database, kind, profile, "")

    def find(self, secret: str) -> Credential | None:
        """The credential with this secret, unless it is used, expired or revoked. This uses up no code."""
        with self.database.reading() as database:
            return _find(database, secret)

    def pair(self, code: str, name: str = "") -> Issued:
        """Exchange a pairing code for an extension token, labelled with the browser's `name`. Raises Refused."""
        with self.database.writing() as database:
            profile = redeem(database, Kind.PAIRING_CODE, code)
            return issue(database, Kind.EXTENSION, profile, _distinct_name(database, profile, name))

    def claim(self, link: str, label: str = "") -> Issued:
        """Exchange the secret of an owner link for an owner cookie. Raises Refused."""
        with self.database.writing() as database:
            return issue(database, Kind.OWNER, redeem(database, Kind.OWNER_LINK, link), label)

    def listed(self, kind: Kind, profile: str | None = None) -> list[Credential]:
        rows = self.database.rows(f"{CURRENT} AND kind = ? AND profile IS ? ORDER BY id", time.time(), kind, profile)
        return [_credential(*row) for row in rows]

    def revoke(self, identifier: int, profile: str | None = None) -> None:
        """End a credential, and also the profile's unused owner links, which its holder may have made."""
        with self.database.writing() as database:
            database.execute("DELETE FROM credentials WHERE id = ? AND profile IS ?", (identifier, profile))
            database.execute("DELETE FROM apps WHERE id = ? AND profile IS ?", (identifier, profile))
            database.execute("DELETE FROM credentials WHERE kind = ? AND profile = ?", (Kind.OWNER_LINK, profile))


def issue(database: sqlite3.Connection, kind: Kind, profile: str | None, label: str) -> Issued:
    secret = _code() if kind in TYPED else secrets.token_hex(32)
    now, label = time.time(), one_line(label, LONGEST_NAME)
    database.execute("DELETE FROM credentials WHERE expires <= ?", (now,))
    row = (_hashed(secret), kind, profile, label, now, now + LIFETIMES[kind] if kind in LIFETIMES else None)
    identifier = database.execute("INSERT INTO credentials VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0
    return Issued(secret, _credential(identifier, kind, profile, label, now))


def redeem(database: sqlite3.Connection, kind: Kind, secret: str) -> str:
    """Use up a code or a link. Returns its profile."""
    found = _find(database, secret)
    if found is None or found.kind != kind:
        raise Refused(f"This {kind} is unknown, used or expired.")
    database.execute("DELETE FROM credentials WHERE id = ?", (found.id,))
    return found.profile


def _distinct_name(database: sqlite3.Connection, profile: str, name: str) -> str:
    """`name`, or "`name` (2)" and so on if one of the profile's paired browsers already has it."""
    query = "SELECT label FROM credentials WHERE kind = ? AND profile = ?"
    taken = {label or UNNAMED_BROWSER for (label,) in database.execute(query, (Kind.EXTENSION, profile))}
    name = one_line(name, LONGEST_NAME).rstrip() or UNNAMED_BROWSER
    suffixes = ["", *(f" ({number})" for number in range(2, len(taken) + 2))]
    names = (name[: LONGEST_NAME - len(suffix)].rstrip() + suffix for suffix in suffixes)
    return next(each for each in names if each not in taken)


def _find(database: sqlite3.Connection, secret: str) -> Credential | None:
    row = database.execute(f"{CURRENT} AND hash = ?", (time.time(), _hashed(secret))).fetchone()
    return _credential(*row) if row else None


def _credential(identifier: int, kind: str, profile: str | None, label: str, created: float) -> Credential:
    return Credential(identifier, Kind(kind), profile or "", label, created)


def _code() -> str:
    return "-".join("".join(secrets.choice(ALPHABET) for _ in range(GROUP)) for _ in range(GROUPS))


def _hashed(secret: str) -> str:
    """SHA-256, ignoring letter case, dashes and spaces. A random secret needs no salt."""
    return hashlib.sha256(re.sub(r"[\s-]", "", storable(secret)).upper().encode()).hexdigest()
