"""The features from which the recommended method predicts labels. No label and no attribute goes into them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.embeddings.embed import Embedding, apply_embedding, fit_embedding
from clickscape.pipeline.behaviour.embeddings.reduction import leading_axes
from clickscape.pipeline.behaviour.embeddings.vocabulary import SAMPLE
from clickscape.pipeline.behaviour.explanations.habits import action_counts, dwell
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.lexicon.places import containing
from clickscape.pipeline.behaviour.outliers.event_arrays import INSTANT
from clickscape.pipeline.behaviour.outliers.score import BLATANT
from clickscape.pipeline.behaviour.sequences.build import build_sequences
from clickscape.pipeline.engine.arrays import dense, hashes, stacked, tally
from clickscape.pipeline.ingest.log.events import TYPES, EventLog
from clickscape.pipeline.progress import silent
from clickscape.pipeline.settings import Settings

COUNT_AXES = 100  # a few labels cannot weigh more, and a fit stays quick
MIX_WEIGHT = 1.5  # the mix of what a visitor does is steadier than the amounts, so it is penalised less
SIGNAL_WEIGHT = 0.75  # less than the score itself, as visitors of one kind differ in which signal is strongest
AUTOMATED_WEIGHT = 3  # a certain robot stands as far from the crowd as a blatant outlier
WAITS = (INSTANT, 0.3, 1, 3, 10, 30, 100)  # seconds: finer than the pause tokens where scripts and people differ
USUAL_WAITS = 2  # everyone starts with this many ordinary waits, so that one or two make no pace


@dataclass(frozen=True, eq=False)
class Features:
    """The classifier's input, with a row for each visitor of the log."""

    vectors: np.ndarray  # the blocks of BatchFeatures, and the outlier and automation scores, scaled and side by side
    occurrences: sparse.csr_array  # true for each of their actions, pages and folders

    def reached_from(self, rows: np.ndarray) -> np.ndarray:
        """Return whether each visitor shares an action or a place with any of `rows`."""
        return self.occurrences @ self.occurrences[rows].sum(axis=0) > 0


@dataclass(frozen=True, eq=False)
class BatchFeatures:
    """Unscaled blocks of features, with a row for each visitor of a batch."""

    mix: np.ndarray  # the recommended model's vector: what they do, whatever the amount
    amounts: np.ndarray  # log counts of their actions and places, reduced by SVD
    style: np.ndarray  # their pace, their shares of each type of event, and how much they repeat
    occurrences: sparse.csr_array  # as in Features


@dataclass(frozen=True, eq=False)
class FeatureExtractor:
    """Turns a batch of events into BatchFeatures, with an embedding and SVD axes fitted on the sample."""

    embedding: Embedding
    known: tuple[int, int]  # how many actions and places the sample has
    axes: np.ndarray  # (actions + places, at most COUNT_AXES) for reducing their counts

    @classmethod
    def fit(cls, sample: EventLog, lexicon: Lexicon) -> "FeatureExtractor":
        order, known = np.argsort(hashes(sample.visitors), kind="stable"), (len(lexicon.actions), len(lexicon.places))
        axes = leading_axes(_counts(sample.of(order[:SAMPLE]), lexicon, known), COUNT_AXES)
        return cls(fit_embedding(build_sequences(sample, Settings()), order, Settings(), silent), known, axes)

    def __call__(self, log: EventLog, lexicon: Lexicon) -> BatchFeatures:
        mix = apply_embedding(self.embedding, build_sequences(log, Settings()), np.arange(len(log.visitors)))
        counts = _counts(log, lexicon, self.known)
        style = np.column_stack([_pace(log), _types(log, lexicon), _repetition(log, lexicon)]).astype(np.float32)
        return BatchFeatures(dense(mix), counts @ self.axes, style, counts.astype(bool))


def visitor_features(
    batches: Sequence[BatchFeatures], habits: pd.DataFrame, scores: pd.DataFrame, automated: np.ndarray
) -> Features:
    """Join the batches' features and scale each block over the whole log.

    `habits` is the table of each visitor's totals, `scores` holds the outlier scores with their signals, and
    `automated` is how likely each is to be a robot.
    """
    blocks = [
        _normalised(stacked([batch.mix for batch in batches])) * MIX_WEIGHT,
        _normalised(stacked([batch.amounts for batch in batches])),
        _normalised(_standardised(np.column_stack([_size(habits), stacked([batch.style for batch in batches])]))),
        _outlier_scores(scores),
        (automated - automated.mean())[:, None] * AUTOMATED_WEIGHT,
    ]
    return Features(np.hstack(blocks, dtype=np.float32), stacked([batch.occurrences for batch in batches]))


def _counts(log: EventLog, lexicon: Lexicon, known: tuple[int, int]) -> sparse.csr_array:
    """Return log(1 + count) of each action and place that the sample has. Shape: (visitors, actions + places)."""
    places = tally(log.owner, lexicon.page_of[log.code], (len(log.visitors), len(lexicon.places)))
    both = action_counts(log, lexicon)[:, : known[0]], (places @ containing(lexicon.places))[:, : known[1]]
    return sparse.hstack(both, format="csr", dtype=np.float32).log1p()


def _normalised(block: np.ndarray) -> np.ndarray:
    """Centre a block and scale it to a mean squared length of 1, so that none wins by its units or its width."""
    centred = block - block.mean(axis=0, dtype=float).astype(block.dtype)
    return centred / (np.sqrt((centred**2).sum(axis=1).mean()) or 1)


def _standardised(columns: np.ndarray) -> np.ndarray:
    """Return the arcsinh of z-scores, so that one extreme measure does not drown the others."""
    spread = np.where(np.ptp(columns, axis=0) > 1e-6, columns.std(axis=0), np.inf)
    return np.arcsinh((columns - columns.mean(axis=0)) / spread)


def _size(habits: pd.DataFrame) -> np.ndarray:
    return np.column_stack([np.log1p(habits[["events", "sessions", "pages", "seconds"]]), habits[["errors", "rage"]]])


def _pace(log: EventLog) -> np.ndarray:
    """Return each visitor's mean and standard deviation of log waits, and their share of waits of each length."""
    waits, size = dwell(log), len(log.visitors)
    owner, logs = log.owner[waits > INSTANT], np.log(waits[waits > INSTANT])
    count = np.bincount(owner, minlength=size) + USUAL_WAITS
    mean = (np.bincount(owner, logs, size) + USUAL_WAITS * logs.sum() / max(len(logs), 1)) / count
    variance = (np.bincount(owner, (logs - mean[owner]) ** 2, size) + USUAL_WAITS) / count
    lengths = np.where(np.append(log.opens_session[1:], True), -1, np.digitize(waits, WAITS))
    return np.column_stack([mean, np.sqrt(variance), _shares(log, lengths, len(WAITS) + 1)])


def _types(log: EventLog, lexicon: Lexicon) -> np.ndarray:
    return _shares(log, pd.Index(TYPES).get_indexer(lexicon.actions["type"])[lexicon.action_of][log.code], len(TYPES))


def _repetition(log: EventLog, lexicon: Lexicon) -> np.ndarray:
    """Return the shares of each visitor's events that are new to them, their commonest, and the same as the last."""
    actions = action_counts(log, lexicon)
    again = (np.diff(lexicon.action_of[log.code], prepend=-1) == 0) & ~log.opens_session
    counts = np.column_stack([np.diff(actions.indptr), actions.max(axis=1).toarray()])
    return np.column_stack([counts / np.maximum(log.lengths, 1)[:, None], _shares(log, np.where(again, 0, -1), 1)])


def _outlier_scores(scores: pd.DataFrame) -> np.ndarray:
    """Return each outlier's score, and again in the column of its signal. Lower scores are mostly noise, and count 0.

    A brief odd stretch hardly moves the totals of a long visit, but five examples must find it.
    """
    score = (scores["score"].clip(upper=BLATANT) * scores["odd"]).to_numpy()[:, None]
    return np.hstack([score, SIGNAL_WEIGHT * score * pd.get_dummies(scores["signal"]).to_numpy()])


def _shares(log: EventLog, kind: np.ndarray, kinds: int) -> np.ndarray:
    """Return the square root of each kind's share of a visitor's events. Kind -1 is left out."""
    counts = tally(log.owner, kind, (len(log.visitors), kinds)).toarray()
    return np.sqrt(counts / np.maximum(log.lengths, 1)[:, None])
