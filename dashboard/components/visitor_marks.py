"""The marks and the label on a visitor's page. They are written to the visitor whom the panel was drawn for."""

from urllib.parse import urlencode

import dash_mantine_components as dmc
from dash import Dash, Input, State, html
from flask import Response, request
from plotly.io.json import to_json_plotly

from clickscape.dashboard.components.label_editor import label_field
from clickscape.dashboard.components.panel import data, panel
from clickscape.dashboard.components.states import redraw
from clickscape.dashboard.components.undo import change_notice, offer_undo, tally
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.workspace.notes import Mark

UNMARKED = "unmarked"
OVERRULED: dict[Mark, str] = {"verdict": "mark", "label": "label"}  # those in which two ids of a visitor can differ
DRAWN_FOR = State("visitor-marks", "data-query")


def marks_panel(view: View) -> html.Section:
    notes, visitor = view.analysis.annotations, view.analysis.visitor(view["id"]).id
    verdicts = [{"value": value, "label": value.capitalize()} for value in (UNMARKED, "suspicious", "fine")]
    verdict, excluded = notes.marks("verdict").get(visitor, UNMARKED), visitor in notes.marks("excluded").index
    fields = [
        dmc.SegmentedControl(id="verdict", data=verdicts, value=verdict, size="xs", fullWidth=True),
        label_field("visitor-label", notes.values("label"), label="Label", value=notes.marks("label").get(visitor, "")),
        dmc.Switch(id="excluded", label="Exclude from clustering", checked=excluded, size="xs"),
        *(
            dmc.Text(f"Their former id “{former}” has the {word} “{value}”.", size="xs", c="dimmed")
            for kind, word in OVERRULED.items()
            for former, value in notes.overruled(kind, visitor).items()
        ),
    ]
    query = urlencode({"data": view.dataset.id, "id": visitor})
    content = html.Div(fields, id="visitor-marks", className="fields", **data(query=query))
    return panel("Your marks", "Kept in the workspace.", content)


def register_marks(app: Dash, services: Services) -> None:
    @app.callback(Input("verdict", "value"), DRAWN_FOR, prevent_initial_call=True)
    def judge(verdict: str, query: str) -> None:
        view = services.view(query)
        change = view.analysis.annotations.mark("verdict", [view["id"]], "" if verdict == UNMARKED else verdict)
        if change.touched:
            offer_undo(view, change, f"Mark saved. {tally(change, 'mark')}")

    @app.callback(Input("excluded", "checked"), DRAWN_FOR, prevent_initial_call=True)
    def exclude(excluded: bool, query: str) -> None:
        view = services.view(query)
        change = view.analysis.annotations.mark("excluded", [view["id"]], "yes" * excluded)
        if change.touched:
            offer_undo(view, change, f"1 visitor is {'excluded from' if excluded else 'back in the'} clustering.")
            redraw()

    @app.server.post("/visitor-label")
    def label() -> Response:
        """Takes the text from assets/visitor-label.js, and answers with the message to show."""
        view = View(services, request.args.to_dict())
        try:
            change = view.analysis.annotations.mark("label", [view["id"]], request.get_data(as_text=True))
            notice = change_notice(view, change, f"Label saved. {tally(change, 'label')}")
        except InputError as error:
            notice = {"message": str(error), "color": "red"}
        return Response(to_json_plotly(notice), mimetype="application/json")
