"""Funnel: how do people get to the goal, and where are they lost?"""

from typing import Any

from dash import ALL, Dash, Input, State, ctx, dcc, html

from clickscape.dashboard.components import goal
from clickscape.dashboard.components.bars import Bar, bars
from clickscape.dashboard.components.controls import choice, event_select
from clickscape.dashboard.components.funnel import amount_of, goal_percent, outcome_words, step_list
from clickscape.dashboard.components.group_choice import listed_groups, under_headings
from clickscape.dashboard.components.panel import aria, change_button, download, heading, link_button, panel
from clickscape.dashboard.components.portrait import group_remark, pattern_lines
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.figures.plots import colour_of
from clickscape.dashboard.figures.theme import ACCENT, swatch
from clickscape.dashboard.page import CLUSTERING, DATA, MODEL, Page
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Funnel, Group, Need
from clickscape.pipeline.wording import counted, percent

EVERYONE = "everyone"
REMOVE, EARLIER, RESET = "remove", "earlier", "reset"


def layout(view: View) -> html.Div:
    controls = html.Div([goal.goal_choice(view)], className="row wrap inline")
    if not (funnel := view.analysis.funnel):
        about = "Choose what visitors are meant to do, such as a purchase. The steps that lead to it are found for you."
        return html.Div([heading("No goal yet", about), controls], className="stack")
    group = view.analysis.group(view["group"]) if view["group"] not in ("", EVERYONE) else None
    controls.children += [_who(view, group), goal.before_switch(view)]
    table = funnel.steps(group)
    losses = table[table["went_on"].notna()]
    asked = losses["step"][losses["step"] == view.number("step")]
    step = next(iter([*asked, *losses["step"][losses["worst"]], *losses["step"]]), None)
    title = f"{group.name if group else 'Everyone'}: {goal_percent(funnel.outcome(group).rate)} reach the goal"
    parts = [
        heading(title, outcome_words(funnel.outcome(group)), download("Funnel", view.link("/download/funnel.csv"))),
        controls,
        group_remark(group) if group else None,
        html.Div(
            [_steps(view, funnel, group, step), _step(view, funnel, group, step) if step else None],
            className="grid halves filled",
        ),
        _kinds(view, funnel),
    ]
    return html.Div(parts, className="stack", style=swatch(colour_of(group) if group else ACCENT))


def register(app: Dash, services: Services) -> None:
    goal.register(app, services)

    @app.callback(
        Input({"edit_step": ALL, "how": ALL}, "n_clicks"),
        Input({"add_step": ALL}, "value"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def edit(clicks: list[int | None], added: list[str | None], search: str) -> None:
        view = services.view(search)
        if any([*clicks, *added]) and (funnel := view.analysis.funnel):
            steps = funnel.with_step(str(added[0])) if any(added) else _edited(funnel, **ctx.triggered_id)
            message = "The steps are found from the log again." if steps is None else "This dataset keeps these steps."
            goal.after_edit(view, view.analysis.annotations.edit_funnel(steps), message)


def _edited(funnel: Funnel, edit_step: str, how: str) -> list[str] | None:
    """By the step's key, as another tab may have moved it."""
    steps = list(funnel.keys[:-1])
    if how != RESET and edit_step in steps:
        at = steps.index(edit_step)
        del steps[at]
        if how == EARLIER:
            steps.insert(max(at - 1, 0), edit_step)
    return None if how == RESET else steps


def _who(view: View, group: Group | None) -> Any:
    key, everyone = view.params.get("group", ""), {EVERYONE: "Everyone"}
    select = choice("group", "Who", everyone, key, maxDropdownHeight=420)
    select.data = under_headings(
        {"All": everyone} | listed_groups(view) | {"Chosen": {key: group.name} if group else {}}
    )
    return select


def _steps(view: View, funnel: Funnel, group: Group | None, opened: int | None) -> html.Section:
    def opener(row: Any) -> Any:
        return (
            html.Span("Shown", className="tag") if row.step == opened else change_button("Look closer", step=row.step)
        )

    def tools(row: Any) -> html.Div:
        key, is_goal = funnel.keys[row.step - 1], row.step == len(funnel.keys)
        buttons = (("↑", EARLIER, "Move up", row.step > 1), ("×", REMOVE, "Remove", True))
        return html.Div(
            [
                html.Button(sign, id={"edit_step": key, "how": how}, title=words, **aria(label=f"{words}: {row.name}"))
                for sign, how, words, possible in buttons
                if possible and not is_goal
            ],
            className="step-tools",
        )

    origin = "The steps are yours." if funnel.is_edited else "The steps are what most who reach the goal did before it."
    if len(funnel.names) == 1 and not funnel.is_edited:
        origin = "No step was found: too few reach the goal, or they have none in common."
    content = step_list(funnel, group, tools=None if view.presenting else tools, opener=opener)
    if not view.presenting:
        options = [option for option in goal.step_options(view) if option["value"] not in funnel.keys]
        reset = html.Button("Find the steps again", id={"edit_step": "", "how": RESET}, className="button")
        adding = event_select({"add_step": ""}, "Add a step", options, None, placeholder="Any page or event…")
        content.append(html.Div([adding, reset if funnel.is_edited else None], className="row wrap inline adding"))
    return panel("Steps", f"{origin} They count in this order, in any session.", *content)


def _step(view: View, funnel: Funnel, group: Group | None, step: int) -> html.Section:
    name, shade = funnel.names[step - 1], colour_of(group) if group else ACCENT
    instead, different = funnel.went_instead(step, group), funnel.differences(step, group)
    lines = [Bar(row.name or "Left the site", row.share, percent(row.share), shade) for row in instead.itertuples()]
    sample = " From a sample of the visitors." * funnel.is_sampled
    return panel(
        f"After step {step}: {name}",
        f"Those who went on, against those who never did.{sample}",
        html.H3("Where the lost go instead"),
        bars(lines, 1) if lines else empty(f"Nobody{' in the sample' * funnel.is_sampled} is lost here."),
        html.H3("What goes with going on: earlier deeds, and attributes"),
        *pattern_lines(different, "of the lost", "of those who went on") or [empty("Nothing differs beyond chance.")],
        _side_links(view, funnel, group, step) if lines else None,
        kind="step-detail",
    )


def _side_links(view: View, funnel: Funnel, group: Group | None, step: int) -> html.Div:
    went_on, stopped = funnel.side_keys(step, group)
    links = [
        link_button("Explain the lost", view.link("/cluster", group=stopped)),
        link_button("Compare whole visits", view.link("/compare", a=went_on, b=stopped)),
        None if view.presenting else download("The lost", view.link("/download/group.csv", group=stopped)),
    ]
    return html.Div(links, className="row wrap")


def _kinds(view: View, funnel: Funnel) -> html.Section:
    """The best converting first."""
    outcomes = sorted(
        ((funnel.outcome(each), each) for each in view.analysis.groups if each.size), key=lambda pair: -pair[0].rate
    )
    worth = ["Amount"] * bool(funnel.outcome().amounts)
    titles = [
        "Kind of visitor",
        "Visitors",
        *(f"Step {n}" for n in range(1, len(funnel.names))),
        "Goal",
        "Rate",
        *worth,
    ]
    rows = []
    for outcome, group in outcomes:
        steps = funnel.steps(group).iloc[:-1].itertuples()
        name = dcc.Link(group.name, href=view.link("/funnel", group=group.key), className="swatched")
        cells = [html.Td(f"{row.visitors:,}", className="worst" * row.worst, title=row.name) for row in steps]
        figures = [f"{outcome.reached:,}", goal_percent(outcome.rate), *[amount_of(outcome) or "0"] * len(worth)]
        rows.append(
            html.Tr(
                [
                    html.Td(name, style=swatch(colour_of(group))),
                    html.Td(f"{group.size:,}"),
                    *cells,
                    *map(html.Td, figures),
                ]
            )
        )
    table = html.Table([html.Thead(html.Tr([html.Th(each) for each in titles])), html.Tbody(rows)], className="plain")
    unclustered = funnel.outcome().reached - sum(outcome.reached for outcome, _ in outcomes)
    caption = "A marked step is where a kind loses most against the others." + (
        f" {counted(unclustered, 'visitor')} who reached the goal {'is' if unclustered == 1 else 'are'} in no cluster."
    ) * (unclustered > 0)
    return panel(
        "By kind of visitor",
        caption,
        html.Div(table, className="scrolls", tabIndex=0, role="region", **aria(label="Funnel by kind")),
    )


PAGE = Page(
    "/funnel",
    "Funnel",
    (Need.CLUSTERS, Need.FINDINGS),
    layout,
    register,
    icon="funnel",
    presentable=True,
    question="How do people get to the goal, and where are they lost?",
    toolbar=(DATA, MODEL, CLUSTERING),
)
