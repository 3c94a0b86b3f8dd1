"""Keeps other web sites out of a server on loopback."""

import ipaddress
from urllib.parse import urlsplit

from dash import Dash
from flask import Response, request


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def has_own_credential() -> bool:
    """The API's routes demand a bearer token and ignore cookies, so no other site can borrow a browser's access."""
    return request.path.startswith("/api/") and request.path != "/api/v1/openapi.json"


def has_own_credential() -> bool:
    """The API's routes demand a bearer token and ignore cookies, so no other site can borrow a browser's access."""
    return request.path.startswith("/api/") and request.path != "/api/v1/openapi.json"


def guard(app: Dash) -> None:
    # Plotly's WebGL compiles its draw calls with eval, and Mantine sets styles inline.
    policy = (
        f"default-src 'self' data: blob:; script-src 'self' 'unsafe-eval' {' '.join(app.csp_hashes())}; "
        "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
    )

    @app.server.before_request
    def refuse_strangers() -> Response | None:
        # A foreign name that resolves to this machine is DNS rebinding.
        if not is_loopback(urlsplit(f"//{request.host}").hostname or ""):
            return Response("Clickscape answers only to localhost.", 403, mimetype="text/plain")
        if (
            request.method not in ("GET", "HEAD")
            and not has_own_credential()
            and not has_own_credential()
            and _is_cross_site()
        ):
            return Response("Requests from other sites are refused.", 403, mimetype="text/plain")
        return None

    @app.server.after_request
    def restrict(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        return response


def _is_cross_site() -> bool:
    own = request.host_url.removesuffix("/")
    return request.headers.get("Origin", own) != own or request.headers.get("Sec-Fetch-Site") in (
        "cross-site",
        "same-site",
    )
