"""Selections on the map. One is drawn as an outline, `x,y,x,y,…`, and from then on known by the id of its visitors."""

import numpy as np

from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.snapshots import members_now, snapshot_of, snapshots
from clickscape.pipeline.behaviour.clusters.dots import inside
from clickscape.pipeline.behaviour.stages import chosen_map, cohort
from clickscape.pipeline.errors import InputError

DAMAGED = "The selection in this link is damaged, or belongs to another workspace. Draw it again on the map."


def kept(context: Context, lasso: str) -> str:
    """The id of the visitors inside an outline. An id stays as it is."""
    if not _is_outline(lasso):
        return lasso
    return keep(context, selected(context, lasso)[0], lasso)


def keep(context: Context, members: np.ndarray, outline: str = "") -> str:
    """The id of some of the clustered visitors, as a selection."""
    parts = np.zeros(len(context.run[cohort].rows), int)
    parts[members] = 1
    snapshot = snapshot_of(context, parts)
    snapshots(context).add_selection(snapshot, context.run.key(chosen_map(context.run)) if outline else "", outline)
    return snapshot.id


def selected(context: Context, lasso: str) -> tuple[np.ndarray, int]:
    """The selection's positions among the clustered visitors, and how many more it has who are not clustered now."""
    if _is_outline(lasso):
        return inside(context.run[chosen_map(context.run)], _corners(lasso)), 0
    try:
        then = snapshots(context)[lasso]
    except KeyError:
        raise InputError(DAMAGED) from None
    members = members_now(context, then)[then.parts == 1]
    return np.unique(members[members >= 0]), int((members < 0).sum())


def outline_of(context: Context, selection: str) -> np.ndarray | None:
    """(corners, 2) of a kept selection, if it was drawn on today's map. On another they would enclose others."""
    drawn = snapshots(context).outline(selection, context.run.key(chosen_map(context.run)))
    return _corners(drawn) if drawn else None


def _is_outline(lasso: str) -> bool:
    return "," in lasso


def _corners(outline: str) -> np.ndarray:
    try:
        return np.asarray_chkfinite(outline.split(","), float).reshape(-1, 2)
    except ValueError:
        raise InputError(DAMAGED) from None
