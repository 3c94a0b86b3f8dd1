"""Keeps other web sites out, and other machines too unless there is a password."""

import ipaddress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from flask import Response, request
from werkzeug.middleware.proxy_fix import ProxyFix

if TYPE_CHECKING:  # the command asks for the password, and starts the work, before it loads Dash
    from dash import Dash

PASSWORD_VARIABLE = "CLICKSCAPE_PASSWORD"
PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")
HOW_TO_SHARE = f"To share it, or to put it behind a proxy, set {PASSWORD_VARIABLE} and start it again."


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def has_own_credential() -> bool:
    """Return whether the request is for the API, which does its own authentication.

    Its routes demand a bearer token and ignore cookies, so no other site can borrow a browser's access.
    """
    return request.path.startswith("/api/") and request.path != "/api/v1/openapi.json"


def refusal(status: int, message: str) -> Response:
    return Response(message, status, mimetype="text/plain")


def guard(app: "Dash", shared: bool) -> None:
    """Add security headers, and refuse cross-site writes (CSRF). Unless `shared`, also refuse all but localhost."""
    # Plotly's WebGL compiles its draw calls with eval, and Mantine sets styles inline.
    policy = (
        f"default-src 'self' data: blob:; script-src 'self' 'unsafe-eval' {' '.join(app.csp_hashes())}; "
        "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
    )
    if shared:  # anyone can forge these headers, but none of them stands in for the password
        app.server.wsgi_app = ProxyFix(app.server.wsgi_app, x_for=1, x_proto=1, x_host=1)
    else:
        app.server.before_request(_refuse_other_machines)
    app.server.before_request(_refuse_other_sites)

    @app.server.after_request
    def restrict(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", policy)
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        return response


def _refuse_other_machines() -> Response | None:
    # A foreign name that resolves to this machine is DNS rebinding.
    if not is_loopback(urlsplit(f"//{request.host}").hostname or ""):
        return refusal(403, f"Clickscape has no password, so it answers only to localhost. {HOW_TO_SHARE}")
    if _is_proxied() and request.path != "/health":
        return refusal(403, f"This came through a proxy, and Clickscape has no password. {HOW_TO_SHARE}")
    return None


def _is_proxied() -> bool:
    """Detect a proxy by its headers, or by HTTP/1.0, which a bare nginx speaks and no browser does."""
    return any(name in request.headers for name in PROXY_HEADERS) or request.environ["SERVER_PROTOCOL"] == "HTTP/1.0"


def _refuse_other_sites() -> Response | None:
    if request.method in ("GET", "HEAD") or has_own_credential() or not _is_cross_site():
        return None
    return refusal(403, "Requests from other sites are refused. A proxy must pass the Host header on.")


def _is_cross_site() -> bool:
    """Return whether another site made the request, by Sec-Fetch-Site or else by Origin.

    Sec-Fetch-Site holds whatever a proxy does to the host, but browsers send it only over TLS or on loopback.
    """
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    return request.headers.get("Origin") not in (None, f"http://{request.host}", f"https://{request.host}")
