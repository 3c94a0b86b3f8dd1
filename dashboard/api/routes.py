"""A route is declared once: its credentials, its validation and its part of the OpenAPI document all follow."""

from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any

import spectree
from flask import Blueprint, Flask, Response, current_app, request
from pydantic import BaseModel, ConfigDict, model_validator
from spectree.models import SecureType, SecurityScheme, SecuritySchemeData
from werkzeug.exceptions import HTTPException
from werkzeug.routing import BaseConverter

from clickscape.dashboard.api.authentication import Authenticator
from clickscape.dashboard.api.bodies import require_json, require_small
from clickscape.dashboard.api.errors import Error, error_response, is_for_api, refuse, refuse_invalid, reshape
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.live import Credentials, Kind, Missing, NotApproved, Refused, Unavailable

BASE = "/api/v1"
BLUEPRINT = "api"
MOST_FIELDS = 100
METHODS = ("GET", "HEAD", "POST", "DELETE")
STATUSES = {Refused: 401, NotApproved: 403, Missing: 404, Unavailable: 503, InputError: 422}
REFUSALS = (400, 401, 403, 404, 413, 422, 429, 503)  # any route can answer with these
SCHEMES = (Kind.PAIRING_CODE, Kind.EXTENSION, Kind.APP_CODE, Kind.APP, Kind.ANALYSIS)


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _few_fields(cls, fields: object) -> object:
        if isinstance(fields, dict) and len(fields) > MOST_FIELDS:  # each unknown one would be an error to describe
            raise ValueError(f"an object can have at most {MOST_FIELDS} fields")
        return fields


class AnyText(BaseConverter):
    """The rest of a path. Flask's own `path` matches no line break and no leading slash."""

    regex = "(?s:.+)"
    part_isolating = False


class Routes:
    def __init__(self, credentials: Credentials) -> None:
        self._authenticator = Authenticator(credentials)
        self._blueprint = Blueprint(BLUEPRINT, __name__, url_prefix=BASE)
        self._described = spectree.SpecTree(
            "flask",
            title="Clickscape",
            version="1",
            mode="strict",
            before=refuse_invalid,
            validation_error_model=Error,
            naming_strategy=lambda model: model.__name__,
            nested_naming_strategy=lambda _parent, child: child,
            security_schemes=[
                SecurityScheme(_scheme(kind), SecuritySchemeData(SecureType.HTTP, scheme="bearer")) for kind in SCHEMES
            ],
        )

    def add(
        self, method: str, path: str, kinds: Sequence[Kind], **answers: type[BaseModel] | None
    ) -> Callable[[Callable], None]:
        """Decorates a view. Its arguments `json` and `query` are validated by their types; `answers` are by status."""

        def decorate(view: Callable) -> None:
            validated = self._described.validate(
                resp=spectree.Response(**answers, **{f"HTTP_{status}": Error for status in REFUSALS}),
                security=[{_scheme(kind): []} for kind in kinds],
                operation_id=view.__name__,
            )(view)

            @wraps(validated)
            def guarded(**parts: str) -> Response:
                self._authenticator.admit(kinds, parts.get("profile"))
                require_small()
                if "json" in view.__annotations__:
                    require_json()
                return validated(**parts)

            self._blueprint.add_url_rule(path, None, guarded, methods=[method], provide_automatic_options=False)

        return decorate

    def mount(self, server: Flask) -> None:
        self._blueprint.add_url_rule("/openapi.json", "openapi", self._document, provide_automatic_options=False)
        for error, status in STATUSES.items():
            self._blueprint.register_error_handler(error, partial(_explain, status))
        server.url_map.converters["text"] = AnyText
        server.register_blueprint(self._blueprint)
        server.before_request(_refuse_unknown)
        server.after_request(reshape)

    def _document(self) -> dict[str, Any]:
        document = self._described.spec
        paths = {path.removeprefix(BASE): operations for path, operations in document["paths"].items()}
        for operation in (each for operations in paths.values() for each in operations.values()):
            for parameter in operation["parameters"]:
                parameter["schema"] = parameter["schema"] or {"type": "string"}  # spectree does not know `AnyText`
        return document | {"paths": paths, "servers": [{"url": request.script_root + BASE}]}


def _scheme(kind: Kind) -> str:
    return kind.replace(" ", "_")


def _explain(status: int, error: Exception) -> Response:
    return error_response(status, str(error))


def _refuse_unknown() -> None:
    """Answer 404 or 405 to an unknown route under /api, where Dash would answer any GET with the app's page."""
    if not is_for_api() or request.blueprint == BLUEPRINT:
        return
    if allowed := [method for method in METHODS if _has_route(method)]:
        refuse(405, f"This route does not take {request.method}.", {"Allow": ", ".join(allowed)})
    refuse(404, f"There is no such route. {request.script_root}{BASE}/openapi.json lists them.")


def _has_route(method: str) -> bool:
    try:
        endpoint, _ = current_app.url_map.bind("").match(request.path, method)
    except HTTPException:
        return False
    return endpoint.startswith(f"{BLUEPRINT}.")
