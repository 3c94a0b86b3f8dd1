"""A history on its way in, and a profile on its way out."""

import dash_mantine_components as dmc
from dash import Dash, Input, State, html
from flask import Response

from clickscape.dashboard.components.interests.choices import chosen_subjects
from clickscape.dashboard.components.interests.edits import edit_button
from clickscape.dashboard.components.panel import popover
from clickscape.dashboard.components.states import go_to, notify
from clickscape.dashboard.components.upload import encoding_choice, pointing_to_encoding, streamed_upload
from clickscape.dashboard.downloads import attachment
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis.categories import add_history
from clickscape.pipeline.analysis.interests import HISTORY, Subject, to_json
from clickscape.pipeline.errors import InputError, UnreadableText
from clickscape.pipeline.wording import counted, shortened

MOST_MEGABYTES = 200  # years of heavy browsing fit in less
LONGEST_NAME = 80
FORMATS = (
    "Chrome’s History, Firefox’s places.sqlite, Takeout’s JSON or a CSV of URLs, "
    f"of up to {MOST_MEGABYTES} MB. It stays in the workspace until you delete it."
)


def add_button() -> dmc.Popover:
    return _asking(
        "Add a history",
        FORMATS,
        streamed_upload("uploaded-history", "Choose a file", MOST_MEGABYTES, className="button primary"),
        # A list outside the popover would close it when clicked.
        encoding_choice("history-encoding", comboboxProps={"withinPortal": False}),
    )


def delete_button(view: View, subject: Subject) -> html.Div:
    """It counts only the visits that are shown, since a total would give the sensitive ones away."""
    corrections = counted(len(view.services.workspace.profiles.own(subject.source)), "correction")
    warning = (
        f"Erases the workspace’s copy of {subject.name} for good: the {counted(subject.profile.visits, 'visit')} "
        f"shown, any that are left out, and {corrections}. The browser’s own file is untouched."
    )
    button = edit_button("Delete this history", "delete", subject.source, kind="button destructive")
    return html.Div(_asking("Delete", warning, button), id=f"delete {subject.source}")  # another id closes the question


def keep_history(services: Services, token: str, encoding: str | None = None) -> tuple[str, str, int]:
    """See `add_history`. The file is gone afterwards, read or refused."""
    try:
        file = services.uploads.files(token)[0]
        if file.stat().st_size > MOST_MEGABYTES * 10**6:
            raise InputError(f"{file.name} is over {MOST_MEGABYTES} MB. Use clickscape profile for it.")
        return add_history(services.workspace, file, shortened(file.name, LONGEST_NAME), encoding)
    except UnreadableText as error:
        raise InputError(pointing_to_encoding(str(error))) from error
    finally:
        services.uploads.discard(token)


def register(app: Dash, services: Services) -> None:
    @app.callback(
        Input("uploaded-history", "data"),
        State("history-encoding", "value", allow_optional=True),
        State("url", "search"),
        prevent_initial_call=True,
    )
    def add(token: str, encoding: str | None, search: str) -> None:
        source, name, rows = keep_history(services, token, encoding)
        skipped = f" Skipped {counted(rows, 'row')}, such as redirects." if rows else ""
        notify(f"Added {name}.{skipped}", "green")
        go_to(services.view(search).link("/interests", whose=HISTORY + source))

    @app.server.get("/download/profile.json")
    def download_profile() -> Response:
        def written(view: View) -> str:
            return to_json(chosen_subjects(view)[0].profile, services.workspace.ontology.about)

        return attachment(services, "profile.json", "application/json", written)


def _asking(label: str, remark: str, button: html.Button, *fields: dmc.Select) -> dmc.Popover:
    return popover(label, html.P(remark, className="caption"), *fields, html.Div(button))
