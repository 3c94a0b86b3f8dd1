"""An address says outright what it shows, so that it shows the same after a restart, another k or another model.

A default, a cluster's number and a lasso's outline all mean something only for now. Before a page is drawn, each is
replaced by the id of the dataset, the cluster or the visitors. Where a map has a quick layout and a refined one, the
address holds the version of the one that is shown.
"""

from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlencode

from flask import Flask, Response, request

from clickscape.dashboard.links import see_other
from clickscape.dashboard.page import MAP, Page
from clickscape.dashboard.view import GROUPS, Services, View
from clickscape.pipeline.analysis import Need
from clickscape.pipeline.errors import InputError, NotReady


def register(server: Flask, services: Services, pages: Sequence[Page]) -> None:
    """A browser that loads a page without a dataset is sent on to the default one. Links in the app then keep it."""
    paths = {page.path for page in pages}

    @server.before_request
    def name_dataset() -> Response | None:
        from_browser = "text/html" in request.accept_mimetypes.values()
        if request.path not in paths or request.args.get("data") or not from_browser:
            return None
        params = request.args.to_dict() | {"data": services.default_dataset().id}
        return see_other(f"{request.path}?{urlencode(params)}")


def with_lasting_groups(page: Page, view: View) -> str | None:
    """The view's query with lasting keys for its groups, those that the page shows by default too. None if it has."""
    params = {name: view.params[name] for name in GROUPS if view.params.get(name)}
    with suppress(InputError, NotReady):  # the page will say what is wrong, or has no use for the group
        params = page.default_groups(view) | params
        for name, key in params.items():
            params[name] = _splits(view, key) if name == "split" else view.analysis.lasting_key(key)
    with suppress(InputError, NotReady):
        if lasso := view["lasso"]:
            params["lasso"] = view.analysis.lasting_key(f"lasso:{lasso}").removeprefix("lasso:")
    params = {**view.params, **params}
    if MAP in page.toolbar and Need.CLUSTERS in page.needs:
        params |= _map_version(view)
    return None if params == view.params else f"?{urlencode(params)}"


def _map_version(view: View) -> dict[str, str]:
    """An address that names neither layout of its map gets the refined one, if that has been worked out."""
    where = view.analysis.map
    if view["map"] in where.versions or not where.refinable:
        return {}
    quick, refined = where.versions
    return {"map": refined if view.analysis.having(refine_map=True).work.is_done([Need.CLUSTERS]) else quick}


def _splits(view: View, keys: str) -> str:
    """Which branches of the tree are open. That is a matter of places, so only the clusters' numbers are replaced."""
    places = (key.partition(".") for key in keys.split(","))
    return ",".join(view.analysis.lasting_key(cluster) + dot + part for cluster, dot, part in places)
