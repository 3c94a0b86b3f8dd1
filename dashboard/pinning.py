"""An address says outright what it shows, so that it shows the same after a restart, another k or another model.

A default, a cluster's number and a lasso's outline all mean something only for now. The router has the browser replace
each, before the page is drawn, by the id of the dataset, the cluster or the visitors.
"""

from contextlib import suppress
from urllib.parse import urlencode

from clickscape.dashboard.page import Page
from clickscape.dashboard.view import GROUPS, View
from clickscape.pipeline.errors import InputError, NotReady


def with_dataset(view: View) -> str | None:
    """The view's query with its dataset named. None if it is."""
    return _query(view, {"data": view.dataset.id})


def with_lasting_groups(page: Page, view: View) -> str | None:
    """The view's query with lasting keys for its groups, those that the page shows by default too. None if it has."""
    params = {name: view.params[name] for name in GROUPS if view.params.get(name)}
    with suppress(InputError, NotReady):  # the page will say what is wrong, or has no use for the group
        params = page.default_groups(view) | params
        for name, key in params.items():
            keys = key.split(",") if name == "split" else [key]
            params[name] = ",".join(map(view.analysis.lasting_key, keys))
    with suppress(InputError, NotReady):
        if lasso := view["lasso"]:
            params["lasso"] = view.analysis.lasting_key(f"lasso:{lasso}").removeprefix("lasso:")
    return _query(view, params)


def _query(view: View, changes: dict[str, str]) -> str | None:
    params = {**view.params, **changes}
    return None if params == view.params else f"?{urlencode(params)}"
