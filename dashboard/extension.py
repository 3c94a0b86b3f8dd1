"""The browser extension, as a download."""

from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from flask import Flask, Response, send_file

from clickscape import extension


def register(server: Flask) -> None:
    @server.get("/download/extension.zip")
    def download_extension() -> Response:
        # A namespace package, as Chromium will not load a folder that holds an __init__.py.
        folder = Path(extension.__path__[0])
        archive = BytesIO()
        with ZipFile(archive, "w", ZIP_DEFLATED) as zipped:
            for file in sorted(folder.iterdir()):
                zipped.writestr(file.name, file.read_bytes())
        archive.seek(0)
        name = "clickscape-extension.zip"
        return send_file(archive, "application/zip", as_attachment=True, download_name=name, max_age=0)
