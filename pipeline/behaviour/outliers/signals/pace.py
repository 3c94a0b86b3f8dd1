"""Event after event without the pauses that others take."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.outliers.finding import Finding, in_grains, strongest_stretch
from clickscape.pipeline.behaviour.outliers.trail import INSTANT, Trail
from clickscape.pipeline.behaviour.outliers.usual import cells_of, smallness, typical
from clickscape.pipeline.wording import duration

WINDOW = 4  # pauses: only the longest is judged, so the wait between two batches of events is never missed
BRISK = 3.5  # nats: only the quickest 3% of windows count for haste, which spares people who are merely quick
OVERLAP = 2  # neighbouring windows share pauses, so each is worth less than a fresh one


def pace(trail: Trail) -> Iterator[Finding]:
    yield from _haste(trail)
    yield from _haste(trail.views)


def _haste(trail: Trail) -> Iterator[Finding]:
    usual = trail.norm("typical pause", lambda: _typical_pause(trail))
    if not usual:
        return
    longest = trail.pause.copy()
    for back in range(1, WINDOW):
        np.maximum(longest[back:], trail.pause[:-back], out=longest[back:])
    whole = trail.depth >= WINDOW
    longest[~whole] = np.inf
    cells = cells_of(longest)
    haste = in_grains((trail.norm("haste", lambda: smallness(cells, trail.vote * whole)) - BRISK) / OVERLAP).take(cells)
    telling = (longest > INSTANT) & (longest < usual)
    norm = f"The typical visitor takes {duration(usual)} from one to the next."

    def word(stretch: slice) -> str:
        return f"Got through {stretch.stop - stretch.start:,} {trail.noun}s {trail.lasting(stretch)}. {norm}"

    yield strongest_stretch(trail, haste * (telling | (haste < 0)), word, lead=WINDOW)


def _typical_pause(trail: Trail) -> float:
    timed = ~trail.opens_session & (trail.pause > INSTANT)
    return typical(trail.pause[timed], trail.owner[timed])
