"""Every page is one level below the server's root, so a relative address is right under any path prefix."""

from urllib.parse import quote

from flask import Flask, Response, abort, request

DASH_PAGES = "/<path:path>"  # the rule by which Dash answers any unknown path with the app


def relative(address: str) -> str:
    """“/data?k=3” becomes “./data?k=3”. Any other kind of address is left as it is."""
    return f".{address}" if address.startswith("/") else address


def page_path(pathname: str) -> str:
    """“/data”, for a browser that is at “/team/clickscape/data”."""
    return "/" + pathname.rpartition("/")[2]


def with_query(path: str) -> str:
    """The path, escaped, and the query of the request in hand."""
    return quote(path) + (f"?{quote(request.query_string, safe='%&=+')}" if request.query_string else "")


def see_other(address: str) -> Response:
    """A redirect within the prefix. It names no host, as a proxy may have rewritten that."""
    return Response(status=303, headers={"Location": request.script_root + address})


def keep_pages_level(server: Flask) -> None:
    @server.before_request
    def level() -> Response | None:
        if not request.environ["PATH_INFO"]:  # the prefix without its slash
            return see_other(with_query("/"))
        if str(request.url_rule) != DASH_PAGES or "/" not in request.path[1:]:
            return None
        page = request.path.strip("/")
        if "/" in page or page == "api":
            abort(404)
        return see_other(with_query(f"/{page}"))
