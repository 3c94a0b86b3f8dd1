from io import BytesIO
from types import SimpleNamespace

import pytest
from flask import Flask

from clickscape.dashboard.components.interests import files
from clickscape.dashboard.uploads import register
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.uploads import Uploads

TOKEN = "0" * 36


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"x" * (10**6 + 1), "over 1 MB")], ids=["unreadable", "too large"]
)
def test_a_bad_history_is_refused_and_not_kept(content, cause, monkeypatch):
    monkeypatch.setattr(files, "MOST_MEGABYTES", 1)
    server, uploads = Flask(__name__), Uploads()
    register(server, uploads)
    server.test_client().put(f"/uploads/{TOKEN}/0?name=mine.csv", data=content)
    with pytest.raises(InputError, match=cause):
        files.keep_history(SimpleNamespace(uploads=uploads, workspace=Workspace()), TOKEN)
    assert uploads.files(TOKEN) == []


def test_a_history_is_read_in_the_chosen_encoding():
    services = SimpleNamespace(uploads=Uploads(), workspace=Workspace())

    def keep(encoding):
        services.uploads.receive(TOKEN, 0, "a.csv", BytesIO("url,title\nhttps://x.example/,Košík\n".encode("cp1250")))
        return files.keep_history(services, TOKEN, encoding)[0]

    with pytest.raises(InputError, match=r"line 2.*under Encoding\.$"):
        keep("utf-8")
    assert services.workspace.profiles.visits(keep("windows-1250"))["title"].tolist() == ["Košík"]
