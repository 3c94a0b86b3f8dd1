"""Apps' requests for a profile, the owner's answers, and the log of what was read."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.live.credentials import Issued, Kind, issue, redeem
from clickscape.pipeline.interests.live.database import Database, Missing, one_line
from clickscape.pipeline.interests.live.people import LONGEST_NAME
from clickscape.pipeline.interests.profiles.tree import ROOT

State = Literal["pending", "approved", "denied"]
LONGEST_PURPOSE = 500
DEPTHS = range(1, 6)  # levels below the root
APPS = "SELECT id, profile, name, purpose, asked, state, depth, categories FROM apps"


class NotApproved(InputError):
    """The owner has not approved this app, or no longer does."""


@dataclass(frozen=True)
class App:
    id: int  # the id of its token, which `Credentials.revoke` takes
    profile: str
    name: str
    purpose: str
    asked: float  # seconds since 1970
    state: State
    depth: int | None  # None unless approved
    categories: tuple[str, ...] | None  # the branches shared; None unless approved


class Read(NamedTuple):
    app: str
    action: str
    time: float


@dataclass(frozen=True)
class Consent:
    database: Database

    def request(self, code: str, name: str, purpose: str | None = None) -> Issued:
        """Exchange an app code for an app token, which awaits the owner's approval. Raises Refused."""
        if not (name := one_line(name, LONGEST_NAME)):
            raise InputError("The app needs a name.")
        with self.database.writing() as database:
            issued = issue(database, Kind.APP, redeem(database, Kind.APP_CODE, code), name)
            token, purpose = issued.credential, one_line(purpose, LONGEST_PURPOSE)
            database.execute(
                "INSERT INTO apps (id, profile, name, purpose, asked, state) VALUES (?, ?, ?, ?, ?, 'pending')",
                (token.id, token.profile, name, purpose, token.created),
            )
        return issued

    def app(self, identifier: int) -> App:
        """The app whose token has this id. Raises Missing once it is revoked."""
        for row in self.database.rows(f"{APPS} WHERE id = ?", identifier):
            return _app(row)
        raise Missing("This app’s access has been revoked.")

    def apps(self, profile: str) -> list[App]:
        return [_app(row) for row in self.database.rows(f"{APPS} WHERE profile = ? ORDER BY id DESC", profile)]

    def approve(self, profile: str, app: int, depth: int, categories: Sequence[str] = (ROOT,)) -> None:
        """Grant or change an app's access. `categories` are full paths, each shared with all below it."""
        if depth not in DEPTHS:
            raise InputError(f"The depth must be from {DEPTHS[0]} to {DEPTHS[-1]}.")
        if not categories:
            raise InputError("Choose at least one category to share.")
        if strange := [path for path in categories if path.partition("/")[0] != ROOT]:
            raise InputError(f"“{strange[0]}” is not a category’s full path, such as Top/Science.")
        self._answer(profile, app, "approved", depth, sorted(set(categories)))

    def deny(self, profile: str, app: int) -> None:
        self._answer(profile, app, "denied", None, None)

    def admit(self, identifier: int, action: str) -> App:
        """Log a read that is about to happen. Raises NotApproved, and then logs nothing."""
        with self.database.writing() as database:
            row = database.execute(f"{APPS} WHERE id = ? AND state = 'approved'", (identifier,)).fetchone()
            if row is None:
                raise NotApproved("The profile’s owner has not approved this app.")
            app = _app(row)
            database.execute("INSERT INTO reads VALUES (?, ?, ?, ?)", (app.profile, app.name, action, time.time()))
        return app

    def reads(self, profile: str, most: int = -1) -> list[Read]:
        """The log of apps' reads, newest first. It includes apps that have since been revoked."""
        query = "SELECT app, action, time FROM reads WHERE profile = ? ORDER BY rowid DESC LIMIT ?"
        return [Read(*row) for row in self.database.rows(query, profile, most)]

    def _answer(self, profile: str, app: int, state: State, depth: int | None, categories: list[str] | None) -> None:
        with self.database.writing() as database:
            statement = "UPDATE apps SET state = ?, depth = ?, categories = ? WHERE id = ? AND profile = ?"
            if not database.execute(statement, (state, depth, json.dumps(categories), app, profile)).rowcount:
                raise Missing("This app’s access has been revoked.")


def _app(row: tuple) -> App:
    identifier, profile, name, purpose, asked, state, depth, packed = row
    categories = json.loads(packed)
    return App(identifier, profile, name, purpose, asked, state, depth, categories and tuple(categories))
