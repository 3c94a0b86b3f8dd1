"""A stretch given over to one type of event."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.outliers.finding import Finding, strongest_stretch
from clickscape.pipeline.outliers.norms import excess_of
from clickscape.pipeline.outliers.trail import Trail
from clickscape.pipeline.wording import percent

NOUNS = {"url": "page views", "click": "clicks", "text": "typing", "error": "errors", "custom": "custom events"}
RAREST = 0.03  # a type is taken as at least this common, so that two errors do not make an outlier
ODDS = 25  # how many times the usual odds of the type make a stretch lopsided


def mix(trail: Trail) -> Iterator[Finding]:
    for kind, noun in NOUNS.items():
        happened = trail.lexicon.is_type(kind)[trail.log.code]
        if happened.any() and not happened.all():
            yield _lopsided(trail, happened, noun)


def _lopsided(trail: Trail, happened: np.ndarray, noun: str) -> Finding:
    usual = np.clip((trail.vote * happened).sum() / trail.vote.sum(), RAREST, 1 - RAREST)
    evidence = excess_of(usual, ODDS * usual / (ODDS * usual + 1 - usual))
    overall = percent(happened.mean())

    def word(stretch: slice) -> str:
        return (
            f"{np.count_nonzero(happened[stretch]):,} of {stretch.stop - stretch.start:,} events "
            f"{trail.lasting(stretch)} were {noun}, against {overall} in the whole log."
        )

    return strongest_stretch(trail, evidence[happened.astype(np.int8)], word)
