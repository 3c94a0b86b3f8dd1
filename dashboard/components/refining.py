"""Having the map refined in the background, and changing over to it. assets/refining.js decides when."""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html

from clickscape.dashboard.view import Services
from clickscape.pipeline.analysis import Need

POLL_MILLISECONDS = 1500  # often enough that the job does not count as abandoned
MEANING = "A refined layout is ready. It keeps more alike visitors together. The dots will move, and a selection stays."


def refining() -> list[Any]:
    """The button that offers the refined map, and what waits for it."""
    return [
        html.Button("Show the refined map", id="refined-offer", title=MEANING, className="button quiet", hidden=True),
        dcc.Interval(id="refining", interval=POLL_MILLISECONDS, disabled=True),
        dcc.Store(id="refined"),
    ]


def register_refining(app: Dash, services: Services, drawn: Input) -> None:
    """`drawn` changes whenever the map has been drawn, so that refining never delays it."""

    @app.callback(
        Output("refined", "data"),
        Output("refining", "disabled"),
        drawn,
        Input("refining", "n_intervals"),
        State("view", "data"),
    )
    def wait(_drawn: object, _polls: int | None, search: str) -> tuple[Any, bool]:
        """The versions to change from and to, once there is a better map. If its job fails, the quick one stays."""
        view = services.view(search)
        if view.analysis.settings.refine_map or not view.analysis.map.refinable:
            return None, True
        if job := view.analysis.having(refine_map=True).work.ask(services.jobs, [Need.CLUSTERS]):
            return None, job.state == "failed"
        return view.analysis.map.versions, True

    app.clientside_callback(
        ClientsideFunction("clickscape", "offerRefined"),
        Output("refined-offer", "hidden"),
        Input("refined", "data"),
        Input("refined-offer", "n_clicks"),
    )
