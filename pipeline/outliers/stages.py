"""The stages that score outliers."""

import pandas as pd

from clickscape.pipeline.outliers.distance import score_by_distance
from clickscape.pipeline.outliers.score import score_visitors
from clickscape.pipeline.run import Run, stage
from clickscape.pipeline.settings import RECOMMENDED
from clickscape.pipeline.stages import audience, clusters, events, lexicon, vectors


@stage(events, lexicon, step="Looking for odd visitors")
def signals(run: Run) -> pd.DataFrame:
    return score_visitors(run[events], run[lexicon])


@stage(signals, vectors, clusters, audience, settings="outlier_score")
def outliers(run: Run) -> pd.DataFrame:
    """The chosen score for every visitor of the log: see score_visitors. Those set aside have no distance."""
    if run.settings.outlier_score == RECOMMENDED:
        return run[signals]
    table = score_by_distance(run[vectors], run[clusters]).set_axis(run[audience].rows).reindex(run.log.visitors.index)
    blanks = {"odd": False, "signal": "", "reason": "", "start": 0, "stop": 0}
    return table.fillna(blanks).astype({"odd": bool, "start": int, "stop": int})
