"""An address with aliases for its ids and nothing sensitive in it, and the way back."""

from collections.abc import Callable
from urllib.parse import quote, urlencode

import pandas as pd
from flask import Flask, Response, request

from clickscape.dashboard.links import see_other
from clickscape.dashboard.security.guard import refusal
from clickscape.dashboard.view import OFF, ON, PRESENT, SHARED, Services, View
from clickscape.pipeline.analysis.interests import VISITOR
from clickscape.pipeline.analysis.masking.run import NEEDS, masked
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.profiles.sensitive import IN_TEXT, is_sensitive

VISITORS = {"id": "", "like": "", "whose": VISITOR, "beside": VISITOR}  # and what comes before the id
SETTINGS = ("data", "lasso", PRESENT)  # their digits are nobody's id
FILTERS = ("include", "exclude")  # without one the clusters would change, so a sensitive word in it stays
DOWNLOADS = ("visitors.csv", "clusters.csv", "outliers.csv", "profile.json", "report.html")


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
            params = safe_params(view) if view.presenting else _real_params(view)
        except InputError:  # the dataset or the settings are wrong, so no id can be looked up; the page will say so
            dropped = ("goal",) if view.presenting else (PRESENT,)
            params = {name: view[name] for name in SHARED if view[name] and name not in dropped}
        query = f"?{urlencode(params)}" if params else ""
        return None if params == view.params else see_other(quote(request.path) + query)


def safe_params(view: View) -> dict[str, str]:
    """Until the site's pages are classified, only plain words tell what is sensitive."""
    run, named = masked(view.run), _visitors(view)
    given = list(named.values())
    aliases = {alias: alias for alias in run.ids.unalias(given)} | run.ids.alias(given)
    rest = {name: value for name, value in view.params.items() if name not in (*named, *SETTINGS)}
    texts = pd.Series(rest, pd.Index(rest, dtype="str"), dtype="str")
    sensitive = texts.str.contains(IN_TEXT) if run.missing(NEEDS) else run.hides(texts)
    sensitive = sensitive | (texts.index == "sensitive") | ((texts.index == "category") & is_sensitive(texts))
    unsafe = texts.index[(sensitive & ~texts.index.isin(FILTERS)) | (run.ids.in_texts(texts) != texts)]
    return _swapped(view, aliases.get, *unsafe)


def _real_params(view: View) -> dict[str, str]:
    ids = masked(view.run).ids.unalias(list(_visitors(view).values()))
    return _swapped(view, ids.get, PRESENT)


def _visitors(view: View) -> dict[str, str]:
    """The id or the alias in each parameter that has one."""
    return {
        name: view[name].removeprefix(start)
        for name, start in VISITORS.items()
        if view[name] and view[name].startswith(start)
    }


def _swapped(view: View, swap: Callable[[str], str | None], *dropped: str) -> dict[str, str]:
    """A visitor who is not known is dropped too."""
    swapped = {name: swap(visitor) for name, visitor in _visitors(view).items()}
    params = {**view.params, **{name: found and VISITORS[name] + found for name, found in swapped.items()}}
    return {name: value for name, value in params.items() if value is not None and name not in dropped}
