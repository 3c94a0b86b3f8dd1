"""The default outlier score: several general signals, each judged against a sample of the log."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.outliers.calibration import calibrate
from clickscape.pipeline.behaviour.outliers.event_arrays import EventArrays
from clickscape.pipeline.behaviour.outliers.finding import Finding
from clickscape.pipeline.behaviour.outliers.norms import Norms, Reference
from clickscape.pipeline.behaviour.outliers.routine import without_routine
from clickscape.pipeline.behaviour.outliers.signals import (
    breadth,
    circling,
    combination,
    errors,
    loop,
    missing,
    pace,
    path,
    rarity,
    repetition,
    rhythm,
    sessions,
)
from clickscape.pipeline.ingest.log.events import EventLog

# Which findings a signal yields may depend on its norms, but never on the events: calibration goes by their order.
SIGNALS: dict[str, Callable[[EventArrays], Iterator[Finding]]] = {
    "Repetition": repetition.repetition,
    "Loop": loop.loop,
    "Going in circles": circling.circling,
    "Pace": pace.pace,
    "Steady beat": rhythm.rhythm,
    "Unusual path": path.path,
    "Rare actions": rarity.rarity,
    "Missing step": missing.missing,
    "Odd combination": combination.combination,
    "Breadth": breadth.breadth,
    "Errors": errors.errors,
    "Many sessions": sessions.sessions,
}
SECOND_SIGNAL_WEIGHT = 0.3  # it often sees the same stretch as the strongest, so it is not independent evidence
ODD_NATS = 5.5  # the evidence that scores 1, which fewer than one ordinary visitor in a hundred reaches
BLATANT = 2.0  # a score that leaves no doubt
RANK_DISCOUNT = 0.8  # the exponent of a rank: enough to keep one fleet of bots from filling the top twenty
EXPLAINED_SHARE, EXPLAINED_LEAST = 0.05, 100  # nobody reads further down, and words take time
EXPLAINED_MARGIN = 4  # standard errors of a count in the sample
EVENTS_AT_ONCE = 250_000  # or a few more: scoring takes 180 bytes an event, and is no quicker on a whole batch


def fit_norms(
    sample: EventLog, lexicon: Lexicon, *, sampled: bool = False, robots: np.ndarray | None = None
) -> tuple[Norms, pd.DataFrame]:
    """Fit the norms on a sample, and return them with the sample's own scores, which are yet to be `ranked`.

    `sampled` says that the sample is only part of a log. `robots` has shape (visitors,): they shape no norm, and are
    scored as newcomers, unless nobody else has an event.
    """
    if robots is None or not robots.any() or not sample.lengths[~robots].any():
        return _fitted(Norms(len(sample.visitors), len(lexicon.actions), sampled, False, {}), sample, lexicon)
    people, others = np.flatnonzero(~robots), np.flatnonzero(robots)
    norms, own = _fitted(Norms(len(people), len(lexicon.actions), sampled, True, {}), sample.of(people), lexicon)
    theirs = score_batch(norms, sample.of(others), lexicon)
    return norms, pd.concat([own.set_axis(people), theirs.set_axis(others)]).sort_index().reset_index(drop=True)


def _fitted(norms: Norms, sample: EventLog, lexicon: Lexicon) -> tuple[Norms, pd.DataFrame]:
    if not len(sample.code):
        return norms, _blank(norms.visitors)
    return norms, _scores(Reference(norms, newcomers=False), sample, lexicon, explain_all=False)


def score_batch(norms: Norms, batch: EventLog, lexicon: Lexicon, *, explain_all: bool = False) -> pd.DataFrame:
    """Score visitors outside the sample, each as if they alone had been added to it. The result is yet to be `ranked`.

    The lexicon's actions and places must begin with the fitted ones. A reason is written for those who score high
    enough to keep one in `ranked`, or with `explain_all`, for everyone above 0.
    """
    if not (len(batch.code) and norms.learned):
        return _blank(len(batch.visitors))
    reference, count = Reference(norms, newcomers=True), min(len(batch.code) // EVENTS_AT_ONCE, len(batch.visitors))
    parts = map(batch.of, np.array_split(np.arange(len(batch.visitors)), count)) if count > 1 else [batch]
    return pd.concat([_scores(reference, part, lexicon, explain_all) for part in parts], ignore_index=True)


def ranked(table: pd.DataFrame) -> pd.DataFrame:
    """Finish the scores of all visitors together: discount repeated blatant cases, and keep only the top reasons.

    Apply it only once. The result has a row for each visitor:

    - `score`: 0 is ordinary, 1 is the line for an outlier, and 2 has three times its evidence
    - `odd`: whether the score is 1 or more
    - `signal`: the strongest of `SIGNALS`; empty for a score of 0
    - `reason`: its evidence and the norm in words, for the odd and the next highest; otherwise empty
    - `start`, `stop`: the stretch that the reason is about, as a slice of the visitor's own events; otherwise 0, 0
    """
    score = table["score"].to_numpy()
    kept = np.zeros(len(score), bool)
    kept[np.argsort(-score, kind="stable")[: _explained_count(score)]] = True
    return table.assign(
        score=_diversified(score, table["signal"]),
        reason=table["reason"].where(kept, ""),
        start=table["start"] * kept,
        stop=table["stop"] * kept,
    )


def ranked_among(new: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """Return `new` with each score as if that visitor alone were `ranked` with the `known`. All keep their reasons."""
    score, blatant = new["score"].to_numpy(copy=True), known[known["score"] > BLATANT]
    for signal, theirs in blatant.groupby("signal")["score"]:
        own = (new["signal"] == signal).to_numpy() & (score > BLATANT)
        score[own] = _discounted(score[own], 1 + len(theirs) - np.searchsorted(np.sort(theirs), score[own], "right"))
    return new.assign(score=score)


def _blank(visitors: int) -> pd.DataFrame:
    blanks = {"score": 0.0, "odd": False, "signal": "", "reason": "", "start": 0, "stop": 0}
    return pd.DataFrame(blanks, pd.RangeIndex(visitors))


def _scores(reference: Reference, log: EventLog, lexicon: Lexicon, explain_all: bool) -> pd.DataFrame:
    events = without_routine(EventArrays.of(log, lexicon, reference))
    if not len(events):
        return _blank(events.visitors)
    names, findings = zip(*((name, found) for name, signal in SIGNALS.items() for found in signal(events)), strict=True)
    nats = calibrate(reference, findings, events.lengths)
    score, strongest = np.log2(1 + _combined(nats, np.array(names)) / ODD_NATS), nats.argmax(axis=0)
    least = reference.norm("least explained", lambda: _least_explained(score))
    reason, bounds = [""] * len(score), np.zeros((2, len(score)), np.int64)
    for visitor in np.flatnonzero((score > 0) & (explain_all | (score >= least))).tolist():
        finding = findings[strongest[visitor]]
        stretch, reason[visitor] = finding.explain(visitor)
        (first, last), offset = finding.events.rows(stretch), log.offsets.item(visitor)
        bounds[:, visitor] = first - offset, last + 1 - offset
    signal = pd.array([*names, ""], "str").take(np.where(score > 0, strongest, len(names)))
    words = {"signal": signal, "reason": pd.array(reason, "str")}
    return pd.DataFrame({"score": score, "odd": score >= 1, **words, "start": bounds[0], "stop": bounds[1]})


def _combined(nats: np.ndarray, names: np.ndarray) -> np.ndarray:
    """Return each visitor's strongest signal plus a share of the next. `nats` has shape (findings, visitors)."""
    by_signal = np.sort([nats[names == name].max(axis=0, initial=0) for name in SIGNALS], axis=0)
    return by_signal[-1] + SECOND_SIGNAL_WEIGHT * by_signal[-2]


def _diversified(score: np.ndarray, signal: pd.Series) -> np.ndarray:
    """Shrink blatant scores by their rank within their signal: the tenth of a kind tells less than a new kind."""
    blatant = score > BLATANT
    kinds = pd.Series(score[blatant]).groupby(signal[blatant].to_numpy())
    diversified = score.copy()
    diversified[blatant] = _discounted(score[blatant], kinds.rank("min", ascending=False).to_numpy())
    return diversified


def _discounted(score: np.ndarray, rank: np.ndarray) -> np.ndarray:
    return BLATANT + (score - BLATANT) / rank**RANK_DISCOUNT


def _explained_count(score: np.ndarray) -> int:
    return max(int(np.ceil(EXPLAINED_SHARE * len(score))), EXPLAINED_LEAST, int(np.count_nonzero(score >= 1)))


def _least_explained(score: np.ndarray) -> float:
    """Estimate from the sample a score that is safely under the lowest to keep its reason in the whole log."""
    count = _explained_count(score)
    rank = count + int(EXPLAINED_MARGIN * np.sqrt(count))
    return float(np.sort(score)[-rank]) if rank <= len(score) else 0.0
