"""Installing the extension, and the browsers that are paired."""

from typing import Any

from dash import html

from clickscape.dashboard.components.connections.ownership import own_cookie
from clickscape.dashboard.components.connections.parts import (
    ANNOUNCED,
    action,
    copy_button,
    entries,
    entry,
    moment,
    revoke_button,
)
from clickscape.dashboard.components.panel import download, panel
from clickscape.dashboard.view import Services
from clickscape.pipeline.interests.live import UNNAMED_BROWSER, Kind


def browsers_panel(profile: str, paired: html.Ul) -> html.Section:
    address = html.Div([html.Code(id="address"), copy_button("Address", id="address-copy")], className="copyable")
    steps: list[Any] = [
        [html.P("Download the extension and unzip it."), download("Extension", "/download/extension.zip")],
        html.P(
            [
                "Open ",
                html.Code("chrome://extensions"),
                ", turn on Developer mode, press Load unpacked and choose the unzipped folder.",
            ]
        ),
        [
            html.P("Open the extension, and give it this address and a pairing code."),
            address,
            html.Div(id="pairing-code", role="status"),
            action("Make a pairing code", "pair", profile, kind="primary"),
        ],
    ]
    return panel(
        "Browsers",
        "A paired browser sends a public page’s address, title and first words. Of others, at most the site’s name.",
        html.Div(paired, id="browsers", **ANNOUNCED),
        html.Ol([html.Li(step) for step in steps], className="setup"),
    )


def browser_list(services: Services, profile: str) -> html.Ul:
    """The paired browsers and, on a shared server, the others that can open this page as the owner."""
    credentials = services.workspace.live.credentials
    found = [(each, each.label or UNNAMED_BROWSER, "Paired") for each in credentials.listed(Kind.EXTENSION, profile)]
    if services.shared:
        this = own_cookie(services, profile)
        owners = credentials.listed(Kind.OWNER, profile)
        found += [(each, "Another browser that manages this profile", "Since") for each in owners if each.id != this]
    rows = [
        entry(
            each.id,
            name,
            [f"{since} {moment(each.created)}"],
            revoke_button("Revoke", "browser", name, "revoke", profile, each.id),
        )
        for each, name, since in found
    ]
    return entries(rows, "No browser is paired yet. It takes three steps.")
