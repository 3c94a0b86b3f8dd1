"""Runs and lexicons of tiny logs."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import Analysis, open_log
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.behaviour.lexicon.build import build_lexicon
from clickscape.pipeline.behaviour.outliers.score import fit_norms, ranked
from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.engine.run import Run
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.privacy.quotes import unquoted
from clickscape.pipeline.settings import Settings
from tests.pipeline.ingest.reading import read_columns
from tests.pipeline.logs import random_paths, visits


def run_of(events, **settings):
    return changed(Run("frame", partial(read_events, events), Settings(projection="pca", min_events=1)), **settings)


def changed(run, **changes):
    """The run with other settings, or with other inputs under their names."""
    inputs = {name: changes.pop(name) for name in ("ignored", "renamed", "without", "labels") if name in changes}
    return replace(
        run, settings=Settings(**vars(run.settings) | {"scheme": None} | changes), inputs=run.inputs | inputs
    )


def batched_run_of(events, count, **settings):
    """The same in `count` batches."""
    reading = read_events(events)
    log = reading.whole
    parts = np.array_split(np.argsort(hashes(log.visitors)), count)
    batched = BatchedLog.holding([log.of(np.sort(rows)).compact() for rows in parts])
    return replace(run_of(events, **settings), read=lambda: batched)


def analysed(run, workspace=None):
    return Analysis(Context(run, workspace))


def analysis_of(events, **settings):
    return analysed(run_of(events, **settings))


def opener(folder, events):
    """A function that opens the workspace anew, as a restart does, and gives an analysis of these events."""
    events.to_csv(folder / "events.csv", index=False)
    return partial(open_log, folder / "events.csv", workspace=folder / "workspace", projection="pca")


def worded(events):
    log = read_events(events).whole
    return log, build_lexicon(log)


def score_visitors(log, lexicon):
    return readable(ranked(fit_norms(log, lexicon)[1]))


def readable(scores):
    return scores.assign(reason=unquoted(scores["reason"]))


def one_visitor(**columns):
    log = read_columns(**columns).whole
    return log, build_lexicon(log)


def three_kinds():
    """60 visitors of the pages a to f, 40 of m to r, and 25 of u to z."""
    return visits(*random_paths(60), *random_paths(40, "mnopqr"), *random_paths(25, "uvwxyz"), gap=5)


def wordy_kinds():
    """The same with 100 pages to a kind: gensim skips most uses of a word that is not rare."""
    pages = ([kind + first + second for first in "ghjkmopquv" for second in "ghjkmopquv"] for kind in "amu")
    return visits(
        *(path for count, own in zip((60, 40, 25), pages, strict=True) for path in random_paths(count, own, 200))
    )


def rows_of(table: pd.DataFrame, *columns):
    return list(table[list(columns)].itertuples(index=False, name=None))
