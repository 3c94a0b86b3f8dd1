"""What the recommended method knows of each visitor. No label and no attribute goes into it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.arrays import dense, hashes, tally
from clickscape.pipeline.embeddings.embed import SAMPLE, embed
from clickscape.pipeline.embeddings.reduction import leading_axes
from clickscape.pipeline.explanations.habits import dwell
from clickscape.pipeline.lexicon.build import Lexicon
from clickscape.pipeline.lexicon.places import containing
from clickscape.pipeline.outliers.score import BLATANT
from clickscape.pipeline.outliers.trail import INSTANT
from clickscape.pipeline.progress import Progress
from clickscape.pipeline.sequences.build import build_sequences
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.sources.log import EventLog

COUNT_AXES = 100  # a few labels cannot weigh more, and a fit stays quick
MIX_WEIGHT = 1.5  # the mix of what a visitor does is steadier than the amounts, so it is penalised less
ODDITY_WEIGHT = 1.5  # a brief odd stretch hardly moves the totals of a long visit, but five examples must find it
WAITS = (INSTANT, 0.3, 1, 3, 10, 30, 100)  # seconds: finer than the pause tokens where scripts and people differ
USUAL_WAITS = 2  # everyone starts with this many ordinary waits, so that one or two make no pace


@dataclass(frozen=True, eq=False)
class Features:
    """A row for each visitor of the log."""

    vectors: np.ndarray  # the mix of what they do, how much of it, in what manner, and what is odd in it
    did: sparse.csr_array  # 1 for each of their actions, pages and folders


def visitor_features(
    log: EventLog, lexicon: Lexicon, habits: pd.DataFrame, scores: pd.DataFrame, progress: Progress
) -> Features:
    """`habits` is a habit table, and `scores` the outlier scores with their signals."""
    size, draw = len(log.visitors), np.argsort(hashes(log.visitors), kind="stable")
    actions = tally(log.owner, lexicon.action_of[log.code], (size, len(lexicon.actions)))
    places = tally(log.owner, lexicon.page_of[log.code], (size, len(lexicon.places))) @ containing(lexicon.places)
    counts = sparse.hstack([actions, places], format="csr", dtype=np.float32).log1p()
    manner = np.column_stack([_size(habits), _pace(log), _types(log, lexicon), _repetition(log, lexicon, actions)])
    blocks = [
        _levelled(dense(embed(build_sequences(log, Settings()), draw, Settings(), progress))) * MIX_WEIGHT,
        _levelled(counts @ leading_axes(counts[draw[:SAMPLE]], COUNT_AXES)),
        _levelled(_tamed(manner)),
        _oddity(scores) * ODDITY_WEIGHT,
    ]
    return Features(np.hstack(blocks, dtype=np.float32), counts.sign())


def _levelled(block: np.ndarray) -> np.ndarray:
    """Centred, with a mean squared length of 1, so that no block wins by its units or its number of columns."""
    centred = block - block.mean(axis=0, dtype=float)
    return centred / (np.sqrt((centred**2).sum(axis=1).mean()) or 1)


def _tamed(columns: np.ndarray) -> np.ndarray:
    """Standard scores with their tails drawn in, so that one extreme measure does not drown the others."""
    spread = np.where(np.ptp(columns, axis=0) > 1e-6, columns.std(axis=0), np.inf)
    return np.arcsinh((columns - columns.mean(axis=0)) / spread)


def _size(habits: pd.DataFrame) -> np.ndarray:
    return np.column_stack([np.log1p(habits[["events", "sessions", "pages", "seconds"]]), habits[["errors", "rage"]]])


def _pace(log: EventLog) -> np.ndarray:
    """The mean and the spread of the log of the waits, and the share of waits of each length."""
    waits, size = dwell(log), len(log.visitors)
    owner, logs = log.owner[waits > INSTANT], np.log(waits[waits > INSTANT])
    count = np.bincount(owner, minlength=size) + USUAL_WAITS
    mean = (np.bincount(owner, logs, size) + USUAL_WAITS * logs.sum() / max(len(logs), 1)) / count
    variance = (np.bincount(owner, (logs - mean[owner]) ** 2, size) + USUAL_WAITS) / count
    lengths = np.where(np.append(log.opens_session[1:], True), -1, np.digitize(waits, WAITS))
    return np.column_stack([mean, np.sqrt(variance), _shares(log, lengths)])


def _types(log: EventLog, lexicon: Lexicon) -> np.ndarray:
    return _shares(log, pd.factorize(lexicon.actions["type"])[0][lexicon.action_of][log.code])


def _repetition(log: EventLog, lexicon: Lexicon, actions: sparse.csr_array) -> np.ndarray:
    """The shares of events that are new to the visitor, their commonest, and the same as the one before."""
    again = (np.diff(lexicon.action_of[log.code], prepend=-1) == 0) & ~log.opens_session
    counts = np.column_stack([np.diff(actions.indptr), actions.max(axis=1).toarray()])
    return np.column_stack([counts / np.maximum(log.lengths, 1)[:, None], _shares(log, np.where(again, 0, -1))])


def _oddity(scores: pd.DataFrame) -> np.ndarray:
    """An outlier's score, in the column of its signal. Lower scores are mostly luck, and are left out."""
    return pd.get_dummies(scores["signal"]).mul(scores["score"].clip(upper=BLATANT) * scores["odd"], axis=0).to_numpy()


def _shares(log: EventLog, kind: np.ndarray) -> np.ndarray:
    """The square root of each kind's share of a visitor's events. Kind -1 is left out."""
    counts = tally(log.owner, kind, (len(log.visitors), kind.max() + 1)).toarray()
    return np.sqrt(counts / np.maximum(log.lengths, 1)[:, None])
