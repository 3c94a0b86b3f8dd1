"""A group's deny list, from what each client of a server did."""

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.groups import Group
from clickscape.pipeline.analysis.visitors import client_table
from clickscape.pipeline.behaviour.stages import is_automated, templates
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.servers.deny_list import DenyList

CRON = r"/wp-cron\.php\?doing_wp_cron"  # which a WordPress site asks of itself
SCANNING_SHARE = 0.5  # of a client's requests fail or post something, which no search crawler's do
FEWEST_SCANS = 3  # a crawler may come once, for a page that is gone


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
    return DenyList.of(clients.assign(chosen=chosen, automated=run[is_automated]))


def _conduct(batch: EventLog) -> pd.DataFrame:
    """Whether each visitor is `scanning`, and whether they are the site's `own` server."""
    catalog = batch.catalog

    def count(flags: pd.Series) -> np.ndarray:
        return np.bincount(batch.owner, flags.to_numpy(bool)[batch.code], len(batch.visitors))

    scans = count((catalog["type"] == "error") | (catalog["method"] == "POST"))
    scanning = (scans >= FEWEST_SCANS) & (scans > SCANNING_SHARE * batch.lengths)
    return pd.DataFrame({"scanning": scanning, "own": count(catalog["url"].str.contains(CRON)) > 0})
