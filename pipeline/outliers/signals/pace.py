"""Pauses shorter than others take between the same kinds of event."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.outliers.finding import Finding, strongest_stretch
from clickscape.pipeline.outliers.norms import smallness, typical
from clickscape.pipeline.outliers.trail import Trail
from clickscape.pipeline.wording import duration

BRISK = 2.0  # nats: only the quickest seventh of pauses count for haste, which spares people who are merely quick
CUSTOM_KINDS = 20  # the commonest custom events get norms of their own, as many follow another by themselves


def pace(trail: Trail) -> Iterator[Finding]:
    inside = ~trail.log.opens_session
    timed = inside & (trail.pause > 0)
    if not timed.any():
        return
    usual = typical(trail.pause[timed], trail.log.owner[timed])
    # Ties stay in the norm, so that where events come in batches a short pause is no surprise.
    haste = smallness(trail.pause, _steps(trail), trail.vote * inside) - BRISK
    haste = np.where(trail.pause < usual / 2, haste, np.minimum(haste, 0)) * timed

    def word(stretch: slice) -> str:
        return (
            f"Got through {stretch.stop - stretch.start:,} events {trail.lasting(stretch)}. "
            f"The typical visitor pauses {duration(usual)} between events."
        )

    yield strongest_stretch(trail, np.where(inside, haste, -100), word, lead=1)


def _steps(trail: Trail) -> np.ndarray:
    """A number for the kinds of each event and of the one before."""
    actions = trail.lexicon.actions
    commonest = actions["events"][actions["type"] == "custom"].nlargest(CUSTOM_KINDS).index
    kinds = trail.types.astype(np.int32)
    kinds[commonest] = kinds.max() + 1 + np.arange(len(commonest))
    kind = kinds[trail.action]
    return np.roll(kind, 1) * (kinds.max() + 1) + kind
