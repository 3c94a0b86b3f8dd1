"""The shared server behind a real nginx with TLS, set up with the block in docs/sharing.md."""

import re
import shutil
import socket
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import trustme
import urllib3
from playwright.sync_api import expect

from clickscape.dashboard.security.guard import PASSWORD_VARIABLE
from tests.browser.conftest import PATIENCE
from tests.browser.steps import legend, title
from tests.browser.test_sharing import PASSWORD, sign_in

NGINX = shutil.which("nginx")
pytestmark = [pytest.mark.thorough, pytest.mark.skipif(NGINX is None, reason="It needs nginx on PATH.")]

PREFIX, UPSTREAM = "/clickscape", "127.0.0.1:8050"
MANUAL = Path(__file__).parents[2] / "docs" / "sharing.md"
CONFIGURATION = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    server {{ listen 127.0.0.1:{port} ssl http2; ssl_certificate site.pem; ssl_certificate_key site.pem; {location} }}
}}"""
AUTHORITY = trustme.CA()


@pytest.fixture(scope="module")
def http():
    with AUTHORITY.cert_pem.tempfile() as trusted, urllib3.PoolManager(ca_certs=trusted) as pool:
        yield pool


@pytest.fixture(scope="module")
def address(chromium, serve, site_log, workspace, http, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    AUTHORITY.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "site.pem")
    (block,) = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    assert UPSTREAM in block
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(PASSWORD_VARIABLE, PASSWORD)
        with serve(workspace, site_log, "--prefix", PREFIX) as served:
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
            location = block.replace(UPSTREAM, urlsplit(served).netloc)
            (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port, location=location))
            with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
                try:
                    proxied = f"https://127.0.0.1:{port}{PREFIX}"
                    until_up = urllib3.Retry(50, backoff_factor=0.1, backoff_max=0.2)
                    assert http.request("GET", f"{proxied}/health", retries=until_up).status == 200
                    yield proxied
                finally:
                    nginx.terminate()


def test_a_person_signs_in_browses_uploads_and_downloads(chromium, address, tmp_path):
    with chromium.new_context(ignore_https_errors=True) as context:
        context.set_default_timeout(PATIENCE)
        page, strays = context.new_page(), []
        page.goto(address)  # without the closing slash
        page.on(
            "request", lambda sent: sent.url.startswith((f"{address}/", "data:", "blob:")) or strays.append(sent.url)
        )
        page.on("response", lambda answer: answer.status < 400 or strays.append(answer.url))
        sign_in(page)
        expect(legend(page).first).to_be_visible()
        assert [(each["secure"], each["path"]) for each in context.cookies()] == [(True, f"{PREFIX}/")]
        page.locator(".card").first.click()
        expect(page.locator(".sankey-link").first).to_be_attached()

        page.get_by_role("link", name="Data", exact=True).click()
        rows = f"a,2024-01-01 10:00,/,{'x' * 1000}\n" * 20_000  # more than nginx, or a stranger, may send by default
        (tmp_path / "log.csv").write_text(f"visitor,time,url,padding\n{rows}a,soon,/,\n")
        with page.expect_file_chooser() as chooser:
            page.locator("#drop-log").click()
        chooser.value.set_files(tmp_path / "log.csv")
        page.get_by_role("button", name="Import").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Rows").click()
        assert "unreadable time" in download.value.path().read_text()

        page.get_by_role("button", name="Sign out").click()
        expect(title(page)).to_have_text("Sign in")
    assert strays == []


def test_a_script_downloads_with_the_password(address, http):
    link = f"{address}/download/visitors.csv"
    assert http.request("GET", link).status == 401
    answer = http.request("GET", link, headers=urllib3.make_headers(basic_auth=f"team:{PASSWORD}"))
    assert (answer.status, answer.data.count(b"\n")) == (200, 901)


def test_a_long_address_gets_through(address, http):
    """A segment's definition is in the address, and the way to the sign-in page repeats that in a header."""
    link = f"{address}/cluster?group=where:{'did+%2Fpricing+and+' * 200}did+%2Fblog"
    answer = http.request("GET", link, headers={"Accept": "text/html"})
    assert (answer.status, b"Sign in" in answer.data) == (200, True)
