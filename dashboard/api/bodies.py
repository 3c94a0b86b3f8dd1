"""What a request's body must be before it is validated: small, and JSON."""

from copy import copy

from flask import request
from waitress.adjustments import Adjustments
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge

from clickscape.dashboard.api.errors import error_body, refuse

MOST_BYTES = 4 * 10**6
# A body up to this size is read before it is refused, as many clients see no answer that comes while they send.
MOST_BYTES_READ = 4 * MOST_BYTES
TOO_LARGE = f"A request’s body can be at most {MOST_BYTES // 10**6} MB."


def require_small() -> None:
    if (request.content_length or 0) > MOST_BYTES:  # waitress fills in the length of a chunked body
        refuse(413, TOO_LARGE)


def require_json() -> None:
    if not request.is_json:
        refuse(400, "Send JSON, with the header Content-Type: application/json.")
    try:
        body = request.get_json(silent=True)
    except RecursionError:
        refuse(400, "The body is nested too deeply.")
    if not isinstance(body, dict):
        refuse(400, "The body is not a JSON object.")


class BoundedParser(HTTPRequestParser):
    """Lowers waitress's body limit for the API. It buffers a whole body, and its own limit suits uploaded logs."""

    adj: Adjustments
    error: object
    for_api = False

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if "/api/v1/" in self.path:  # perhaps after a prefix
            self.for_api, self.adj = True, copy(self.adj)
            self.adj.max_request_body_size = MOST_BYTES_READ

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if self.for_api and isinstance(self.error, RequestEntityTooLarge):
            self.error, self.expect_continue = _TooLarge(TOO_LARGE), False
        return consumed


class _TooLarge(RequestEntityTooLarge):
    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        return f"{self.code} {self.reason}", [("Content-Type", "application/json")], error_body(self.code, self.body)
