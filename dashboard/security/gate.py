"""Asks for the password on every route, with a page for people and HTTP Basic for scripts."""

import base64
import hashlib
import re
from importlib.resources import files
from urllib.parse import urlencode

from flask import Flask, Response, render_template_string, request

from clickscape import assets
from clickscape.dashboard.links import see_other, with_query
from clickscape.dashboard.security.guard import has_own_credential, refusal
from clickscape.dashboard.security.sign_ins import COOKIE, LIFE_SECONDS, SignIns, TooManyGuesses

OPEN_PATHS = ("/health", "/sign-in", "/sign-out")
OWN_ADDRESS = re.compile(r"/([\w-]+([./][\w-]+)*)?(\?[!-~]*)?", re.ASCII)  # no host, and no way up out of the prefix
WAIT = "Too many wrong passwords. Try again in a minute."
# The page follows the choice of light or dark that Mantine has stored.
SCHEME_SCRIPT = """const stored = localStorage.getItem("mantine-color-scheme-value");
const dark = stored === "dark" || (stored !== "light" && matchMedia("(prefers-color-scheme: dark)").matches);
document.documentElement.dataset.mantineColorScheme = dark ? "dark" : "light";"""
SCRIPT_HASH = base64.b64encode(hashlib.sha256(SCHEME_SCRIPT.encode()).digest()).decode()
POLICY = (
    f"default-src 'none'; script-src 'sha256-{SCRIPT_HASH}'; "
    "img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
)


def register(server: Flask, sign_ins: SignIns) -> None:
    """Require the password on every route but OPEN_PATHS and the API's, and add those to sign in and out."""

    @server.before_request
    def require_password() -> Response | None:
        if request.path in OPEN_PATHS or has_own_credential() or request.cookies.get(COOKIE, "") in sign_ins:
            return None
        given = request.authorization
        if given and given.type == "basic" and sign_ins.is_password(given.password or "", request.remote_addr or ""):
            return None
        return _challenge()

    @server.route("/sign-in", methods=["GET", "POST"])
    def sign_in() -> Response:
        if request.method != "POST":
            return _redirect_to_next() if request.cookies.get(COOKIE, "") in sign_ins else _sign_in_page()
        if not sign_ins.is_password(request.form.get("password", ""), request.remote_addr or ""):
            return _sign_in_page("That is not the password.", 403)
        response = _redirect_to_next()
        secure = request.is_secure or (request.origin or "").startswith("https:")
        response.set_cookie(
            COOKIE, sign_ins.begin(), LIFE_SECONDS, path=_root(), secure=secure, httponly=True, samesite="Lax"
        )
        return response

    @server.post("/sign-out")
    def sign_out() -> Response:
        sign_ins.end(request.cookies.get(COOKIE, ""))
        response = see_other("/sign-in")
        response.delete_cookie(COOKIE, path=_root())
        return response

    @server.errorhandler(TooManyGuesses)
    def slow_down(_: TooManyGuesses) -> Response:
        response = _sign_in_page(WAIT, 429) if request.path == "/sign-in" else refusal(429, WAIT)
        response.headers["Retry-After"] = "60"
        return response

    @server.after_request
    def keep_private(response: Response) -> Response:
        """No proxy may keep an answer for the next person, and the browser keeps only scripts, styles and icons."""
        response.cache_control.private = True
        if not request.path.startswith(("/assets/", "/_dash-component-suites/")):
            response.cache_control.no_store = True
        return response


def _challenge() -> Response:
    """Redirect a browser's page request to the sign-in page, and answer anything else with 401."""
    if request.method == "GET" and "text/html" in request.headers.get("Accept", ""):
        return see_other(f"/sign-in?{urlencode({'next': with_query(request.path)})}")
    response = refusal(401, "Sign in first. A script can send the password by HTTP Basic.")
    # Basic would make a browser open its own dialog, where assets/sign-in.js leads to the page.
    in_browser = request.user_agent.string.startswith("Mozilla/")
    response.headers["WWW-Authenticate"] = "Cookie" if in_browser else 'Basic realm="Clickscape", charset="UTF-8"'
    return response


def _redirect_to_next() -> Response:
    address = request.args.get("next", "")
    return see_other(address if OWN_ADDRESS.fullmatch(address) else "/")


def _root() -> str:
    return f"{request.script_root}/"


def _sign_in_page(mistake: str = "", status: int = 200) -> Response:
    """Render the page with its styles and logo inline, as the assets are behind the password too."""
    template, shell, own, logo = (
        files(assets).joinpath(name).read_text(encoding="utf-8")
        for name in ("sign-in.html", "shell.css", "sign-in.css", "icons/logo.svg")
    )
    page = render_template_string(template, styles=shell + own, logo=logo, script=SCHEME_SCRIPT, mistake=mistake)
    return Response(page, status, {"Content-Security-Policy": POLICY})
