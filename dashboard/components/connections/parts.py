"""What the panels of the Connections page have in common."""

import json
from datetime import UTC, datetime
from typing import Any

import dash_mantine_components as dmc
from dash import html

from clickscape.dashboard.components.panel import data
from clickscape.pipeline.interests.live import LONGEST_NAME

ANNOUNCED: dict[str, Any] = {"aria-live": "polite"}  # a screen reader tells of what appears by itself


def action(label: str, *arguments: object, about: str = "", kind: str = "") -> html.Button:
    """A button whose `arguments` reach the callback in actions.py. `about` is added to its screen-reader label."""
    named: dict[str, Any] = {"aria-label": f"{label} {about}"} if about else {}
    return html.Button(label, className=f"button {kind}", **data(act=json.dumps(arguments)), **named)


def revoke_button(label: str, noun: str, name: str, *confirmed: object) -> html.Button:
    """Asks first. `confirmed` are the arguments of the `action` that follows a yes."""
    return action(label, "ask to revoke", noun, name, confirmed, about=name)


def entry(identifier: int, title: Any, details: list[str], *buttons: Any, kind: str = "") -> html.Li:
    """A row of a list. Its id keeps the focus on its own buttons when other rows come and go."""
    text = html.Div([html.H3(title), *(html.P(detail, className="caption") for detail in details if detail)])
    return html.Li([text, html.Div(list(buttons), className="row")], id=f"entry-{identifier}", className=kind)


def entries(rows: list[html.Li], nothing: str) -> html.Ul:
    return html.Ul(rows or [html.Li(nothing, className="none")], className="entries")


def naming(prefix: str, label: str, button: str, kind: str = "") -> html.Div:
    """A text field with the id `{prefix}-name`, and its submit button with the id `{prefix}-make`."""
    # With `debounce`, the text arrives together with the press of Enter, and not after it.
    field = dmc.TextInput(
        id=f"{prefix}-name", label=label, value="", size="xs", debounce=True, inputProps={"maxLength": LONGEST_NAME}
    )
    return html.Div([field, html.Button(button, id=f"{prefix}-make", className=f"button {kind}")], className="naming")


def secret(label: str, value: str, remark: str) -> html.Div:
    """A new code or key with a Copy button. It can be shown only once, as the server keeps only its hash."""
    shown = html.Div([html.Code(value, title=label), copy_button(label, value=value)], className="copyable")
    return html.Div([shown, html.P(remark, className="caption")], className="secret")


def copy_button(label: str, value: str = "", **props: Any) -> dmc.CopyButton:
    props["aria-label"] = f"Copy the {label.lower()}"
    return dmc.CopyButton("Copy", copiedChildren="Copied", value=value, variant="default", size="xs", **props)


def moment(seconds: float) -> str:
    time = datetime.fromtimestamp(seconds, UTC)
    return f"{time.day} {time:%b %Y, %H:%M} UTC"
