"""The app factory."""

import mimetypes
from pathlib import Path

import dash
from dash import Dash

from clickscape import assets
from clickscape.dashboard import api, downloads, extension, pinning, router, shell, uploads
from clickscape.dashboard.index import LeanDash
from clickscape.dashboard.links import keep_pages_level
from clickscape.dashboard.pages import (
    cluster,
    clusters,
    compare,
    connections,
    data,
    events,
    funnel,
    importing,
    interests,
    labels,
    models,
    outliers,
    report,
    robots,
    segments,
    trends,
    visitor,
)
from clickscape.dashboard.presenting import address
from clickscape.dashboard.security import gate
from clickscape.dashboard.security.guard import guard
from clickscape.dashboard.view import Services

PAGES = (
    clusters.PAGE,
    cluster.PAGE,
    funnel.PAGE,
    segments.PAGE,
    compare.PAGE,
    trends.PAGE,
    outliers.PAGE,
    robots.PAGE,
    events.PAGE,
    labels.PAGE,
    models.PAGE,
    interests.PAGE,
    connections.PAGE,
    data.PAGE,
    report.PAGE,
    importing.PAGE,
    visitor.PAGE,
)
REACT = "19.2.4"  # dash-mantine-components needs 19, and Dash defaults to 18
# Windows' registry can give these another type, and the browser would then refuse them.
ASSET_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
ASSET_SECONDS = 24 * 3600  # in a browser's cache; the address of a script or a style sheet changes with the file


def create_app(services: Services) -> Dash:
    for suffix, kind in ASSET_TYPES.items():
        mimetypes.add_type(kind, suffix)
    dash._dash_renderer._set_react_version(REACT)  # noqa: SLF001 (Dash documents this call)
    app = LeanDash(
        __name__,
        title="Clickscape",
        update_title=None,
        requests_pathname_prefix=f"{services.prefix}/",
        assets_folder=str(Path(assets.__file__).parent),
        suppress_callback_exceptions=True,  # a page's components exist only while it is open
        health_endpoint="health",
        enable_mcp=False,
        on_error=router.show_error,
    )
    app.server.config["SEND_FILE_MAX_AGE_DEFAULT"] = ASSET_SECONDS
    app.layout = lambda: shell.layout(services, PAGES)
    shell.register(app, services)
    router.register(app, services, PAGES)
    downloads.register(app.server, services)
    extension.register(app.server)
    uploads.register(app.server, services.uploads)
    for page in PAGES:
        if page.register:
            page.register(app, services)
    guard(app, services.shared)
    if services.shared:
        gate.register(app.server, services.sign_ins)
    address.register(app.server, services)
    api.register(app.server, services)
    keep_pages_level(app.server)
    pinning.register(app.server, services, PAGES)
    return app
