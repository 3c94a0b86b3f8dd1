"""Each label set against the crowd: these five are bots, so who else is, and where does the likeness end?

This is positive-unlabelled (PU) learning. A random sample of the unlabelled stands in for the missing negatives.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtr

from clickscape.pipeline.behaviour.labels.known import UNKNOWN

PSEUDO_NEGATIVES = 2000  # unlabelled visitors in one fit: enough to hold other kinds of odd visitor too
MOST_EXAMPLES = 1000  # of either side in one fit; more hardly change it
INVERSE_PENALTY = 5  # for sides that each weigh 1 in all; strong, as five examples cannot say which features matter
CORRECTION_WEIGHT = 0.03  # of a known negative, where the crowd weighs 1: enough to push those like them down
SIGNIFICANT = 2  # standard errors by which hidden examples must beat the crowd
CONSISTENT = 0.6  # or else all of them must score this much: a label that half the log has scores only 1
CLOSE_COPY = 0.8  # of an only example's own score: all that is taken for a match
USUAL_SPREAD, SPREAD_WEIGHT = (
    0.25,
    3,
)  # of a label's scores, as a share of their mean, and how many examples it is worth
CUTS = (0.5, 3)  # spreads below the hidden examples' mean: between these, most of a label's visitors are found
PROBIT = 1.7  # makes the logistic curve follow the normal one


@dataclass(frozen=True, eq=False)
class Likeness:
    """How like one label's examples each visitor of the log is."""

    scores: np.ndarray  # in standard deviations above the crowd; an example's was made without their label
    cut: float  # the least score that is taken for a match
    spread: float  # of the examples' scores
    stands_out: bool  # whether hidden examples scored above the crowd

    @classmethod
    def of(cls, scores: np.ndarray, hidden: np.ndarray, own: float) -> "Likeness":
        """Set the cut by the scores of the `hidden` examples. `own` is the best example's score when none is hidden."""
        hidden = hidden[np.isfinite(hidden)]
        if not len(hidden) or (hidden.mean() * np.sqrt(len(hidden)) < SIGNIFICANT and hidden.min() < CONSISTENT):
            cut = own if len(hidden) else CLOSE_COPY * own
            return cls(scores, cut if cut > 0 else np.inf, USUAL_SPREAD * max(own, 1), False)
        mean, prior = hidden.mean(), SPREAD_WEIGHT * (USUAL_SPREAD * hidden.mean()) ** 2
        spread = float(np.sqrt((hidden.var() * len(hidden) + prior) / (len(hidden) - 1 + SPREAD_WEIGHT)))
        return cls(scores, _best_cut(scores, mean, spread), spread, True)

    @property
    def matches(self) -> np.ndarray:
        return self.scores >= self.cut

    @property
    def chances(self) -> np.ndarray:
        """A rough probability of the label, which is a half at the cut."""
        return expit(PROBIT * (self.scores - self.cut) / self.spread)


def likeness(vectors: np.ndarray, sides: np.ndarray, folds: np.ndarray, reached: np.ndarray) -> Likeness:
    """Score everyone by a logistic regression of a label's examples against the crowd.

    `sides` is 1 for an example, 0 for a visitor who is known to be something else, and UNKNOWN for the crowd.
    Only those who are `reached` have a finite score.
    """
    order = np.random.default_rng(0).permutation(len(sides))
    examples, others, crowd = (order[sides[order] == side] for side in (1, 0, UNKNOWN))
    crowd, everyone = crowd[:PSEUDO_NEGATIVES], vectors[order[:PSEUDO_NEGATIVES]]

    def scored(shown: np.ndarray, rows: np.ndarray | slice) -> np.ndarray:
        axis = _axis(vectors, examples[shown[examples]][:MOST_EXAMPLES], others[shown[others]][:MOST_EXAMPLES], crowd)
        usual = everyone @ axis
        return (vectors[rows] @ axis - usual.mean()) / (usual.std() or 1)

    scores = scored(np.ones(len(sides), bool), slice(None))
    own = float(scores[examples].max())
    for fold in range(folds.max() + 1):
        scores[folds == fold] = scored(folds != fold, folds == fold)
    scores[~reached] = -np.inf
    return Likeness.of(scores, scores[(sides == 1) & (folds >= 0)], own)


def _axis(vectors: np.ndarray, examples: np.ndarray, others: np.ndarray, crowd: np.ndarray) -> np.ndarray:
    """Return the direction that leads from the crowd and the others to the examples."""
    from sklearn.linear_model import LogisticRegression

    if not len(others) + len(crowd):
        return np.zeros(vectors.shape[1], np.float32)
    sizes = np.array([len(examples), len(others), len(crowd)])
    totals = np.array([1, min(CORRECTION_WEIGHT * len(others), 1), 1])
    model = LogisticRegression(C=INVERSE_PENALTY, tol=1e-3)
    weights = np.repeat(totals / np.maximum(sizes, 1), sizes)
    return model.fit(vectors[np.r_[examples, others, crowd]], np.repeat([1, 0, 0], sizes), weights).coef_[0]


def _best_cut(scores: np.ndarray, mean: float, spread: float) -> float:
    """Return the cut with the highest recall² / matches, which stands in for the F-score without negatives.

    Recall is read from a normal curve over the hidden examples' scores. A cut lies midway between two scores.
    """
    highest, lowest = (mean - spreads * spread for spreads in CUTS)
    levels, counts = np.unique(scores[scores >= lowest], return_counts=True)
    cuts = np.minimum((levels + np.r_[lowest, levels[:-1]]) / 2, highest)
    return float(cuts[np.argmax(ndtr((mean - cuts) / spread) ** 2 / np.cumsum(counts[::-1])[::-1])])
