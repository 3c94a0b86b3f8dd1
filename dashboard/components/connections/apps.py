"""Apps that ask for a profile, and the log of their reads."""

from dash import html

from clickscape.dashboard.components.connections.parts import ANNOUNCED, action, entries, entry, moment, revoke_button
from clickscape.dashboard.components.panel import panel
from clickscape.dashboard.components.states import empty
from clickscape.pipeline.analysis.interests import trail_of
from clickscape.pipeline.interests.live import App, Consent
from clickscape.pipeline.wording import counted

LISTED_READS = 30
TAGS = {"pending": ("Asks for access", "warning"), "approved": ("Approved", "live"), "denied": ("Denied", "")}


def apps_panel(profile: str, listed: html.Ul) -> html.Section:
    return panel(
        "Apps",
        "An app sees topics, never pages, and only those that you approve.",
        html.Div(listed, id="apps", **ANNOUNCED),
        html.Div(
            [
                html.P("Give an app a code, and it can ask for access. The code itself opens nothing."),
                html.Div(id="app-code", role="status"),
                action("Make an app code", "invite", profile),
            ],
            className="offer",
        ),
    )


def app_list(apps: list[App]) -> html.Ul:
    return entries([_row(app) for app in apps], "No app has asked for this profile.")


def reads_panel(log: html.Div | html.P) -> html.Section:
    caption = f"The last {LISTED_READS} times that an app used this profile. The export has them all."
    return panel("Log of reads", caption, html.Div(log, id="reads"))


def read_log(consent: Consent, profile: str) -> html.Div | html.P:
    if not (reads := consent.reads(profile, LISTED_READS)):
        return empty("No app has read this profile.")
    rows = [html.Tr([html.Td(read.app), html.Td(read.action), html.Td(moment(read.time))]) for read in reads]
    head = html.Thead(html.Tr([html.Th(title) for title in ("App", "What", "When")]))
    return html.Div(html.Table([head, html.Tbody(rows)], className="plain"), className="reads", tabIndex=0)


def _row(app: App) -> html.Li:
    def button(label: str, verb: str, kind: str = "") -> html.Button:
        return action(label, verb, app.profile, app.id, about=app.name, kind=kind)

    def revoke(label: str) -> html.Button:
        return revoke_button(label, "app", app.name, "revoke", app.profile, app.id)

    buttons = {
        "pending": [button("Review", "review", "primary"), button("Deny", "deny")],
        "approved": [button("Change", "review"), revoke("Revoke")],
        "denied": [button("Review", "review"), revoke("Remove")],
    }
    label, tone = TAGS[app.state]
    title = [html.Span(app.name), html.Span(label, className=f"tag {tone}")]
    details = [app.purpose and f"“{app.purpose}”", _granted(app) if app.depth else f"Asked {moment(app.asked)}"]
    return entry(app.id, title, details, *buttons[app.state])


def _granted(app: App) -> str:
    topics = ", ".join(trail_of(path) or "every topic" for path in app.categories or ())
    return f"Sees {counted(app.depth or 0, 'level')} of {topics}."
