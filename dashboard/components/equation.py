"""The equation builder. Its terms are in the URL as a JSON list of keys, since a key may hold any separator."""

import json
from itertools import zip_longest
from typing import Any, NamedTuple

import dash_mantine_components as dmc
import pandas as pd
from dash import dcc, html

from clickscape.dashboard.components.controls import event_options
from clickscape.dashboard.components.panel import change_button, panel
from clickscape.dashboard.components.payload import fitting
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import EventVectors
from clickscape.pipeline.errors import InputError


class Equation(NamedTuple):
    add: list[str]
    subtract: list[str]

    def worded(self, found: EventVectors) -> "Equation":
        """With each term's text, whether it was given by that or by its key."""
        return Equation(*([found.text_of(term) for term in side] for side in self))

    def keyed(self, keys: pd.Series) -> "Equation":
        return Equation(*(keys[side].tolist() for side in self))

    def arrows(self, answer: str) -> list[tuple[str, str]]:
        """A - B + C is drawn as B to C, and A to the answer. Terms without a partner point at the answer too."""
        return [(self.add[0], answer)] + [
            (plus, answer) if minus is None else (minus, plus or self.add[0])
            for minus, plus in zip_longest(self.subtract, self.add[1:])
        ]


def examples_of(found: EventVectors) -> list[Equation]:
    return [Equation([start, plus], [minus]) for start, minus, plus, _ in found.examples().to_numpy().tolist()]


def chosen_equation(view: View, examples: list[Equation]) -> Equation:
    if not view["equation"]:
        return examples[0] if examples else Equation([], [])
    try:
        return Equation(*([str(term) for term in side] for side in json.loads(view["equation"])))
    except (ValueError, TypeError):
        raise InputError("The equation in this link is damaged. Build it again.") from None


def builder() -> html.Section:
    return panel(
        "Equation",
        "A − B + C asks: what is to A as C is to B?",
        html.Div(term_lists(Equation([], []), pd.Series(dtype="str")), id="terms"),
        dcc.Store(id="equation"),  # as last solved, to tell the user's edits from the server's
        html.Div(id="answers"),
        kind="equation",
    )


def example_buttons(examples: list[Equation], chosen: Equation, events: pd.DataFrame, keys: pd.Series) -> list[Any]:
    subject = events.set_index("event")["subject"]
    buttons = []
    for example in examples:
        (start, plus), (minus,) = example
        short = subject[[start, minus, plus]]
        label = "{} − {} + {}".format(*(short if short.is_unique else short.index))
        button = change_button(label, equation=json.dumps(example.keyed(keys), ensure_ascii=False))
        buttons.append(html.Div(button, title=label, className="example current" if example == chosen else "example"))
    return [html.Span("Examples", className="caption"), *buttons] if buttons else []


def term_lists(equation: Equation, keys: pd.Series) -> list[dmc.MultiSelect]:
    """Drawn anew for each equation: a list that is handed new options and a new value at once loses the value."""
    listed = keys.index[: len(fitting(event_options(keys, keys.index)))]
    return [
        dmc.MultiSelect(
            id=side,
            label=side.capitalize(),
            data=event_options(keys[texts := list(dict.fromkeys([*listed, *terms]))], texts),
            value=keys[terms].tolist(),
            placeholder="Search events…",
            nothingFoundMessage="No such event",
            searchable=True,
            hidePickedOptions=True,
            limit=60,
            size="xs",
            comboboxProps={"width": 420, "position": "bottom-end", "shadow": "md"},
        )
        for side, terms in equation._asdict().items()
    ]
