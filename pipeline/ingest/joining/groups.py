"""Put ids into groups, one for each visitor, by the links between them.

A link leads from an id to a more lasting one. Its kinds, the strongest first:

- `person`: to the vendor's own number for the visitor
- `stated`: from the earlier id in an identify or alias event
- `seen`: from an anonymous id to an account in the same row
- `device`: from an anonymous id to its device's
- `login`, `session`: from a session's id to an account or an anonymous id that it has

An id follows only its strongest kind of link, and only if all of these lead to one visitor. So a device on which two
users log in joins neither.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.ingest.columns import ids

KINDS = ("person", "stated", "seen", "device", "login", "session")
PERSON, STATED, SEEN, DEVICE, LOGIN, SESSION = range(len(KINDS))
TIMESTAMP = r"session 1\d{9}(?:\d{3})?"  # a session named by its start, which two visitors can share
SMALL_NUMBER = r"session \d{1,5}"  # may be a counter, in a log that is too small to show it


@dataclass(frozen=True, eq=False)
class Groups:
    """Ids are numbered by their place in `texts`. `links` has the columns id, to and kind, as numbers."""

    texts: pd.Series
    links: pd.DataFrame

    @cached_property
    def group(self) -> np.ndarray:
        """Each id's group."""
        group = _united(np.arange(len(self.texts)), self._of(PERSON))
        settled = np.zeros(len(self.texts), bool)
        for kind in (STATED, SEEN, DEVICE):
            links = self._of(kind)
            group = _united(group, _unanimous(links[~settled[links["id"]]], group))
            settled[links["id"]] = True
        sessions = self._unique_sessions(group)
        logins = self._logins(sessions, group)
        group = _united(group, _unanimous(logins[~settled[logins["id"]]], group))
        return _united(group, _unanimous(sessions, group))

    @cached_property
    def is_account(self) -> np.ndarray:
        return self._among(self._of(STATED, SEEN, LOGIN)["to"])

    @cached_property
    def heads(self) -> np.ndarray:
        """For each group, its most lasting id: an account if it has one, and never a person's number."""
        links = self.links[(self.links["kind"] != PERSON) & (self.links["id"] != self.links["to"])]
        ranks = self._among(links["id"]), ~self.is_account, self._among(self._of(PERSON)["to"])
        order = np.lexsort((self.texts.rank(method="first").to_numpy(), *ranks, self.group))
        return order[np.diff(self.group[order], prepend=-1) != 0]

    def names(self, name: np.ndarray, member: np.ndarray) -> np.ndarray:
        """The id that each group goes by, given that rows known as `name[i]` belong with the id `member[i]`.

        A group whose rows all have one name keeps it, unless it shares that name with another group.
        """
        pairs = pd.DataFrame({"name": name, "group": self.group[member]}).drop_duplicates()
        own = ~pairs["name"].duplicated(keep=False) | (self.group[pairs["name"]] == pairs["group"])
        kept = pairs[own & ~pairs["group"].duplicated(keep=False)]
        names = self.heads.copy()
        names[kept["group"]] = kept["name"]
        return names

    def _of(self, *kinds: int) -> pd.DataFrame:
        return self.links[self.links["kind"].isin(kinds)]

    def _among(self, some: pd.Series) -> np.ndarray:
        return np.bincount(some, minlength=len(self.texts)) > 0

    def _unique_sessions(self, group: np.ndarray) -> pd.DataFrame:
        """The links of the sessions whose ids are neither timestamps nor counters."""
        links = self._of(LOGIN, SESSION)
        texts = self.texts.take(links["id"]).reset_index(drop=True)
        distinct = ~links.assign(to=group[links["to"]]).duplicated().to_numpy()
        counters = any(  # a session may well have one id of each kind
            ids.are_counters(texts[distinct & (links["kind"] == kind).to_numpy()].str.removeprefix("session "))
            for kind in (LOGIN, SESSION)
        )
        return links[~texts.str.fullmatch(r"session \d+" if counters else TIMESTAMP).to_numpy()]

    def _logins(self, sessions: pd.DataFrame, group: np.ndarray) -> pd.DataFrame:
        """Links from the one anonymous id of a session to its accounts."""
        logged_in = self.is_account[sessions["to"]]
        anonymous = _unanimous(sessions[~logged_in], group)
        links = anonymous.merge(sessions[logged_in], on="id")
        links = links[~self.texts.take(links["id"]).str.fullmatch(SMALL_NUMBER).to_numpy()]
        return pd.DataFrame({"id": links["to_x"], "to": links["to_y"]})


def _unanimous(links: pd.DataFrame, group: np.ndarray) -> pd.DataFrame:
    """The links of the ids whose links all lead to one group."""
    targets = pd.Series(group[links["to"]]).groupby(links["id"].to_numpy())
    return links[(targets.transform("min") == targets.transform("max")).to_numpy()]


def _united(group: np.ndarray, links: pd.DataFrame) -> np.ndarray:
    if links.empty:
        return group
    from scipy.sparse.csgraph import connected_components  # slow to load, and many logs have no links

    ends, count = (group[links["id"]], group[links["to"]]), group.max() + 1
    graph = sparse.coo_array((np.ones(len(links), bool), ends), (count, count))
    return connected_components(graph, directed=False)[1][group]
