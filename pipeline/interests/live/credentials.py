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
TYPED = (Kind.PAIRING_CODE, Kind.APP_CODE)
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
        """Only an analysis key has no `profile`."""
        with self.database.writing(profile) as database:
            return issue(database, kind, profile, label)

    def find(self, secret: str) -> Credential | None:
        """What a secret is, if it is still good. Finding a code does not use it up."""
        with self.database.reading() as database:
            return _find(database, secret)

    def pair(self, code: str, label: str = "") -> Issued:
        """An extension token for a pairing code. Raises Refused."""
        with self.database.writing() as database:
            return issue(database, Kind.EXTENSION, redeem(database, Kind.PAIRING_CODE, code), label)

    def claim(self, link: str, label: str = "") -> Issued:
        """An owner's cookie for the secret of an owner link. Raises Refused."""
        with self.database.writing() as database:
            return issue(database, Kind.OWNER, redeem(database, Kind.OWNER_LINK, link), label)

    def listed(self, kind: Kind, profile: str | None = None) -> list[Credential]:
        rows = self.database.rows(f"{CURRENT} AND kind = ? AND profile IS ? ORDER BY id", time.time(), kind, profile)
        return [_credential(*row) for row in rows]

    def revoke(self, identifier: int, profile: str | None = None) -> None:
        """The profile's unused owner links go too, as whoever is shut out may have made one."""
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


def _find(database: sqlite3.Connection, secret: str) -> Credential | None:
    row = database.execute(f"{CURRENT} AND hash = ?", (time.time(), _hashed(secret))).fetchone()
    return _credential(*row) if row else None


def _credential(identifier: int, kind: str, profile: str | None, label: str, created: float) -> Credential:
    return Credential(identifier, Kind(kind), profile or "", label, created)


def _code() -> str:
    return "-".join("".join(secrets.choice(ALPHABET) for _ in range(GROUP)) for _ in range(GROUPS))


def _hashed(secret: str) -> str:
    """Letter case, dashes and spaces do not count. A random secret needs no salt."""
    return hashlib.sha256(re.sub(r"[\s-]", "", storable(secret)).upper().encode()).hexdigest()
