"""Which ids a chunk of rows shows together."""

from dataclasses import dataclass

import numpy as np

from clickscape.pipeline.engine.texts import Columns, renumbered, row_numbers
from clickscape.pipeline.ingest.columns import ids

ID_ROLES = ("visitor", "session", *ids.LINK_ROLES)


@dataclass(frozen=True, eq=False)
class Sightings:
    """Each distinct combination of ids."""

    ids: Columns  # one for each of ID_ROLES
    at_ends: np.ndarray  # whether it is seen near the start or the end of the log
    telling: bool  # whether the session ids may tell whose a row is

    @classmethod
    def of(cls, actors: Columns, actor: np.ndarray, at_ends: np.ndarray, telling: bool) -> "Sightings":
        """Row i of the chunk has the ids in row `actor[i]` of `actors`."""
        actor, used = renumbered(actor, len(actors["visitor"].code))
        number, example = row_numbers(actors[role].take(used) for role in ID_ROLES)
        found = {role: actors[role].take(used[example]).compact() for role in ID_ROLES}
        return cls(found, np.bincount(number[actor[at_ends]], minlength=len(example)) > 0, telling)
