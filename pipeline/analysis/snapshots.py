"""Between today's clustered visitors and the snapshots that the workspace keeps of earlier ones."""

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.behaviour.stages import cohort
from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.workspace.folder import dataset_id
from clickscape.pipeline.workspace.snapshots import Snapshot, Snapshots


def snapshots(context: Context) -> Snapshots:
    return context.needed_workspace().snapshots(context.run[dataset_id])


def snapshot_of(context: Context, parts: np.ndarray) -> Snapshot:
    """`parts` has one for each clustered visitor."""
    return Snapshot(_hashes(context).to_numpy(), parts)


def members_now(context: Context, then: Snapshot) -> np.ndarray:
    """For each visitor of a snapshot, their position among today's clustered visitors, or -1. Two may now be one."""

    def make() -> np.ndarray:
        joined = context.run.log.joined_ids
        at = pd.Index(hashes(joined["id"])).get_indexer(pd.Index(then.hashes))
        now = then.hashes.copy()
        now[at >= 0] = hashes(joined["visitor"].iloc[at[at >= 0]])
        return _hashes(context).get_indexer(pd.Index(now))

    return context.run.remembered(cohort, f"roster {then.roster}", make)


def _hashes(context: Context) -> pd.Index:
    run = context.run
    return run.remembered(cohort, "hashes", lambda: pd.Index(hashes(run.log.visitors.iloc[run[cohort].rows])))
