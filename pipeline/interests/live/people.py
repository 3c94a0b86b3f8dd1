"""The people who have a live profile. A person's id is also the id of their profile."""

import secrets
import time
from dataclasses import dataclass

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.live.database import GONE, Database, Missing, one_line, storable

LONGEST_NAME = 80


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    created: float  # seconds since 1970
    revision: int  # rises whenever the profile changes


@dataclass(frozen=True)
class People:
    database: Database

    def add(self, name: str) -> Person:
        if not (name := one_line(name, LONGEST_NAME)):
            raise InputError("Give the profile a name.")
        person = Person(secrets.token_hex(8), name, time.time(), 0)
        with self.database.writing() as database:
            database.execute(
                "INSERT INTO people (id, name, created) VALUES (?, ?, ?)", (person.id, name, person.created)
            )
        self.database.stirred.set()
        return person

    def all(self) -> list[Person]:
        return [Person(*row) for row in self.database.rows("SELECT id, name, created, revision FROM people ORDER BY 3")]

    def __getitem__(self, profile: str) -> Person:
        for row in self.database.rows("SELECT id, name, created, revision FROM people WHERE id = ?", storable(profile)):
            return Person(*row)
        raise Missing(GONE)
