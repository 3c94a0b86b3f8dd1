"""The visitors that models are compared on."""

import hashlib
from dataclasses import replace

import numpy as np

from clickscape.pipeline.behaviour.inputs import LogRun, known_labels
from clickscape.pipeline.behaviour.labels.candidates import candidates
from clickscape.pipeline.behaviour.labels.known import check_classes, numbered
from clickscape.pipeline.behaviour.stages import cohort, event_filter
from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.engine.run import THREADS
from clickscape.pipeline.engine.stage import stage
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.progress import silent

SAMPLE = 5000  # about the paper's size; two dozen models are fitted, six of them neural
FOLDS = 5


@stage(event_filter, cohort, candidates, known_labels)
def sample_rows(run: LogRun) -> np.ndarray:
    """Rows of the log: the labelled first, clustered or not, and members of the cohort to fill up."""
    known, members = numbered(run[known_labels], run.log)[1] >= 0, run[cohort].rows[run[cohort].order]
    labelled = run[candidates][known[run[candidates]]]
    labelled = labelled[np.argsort(hashes(run.log.visitors.iloc[labelled]), kind="stable")]
    return np.sort(np.r_[labelled, members[~known[members]]][:SAMPLE])


def sample_run(run: LogRun) -> LogRun:
    """A run on the sample alone. Its events are filtered already, and all its visitors are its cohort."""

    def read() -> BatchedLog:
        return BatchedLog.holding([run[event_filter](run.log.of(run[sample_rows]))])

    settings = replace(run.settings, include="", exclude="", session_minutes=None, min_events=1)
    settings = replace(settings, keep_tracker_events=True, keep_automated=True)
    return replace(
        run,
        log_id=run.key(event_filter) + hashlib.sha256(run[sample_rows].tobytes()).hexdigest(),
        read=read,
        settings=settings,
        inputs={known_labels.name: run[known_labels]},
        report=silent,
        executor=THREADS,
    )


def scored_classes(run: LogRun) -> np.ndarray:
    """Each visitor's class, or -1. A class too small to stand in every fold counts as unknown."""
    check_classes(run[known_labels].values)
    known = numbered(run[known_labels], run.log)[1]
    kept = np.flatnonzero(np.bincount(known[known >= 0]) >= FOLDS)
    if len(kept) < 2:
        raise InputError(
            f"Scoring models takes two labels or more, each on at least {FOLDS} visitors who are not brief."
        )
    return np.where(np.isin(known, kept), np.searchsorted(kept, known), -1)
