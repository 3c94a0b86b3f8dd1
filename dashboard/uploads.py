"""The route that takes uploads. assets/upload.js streams each file to it."""

from flask import Flask, Response, request

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.workspace.uploads import Uploads, refusal

MOST_BYTES = 8 * 10**9  # in one file


def register(server: Flask, uploads: Uploads) -> None:
    @server.put("/uploads/<token>/<int:number>")
    def receive(token: str, number: int) -> Response:
        name = request.args.get("name", "")
        try:
            uploads.receive(token, number, name, request.stream)
        except InputError as error:
            return Response(str(error), 400, mimetype="text/plain")
        except OSError as error:
            uploads.discard(token)
            return Response(refusal(name, error), 507, mimetype="text/plain")
        return Response(status=204)
