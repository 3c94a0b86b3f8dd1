"""The signal for a stretch that is dominated by one type of event, such as page views without clicks."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.outliers.estimators import log_likelihood_ratios, share_of
from clickscape.pipeline.behaviour.outliers.event_arrays import EventArrays
from clickscape.pipeline.behaviour.outliers.finding import Finding, quantize, strongest_stretch
from clickscape.pipeline.ingest.log.events import TYPES
from clickscape.pipeline.wording import percent

NOUNS = {"url": "page views", "click": "clicks", "text": "typing", "error": "errors", "custom": "custom events"}
MIN_SHARE = 0.03  # a type is taken as at least this common, so that two errors do not make an outlier
ODDS_RATIO = 25  # the odds of the type in an unusual stretch, over its usual odds


def mix(events: EventArrays) -> Iterator[Finding]:
    """Yield, for each type of event, the stretch in which it most exceeds its usual share."""
    for kind, noun in NOUNS.items():
        yield from _excess_of_type(events, events.type == TYPES.index(kind), noun)


def _excess_of_type(events: EventArrays, happened: np.ndarray, noun: str) -> Iterator[Finding]:
    share, weighted_share = events.norm(
        noun, lambda: (share_of(happened), float(np.average(happened, weights=events.weight)))
    )
    if share == 1:
        return
    usual = min(max(weighted_share, MIN_SHARE), 1 - MIN_SHARE)
    against, towards = quantize(log_likelihood_ratios(usual, ODDS_RATIO * usual / (ODDS_RATIO * usual + 1 - usual)))
    norm = f"against {percent(share)} {events.reference.everywhere}"

    def describe(stretch: slice) -> str:
        return (
            f"{np.count_nonzero(happened[stretch]):,} of {stretch.stop - stretch.start:,} events "
            f"{events.time_taken(stretch)} were {noun}, {norm}."
        )

    yield strongest_stretch(events, against + happened * (towards - against), describe)
