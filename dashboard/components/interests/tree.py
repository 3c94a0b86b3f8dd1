"""A profile as a tree that opens and closes."""

from typing import Any

from dash import html

from clickscape.dashboard.components.interests.edits import edit_button
from clickscape.dashboard.components.panel import change_button, data
from clickscape.dashboard.figures.interests import category_colour, colouring, lift_text
from clickscape.pipeline.analysis.interests import (
    LIVE,
    NOTABLE_LIFT,
    NOTABLE_SHARE,
    ROOT,
    Outline,
    Subject,
    lineage,
    name_of,
    trail_of,
)
from clickscape.pipeline.wording import percent


def category_tree(subject: Subject, chosen: str) -> html.Div:
    """Open down to the chosen category, or else at the heaviest, unless that may change while it is looked at."""
    tree, outline = subject.profile.tree, colouring(subject, chosen)
    lifted = tree["lift"].notna().any()
    opened = lineage(tree["category"].iloc[1] if chosen == ROOT and not subject.key.startswith(LIVE) else chosen)

    def branches(parent: str) -> list[Any]:
        return [branch(node) for node in tree[tree["parent"] == parent].itertuples()]

    def branch(node: Any) -> Any:
        name = change_button(name_of(node.category), category=node.category)
        key = f"{subject.key} {node.category}"  # keeps a row open, or in focus, when the order changes
        if children := branches(node.category):
            opener = html.Summary(title=f"Within {name_of(node.category)}")  # it may not hold the row's button
            within = html.Details([opener, *children], open=node.category in opened, id=f"within {key}")
            return html.Div([html.Div(name, **_row(node, chosen, outline)), within], id=key, className="branch")
        return html.Div(name, id=key, **_row(node, chosen, outline))

    kind, weight = ("Section", "Visits") if subject.profile.by_section else ("Category", "Weight")
    titles = html.Div(kind, className="node titles", **_figures(weight, "Share", "Lift" if lifted else ""))
    return html.Div([titles, *branches(ROOT)], className="categories lifted" if lifted else "categories")


def pruned_list(subject: Subject) -> html.Div | None:
    buttons = [
        edit_button(f"Restore {trail_of(category)}", "restore", subject.source, category)
        for category in subject.profile.pruned
    ]
    return (
        html.Div([f"Pruned from {subject.reach}:", *buttons], className="row wrap caption pruned") if buttons else None
    )


def _row(node: Any, chosen: str, outline: Outline) -> dict[str, Any]:
    weight = f"{node.weight:,.0f}" if node.weight >= 10 else f"{node.weight:.1f}".removesuffix(".0")
    notable = node.lift >= NOTABLE_LIFT and node.share >= NOTABLE_SHARE
    return {
        "className": "node" + " chosen" * (node.category == chosen) + " notable" * notable,
        "style": {"--share": f"{node.share:.1%}", "--colour": category_colour(node.category, outline)},
        **_figures(weight, percent(node.share), lift_text(node.lift)),
    }


def _figures(*columns: str) -> dict[str, Any]:
    """The style sheet prints them, and sets each line in a column."""
    return data(figures="\n".join(filter(None, columns)))
