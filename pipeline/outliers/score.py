"""The default outlier score: several general signals, each judged against the log itself."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from clickscape.pipeline.lexicon.build import Lexicon
from clickscape.pipeline.outliers.calibration import beyond_usual, exposure
from clickscape.pipeline.outliers.finding import Finding
from clickscape.pipeline.outliers.signals import (
    breadth,
    circling,
    loop,
    mix,
    pace,
    path,
    rarity,
    repetition,
    rhythm,
    sessions,
)
from clickscape.pipeline.outliers.trail import Trail
from clickscape.pipeline.sources.log import EventLog

SIGNALS: dict[str, Callable[[Trail], Iterator[Finding]]] = {
    "Repetition": repetition.repetition,
    "Loop": loop.loop,
    "Going in circles": circling.circling,
    "Pace": pace.pace,
    "Steady beat": rhythm.rhythm,
    "Unusual path": path.path,
    "Rare actions": rarity.rarity,
    "Breadth": breadth.breadth,
    "Mix of events": mix.mix,
    "Many sessions": sessions.sessions,
}
SUPPORT = 0.3  # weight of the second signal: it often sees the same stretch, so it is not fresh evidence
ODD_NATS = 5.5  # the evidence that scores 1, which fewer than one ordinary visitor in a hundred reaches
BLATANT = 2.0  # a score that leaves no doubt
CROWDING = 0.8  # enough to keep one fleet of bots from filling the top twenty
EXPLAINED_SHARE, EXPLAINED_LEAST = 0.05, 100  # nobody reads further down, and words take time


def score_visitors(log: EventLog, lexicon: Lexicon) -> pd.DataFrame:
    """A row for each visitor of the log, in its order.

    - `score`: 0 is ordinary, 1 is the line for an outlier, and 2 has three times its evidence
    - `odd`: whether the score is 1 or more
    - `signal`: the strongest of `SIGNALS`; empty for a score of 0
    - `reason`: its evidence and the norm in words, for the odd and the next highest; otherwise empty
    - `start`, `stop`: the stretch that the reason is about, as a slice of the visitor's own events; otherwise 0, 0
    """
    table = pd.DataFrame(
        {"score": 0.0, "odd": False, "signal": "", "reason": "", "start": 0, "stop": 0},
        pd.RangeIndex(len(log.visitors)),
    )
    if not len(log.code):
        return table
    trail = Trail.of(log, lexicon)
    names, findings = zip(*((name, found) for name, signal in SIGNALS.items() for found in signal(trail)), strict=True)
    weights, luck = exposure(log.lengths)
    nats = np.maximum([beyond_usual(finding.strength, weights) - luck for finding in findings], 0)
    score, strongest = np.log2(1 + _combined(nats, np.array(names)) / ODD_NATS), nats.argmax(axis=0)
    signal = np.where(score > 0, np.array(names)[strongest], "")
    table = table.assign(score=_varied(score, signal), odd=score >= 1, signal=signal)
    explained = _worth_explaining(score)
    if len(explained):
        reasons = [_reason(findings[strongest[visitor]], visitor) for visitor in explained]
        table.update(pd.DataFrame(reasons, explained, ["reason", "start", "stop"]))
    return table


def _combined(nats: np.ndarray, names: np.ndarray) -> np.ndarray:
    """The strongest signal, and a little of the next. `nats` is (findings, visitors)."""
    by_signal = np.sort([nats[names == name].max(axis=0, initial=0) for name in SIGNALS], axis=0)
    return by_signal[-1] + SUPPORT * by_signal[-2]


def _varied(score: np.ndarray, signal: np.ndarray) -> np.ndarray:
    """Among blatant cases, the tenth of a kind is less news than the first of another."""
    blatant = score > BLATANT
    place = pd.Series(score[blatant]).groupby(signal[blatant]).rank(method="min", ascending=False).to_numpy()
    varied = score.copy()
    varied[blatant] = BLATANT + (score[blatant] - BLATANT) / place**CROWDING
    return varied


def _worth_explaining(score: np.ndarray) -> np.ndarray:
    count = max(int(np.ceil(EXPLAINED_SHARE * len(score))), EXPLAINED_LEAST, int(np.count_nonzero(score >= 1)))
    highest = np.argsort(-score, kind="stable")[:count]
    return highest[score[highest] > 0]


def _reason(finding: Finding, visitor: int) -> tuple[str, int, int]:
    stretch, words = finding.explain(visitor)
    position = finding.trail.position
    return words, int(position[stretch.start]), int(position[stretch.stop - 1]) + 1
