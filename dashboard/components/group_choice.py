"""The groups that a list offers, under headings."""

from typing import Any

from clickscape.dashboard.view import View
from clickscape.pipeline.analysis.groups import AUTOMATED

LISTED_VALUES = 12  # of each attribute

Listed = dict[str, dict[str, str]]  # names by key, by heading


def listed_groups(view: View, *, values: bool = True) -> Listed:
    """Those that have visitors. `values` are the commonest of each attribute."""
    analysis = view.analysis
    labels = [] if view.presenting else analysis.annotations.values("label")
    robots = [fleet.group for fleet in analysis.robots.fleets]
    robots += [analysis.group(AUTOMATED)] if analysis.robots.count else []
    return {
        "Clusters": {group.key: group.name for group in analysis.groups if group.size},
        "Segments": {group.key: group.name for group in analysis.named_segments if group.size},
        "Attributes": value_names(view, LISTED_VALUES) if values else {},
        "Labels": {f"label:{label}": f"Labelled “{label}”" for label in labels},
        "Robots": {group.key: group.name for group in robots},
    }


def value_names(view: View, count: int, attribute: str | None = None) -> dict[str, str]:
    """The groups of the commonest values of one attribute, or of each: their names by their keys."""
    return {
        f"has:{row.attribute}={row.value}": f"{row.attribute}: {row.value or 'unknown'}"
        for row in view.analysis.segments.values(count).itertuples()
        if attribute in (None, row.attribute)
    }


def under_headings(listed: Listed) -> list[dict[str, Any]]:
    """As the `data` of a drop-down. A key is listed once, as Mantine refuses it twice."""
    seen: set[str] = set()
    found = []
    for heading, names in listed.items():
        if items := [{"value": key, "label": name} for key, name in names.items() if key not in seen]:
            found.append({"group": heading, "items": items})
        seen.update(names)
    return found
