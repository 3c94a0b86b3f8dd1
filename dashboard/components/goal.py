"""The controls that choose the goal, and that cluster on what comes before its funnel."""

from urllib.parse import urlencode

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, State, ctx, html, set_props

from clickscape.dashboard.components.controls import LISTED_BYTES, LISTED_EVENTS, event_options, event_select
from clickscape.dashboard.components.panel import change_button
from clickscape.dashboard.components.payload import fitting
from clickscape.dashboard.components.states import redraw
from clickscape.dashboard.components.undo import offer_undo
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Change
from clickscape.pipeline.analysis.funnel import NO_GOAL

NEARLY_ALL = 0.9
STALE = ("before", "step")  # the parameters that were about the funnel as it was


def step_options(view: View) -> list[dict[str, str]]:
    steps = view.analysis.inventory.steps(LISTED_EVENTS)
    return fitting(event_options(steps["key"], steps["name"]), LISTED_BYTES)


def goal_choice(view: View) -> dmc.Select | None:
    """What is chosen in it is kept with the dataset. A presenter gets none."""
    if view.presenting:
        return None
    funnel, options = view.analysis.funnel, step_options(view)
    chosen = funnel.keys[-1] if funnel else None
    if funnel and all(option["value"] != chosen for option in options):
        options = [*event_options([funnel.keys[-1]], [funnel.goal]), *options]
    label = "Goal (proposed)" if funnel and funnel.is_proposed else "Goal"
    problem = view.analysis.goal_problem or None
    return event_select({"goal": "choice"}, label, options, chosen, placeholder="None: choose one…", error=problem)


def before_switch(view: View) -> html.Button | None:
    if view.presenting or view["saved"]:  # a saved model has its own way of clustering
        return None
    if view["before"]:
        return change_button("Cluster on everything", before="")
    funnel = view.analysis.funnel
    return change_button("Cluster before the funnel", before=funnel.before) if funnel else None


def circular_remark(view: View) -> html.P | None:
    """A word on the switch, where it would help."""
    if view.presenting or view["before"] or view["saved"] or not (funnel := view.analysis.funnel):
        return None
    reached = [funnel.outcome(group).reached for group in view.analysis.groups]
    if len(reached) < 2 or not max(reached) > NEARLY_ALL * funnel.outcome().reached:
        return None
    words = (
        f"One cluster has {max(reached):,} of the {funnel.outcome().reached:,} who reached the goal, since the steps "
        "to it shape the clusters too. Cluster before the funnel to see which ways of browsing go with it."
    )
    return html.P(words, className="caption")


def after_edit(view: View, change: Change, message: str, *also_stale: str) -> None:
    """From inside a callback that has changed the goal or its funnel."""
    offer_undo(view, change, message)
    kept = {name: value for name, value in view.params.items() if name not in (*STALE, *also_stale)}
    if kept == view.params:
        redraw()
    else:
        set_props("url", {"search": f"?{urlencode(kept)}"})


def register(app: Dash, services: Services) -> None:
    @app.callback(Input({"goal": ALL}, "value"), State("view", "data"), prevent_initial_call=True)
    def choose(values: list[str | None], search: str) -> None:
        view = services.view(search)
        if not values or not ctx.triggered_id or view.presenting:
            return
        funnel = view.analysis.funnel
        if values[0] != (funnel.keys[-1] if funnel else None):
            change = view.analysis.annotations.choose_goal(values[0] or NO_GOAL)
            after_edit(view, change, f"This dataset {'keeps this goal' if values[0] else 'has no goal now'}.", "goal")
