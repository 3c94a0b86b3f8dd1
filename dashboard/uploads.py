"""Files on their way into a dataset. They hold what people typed, so they never enter the workspace."""

import re
import shutil
from pathlib import Path

from flask import Flask, Response, request

from clickscape.pipeline.engine.scratch import Scratch
from clickscape.pipeline.errors import InputError

MOST_BYTES = 8 * 10**9  # in one file


class Uploads:
    """An upload of some files is known by a token that the browser makes up. All are gone when the server stops."""

    def __init__(self) -> None:
        self._scratch = Scratch()

    def files(self, token: str) -> list[Path]:
        """In the order in which they came."""
        return sorted(self._folder(token).glob("[0-9]*/*"), key=lambda file: int(file.parent.name))

    def discard(self, token: str) -> None:
        shutil.rmtree(self._folder(token), ignore_errors=True)

    def register(self, server: Flask) -> None:
        @server.put("/uploads/<token>/<int:number>")
        def receive(token: str, number: int) -> Response:
            name = re.sub(r'[\x00-\x1f/\\:*?"<>|]|^\.+', "_", request.args.get("name", ""))[-100:] or "upload"
            try:
                folder = self._folder(token) / str(number)
                folder.mkdir(parents=True)
                with (folder / name).open("wb") as file:
                    shutil.copyfileobj(request.stream, file, 2**20)
            except InputError as error:
                return Response(str(error), 400, mimetype="text/plain")
            except OSError as error:
                self.discard(token)
                return Response(f"{name} could not be received: {error.strerror}.", 507, mimetype="text/plain")
            return Response(status=204)

    def _folder(self, token: str) -> Path:
        if not re.fullmatch("[0-9a-f-]{36}", token):
            raise InputError("This link names no upload. Drop the files on the Data page.")
        return self._scratch.folder / token
