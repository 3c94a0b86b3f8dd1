"""The results of new events under a fitted analysis."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.visitors import leaves_out_robots, with_fleets, with_results
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.behaviour.clusters.assigning import Boundaries
from clickscape.pipeline.behaviour.clusters.maps import placed_among
from clickscape.pipeline.behaviour.embeddings.embed import apply_embedding
from clickscape.pipeline.behaviour.embeddings.vocabulary import SAMPLE
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.outliers.score import ranked_among, score_batch
from clickscape.pipeline.behaviour.outliers.stages import outlier_model
from clickscape.pipeline.behaviour.robots.score import SURE
from clickscape.pipeline.engine.arrays import Vectors
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.wording import counted


def score_events(context: Context, events: pd.DataFrame, columns: Mapping[str, str] | None) -> pd.DataFrame:
    """The columns of `Analysis.visitors` for the visitors of `events`, each taken as new."""
    run, read = context.run, read_events(events, columns, attributes=())
    for skip in read.skipped.itertuples():
        raise InputError(f"{counted(skip.rows, 'event')} cannot be scored: {skip.reason} (as in {skip.example}).")
    log, model = read.whole, run[outlier_model]
    scores = ranked_among(score_batch(model.norms, *run[stages.lexicon_extender](log), explain_all=True), model.scores)
    sequences, rows = run[stages.tokeniser](log)
    scores = scores.join(with_fleets(context, run[stages.automation].norms.score(read), run[stages.fleets].assign(log)))
    if leaves_out_robots(context):
        rows = rows[scores["automated"].to_numpy()[rows] < SURE]
    about = pd.DataFrame({"visitor": log.visitors, "events": log.lengths})
    placed = _placed(run, apply_embedding(run[stages.embedding], sequences, rows))
    left = run[stages.event_filter].lengths(log)
    return context.shown(tables.VISITORS, with_results(context, about, scores, left, rows, *placed))


def _placed(run: LogRun, new: Vectors) -> tuple[np.ndarray, np.ndarray]:
    """Clusters and coordinates, from those of the visitors whom the clusters were fitted on."""
    known = run[stages.sample_order][:SAMPLE]
    vectors = run[stages.vectors][known]
    if model := stages.model_in_force(run):
        boundaries = model.boundaries
    else:
        fit = partial(Boundaries.fit, vectors, run[stages.clusters][known], run[stages.k], run.settings.algorithm)
        boundaries = run.remembered(stages.clusters, "boundaries", fit)
    return boundaries.assign(new), placed_among(new, vectors, run[stages.chosen_map(run)][known])
