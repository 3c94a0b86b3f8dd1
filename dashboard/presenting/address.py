"""The address of a presenting tab, and the way back from it.

Visitors go by their aliases there. Any parameter that is not known to be a plain choice is sealed: a random token
stands for its text, so that a goal or a filter stays in force and is not seen.
"""

import re
from urllib.parse import quote, urlencode

import pandas as pd
from flask import Flask, Response, request

from clickscape.dashboard.links import see_other
from clickscape.dashboard.security.guard import refusal
from clickscape.dashboard.view import (
    GROUPS,
    KEEP_AUTOMATED,
    NUMBERS,
    OFF,
    ON,
    PRESENT,
    SEALED,
    SWITCHES,
    Services,
    View,
)
from clickscape.pipeline.analysis import Analysis
from clickscape.pipeline.analysis.groups import CLUSTER_KEY
from clickscape.pipeline.analysis.interests import VISITOR
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.settings import CHOICES, Settings

VISITORS = {"id": "", "like": "", "whose": VISITOR, "beside": VISITOR}  # and what comes before the id
PLAIN = (
    *(
        PRESENT,
        "data",
        "saved",
        "model",
        "ngrams",
        "size",
        "since",
        "until",
        *CHOICES,
        *NUMBERS,
        *SWITCHES,
        KEEP_AUTOMATED,
    ),
    *("map", "lasso", "line", "above", "signal", "layout", "shade", "who"),
    *("shape", "tree", "weighting", "period", "from", "to", "pages", "step", "sort"),
    *("unit", "from1", "to1", "from2", "to2"),
)
PLAIN_GROUP = re.compile(
    rf"{CLUSTER_KEY}(,{CLUSTER_KEY})*|lasso:[-\d.,a-f]+|(history|live|fleet|segment):\w+|where:~[0-9a-f]+"
    r"|automated|rest|everyone|nobody"
)
DOWNLOADS = (
    *("visitors.csv", "clusters.csv", "funnel.csv", "findings.csv", "outliers.csv", "robots.csv"),
    *("profile.json", "report.html"),
)


def register(server: Flask, services: Services) -> None:
    @server.before_request
    def rewrite() -> Response | None:
        view = View(services, request.args.to_dict())
        if request.method != "GET" or view[PRESENT] not in (ON, OFF):
            return None
        folder, _, name = request.path.rpartition("/")
        if view.presenting and folder == "/download" and name not in DOWNLOADS:
            return refusal(403, "This is not sent while presenting.")
        try:
            params = _presenting(view) if view.presenting else _real(view)
        except InputError:  # there is no such dataset, as the page will say
            params = {name: value for name, value in view.params.items() if name in PLAIN and value != OFF}
        query = f"?{urlencode(params)}" if params else ""
        return None if params == view.params else see_other(quote(request.path) + query)


def _presenting(view: View) -> dict[str, str]:
    """An id that is nobody's is sealed too, so that the page can say that there is no such visitor."""
    notes, params = view.services.workspace.notes(view.dataset.id), dict(view.params)
    visitors = _visitors(view)
    ids, aliases = _ids_and_aliases(view)
    for name, value in view.params.items():
        if name in visitors and len(found := aliases[(ids == visitors[name]) | (aliases == visitors[name])]):
            params[name] = VISITORS[name] + found.iloc[0]
        elif name not in PLAIN and not (name in GROUPS and PLAIN_GROUP.fullmatch(value)):
            params[name] = SEALED + notes.seal(view[name])
    return params


def _real(view: View) -> dict[str, str]:
    view = View(view.services, {**view.params, PRESENT: ON})
    params, (ids, aliases) = {name: view[name] for name in view.params if name != PRESENT}, _ids_and_aliases(view)
    for name, alias in _visitors(view).items():
        if len(found := ids[aliases == alias]):
            params[name] = VISITORS[name] + found.iloc[0]
    return params


def _visitors(view: View) -> dict[str, str]:
    """The id or the alias in each parameter that has one."""
    named = {name: start for name, start in VISITORS.items() if view[name] and view[name].startswith(start)}
    return {name: view[name].removeprefix(start) for name, start in named.items()}


def _ids_and_aliases(view: View) -> tuple[pd.Series, pd.Series]:
    analysis = Analysis.of_dataset(view.services.workspace, view.dataset.id, Settings())
    return analysis.ids, analysis.redacted().ids
