import socket
import threading
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace

import pytest
from flask import Flask
from waitress.buffers import TempfileBasedBuffer

from clickscape.cli.web_server import web_server
from clickscape.dashboard import uploads
from clickscape.pipeline.workspace.uploads import Uploads

FULL, TOKEN = Path("/dev/full"), "0" * 36


@pytest.mark.skipif(not FULL.exists(), reason="it needs a device that is always full")
def test_an_upload_to_a_full_disk_says_so_and_keeps_nothing(monkeypatch):
    monkeypatch.setattr(TempfileBasedBuffer, "newfile", lambda _: FULL.open("wb"))
    uploads.register(app := Flask(__name__), received := Uploads())
    listener = socket.create_server(("127.0.0.1", 0))
    server = web_server(app, listener, SimpleNamespace(prefix="", shared=False))
    (thread := threading.Thread(target=server.run, daemon=True)).start()
    answers = []
    with closing(HTTPConnection(*listener.getsockname(), timeout=30)) as connection:
        for number, size in enumerate([10, 5 * 10**6]):  # only a large body is kept in a file
            connection.request("PUT", f"/uploads/{TOKEN}/{number}?name=a.csv", bytes(size))
            answer = connection.getresponse()
            answers.append((answer.status, "is full. Free some space" in answer.read().decode()))
    server.trigger.pull_trigger(server.close)
    thread.join()
    server.task_dispatcher.shutdown()
    assert (answers, received.files(TOKEN)) == ([(204, False), (507, True)], [])
