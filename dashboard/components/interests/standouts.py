"""What a group cares about more than others do, and the choices and filters that its figures rest on."""

import json
from typing import Any

from dash import html

from clickscape.dashboard.components.interests.choices import SECTIONS
from clickscape.dashboard.components.panel import aria, data, panel
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.figures.interests import category_colour, colouring, lift_text
from clickscape.pipeline.analysis.interests import ROOT, Subject, name_of, parent_of, trail_of
from clickscape.pipeline.wording import percent

CARDS = 4  # one row
TREES = {"": "Topics", SECTIONS: "Site sections"}


def standouts_panel(subject: Subject, title: str, chosen: str) -> html.Section:
    """The `title` says whom the subject is compared with. A click on a card opens its category."""
    cards = standout_cards(subject, chosen, clickable=True)
    caption = f"The {noun_of(subject)}s whose share here most exceeds theirs. 2× is twice their share."
    nothing = empty(f"No {noun_of(subject)} has a clearly larger share here.")
    return panel(title, caption if cards else "", cards or nothing, kind="favoured")


def standout_cards(subject: Subject, chosen: str, clickable: bool) -> html.Div | None:
    def card(node: Any) -> Any:
        parent = parent_of(node.category)
        parts = [
            html.Strong(lift_text(node.lift)),
            html.Span(name_of(node.category), title=trail_of(node.category)),
            None if parent in (ROOT, subject.outline.opening) else html.Small(f"in {trail_of(parent)}"),
            html.Small(f"{percent(node.share)} here, {percent(node.elsewhere)} elsewhere"),
        ]
        style = {"--colour": category_colour(node.category, colouring(subject, chosen))}
        if not clickable:
            return html.Div(parts, style=style)
        return html.Button(parts, style=style, **data(change=json.dumps({"category": node.category})))

    cards = [card(node) for node in subject.profile.standouts.head(CARDS).itertuples()]
    return html.Div(cards, className="standouts") if cards else None


def in_force(subjects: list[Subject]) -> html.Div | None:
    """The choice of tree, where there is one, and the filters. Both stay while presenting, unlike the controls."""
    shown = SECTIONS if subjects[0].profile.by_section else ""
    trees = [
        html.Button(
            label, **aria(pressed=str(key == shown).lower()), **data(change=json.dumps({"tree": key, "category": ""}))
        )
        for key, label in TREES.items()
    ]
    filters = [html.Li(each) for each in dict.fromkeys(each for subject in subjects for each in subject.filters)]
    parts = [
        html.Div(trees, className="trees", role="group", **aria(label="Tree"))
        if all(each.of_log for each in subjects)
        else None,
        html.Ul(filters, className="filters", **aria(label="Filters in force")) if filters else None,
    ]
    return html.Div(parts, className="tree-choice") if any(part is not None for part in parts) else None


def noun_of(subject: Subject) -> str:
    return "section" if subject.profile.by_section else "topic"
