"""Interests: what does this person, or this cluster, care about?"""

from typing import Any
from urllib.parse import urlencode

import dash_mantine_components as dmc
from dash import ClientsideFunction, Dash, Input, html

from clickscape.dashboard.components.controls import param
from clickscape.dashboard.components.follower import Follower
from clickscape.dashboard.components.interests import edits, files, knowledge, trial
from clickscape.dashboard.components.interests.choices import (
    SECTIONS,
    chosen_subjects,
    controls,
    live_people,
    with_interests,
)
from clickscape.dashboard.components.interests.pages import page_list
from clickscape.dashboard.components.interests.standouts import in_force, noun_of, standouts_panel
from clickscape.dashboard.components.interests.tree import category_tree, pruned_list
from clickscape.dashboard.components.panel import change_button, chart, download, heading, link_button, panel
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.figures.interests import SHAPES, colouring, time_chart, tree_chart
from clickscape.dashboard.page import CLUSTERING, DATA, MODEL, Page
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Need
from clickscape.pipeline.analysis.interests import (
    HISTORY,
    LIVE,
    ROOT,
    UNCLASSIFIED,
    Subject,
    name_of,
    parent_of,
    trail_of,
    within,
)
from clickscape.pipeline.wording import counted, percent

CHARTS = ("interests", "interests-beside")
FIRST_SHAPE = next(iter(SHAPES))
QUEUES = {"unsure": "Least sure", UNCLASSIFIED: "Unclassified"}
WEIGHTS = {"vote": "A visit adds how sure its top-level topic is, from 0 to 1.", "count": "A visit adds one."}
FOLLOWER = Follower("interests", live_people)


def layout(view: View) -> html.Div:
    follower = FOLLOWER.element(view) if live_people(view) else None
    subjects = chosen_subjects(view)
    body = html.Div(_body(view, subjects), className="stack", **_if_live(subjects, id="profile"))
    if view.presenting:
        credit = html.P(view.services.workspace.ontology.about.credit, className="caption")
        return html.Div([_heading(view, subjects), body, credit, follower], className="stack")
    about = _halves(trial.trial_panel(), knowledge.knowledge_panel(view.services))
    page = html.Div([_heading(view, subjects), controls(view, subjects), body, about], className="stack")
    return html.Div([*edits.editor(), page, follower])


def _renewed(view: View) -> dict[str, object]:
    subjects = chosen_subjects(view)
    return {"profile-facts": _facts(view, subjects), "profile": _body(view, subjects)}


def _has_live(subjects: list[Subject]) -> bool:
    return any(each.key.startswith(LIVE) for each in subjects)


def _if_live(subjects: list[Subject], **props: str) -> dict[str, Any]:
    """Any other view goes without the ids, so that an update which arrives late cannot land in it."""
    return props if _has_live(subjects) else {}


def _body(view: View, subjects: list[Subject]) -> list[Any]:
    first, chosen = subjects[0], _chosen(view, subjects)
    if len(subjects) == 2:
        sides = [_panels(view, subjects, side, chosen) for side in (0, 1)]
        for side, (subject, other) in enumerate(zip(subjects, reversed(subjects), strict=True)):
            sides[side].insert(0, standouts_panel(subject, f"{subject.name}: more than {other.name}", chosen))
        body: list[Any] = [_halves(*(part for pair in zip(*sides, strict=True) for part in pair))]
    elif first.profile.tree.empty:
        body = [html.Div(_nothing(view, first), className="panel")]
    else:
        shape, tree, *wide = _panels(view, subjects, 0, chosen)
        compared = first.profile.tree["lift"].notna().any()
        lead = standouts_panel(first, "More than everyone else", chosen) if compared else None
        body = [lead, _halves(shape, tree), *wide]
    if first.profile.visits and not view.presenting and not first.profile.by_section:
        body.append(_queue(view, first))
    return [in_force(subjects), *body]


def register(app: Dash, services: Services) -> None:
    edits.register(app, services)
    trial.register(app, services)
    knowledge.register(app, services)
    files.register(app, services)
    FOLLOWER.register(app, services, _renewed)
    for name in CHARTS:
        app.clientside_callback(ClientsideFunction("clickscape", "pickCategory"), Input(name, "clickData"))


def _chosen(view: View, subjects: list[Subject]) -> str:
    """A category that is hidden, pruned or absent gives way to the nearest one above it, and is never named."""
    openings = {each.outline.opening for each in subjects}
    category = view["category"] or (openings.pop() if len(openings) == 1 else ROOT)
    while category and not any(within(each.profile.pages["category"], [category]).any() for each in subjects):
        category = parent_of(category)
    return category if category.startswith(ROOT) else ROOT


def _halves(*panels: Any) -> html.Div:
    return html.Div(list(panels), className="grid halves")


def _heading(view: View, subjects: list[Subject]) -> html.Div:
    first, title = subjects[0], "Interests: " + " and ".join(each.name for each in subjects)
    facts = html.Span(_facts(view, subjects), **_if_live(subjects, id="profile-facts"))
    if view.presenting:
        return heading(title, facts)
    return heading(
        title,
        facts,
        link_button("Connections", _connections(view, first)) if first.key.startswith(LIVE) else None,
        files.delete_button(view, first) if first.key.startswith(HISTORY) and not _simulated(view, first) else None,
        files.add_button(),
        download("Profile", f"/download/profile.json?{urlencode(view.params)}"),
    )


def _facts(view: View, subjects: list[Subject]) -> list[Any]:
    first = subjects[0]
    return [
        html.Span("Live", className="tag live") if _has_live(subjects) else None,
        html.Span("Simulated data", className="tag warning") if any(_simulated(view, s) for s in subjects) else None,
        *(html.Strong(f"{each.remark} ") for each in subjects if each.remark),
        f"{first.profile.summary} " if len(subjects) == 1 else "",
        _sample_remark(view) if any(each.sampled for each in subjects) else "",
        "This group is mostly set apart by hidden pages, which are not counted here. " if first.mostly_hidden else "",
        "Beside one person, only pages known to be harmless are put in a section. " if _withholds(first) else "",
        ""
        if first.profile.lens.sensitive
        else "Pages recognised as health, religion, sexuality or politics are left out.",
    ]


def _withholds(subject: Subject) -> bool:
    profile = subject.profile
    return profile.by_section and subject.is_one_person and bool(profile.unclassified) and not profile.lens.sensitive


def _sample_remark(view: View) -> str:
    inventory = view.analysis.inventory
    return f"A group is counted in a sample: {inventory.sampled:,} of the log’s {inventory.visitors:,} visitors. "


def _simulated(view: View, subject: Subject) -> bool:
    if subject.key.startswith(HISTORY):
        return view.services.workspace.profiles.history(subject.source).simulated
    return view.dataset.simulated and not subject.key.startswith(LIVE)


def _panels(view: View, subjects: list[Subject], side: int, chosen: str) -> list[Any]:
    """The chart, the tree, the pages and the time chart."""
    subject, paired = subjects[side], len(subjects) == 2
    profile = subject.profile
    if profile.tree.empty:
        return [panel(subject.name, profile.summary, _nothing(view, subject)), html.Div(), html.Div(), html.Div()]
    shape = view["shape"] if view["shape"] in SHAPES else FIRST_SHAPE
    lift = f" Lift is over {'the other profile' if paired else 'everyone else'}." if profile.other else ""
    title = f"{noun_of(subject).capitalize()}s"
    return [
        panel(
            subject.name if paired else title,
            profile.summary if paired else _how_to_read(subject, chosen),
            chart(
                tree_chart(profile.tree, shape, chosen, colouring(subject, chosen)),
                name=f"{title} by weight",
                kind="topics",
                id=CHARTS[side],
                chooses=True,
            ),
            tools=None if side else _tabs("shape", {name: name.capitalize() for name in SHAPES}, shape, FIRST_SHAPE),
        ),
        panel(
            "Sections and their pages" if profile.by_section else "Categories",
            WEIGHTS[profile.lens.weighting] + lift,
            category_tree(subject, chosen),
            pruned_list(subject),
        ),
        _behind(view, subject, chosen),
        _over_time(subject, chosen),
    ]


def _how_to_read(subject: Subject, chosen: str) -> str:
    shares, noun = subject.profile.tree.set_index("category")["share"], noun_of(subject)
    if chosen == ROOT or chosen != subject.outline.opening or chosen not in shares:
        return f"Size is {'visits' if subject.profile.by_section else 'weight'}. Click a {noun} to open it."
    return f"Within {name_of(chosen)}: {percent(shares[chosen])} of the whole profile."


def _behind(view: View, subject: Subject, chosen: str) -> html.Section:
    pages, by_section = subject.profile.behind(chosen), subject.profile.by_section
    caption = "Each with its section." if by_section else "Each with its category, how sure its top level is, and why."
    tools = [] if chosen == ROOT else [change_button(f"All {noun_of(subject)}s", category=ROOT)]
    if tools and not by_section and not view.presenting:
        extent = f"{counted(pages['visits'].sum(), 'visit')} to {counted(len(pages), 'page')}"
        effect = f"{'At least ' * subject.profile.estimated}{extent} here. This changes {subject.reach}"
        tools.append(edits.edit_button("Prune", "prune", subject.source, chosen, effect))
        caption += f" Pruning leaves {name_of(chosen)} out of {subject.reach}."
    listed = page_list(view, pages, subject, "pages")
    return panel(
        "Heaviest pages" if chosen == ROOT else f"Pages in {trail_of(chosen)}",
        caption,
        *(listed if len(pages) else [empty(f"{subject.name} has no page here.")]),
        tools=tools,
        kind="behind",
    )


def _over_time(subject: Subject, chosen: str) -> html.Section:
    weights = subject.profile.over_time(chosen)
    title = f"{'Interests' if chosen == ROOT else name_of(chosen)} over time"
    if weights.empty:
        return panel(title, "", empty("There is no visit with a time here."))
    days = " to ".join(dict.fromkeys(f"{time.day} {time:%b %Y}" for time in subject.profile.span or ()))
    if len(weights) == 1:
        return panel(title, "", empty(f"All the visits that have a time are of {days} (UTC)."))
    caption = f"The weight added in each {weights.index.name}, {days} (UTC)."
    drawn = time_chart(weights, chosen, colouring(subject, chosen))
    return panel(title, caption, chart(drawn, name=f"{noun_of(subject).capitalize()}s over time", kind="over-time"))


def _queue(view: View, subject: Subject) -> html.Section:
    profile = subject.profile
    default = UNCLASSIFIED if profile.tree.empty else "unsure"
    kind = view["queue"] if view["queue"] in QUEUES else default
    pages = profile.behind(UNCLASSIFIED) if kind == UNCLASSIFIED else profile.least_sure()
    listed = page_list(view, pages, subject, "queued")
    return panel(
        f"Pages to check: {subject.name}",
        f"The {'most visited' if kind == UNCLASSIFIED else 'least sure'} first. Corrections teach the classifier.",
        *(listed if len(pages) else [empty("There is no such page in this profile.")]),
        tools=_tabs("queue", QUEUES, kind, default),
    )


def _tabs(name: str, options: dict[str, str], value: str, default: str) -> dmc.SegmentedControl:
    tabs = [{"value": key, "label": label} for key, label in options.items()]
    return dmc.SegmentedControl(id=param(name, default), data=tabs, value=value, size="xs")


def _nothing(view: View, subject: Subject) -> html.Div:
    profile = subject.profile
    action: Any = change_button("Show all time", period="") if view["period"] else None
    if profile.browsing.pages.empty and subject.key.startswith(LIVE):
        title, advice = "Waiting for the first visit", "Pair a browser and open a page. It will show here by itself."
        action = link_button("Pair a browser", _connections(view, subject), primary=True)
    elif profile.browsing.pages.empty:
        title, advice = "This log has no URLs", "Interests come from the pages viewed. Add a browser history instead."
    elif subject.sampled and not profile.visits and not view["period"]:
        title, advice = "No visits in the sample", "Try a larger group, or open a single visitor."
    elif profile.visits and profile.by_section:
        title, advice = "No section can be shown", "None of these pages may be named here."
    elif profile.visits:
        title, advice = "Nothing could be classified", "No page’s category is likely enough. Correct a few pages."
        action = change_button("Show the site’s sections", tree=SECTIONS, category="") if subject.of_log else action
    else:
        title, advice = "No visits to show", "Try another profile, or a longer period."
    return html.Div([html.H2(title), html.P(advice), action, pruned_list(subject)], className="state nothing")


def _connections(view: View, subject: Subject) -> str:
    return view.link("/connections", profile=subject.key.removeprefix(LIVE))


PAGE = Page(
    "/interests",
    "Interests",
    (Need.CLUSTERS, Need.FINDINGS, Need.INTERESTS),
    layout,
    register,
    icon="interests",
    analysis=with_interests,
    presentable=True,
    question="Which topics does a person, or a cluster, read about?",
    toolbar=(DATA, MODEL, CLUSTERING),
)
