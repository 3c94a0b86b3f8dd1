"""The visitors that models are compared on."""

import hashlib
from dataclasses import replace

import numpy as np

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.labels.known import check_classes, numbered
from clickscape.pipeline.progress import silent
from clickscape.pipeline.run import Run, stage
from clickscape.pipeline.sources.log import Reading
from clickscape.pipeline.stages import audience, events

SAMPLE = 5000  # about the paper's size; two dozen models are fitted, six of them neural
FOLDS = 5


@stage(events, audience, settings="labels")
def sample_rows(run: Run) -> np.ndarray:
    """Rows of the log: the labelled first, and others to fill up."""
    rows = run[audience].rows[run[audience].draw]
    unlabelled = numbered(run.settings.labels, run.log)[1][rows] < 0
    return np.sort(rows[np.argsort(unlabelled, kind="stable")[:SAMPLE]])


def sample_run(run: Run) -> Run:
    """A run on the sample alone. Its events are filtered already, and all its visitors are its audience."""
    log = run[events].of(run[sample_rows])
    reading = Reading(log, run.reading.skipped)
    settings = replace(
        run.settings, include="", exclude="", ignored=(), renamed=(), session_minutes=None, min_events=1, without=()
    )
    return replace(
        run,
        dataset=run.key(events) + hashlib.sha256(run[sample_rows].tobytes()).hexdigest(),
        read=lambda: reading,
        settings=settings,
        notes=None,
        report=silent,
    )


def scored_classes(run: Run) -> np.ndarray:
    """Each visitor's class, or -1. A class too small to stand in every fold counts as unknown."""
    check_classes(run.settings.labels.values)
    known = numbered(run.settings.labels, run.log)[1]
    kept = np.flatnonzero(np.bincount(known[known >= 0]) >= FOLDS)
    if len(kept) < 2:
        raise InputError(f"Scoring models takes two labels or more, each on at least {FOLDS} clustered visitors.")
    return np.where(np.isin(known, kept), np.searchsorted(kept, known), -1)
