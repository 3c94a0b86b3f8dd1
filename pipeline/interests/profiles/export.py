"""A profile as JSON."""

import json
import math
from typing import Any

import pandas as pd

from clickscape.pipeline.interests.ontology.about import About
from clickscape.pipeline.interests.profiles.profile import Profile
from clickscape.pipeline.interests.profiles.tree import name_of


def to_json(profile: Profile, ontology: About) -> str:
    """The tree and how it was made. A tree of topics names no page, and no category that was pruned."""
    lens, (first, last) = profile.lens, [time.date().isoformat() for time in profile.span or ()] or (None, None)
    document = {
        "ontology": {"name": ontology.name, "credit": ontology.credit},
        "tree_of": "sections" if profile.by_section else "topics",
        "weighting": lens.weighting,
        "period": lens.period,
        "first_day": first,
        "last_day": last,
        "sensitive": "shown" if lens.sensitive else "hidden",
        "visits": profile.visits,
        "pages": len(profile.pages),
        "unclassified_share": round(profile.unclassified, 5),
        "tree": next(iter(_children(profile.tree, "")), None),
    }
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


def _children(tree: pd.DataFrame, parent: str) -> list[dict[str, Any]]:
    return [
        {
            "category": node.category,
            "name": name_of(node.category),
            "weight": node.weight,
            "share": round(node.share, 5),
            "lift": round(node.lift, 3) if math.isfinite(node.lift) else None,
            "children": _children(tree, node.category),
        }
        for node in tree[tree["parent"] == parent].itertuples()
    ]
