"""A funnel as a list of steps with bars, for its page, a group's page, a comparison and the report."""

from collections.abc import Callable
from typing import Any

import numpy as np
from dash import html

from clickscape.dashboard.components.panel import data, link_button, panel
from clickscape.dashboard.figures.plots import colour_of
from clickscape.dashboard.figures.theme import ACCENT
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Funnel, Group, Outcome
from clickscape.pipeline.wording import counted, percent

LISTED_CURRENCIES = 3
Extra = Callable[[Any], Any]  # gives a component for a row of `Funnel.steps`


def amount_of(outcome: Outcome) -> str:
    """Such as `1,234`, or `1,234 USD + 56.50 EUR`. It is empty if the goal was worth nothing."""
    sums = [
        f"{amount:,.{0 if abs(amount) >= 100 else 2}f} {currency}".strip()
        for currency, amount in outcome.amounts.items()
        if amount
    ]
    more = len(sums) - LISTED_CURRENCIES
    return " + ".join(sums if more < 2 else [*sums[:LISTED_CURRENCIES], f"{more} more currencies"])


def goal_percent(rate: float) -> str:
    """Goal rates are mostly small, so they get a decimal."""
    if np.isnan(rate):
        return "–"
    return f"{rate:.1%}" if 0.0005 <= rate < 0.1 else "<0.1%" if 0 < rate < 0.1 else percent(rate)


def outcome_words(outcome: Outcome) -> str:
    worth = f", worth {amount_of(outcome)}" * any(outcome.amounts.values())
    count = f"{outcome.reached:,} of {counted(outcome.visitors, 'visitor')}"
    return f"{count} reached the goal: {goal_percent(outcome.rate)}{worth}."


def funnel_panel(
    view: View, group: Group | None, against: Group | None = None, linked: bool = True
) -> html.Section | None:
    """Without a group, it is everyone's. There is none without a goal, or if it would hold only zeros."""
    if not (funnel := view.analysis.funnel):
        return None
    sides = (group, against) if against else (group,)
    if not any(funnel.outcome(side).reached or funnel.steps(side)["visitors"].any() for side in sides):
        return None
    address = view.link("/funnel", group=group.key if group else "")
    more = link_button("Open", address) if linked and address and (not group or group.key) else None
    return panel("Funnel", outcome_words(funnel.outcome(group)), *step_list(funnel, group, against), tools=more)


def step_list(
    funnel: Funnel,
    group: Group | None,
    against: Group | None = None,
    tools: Extra | None = None,
    opener: Extra | None = None,
) -> list[Any]:
    """`tools` stand beside each step, and an `opener` beside each loss."""
    table, others = funnel.steps(group, against), "the other group" if against else "the others"
    items = []
    for row in table.itertuples():
        bar = html.Div(
            row.name,
            className="step",
            style={"--share": f"{row.visitors / max(table['visitors'][0], 1):.1%}"},
            **data(figure=f"{row.visitors:,}"),
        )
        parts = [html.Div([bar, tools(row) if tools else None], className="row")]
        if not np.isnan(row.went_on):
            usual = "" if np.isnan(row.others) else f", against {percent(row.others)} of {others}"
            words = f"{percent(row.went_on)} go on{usual} · {row.visitors - table['visitors'][row.step]:,} do not"
            tag = (
                html.Span("Loses most", className="tag danger") if row.worst and len(table) > 2 - bool(group) else None
            )
            parts.append(html.Div([html.Span(words), tag, opener(row) if opener else None], className="loss"))
        items.append(html.Li(parts))
    bypassed = funnel.outcome(group).reached - table["visitors"].iloc[-1]
    return [
        html.Ol(items, className="funnel", style={"--colour": colour_of(group) if group else ACCENT}),
        html.P(f"{bypassed:,} more reached the goal without these steps in this order.", className="caption")
        if bypassed
        else None,
    ]
