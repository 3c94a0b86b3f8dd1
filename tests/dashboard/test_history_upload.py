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
