"""Join the ids of the files that are read together."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.texts import Columns, Texts
from clickscape.pipeline.ingest.columns import ids
from clickscape.pipeline.ingest.joining.groups import DEVICE, LOGIN, PERSON, SEEN, SESSION, STATED, Groups
from clickscape.pipeline.ingest.joining.tables import joined_ids, link_table, notices
from clickscape.pipeline.ingest.log.events import SECOND
from clickscape.pipeline.ingest.scanning.sightings import ID_ROLES, Sightings
from clickscape.pipeline.ingest.scanning.source import Source

NONE = 0  # the number of the empty id
LONGEST_SESSION = 24 * 3600 * SECOND  # one that is further than this from a log's ends goes on in no other file


def join_ids(sources: Sequence[Source]) -> dict[str, pd.DataFrame]:
    """Give each visitor's rows one id. Returns the log's side tables `joined_ids`, `links` and `notices`."""
    linked = any(source.linked for source in sources) or len({source.has_visitors for source in sources}) > 1
    times = [time for source in sources for period in source.periods for time in period]
    ends = min(times) + LONGEST_SESSION, max(times) - LONGEST_SESSION
    if not (seen := [each for source in sources for each in source.sightings(*ends, everywhere=linked)]):
        return {}
    texts, rows = _numbered(seen)
    rows["key"] = _keys(rows)
    links = _links(rows)
    at_ends = rows["session"][rows["at_ends"]]
    tables = {"links": link_table(texts, links[(links["kind"] < LOGIN) | links["id"].isin(at_ends)])}
    if not linked:
        return tables
    groups = Groups(texts, links)
    owners = _owners_of_shared(groups, rows)
    member = _members(groups, owners, rows)
    names = groups.names(rows["visitor"].to_numpy(), member)
    visitor = names[groups.group[member]]
    if (visitor != rows["visitor"]).any():
        index = pd.Index(texts)

        def visitors(actors: Columns) -> Texts:
            own = pd.DataFrame({role: _numbers(index, column) for role, column in _nodes(actors).items()})
            return Texts(names[groups.group[_members(groups, owners, own)]].astype(np.int32), texts).compact()

        for source in sources:
            source.rename(visitors)
    found = joined_ids(groups, names, rows["visitor"].to_numpy(), visitor)
    return tables | {"joined_ids": found, "notices": notices(rows["visitor"].to_numpy(), visitor)}


def _nodes(actors: Columns) -> Columns:
    """The ids, spelled so that those of different kinds cannot be taken for each other."""
    session = actors["session"].map(partial(ids.told_apart, "session"))
    person = actors["person"].map(lambda texts: texts.mask(texts != "", "person " + texts))
    return {role: actors[role] for role in ID_ROLES} | {"session": session, "person": person}


def _numbers(index: pd.Index, column: Texts) -> np.ndarray:
    return index.get_indexer(pd.Index(column.values)).take(column.code)


def _numbered(seen: list[Sightings]) -> tuple[pd.Series, pd.DataFrame]:
    """Every id once, and the sightings with the ids' numbers."""
    nodes = [_nodes(each.ids) for each in seen]
    together = Texts.join([Texts.repeat("", 0), *(each[role] for role in ID_ROLES for each in nodes)])
    rows = pd.DataFrame(dict(zip(ID_ROLES, np.split(together.code, len(ID_ROLES)), strict=True)))
    return together.values, rows.assign(
        at_ends=np.concatenate([each.at_ends for each in seen]),
        telling=np.repeat([each.telling for each in seen], [len(each.at_ends) for each in seen]),
    )


def _keys(rows: pd.DataFrame) -> np.ndarray:
    """The id that says most of whose each row is."""
    return np.where(rows["account"] != NONE, rows["account"], rows["visitor"])


def _links(rows: pd.DataFrame) -> pd.DataFrame:
    known, other = rows["account"] != NONE, rows["visitor"] != rows["account"]
    in_session = rows["telling"] & (rows["session"] != rows["key"])
    found = [
        (PERSON, "key", "person", rows["person"] != NONE),
        (STATED, "former", "key", rows["former"] != rows["key"]),
        (SEEN, "visitor", "account", known & other),
        (SEEN, "device", "account", known),
        (DEVICE, "visitor", "device", ~known & (rows["visitor"] != rows["device"])),
        (LOGIN, "session", "key", in_session & known),
        (SESSION, "session", "key", in_session & ~known),
    ]
    links = pd.concat(
        pd.DataFrame({"id": rows[start][kept], "to": rows[end][kept], "kind": np.int8(kind)})
        for kind, start, end, kept in found
    )
    return links[(links["id"] != NONE) & (links["to"] != NONE)].drop_duplicates(ignore_index=True)


def _owners_of_shared(groups: Groups, rows: pd.DataFrame) -> pd.Series:
    """The one account of each session on a shared device, by `_visits`. The session's anonymous rows are theirs."""
    known = rows[(rows["account"] != NONE) & (rows["session"] != NONE)]
    has_account = np.bincount(groups.group, groups.is_account) > 0
    found = []
    for role in ("visitor", "device", "former"):
        shared = known[(known[role] != NONE) & ~has_account[groups.group[known[role]]]]
        visits = _visits(groups, shared[role].to_numpy(), shared["session"])
        found.append(pd.DataFrame({"visit": visits, "account": shared["account"]}))
    owners = pd.concat(found).drop_duplicates().drop_duplicates("visit", keep=False)
    return owners.set_index("visit")["account"]


def _visits(groups: Groups, anonymous: np.ndarray, session: pd.Series) -> np.ndarray:
    """A number for each pair of a device and a session, which is unique even where the session's id is not."""
    return groups.group[anonymous].astype(np.int64) << 32 | session.to_numpy()


def _members(groups: Groups, owners: pd.Series, rows: pd.DataFrame) -> np.ndarray:
    """For each row, an id in the group of its visitor."""
    key = _keys(rows)
    at = owners.index.get_indexer(pd.Index(_visits(groups, key, rows["session"])))
    key[at >= 0] = owners.to_numpy()[at[at >= 0]]
    return key
