"""Keeps parts of a page up to date: assets/follow.js polls a hash of their state, and redraws them when it changes."""

import hashlib
from collections.abc import Callable
from urllib.parse import urlencode

from dash import Dash, Input, Output, State, html, set_props
from flask import Response, request

from clickscape.dashboard.components.panel import data
from clickscape.dashboard.components.states import redraw
from clickscape.dashboard.links import relative
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.interests.live import Missing


class Follower:
    def __init__(self, name: str, state: Callable[[View], object]) -> None:
        """`state` runs at each poll, so it must be quick. The page is updated when the repr of its result changes."""
        self._id, self._state = f"follow-{name}", state

    def element(self, view: View) -> html.Div:
        """The hidden element that polls. Build it before the parts, so that a change in between is not missed."""
        address = relative(f"/{self._id}?{urlencode(view.params)}")
        return html.Div(id=self._id, hidden=True, **data(follow=address, stamp=self._stamp(view)))

    def register(self, app: Dash, services: Services, parts: Callable[[View], dict[str, object]]) -> None:
        """`parts` gives the children of the elements to renew, by id."""

        @app.server.get(f"/{self._id}", endpoint=self._id)
        def stamp() -> Response:
            found = self._stamp(View(services, request.args.to_dict()))
            return Response(found, mimetype="text/plain", headers={"Cache-Control": "no-store"})

        @app.callback(
            Output(self._id, "data-stamp"),
            Input(self._id, "data-asked"),
            State(self._id, "data-follow"),
            prevent_initial_call=True,
        )
        def renew(_: object, address: str) -> str:
            view = services.view(address.partition("?")[2])
            found = self._stamp(view)
            try:
                for name, children in parts(view).items():
                    set_props(name, {"children": children})
            except Missing:
                redraw()
            return found

    def _stamp(self, view: View) -> str:
        try:
            state = self._state(view)
        except Missing:
            state = None
        return hashlib.sha256(repr((sorted(view.params.items()), state)).encode()).hexdigest()[:16]
