"""A server with a password, behind a proxy that shows it under a prefix."""

import re
import threading
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from clickscape.dashboard.security.guard import PASSWORD_VARIABLE
from tests.browser.audit import faults
from tests.browser.steps import answered, text_of, title

PASSWORD, PREFIX = "correct horse", "/team/clickscape"


@pytest.fixture(scope="module")
def upstream(chromium, serve, site_log, copy_analysed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(PASSWORD_VARIABLE, PASSWORD)
        with serve(copy_analysed(), site_log, "--prefix", PREFIX) as address:
            yield urlsplit(address).netloc


@pytest.fixture(scope="module")
def proxy(upstream):
    """It rewrites the host, and takes its `stripped` off each path."""

    class Forward(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with closing(HTTPConnection(upstream)) as server:
                headers = {**self.headers, "Host": upstream}
                server.request(self.command, self.path.removeprefix(self.server.stripped), body, headers)
                answer = server.getresponse()
                self.send_response_only(answer.status)
                for name, value in answer.getheaders():
                    if name != "Transfer-Encoding":
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(answer.read())

        do_GET = do_HEAD = do_POST = do_PUT = forward

    class Proxy(ThreadingHTTPServer):
        request_queue_size = 64

    with Proxy(("127.0.0.1", 0), Forward) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield proxy
        proxy.shutdown()


@pytest.fixture
def proxied(proxy, request):
    """The address at the proxy. It is the same for each test, so that the browser's cache serves them all."""
    proxy.stripped = request.param
    return f"http://127.0.0.1:{proxy.server_port}{PREFIX}"


def sign_in(page, password=PASSWORD):
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


@pytest.mark.thorough
@pytest.mark.parametrize("proxied", [PREFIX], ids=["stripped"], indirect=True)
def test_everything_stays_under_the_prefix(page, proxied, tmp_path):
    strays = []
    inside = (f"{proxied}/", "data:", "blob:")
    page.on("request", lambda sent: sent.url.startswith(inside) or strays.append(sent.url))
    page.on("response", lambda answer: answer.status < 400 or strays.append(answer.url))
    page.add_init_script("delete Crypto.prototype.randomUUID")  # as over plain HTTP from another machine
    page.goto(f"{proxied}/outliers?k=3")
    sign_in(page)
    page.locator(".ag-cell a").first.click()
    page.get_by_role("link", name="Find more like this").wait_for()
    assert re.fullmatch(rf"{proxied}/visitor\?k=3&data=\w+&id=.+", page.url)

    for name in ("Clusters", "Report"):  # test_every_page sees to it that no page has a link from the root
        link = page.get_by_role("link", name=name, exact=True)
        heading = text_of(title(page))
        link.click()
        expect(link).to_have_class("current")
        expect(title(page)).not_to_have_text(heading)
        answered(page)
        expect(page.get_by_role("link", name="Start over")).to_have_count(0)
        addresses = page.locator("a[href]").evaluate_all("links => links.map((link) => link.href)")
        strays += [address for address in addresses if not address.startswith(inside)]

    page.get_by_role("link", name="Data", exact=True).click()
    (tmp_path / "log.csv").write_text("visitor,time,url\na,2024-01-01 10:00,/\na,soon,/\n")
    with page.expect_file_chooser() as chooser:
        page.locator("#drop-log").click()
    chooser.value.set_files(tmp_path / "log.csv")
    page.get_by_role("button", name="Import").click()
    page.wait_for_url(f"{proxied}/data?data=*")
    with page.expect_download() as download:
        page.get_by_role("link", name="Rows").click()
    assert "unreadable time" in download.value.path().read_text()
    assert strays == []


@pytest.mark.thorough
@pytest.mark.parametrize("proxied", [""], ids=["kept"], indirect=True)
def test_a_tab_whose_sign_in_has_lapsed_signs_in_again(failing_page, proxied):
    page, context = failing_page, failing_page.context
    page.goto(f"{proxied}/data?k=3")
    sign_in(page, "wrong")
    expect(page.get_by_role("alert")).to_have_text("That is not the password.")
    assert faults(page) == []
    sign_in(page)
    page.locator("#drop-log").wait_for()
    # Callbacks keep coming, as from a person at work, whenever the cookie goes.
    page.evaluate("setInterval(() => dash_clientside.set_props('written', {data: Date.now()}), 500)")
    context.clear_cookies()
    sign_in(page)
    page.wait_for_url(f"{proxied}/data?k=3&data=*")
    page.get_by_role("button", name="Sign out").click()
    expect(title(page)).to_have_text("Sign in")
    assert context.cookies() == []


def test_only_a_signed_in_browser_may_send_a_large_body(upstream):
    address = f"/uploads/{'0' * 36}/0"
    with closing(HTTPConnection(upstream, timeout=20)) as server:
        server.request("PUT", address, headers={"Content-Length": str(10**9)})  # and no byte of it follows
        assert server.getresponse().status == 413
    with closing(HTTPConnection(upstream, timeout=20)) as server:
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        server.request("POST", "/sign-in", f"password={PASSWORD}", form)
        with server.getresponse() as signed_in:
            cookie = signed_in.headers["Set-Cookie"].partition(";")[0]
        server.request("PUT", address, bytes(20 * 10**6), {"Cookie": cookie})
        assert server.getresponse().status == 204
