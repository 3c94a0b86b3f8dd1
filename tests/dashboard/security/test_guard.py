from contextlib import closing

import pytest

from clickscape.dashboard.app import create_app
from clickscape.dashboard.view import Services
from clickscape.pipeline.ingest.choices import Choices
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


@pytest.mark.parametrize(
    "sign",
    [
        {"headers": {"X-Forwarded-For": "127.0.0.2"}},
        {"headers": {"Forwarded": "proto=https"}},
        {"environ_overrides": {"SERVER_PROTOCOL": "HTTP/1.0"}},
    ],
)
def test_a_proxy_is_told_to_set_a_password(client, sign):
    response = client.get("/", **sign)
    assert (response.status_code, "set CLICKSCAPE_PASSWORD" in response.text) == (403, True)


def test_no_page_is_served_where_its_relative_links_would_break(client):
    assert client.get("/data/?k=3").location == "/data?k=3"
    assert client.get("/data/more").status_code == 404
    assert client.get("?k=3", "http://localhost/team", environ_overrides={"PATH_INFO": ""}).location == "/team/?k=3"


def test_an_upload_stays_in_its_own_folder(client, services):
    token = "0" * 36
    assert client.put(f"/uploads/{token}/0?name=../../x.csv", data=b"a").status_code == 204
    assert [(file.name, file.read_bytes()) for file in services.uploads.files(token)] == [("__.._x.csv", b"a")]
    assert client.put("/uploads/elsewhere/0?name=x.csv", data=b"a").status_code == 400
