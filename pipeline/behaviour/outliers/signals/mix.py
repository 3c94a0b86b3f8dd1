"""A stretch given over to one type of event."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.outliers.finding import Finding, in_grains, strongest_stretch
from clickscape.pipeline.behaviour.outliers.trail import Trail
from clickscape.pipeline.behaviour.outliers.usual import excess_of, share_of
from clickscape.pipeline.ingest.log.events import TYPES
from clickscape.pipeline.wording import percent

NOUNS = {"url": "page views", "click": "clicks", "text": "typing", "error": "errors", "custom": "custom events"}
RAREST = 0.03  # a type is taken as at least this common, so that two errors do not make an outlier
ODDS = 25  # how many times the usual odds of the type make a stretch lopsided


def mix(trail: Trail) -> Iterator[Finding]:
    for kind, noun in NOUNS.items():
        yield from _lopsided(trail, trail.type == TYPES.index(kind), noun)


def _lopsided(trail: Trail, happened: np.ndarray, noun: str) -> Iterator[Finding]:
    share, votes = trail.norm(noun, lambda: (share_of(happened), float(np.average(happened, weights=trail.vote))))
    if share == 1:
        return
    usual = min(max(votes, RAREST), 1 - RAREST)
    against, towards = in_grains(excess_of(usual, ODDS * usual / (ODDS * usual + 1 - usual)))
    norm = f"against {percent(share)} {trail.judge.everywhere}"

    def word(stretch: slice) -> str:
        return (
            f"{np.count_nonzero(happened[stretch]):,} of {stretch.stop - stretch.start:,} events "
            f"{trail.lasting(stretch)} were {noun}, {norm}."
        )

    yield strongest_stretch(trail, against + happened * (towards - against), word)
