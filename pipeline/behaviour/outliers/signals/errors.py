"""The signal for a stretch that is given over to errors."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.outliers.estimators import log_likelihood_ratios, share_of
from clickscape.pipeline.behaviour.outliers.event_arrays import EventArrays
from clickscape.pipeline.behaviour.outliers.finding import Finding, quantize, strongest_stretch
from clickscape.pipeline.ingest.log.events import TYPES
from clickscape.pipeline.wording import percent

MIN_SHARE = 0.03  # errors are taken as at least this common, so that two do not make an outlier
ODDS_RATIO = 25  # the odds of an error in an unusual stretch, over its usual odds


def errors(events: EventArrays) -> Iterator[Finding]:
    """Yield the stretch in which errors most exceed their usual share."""
    failed = events.type == TYPES.index("error")
    share, weighted = events.norm(
        "errors", lambda: (share_of(failed), float(np.average(failed, weights=events.weight)))
    )
    if share == 1:
        return
    usual = min(max(weighted, MIN_SHARE), 1 - MIN_SHARE)
    against, towards = quantize(log_likelihood_ratios(usual, ODDS_RATIO * usual / (ODDS_RATIO * usual + 1 - usual)))
    norm = f"against {percent(share)} {events.reference.everywhere}"

    def describe(stretch: slice) -> str:
        at = stretch.start + failed[stretch].nonzero()[0]
        return (
            f"{events.commonest(at)} {events.time_taken(stretch)}. "
            f"Errors were {percent(len(at) / (stretch.stop - stretch.start))} of the events in that stretch, {norm}."
        )

    yield strongest_stretch(events, against + failed * (towards - against), describe)
