"""The one shape of every error under /api."""

from http import HTTPStatus
from typing import NoReturn

from flask import Response, abort, request
from pydantic import BaseModel, Field, ValidationError

CODES = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "not_ready",
    413: "too_large",
    422: "invalid",
    429: "rate_limited",
    503: "unavailable",
}
MISTAKES_NAMED = 5


class Cause(BaseModel):
    code: str = Field(description="One for each status, such as `not_found`.")
    message: str = Field(description="For people. Its wording may change.")


class Error(BaseModel):
    error: Cause


def is_for_api() -> bool:
    return request.path == "/api" or request.path.startswith("/api/")


def error_body(status: int, message: str) -> bytes:
    return Error(error=Cause(code=CODES.get(status, "server_error"), message=message)).model_dump_json().encode()


def error_response(status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return Response(error_body(status, message), status, challenge | (headers or {}), mimetype="application/json")


def refuse(status: int, message: str, headers: dict[str, str] | None = None) -> NoReturn:
    abort(error_response(status, message, headers))


def refuse_invalid(_request: object, _response: object, error: Exception | None, *_: object) -> None:
    """Answer 422 to a failed validation. The message names the fields at fault, and never repeats their values."""
    if isinstance(error, ValidationError):
        mistakes = error.errors()[:MISTAKES_NAMED]
        refuse(422, " ".join(f"{'.'.join(map(str, each['loc'])) or 'The body'}: {each['msg']}." for each in mistakes))


def reshape(response: Response) -> Response:
    """Turn Flask's own HTML errors under /api into the JSON error, and forbid caching of every answer there."""
    if is_for_api():
        response.headers["Cache-Control"] = "no-store"
        if (status := response.status_code) >= 400 and not response.is_json:
            response.data = error_body(status, f"{HTTPStatus(status).description}.")
            response.content_type = "application/json"
    return response
