"""What the buttons of the Connections page do."""

import json
from typing import Any

from dash import Dash, Input, State, ctx, set_props
from flask import Response

from clickscape.dashboard.components import confirmation
from clickscape.dashboard.components.connections.approval import review
from clickscape.dashboard.components.connections.ownership import own, remember
from clickscape.dashboard.components.connections.parts import secret
from clickscape.dashboard.components.connections.warnings import ask_to_erase, ask_to_revoke
from clickscape.dashboard.components.states import go_to, notify, redraw
from clickscape.dashboard.downloads import attachment
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.interests.live import LIFETIMES, Kind, Live

CODES = {  # where each is shown, and how long it lasts
    Kind.PAIRING_CODE: ("pairing-code", f"{LIFETIMES[Kind.PAIRING_CODE] // 60} minutes"),
    Kind.APP_CODE: ("app-code", f"{LIFETIMES[Kind.APP_CODE] // 3600} hours"),
}


def register(app: Dash, services: Services) -> None:
    live = services.workspace.live

    @app.callback(Input("act", "data-asked"), State("url", "search"), prevent_initial_call=True)
    def act(asked: dict[str, Any] | None, search: str) -> None:
        match asked and asked["act"]:
            case ["ask to revoke", str(noun), str(name), list(confirmed)]:
                ask_to_revoke(noun, name, confirmed)
            case ["ask to erase", str(profile)]:
                ask_to_erase(live, own(services, profile))
            case ["key", int(key)]:
                live.credentials.revoke(key)
                confirmation.close()
                set_props("key", {"children": None})
                notify("The key no longer works.", "green")
            case ["erase", str(profile)]:
                live.erase(own(services, profile).id)
                notify("The profile is erased, with all that was held about it.", "green")
                go_to(services.view(search).link("/connections"))
                redraw()
            case [str(verb), str(profile), *rest]:
                _act(live, own(services, profile).id, [verb, *rest])

    @app.callback(
        Input("profile-make", "n_clicks"),
        Input("profile-name", "n_submit"),
        State("profile-name", "value"),
        State("url", "search"),
        prevent_initial_call=True,
    )
    def make(clicks: int | None, submits: int | None, name: str | None, search: str) -> None:
        if clicks or submits:
            person = live.people.add(name or "")
            remember(ctx.response, live.credentials.issue(Kind.OWNER, person.id, "Made the profile"))
            go_to(services.view(search).link("/connections", profile=person.id))

    @app.server.get("/download/everything.json")
    def download_everything() -> Response:
        def written(view: View) -> str:
            return json.dumps(live.export(own(services, view["profile"]).id), ensure_ascii=False)

        return attachment(services, "everything.json", "application/json", written)


def _act(live: Live, profile: str, asked: list[Any]) -> None:
    match asked:
        case ["pair"]:
            _show_code(live, profile, Kind.PAIRING_CODE)
        case ["invite"]:
            _show_code(live, profile, Kind.APP_CODE)
        case ["review", int(app)] if (found := live.consent.app(app)).profile == profile:
            review(live, found)
        case ["deny", int(app)]:
            live.consent.deny(profile, app)
        case ["revoke", int(credential)]:
            live.credentials.revoke(credential, profile)
            confirmation.close()
            notify("Its access has ended.", "green")


def _show_code(live: Live, profile: str, kind: Kind) -> None:
    place, lasts = CODES[kind]
    code = live.credentials.replace(kind, profile)
    remark = f"It works once, within {lasts}. Making another ends this one."
    set_props(place, {"children": secret(kind.capitalize(), code.secret, remark)})
