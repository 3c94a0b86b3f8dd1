from contextlib import closing

import pytest

from clickscape.dashboard.app import create_app
from clickscape.dashboard.cli import main
from clickscape.dashboard.view import Services
from clickscape.pipeline.sources.choices import Choices
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import Jobs


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guard")
    (folder / "log.csv").write_text("visitor,time,url\na,2024-01-01 10:00,/\n")
    workspace = Workspace(folder / "workspace")
    with closing(Jobs(workspace.folder)) as jobs:
        yield Services(workspace, jobs, workspace.add([folder / "log.csv"], Choices()))


@pytest.fixture(scope="module")
def client(services):
    return create_app(services).server.test_client()


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8050", 200),
        ("127.0.0.1", 200),
        ("[::1]:8050", 200),
        ("example.com", 403),
        ("127.0.0.1.example.com", 403),
    ],
)
def test_only_loopback_names_are_answered(client, host, status):
    assert client.get("/health", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://example.com"},
        {"Origin": "null"},
        {"Origin": "http://localhost:9"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_cross_site_writes_are_refused(client, headers):
    assert client.post("/_dash-update-component", json={}, headers=headers).status_code == 403


def test_the_page_may_load_nothing_from_elsewhere(client):
    assert client.get("/").headers["Content-Security-Policy"].startswith("default-src 'self'")


def test_a_dataset_id_is_never_a_path(client):
    response = client.get("/download/visitors.csv?data=../cache")
    assert (response.status_code, "not in this workspace" in response.text) == (400, True)


def test_a_public_address_is_refused(tmp_path, capsys):
    assert main(["--host", "0.0.0.0", "--workspace", str(tmp_path)]) == 2
    assert "loopback" in capsys.readouterr().err


def test_an_upload_stays_in_its_own_folder(client, services):
    token = "0" * 36
    assert client.put(f"/uploads/{token}/0?name=../../x.csv", data=b"a").status_code == 204
    assert [(file.name, file.read_bytes()) for file in services.uploads.files(token)] == [("__.._x.csv", b"a")]
    assert client.put("/uploads/elsewhere/0?name=x.csv", data=b"a").status_code == 400
