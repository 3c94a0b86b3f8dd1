"""Dash components as HTML, so that the report can be made of the dashboard's parts."""

import json
from html import escape, unescape
from typing import Any

from dash import dcc
from plotly.io.json import to_json_plotly

ATTRIBUTES = {"className": "class", "title": "title", "href": "href", "id": "id", "role": "role"}


def markup(node: Any) -> str:
    """For text, `html` components, links, graphs, and lists of them. A graph is left for report.js to draw."""
    if node is None:
        return ""
    if isinstance(node, list | tuple):
        return "".join(map(markup, node))
    if isinstance(node, str | int | float):
        return escape(str(node), quote=False)
    if isinstance(node, dcc.Graph):
        figure = to_json_plotly(node.to_plotly_json()["props"]["figure"]).replace("<", "\\u003c")
        return f'<div class="plot"><script type="application/json">{figure}</script></div>'
    described = node.to_plotly_json()
    if described["namespace"] != "dash_html_components" and not isinstance(node, dcc.Link):
        raise TypeError(f"A report cannot hold a {described['type']}.")
    tag, props = "a" if isinstance(node, dcc.Link) else described["type"].lower(), described["props"]
    return f"<{tag}{_attributes(props)}>{markup(props.get('children'))}</{tag}>"


def words_in(node: Any) -> str:
    """Every text in some components, and in the figures of their graphs."""
    if isinstance(node, str):
        return unescape(node)
    if isinstance(node, dict):
        return words_in(list(node.values()))
    if isinstance(node, list | tuple):
        return "\n".join(filter(None, map(words_in, node)))
    if isinstance(node, dcc.Graph):
        return words_in(json.loads(to_json_plotly(node.to_plotly_json()["props"]["figure"])))
    return words_in(node.children) if hasattr(node, "children") else ""


def _attributes(props: dict[str, Any]) -> str:
    found = {
        ATTRIBUTES.get(name, name): value
        for name, value in props.items()
        if name in ATTRIBUTES or name.startswith(("data-", "aria-"))
    }
    found["style"] = ";".join(f"{name}:{value}" for name, value in props.get("style", {}).items())
    return "".join(f' {name}="{escape(str(value))}"' for name, value in found.items() if value)
