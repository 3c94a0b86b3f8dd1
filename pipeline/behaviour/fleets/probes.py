"""Clients of a server that do little but try the same paths: for a way in, or for files that are not there."""

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.sequences.schemes import recommended
from clickscape.pipeline.engine.arrays import hashes, tally
from clickscape.pipeline.ingest.log.events import EventLog

FEWEST = 10  # clients
MOSTLY = 0.5  # of a client's requests, and of the clients that ask for a path
MISSING = 3  # distinct paths that are not found, with no link to them; a person may have a dead bookmark or two
LOGINS = r"/(wp-login|xmlrpc)\.php"  # that passwords are guessed at; they answer a wrong one with 200
# Logins, consoles and secrets that scanners try on any site, whatever it runs
TARGETS = (
    rf"{LOGINS}|/(wp-config|phpinfo|setup-config|eval-stdin|shell|adminer)\.php|/(phpmyadmin|pma|myadmin)\b"
    r"|/\.(env|git|svn|aws|ssh)\b|/(administrator|cgi-bin|actuator|boaform|hnap1|manager/html|fckeditor)\b"
)
# What well-behaved programs ask of any site, and WordPress's own service
CUSTOMARY = r"/(robots|ads|app-ads|humans|security|llms)\.txt|/sitemap|/\.well-known/|/favicon|/apple-|for=jetpack"


def requests(log: EventLog) -> pd.DataFrame:
    """A row for each client and each path that it may have probed: visitor, target (a hash), and whether it `probes`.

    A try is a request for one of the `TARGETS` that fails, a POST to one of the `LOGINS` that is not redirected, or one
    of several for missing pages without a referrer. A client probes if it tries, does little else and never logs in.
    """
    catalog = log.catalog
    if not (catalog["method"] != "").any():
        return pd.DataFrame({"visitor": np.empty(0, int), "target": np.empty(0, np.uint64), "probes": False})
    page_of, pages = recommended(log).numbered("page")
    target = np.append(hashes(pages.str.replace(r"^[^/]*|\?.*", "", regex=True)), np.uint64(0))[page_of]
    login, known, customary = (
        np.append(pages.str.count(each) > 0, False)[page_of] for each in (LOGINS, TARGETS, CUSTOMARY)
    )
    known &= ~customary
    status, posted = catalog["status"], known & (catalog["method"] == "POST").to_numpy()
    logged_in = posted & status.isin(["302", "303"]).to_numpy()
    unreferred = catalog["referrer"].isin(["", "-"]).to_numpy()
    blind = (status == "404").to_numpy() & unreferred & ~customary
    tried = (known & status.str.startswith("4").to_numpy()) | (login & posted & ~status.str.startswith("3").to_numpy())
    at = np.flatnonzero(np.isin(target, target[tried | blind])[log.code])
    code = log.code[at]
    asked = pd.DataFrame({"visitor": log.owner[at], "target": target[code], "tried": tried[code], "blind": blind[code]})
    asked = asked.groupby(["visitor", "target"], as_index=False, sort=False).any()
    visitor, size = asked["visitor"].to_numpy(), len(log.visitors)

    def total(which: np.ndarray) -> np.ndarray:
        return np.bincount(log.owner, which[log.code], size)

    # A crawler that reads robots.txt is after pages that once were there.
    scans = (np.bincount(visitor, asked["blind"], size) >= MISSING) & (total(customary) == 0)
    if unreferred.all():  # a page's own broken requests cannot then be told from a scan
        scans &= total(status.str.startswith("2").to_numpy()) == 0
    suspect = total(known) + scans * total(blind & ~known)
    mostly = (suspect > MOSTLY * total(~customary)) & (total(logged_in) == 0)
    probes = mostly[visitor] & (asked["tried"] | (asked["blind"] & scans[visitor]))
    tries = asked["tried"] | asked["blind"]
    return asked[["visitor", "target"]].assign(probes=probes)[tries | ~mostly[visitor]]


def probed(asked: pd.DataFrame) -> pd.DataFrame:
    """The targets of the log's `requests` that have fleets, most probed first: target, others (clients) and fleet.

    A target's fleet is its own row, unless most of those who probe it are in the fleet of an earlier one.
    """
    clients = asked.groupby("target")["probes"].agg(["sum", "size"]).sort_values("sum", ascending=False, kind="stable")
    clients = clients[(clients["sum"] >= FEWEST) & (clients["sum"] > MOSTLY * clients["size"])]
    probing = asked[asked["probes"] & asked["target"].isin(clients.index)]
    first = first_targets(probing, clients.index.to_numpy())[probing["visitor"]].to_numpy()
    shared = tally(clients.index.get_indexer(pd.Index(probing["target"])), first, (len(clients), len(clients)))
    fleet = np.arange(len(clients))
    for row in range(len(fleet)):
        cells = slice(*shared.indptr[row : row + 2])
        votes = np.bincount(fleet[shared.indices[cells]], shared.data[cells], row + 1)
        fleet[row] = row if votes[row] > MOSTLY * votes.sum() else votes[:row].argmax()
    others = (clients["size"] - clients["sum"]).to_numpy()
    return pd.DataFrame({"target": clients.index, "others": others, "fleet": fleet})


def first_targets(asked: pd.DataFrame, targets: np.ndarray) -> pd.Series:
    """By visitor, the position of the first of the `targets` that each probes, so that one scan is one fleet."""
    position = pd.Series(pd.Index(targets).get_indexer(pd.Index(asked["target"])), asked["visitor"])
    return position[asked["probes"].to_numpy() & (position >= 0).to_numpy()].groupby(level=0).min()
