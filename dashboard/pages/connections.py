"""Connections: which browsers feed my live profile, and which apps may read it?"""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, html, remount

from clickscape.dashboard.components import confirmation
from clickscape.dashboard.components.connections import actions, approval, keys, ownership
from clickscape.dashboard.components.connections.apps import app_list, apps_panel, read_log, reads_panel
from clickscape.dashboard.components.connections.browsers import browser_list, browsers_panel
from clickscape.dashboard.components.connections.parts import action, naming
from clickscape.dashboard.components.controls import choice
from clickscape.dashboard.components.follower import Follower
from clickscape.dashboard.components.icon import icon
from clickscape.dashboard.components.panel import download, heading, link_button, popover
from clickscape.dashboard.page import Page
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis.interests import LIVE
from clickscape.pipeline.interests.live import GONE, Kind, Missing, Person
from clickscape.pipeline.wording import counted

SPENT = "That link has been used or has expired. Open this page from the extension again."
STEPS = {
    "Pair your browser": "A small extension sends the pages that you visit to this server, and nowhere else.",
    "Watch your interests grow": "Each page is filed under a topic, on the Interests page, as you browse.",
    "Share only what you choose": "An app sees the topics that you approve. Revoke, export or erase at any time.",
}


def layout(view: View) -> html.Div:
    people = ownership.owned(view.services)
    person = _chosen(view, people)
    follower = FOLLOWER.element(View(view.services, {"profile": person.id} if person else {}))
    parts = _parts(view, person)
    analysis = keys.keys_panel(parts["keys"])
    if person:
        left = [browsers_panel(person.id, parts["browsers"]), analysis]
        right = [apps_panel(person.id, parts["apps"]), reads_panel(parts["reads"])]
        columns = html.Div([html.Div(side, className="stack") for side in (left, right)], className="grid halves")
        body = [_profile_bar(view, person, people, parts["tally"]), columns]
    else:
        body = [_welcome(view.services), analysis]
    another = popover("New profile", _naming()) if person else None
    top = heading("Connections", "The browsers that feed a live profile, and the apps that may read it.", another)
    trouble = (
        SPENT if view["link"] else GONE if view["profile"] and not (person and person.id == view["profile"]) else ""
    )
    banner = html.Div(trouble, className="banner", role="alert") if trouble else None
    page = html.Div([top, banner, *body], className="stack connections")
    # A code or an open question must not linger when another profile is chosen.
    return remount(html.Div([html.Div(id="act"), approval.dialog(), confirmation.dialog(), page, follower]))


def register(app: Dash, services: Services) -> None:
    ownership.register(app.server, services)
    for part in (actions, approval, keys):
        part.register(app, services)
    FOLLOWER.register(app, services, _renewed)
    app.clientside_callback(
        ClientsideFunction("clickscape", "serverAddress"),
        Output("address", "children"),
        Output("address-copy", "value"),
        Input("address", "id"),
    )


def _chosen(view: View, people: list[Person]) -> Person | None:
    return next((person for person in people if person.id == view["profile"]), people[0] if people else None)


def _state(view: View) -> list[object]:
    live = view.services.workspace.live
    state: list[object] = [live.credentials.listed(Kind.ANALYSIS)]
    if person := _chosen(view, ownership.owned(view.services)):
        state += [live.credentials.listed(kind, person.id) for kind in (Kind.EXTENSION, Kind.OWNER, *actions.CODES)]
        state += [person, live.consent.apps(person.id), live.consent.reads(person.id, 1)]
    return state


def _parts(view: View, person: Person | None) -> dict[str, Any]:
    live = view.services.workspace.live
    parts: dict[str, Any] = {"keys": keys.key_list(live.credentials)}
    if person:
        classified, queued = live.visits.counts(person.id)
        tally = counted(classified, "visit") if classified else "No visits yet"
        parts["tally"] = tally + (f", and {queued:,} waiting to be classified." if queued else ".")
        parts["browsers"] = browser_list(view.services, person.id)
        parts["apps"] = app_list(live.consent.apps(person.id))
        parts["reads"] = read_log(live.consent, person.id)
    return parts


def _renewed(view: View) -> dict[str, Any]:
    """New children by element id, clearing a used code. Raises Missing if the page's profile is no longer ours."""
    person = _chosen(view, ownership.owned(view.services))
    if view["profile"] != (person.id if person else ""):
        raise Missing(GONE)
    credentials = view.services.workspace.live.credentials
    spent = [place for kind, (place, _) in actions.CODES.items() if person and not credentials.listed(kind, person.id)]
    return _parts(view, person) | dict.fromkeys(spent)


def _profile_bar(view: View, person: Person, people: list[Person], tally: str) -> html.Section:
    names = {each.id: each.name for each in people}
    tools = [
        choice("profile", "Profile", names, person.id) if len(people) > 1 else None,
        link_button("See interests", view.link("/interests", whose=LIVE + person.id)),
        download("Export", f"/download/everything.json?profile={person.id}"),
        action("Erase", "ask to erase", person.id),
    ]
    about = html.Div([html.H2(person.name), html.P(tally, id="tally", className="caption")])
    return html.Section([about, html.Div(tools, className="row inline")], className="panel spread person")


def _naming() -> html.Div:
    return naming("profile", "Profile name", "Make profile", "primary")


def _welcome(services: Services) -> html.Section:
    privacy = "Only this browser will be able to open it. Have one already? Open this page from the extension."
    steps = [html.Li([html.H3(title), html.P(text, className="caption")]) for title, text in STEPS.items()]
    content = [
        icon("connections"),
        html.H2("Start a live profile"),
        html.P("A live profile is a tree of your interests that keeps up with your browsing."),
        _naming(),
        html.P(privacy, className="caption") if services.shared else None,
    ]
    return html.Section(
        [html.Div(content, className="state"), html.Ol(steps, className="setup")], className="panel welcome"
    )


FOLLOWER = Follower("connections", _state)
PAGE = Page(
    "/connections",
    "Connections",
    (),
    layout,
    register,
    icon="connections",
    question="Who may add to an interest profile, and who may read it?",
    toolbar=(),
)
