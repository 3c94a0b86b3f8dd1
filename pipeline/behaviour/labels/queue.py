"""The visitors most worth labelling next."""

import numpy as np

from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.labels.candidates import candidates
from clickscape.pipeline.behaviour.labels.known import UNKNOWN
from clickscape.pipeline.behaviour.labels.methods import features
from clickscape.pipeline.behaviour.labels.prediction import Prediction

SHORTLIST = 8  # doubtful visitors for each place in the queue, so that there is variety to choose from


def worth_labelling(run: LogRun, found: Prediction, count: int) -> np.ndarray:
    """Rows of the log: those at a picked label's cut, or else the closest calls that differ most from each other.

    Brief visitors are left out of the close calls, as there is too little for a person to judge.
    """
    rows = run[candidates]
    if found.picked:
        number = max(found.picked, key=found.examples.item)
        start = max(found.cut(number) - count // 2, 0)
        return found.ranking(number)[start : start + count]
    rows = rows[found.known[rows] == UNKNOWN]
    ranked = np.sort(found.chances[rows], axis=1)
    doubtful = rows[np.argsort(ranked[:, -1] - ranked[:, -2], kind="stable")[: count * SHORTLIST]]
    return doubtful[_far_apart(run[features].vectors[doubtful], count)]


def _far_apart(points: np.ndarray, count: int) -> list[int]:
    """The first point, and then always the one farthest from those taken."""
    taken, gaps = [], np.full(len(points), np.inf)
    for _ in range(min(count, len(points))):
        taken.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, np.linalg.norm(points - points[taken[-1]], axis=1))
        gaps[taken[-1]] = -1
    return taken
