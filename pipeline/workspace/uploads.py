"""Files on their way into a dataset. They hold what people typed, so they never enter the workspace."""

import re
import shutil
from pathlib import Path
from typing import IO

from clickscape.pipeline.engine.scratch import DISK_FULL, Scratch, disk_full
from clickscape.pipeline.errors import InputError


class Uploads:
    """An upload of some files is known by a token that the browser makes up. All are gone when the server stops."""

    def __init__(self) -> None:
        self._scratch = Scratch()

    def files(self, token: str) -> list[Path]:
        """In the order in which they came."""
        return sorted(self._folder(token).glob("[0-9]*/*"), key=lambda file: int(file.parent.name))

    def discard(self, token: str) -> None:
        shutil.rmtree(self._folder(token), ignore_errors=True)

    def receive(self, token: str, number: int, name: str, content: IO[bytes]) -> None:
        """Store one file of an upload, under a safe form of its name."""
        folder = self._folder(token) / str(number)
        folder.mkdir(parents=True)
        with (folder / (re.sub(r'[\x00-\x1f/\\:*?"<>|]|^\.+', "_", name)[-100:] or "upload")).open("wb") as file:
            shutil.copyfileobj(content, file, 2**20)

    def _folder(self, token: str) -> Path:
        if not re.fullmatch("[0-9a-f-]{36}", token):
            raise InputError("This link names no upload. Drop the files on the Data page.")
        return self._scratch.folder / token


def refusal(name: str, error: OSError) -> str:
    """Why a file could not be stored, in words for the person who sent it."""
    return f"{name} could not be received. {disk_full() if error.errno in DISK_FULL else f'{error.strerror}.'}"
