from io import BytesIO
from types import SimpleNamespace

import pytest

from clickscape.dashboard.pages import importing
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.uploads import Uploads

TOKEN = "0" * 36


class View(dict):
    def __missing__(self, name):
        return ""


@pytest.fixture(scope="module")
def view():
    uploads = Uploads()
    uploads.receive(TOKEN, 0, "manifest.json", BytesIO(b'{"files": []}'))
    uploads.receive(TOKEN, 1, "a.csv", BytesIO("vid,who,time,title,url\na,b,1,Košík,/\n".encode("cp1250")))

    def with_params(**params):
        made = View(upload=TOKEN, **params)
        made.services = SimpleNamespace(uploads=uploads, workspace=SimpleNamespace(datasets={}))
        return made, importing._files(made)

    return with_params


def test_unreadable_text_points_to_the_control(view):
    [banner] = importing._preview(*view())
    assert "a.csv, line 2" in banner.children and banner.children.endswith("under Encoding.")


def test_a_role_given_to_one_column_leaves_the_other(view):
    chosen = view(encoding="windows-1250", c1="visitor")
    table = importing._meanings(*chosen)
    assert table["chosen"].tolist() == ["unused", "visitor", "time", "title", "url"]
    assert table["examples"][3] == "Košík"
    assert importing._choices(*chosen) == Choices({"visitor": "who"}, encoding="windows-1250")


def test_a_log_format_is_asked_for_and_followed(view):
    made, _ = view()
    made.services.uploads.receive(token := "1" * 36, 0, "a.log", BytesIO(b"200~192.0.2.1~1710408600~GET / HTTP/1.1\n"))
    made["upload"] = token
    files = importing._files(made)
    assert importing._preview(made, files)[0].children.endswith("under Log format.")
    made["log_format"] = "$status~$remote_addr~$msec~$request"
    assert "Status" in str(importing._preview(made, files))
    assert importing._choices(made, files) == Choices(log_format=made["log_format"])


def test_a_log_that_is_added_is_previewed_in_the_datasets_format(view, tmp_path):
    (made, _), line = view(), b"200~192.0.2.1~1710408600~GET / HTTP/1.1\n"
    (first := tmp_path / "a.log").write_bytes(line)
    made.services.workspace = Workspace()
    dataset = made.services.workspace.add([first], Choices(log_format="$status~$remote_addr~$msec~$request"))
    made.services.uploads.receive(token := "2" * 36, 0, "b.log", BytesIO(line))
    made.update(upload=token, into=dataset.id)
    assert "Status" in str(importing._preview(made, importing._files(made)))
    assert importing._choices(made, importing._files(made)) == Choices()
