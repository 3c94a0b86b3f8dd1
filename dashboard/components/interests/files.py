"""A history on its way in, and a profile on its way out."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import dash_mantine_components as dmc
from dash import html
from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.utils import secure_filename

from clickscape.dashboard.components.interests.choices import chosen_subjects
from clickscape.dashboard.components.interests.edits import edit_button
from clickscape.dashboard.downloads import attachment
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.histories.read import read_history
from clickscape.pipeline.interests.profiles.export import to_json
from clickscape.pipeline.interests.profiles.subjects import HISTORY
from clickscape.pipeline.wording import counted, shortened

MOST_MEGABYTES = 200  # years of heavy browsing fit in less
LONGEST_NAME = 80
FORMATS = (
    "Chrome’s History, Firefox’s places.sqlite, Takeout’s JSON or a CSV of URLs, "
    f"of up to {MOST_MEGABYTES} MB. It stays in the workspace until you delete it."
)


def add_button() -> dmc.Popover:
    return _asking("Add a history", FORMATS, html.Button("Choose a file", id="upload", className="button primary"))


def delete_button(source: str) -> dmc.Popover:
    warning = "Erases the workspace’s copy and your corrections to it. The browser’s own file is untouched."
    return _asking("Delete", warning, edit_button("Delete this history", "delete", source, kind="button primary"))


def register(server: Flask, services: Services) -> None:
    @server.post("/interests/histories")
    def upload() -> tuple[Response, int]:
        request.max_content_length = MOST_MEGABYTES * 2**20
        name = shortened(request.args.get("name") or "History", LONGEST_NAME)
        try:
            with TemporaryDirectory() as scratch:
                with (file := Path(scratch, secure_filename(name) or "History")).open("wb") as copy:
                    shutil.copyfileobj(request.stream, copy)
                history = read_history(file)
            kept = services.workspace.profiles.add_history(name, history.visits)
        except RequestEntityTooLarge:
            return jsonify(message=f"{name} is over {MOST_MEGABYTES} MB. Use clickscape profile for it."), 413
        except InputError as error:
            return jsonify(message=str(error)), 400
        skipped = f" Skipped {counted(history.skipped, 'row')}, such as redirects." if history.skipped else ""
        return jsonify(whose=HISTORY + kept.id, message=f"Added {kept.name}.{skipped}"), 201

    @server.get("/download/profile.json")
    def download_profile() -> Response:
        def written(view: View) -> str:
            return to_json(chosen_subjects(view)[0].profile, services.workspace.ontology.about)

        return attachment(services, "profile.json", "application/json", written)


def _asking(label: str, remark: str, button: html.Button) -> dmc.Popover:
    target = dmc.PopoverTarget(dmc.Button(label, variant="default", size="xs"))
    dropdown = dmc.PopoverDropdown([html.P(remark, className="caption"), html.Div(button)], className="fields")
    return dmc.Popover([target, dropdown], width=300, shadow="md", position="bottom-end", trapFocus=True)
