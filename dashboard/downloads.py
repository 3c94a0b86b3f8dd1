"""Tables as CSV files, for the view in the link's query."""

from collections.abc import Callable

import pandas as pd
from flask import Flask, Response, abort, request

from clickscape.dashboard.pages.labels import exported_labels
from clickscape.dashboard.pages.outliers import listed_outliers
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis.results import cluster_table, visitor_table
from clickscape.pipeline.errors import InputError, NotReady
from clickscape.pipeline.export import to_csv

TABLES: dict[str, Callable[[View], pd.DataFrame]] = {
    "visitors": lambda view: visitor_table(view.run),
    "clusters": lambda view: cluster_table(view.run),
    "labels": exported_labels,
    "skipped": lambda view: view.run.log.skipped_rows,
    "outliers": lambda view: listed_outliers(view).drop(columns=["x", "y"]),
}


def register(server: Flask, services: Services) -> None:
    @server.get("/download/<name>.csv")
    def download(name: str) -> Response:
        if name not in TABLES:
            abort(404)
        return attachment(services, f"{name}.csv", "text/csv", lambda view: to_csv(TABLES[name](view)))


def attachment(services: Services, name: str, mimetype: str, write: Callable[[View], str | Response]) -> Response:
    try:
        content = write(View(services, request.args.to_dict()))
    except InputError as error:
        return Response(str(error), 400, mimetype="text/plain")
    except NotReady:
        return Response("This analysis is not finished yet.", 409, mimetype="text/plain")
    if isinstance(content, Response):
        return content
    return Response(content, mimetype=mimetype, headers={"Content-Disposition": f"attachment; filename={name}"})
