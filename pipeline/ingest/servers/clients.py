"""What a server's log tells of its visitors besides their events: who they are, and what else they asked for."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.servers.addresses import proxy_notices
from clickscape.pipeline.ingest.servers.fetches import totals, without_copies

PROXY = "proxy"  # the kind of notice


def key_of(visitors: pd.Series) -> np.ndarray:
    """Return the ids of a server's visitors as the numbers that they spell, which take less room."""
    return np.frombuffer(bytes.fromhex("".join(visitors.tolist())), ">u8").astype(np.uint64)


def has_hashed_ids(log: BatchedLog) -> bool:
    """Whether any id is a hash of an address and an agent. A dataset of format 1 or 2 has such ids, but no clients."""
    return len(log.clients) > 0 or ("crawler" in log.attributes and log.visitors.str.fullmatch("[0-9a-f]{16}").any())


def with_clients(log: BatchedLog, parts: Sequence[Mapping[str, pd.DataFrame]]) -> BatchedLog:
    """Give a log the `clients` and `fetches` of the files or logs that it was made of, and its notices on proxies."""
    parts = [part for part in parts if len(part.get("clients", ()))]
    if not parts:
        return log
    fetches = without_copies([part["fetches"] for part in parts])
    clients = pd.concat([part["clients"][["visitor", "address", "agent", "crawler"]] for part in parts])
    clients = clients.drop_duplicates("visitor")
    clients = clients[pd.Index(log.visitors).get_indexer(clients["visitor"]) >= 0].reset_index(drop=True)
    counts = totals(fetches, key_of(clients["visitor"]))
    notices = pd.DataFrame({"kind": PROXY, "text": proxy_notices(clients)}, dtype="str")
    others = log.notices[log.notices["kind"] != PROXY]
    return log.having(
        clients=clients.join(counts), fetches=fetches, notices=pd.concat([others, notices], ignore_index=True)
    )
