"""A group's deny list, from what each client of a server did."""

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.groups import Group
from clickscape.pipeline.analysis.visitors import client_table
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.robots.score import LIKELY
from clickscape.pipeline.behaviour.stages import automation, fleets, is_automated, templates
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.servers.deny_list import DenyList

CRON = r"/wp-cron\.php\?doing_wp_cron"  # which a WordPress site asks of itself
SCANNING_SHARE = 0.5  # of a client's requests fail or post something, which no search crawler's do
FEWEST_SCANS = 3  # a crawler may come once, for a page that is gone
BY_CHANCE = 0.05  # people who are expected on a script's path: one list in twenty would block somebody


def deny_list(context: Context, group: Group) -> DenyList:
    """It also covers those who would belong to the group if they were clustered."""
    context.refuse_if_redacted()
    run = context.run
    if run.log.clients.empty:
        raise InputError("A deny list needs a server’s log, which has its visitors’ addresses.")
    conduct = run.remembered(templates, "conduct", lambda: pd.concat(run.each_batch(_conduct), ignore_index=True))
    chosen = np.zeros(len(conduct), bool)
    chosen[group.rows] = chosen[group.left_out] = True
    clients = client_table(context)[["address", "agent"]].join(conduct)
    return DenyList.of(clients.assign(chosen=chosen, automated=run[is_automated], doubt=_in_doubt(run)))


def _in_doubt(run: LogRun) -> np.ndarray:
    """Whether each visitor acts like a browser, and may be in a fleet only by taking its path.

    That is so where chance sends people down the path, or where the fleet's other members do not act like browsers.
    """
    found, browser = run[fleets], run[automation].scores["automated"].to_numpy() <= LIKELY
    table, rows = found.table, np.flatnonzero(found.of >= 0)
    browsers = np.bincount(found.of[rows], browser[rows], len(table))
    mixed = (table["kind"] == "replay") & ((table["expected"] >= BY_CHANCE) | (browsers < table["visitors"] / 2))
    return np.append(mixed, False)[found.of] & browser


def _conduct(batch: EventLog) -> pd.DataFrame:
    """Whether each visitor is `scanning`, and whether they are the site's `own` server."""
    catalog = batch.catalog

    def count(flags: pd.Series) -> np.ndarray:
        return np.bincount(batch.owner, flags.to_numpy(bool)[batch.code], len(batch.visitors))

    scans = count((catalog["type"] == "error") | (catalog["method"] == "POST"))
    scanning = (scans >= FEWEST_SCANS) & (scans > SCANNING_SHARE * batch.lengths)
    return pd.DataFrame({"scanning": scanning, "own": count(catalog["url"].str.contains(CRON)) > 0})
