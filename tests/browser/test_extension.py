"""The downloaded extension in Chromium, where every name leads to loopback or nowhere."""

import re
import time
from contextlib import ExitStack
from io import BytesIO
from zipfile import ZipFile

import pytest
import urllib3
from playwright.sync_api import expect

from benchmarks.browser import CHROMIUM
from clickscape.pipeline.interests.live.credentials import Credentials, Kind
from clickscape.pipeline.interests.live.database import Database
from clickscape.pipeline.interests.live.people import People
from clickscape.pipeline.interests.live.visits import Visits
from tests.browser.flags import FLAGS
from tests.browser.marked_up import MARKED_UP
from tests.browser.relay import PREFIX, Relay, Sites, running
from tests.browser.servers import serving
from tests.browser.steps import text_of

PATIENCE = 90  # seconds
NAMES = "MAP *.example.org 127.0.0.1, MAP printer.local 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
PASSWORD = "<input type=password>"
PUBLIC = {
    "/stars": "<title>Telescopes and galaxies</title><p>Astronomy: observing a galaxy through a telescope",
    "/soccer": "<title>Soccer league goals</title><p>The soccer league's clubs, goals and fixtures",
    "/knees": """<title>Knees</title><nav>Menu</nav><p id=top-part>On knees <p hidden>unseen</p>
        <input value=typed><textarea>typed</textarea><div contenteditable><p>typed</div><iframe src=/frame></iframe>""",
    **dict.fromkeys(["/paused", "/resumed", "/first", "/second"], "<title>A page</title>"),
}
PAGES = {
    **{path: f"<link rel=canonical href={path}>{page}" for path, page in PUBLIC.items()},
    "/password": PASSWORD,
    "/late": f"<body onload=\"setTimeout(() => document.body.innerHTML = '{PASSWORD}', 400)\">",
    "/shadow": f"<div><template shadowrootmode=open>{PASSWORD}</template></div>",
    "/framed": "<iframe src=/password></iframe>",
}


class UnpairingRelay(Relay):
    """Also passes DELETE on. With `server.away`, it hangs up instead."""

    def do_DELETE(self):
        if not self.server.away:
            self.do_GET()


class Server:
    """A Clickscape server behind the relay, which keeps one address while the server stops and starts."""

    def __init__(self, workspace, log, relay):
        self.workspace, self.log, self.relay, self.process = workspace, log, relay, ExitStack()
        self.start()
        self.database = Database(workspace / "notes" / "live.sqlite")

    def start(self):
        self.address = self.relay.target = self.process.enter_context(serving(self.workspace, self.log))

    def stop(self):
        self.process.close()


class Browser:
    """The popup is open in a tab of its own, and describes whichever tab is in front."""

    def __init__(self, context, relay, sites):
        self.context, self.relay, self.port = context, relay, sites.server_port
        worker = context.service_workers[0] if context.service_workers else context.wait_for_event("serviceworker")
        self.popup = context.new_page()
        self.popup.goto(worker.url.replace("worker.js", "popup.html"))

    def pair(self, code, address):
        self.popup.get_by_label("Server address").fill(address)
        self.popup.get_by_label("Pairing code").fill(code)
        self.button("Pair").click()

    def button(self, name):
        return self.popup.get_by_role("button", name=name, exact=True)

    def open(self, path, host="www.example.org"):
        tab = self.context.new_page()
        tab.goto(f"http://{host}:{self.port}{path}")
        return tab

    def says(self, text):
        expect(self.popup.locator("body")).to_contain_text(text, use_inner_text=True)

    def state(self):
        return self.popup.evaluate("import('./state.js').then(({ load }) => load())")

    def store(self, **state):
        self.popup.evaluate("state => chrome.storage.local.set(state)", state)

    def sent(self):
        return sorted(visit["url"].replace(f":{self.port}", "") for visit in self.relay.sent)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, (self.relay.sent[-5:], self.popup.inner_text("body"))
            self.popup.wait_for_timeout(100)

    def has_judged_every_tab(self):
        return self.popup.evaluate("""async () => {
            const tabs = await chrome.tabs.query({ url: "http://*/*" });
            const outcomes = await Promise.all(tabs.map(({ id }) => chrome.tabs.sendMessage(id, {}).catch(() => ({}))));
            return outcomes.every((outcome) => Object.keys(outcome).length);
        }""")

    def settle(self):
        self.until(lambda: self.has_judged_every_tab() and not self.state()["queue"])

    def counted(self):
        """The titles of the visits that the server holds."""
        pairing = self.state()["pairing"]
        url = f"{pairing['server']}/api/v1/profiles/{pairing['profile']['id']}/export"
        held = urllib3.request("GET", url, headers={"Authorization": f"Bearer {pairing['token']}"}).json()
        return sorted(visit["title"] for visit in held["visits"] + held["queued"])


@pytest.fixture(scope="module")
def server(site_log, copy_analysed):
    with running(UnpairingRelay, sent=[], refusals={}, mute=False, away=False) as relay:
        started = Server(copy_analysed(), site_log, relay)
        yield started
        started.stop()


@pytest.fixture(scope="module")
def installed(chromium, server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("extension")
    ZipFile(BytesIO(urllib3.request("GET", f"{server.address}/download/extension.zip").data)).extractall(folder)
    flags = [*FLAGS, f"--load-extension={folder}", f"--host-resolver-rules={NAMES}", "--no-proxy-server"]
    with (
        running(Sites, pages=PAGES) as sites,
        chromium.browser_type.launch_persistent_context(
            tmp_path_factory.mktemp("browser"),
            executable_path=CHROMIUM,
            args=flags,
            ignore_default_args=["--disable-extensions"],
        ) as context,
    ):
        yield Browser(context, server.relay, sites)


@pytest.fixture
def unpaired(installed):
    yield installed
    for tab in installed.context.pages:
        if tab is not installed.popup:
            tab.close()
    installed.popup.evaluate("chrome.storage.local.clear()")
    installed.popup.reload()
    vars(installed.relay).update(sent=[], refusals={}, mute=False, away=False)


@pytest.fixture
def browser(unpaired, server):
    person = People(server.database).add("<b>Laptop</b>")
    code = Credentials(server.database).issue(Kind.PAIRING_CODE, person.id).secret
    unpaired.pair(code.lower(), f"127.0.0.1:{server.relay.server_port}{PREFIX}/")
    unpaired.says("<b>Laptop</b>")
    unpaired.says("None yet")  # the last request of pairing has been answered
    return unpaired


def queued(*titles):
    return [{"id": title, "url": f"http://a.example.org/{title}", "title": title} for title in titles]


@pytest.mark.thorough
def test_the_tree_grows_as_a_paired_browser_browses(unpaired, server):
    browser, dashboard = unpaired, unpaired.context.new_page()
    dashboard.goto(f"{server.address}/connections?profile={People(server.database).add('Laptop').id}")
    dashboard.get_by_role("button", name="Make a pairing code").click()
    browser.pair("WRONG-CODE", server.address)
    expect(browser.popup.get_by_role("alert")).to_contain_text("expired")
    browser.pair(text_of(dashboard.locator("#pairing-code code")), text_of(dashboard.locator("#address")))
    browser.says("None yet")
    dashboard.get_by_role("link", name="See interests").click()

    for path, page_topic, grown in [("/stars", "Astronomy", {"Science"}), ("/soccer", "Soccer", {"Science", "Sports"})]:
        browser.open(path)
        browser.says(page_topic)
        expect(browser.popup.locator("#interests li")).to_have_count(len(grown))
        dashboard.bring_to_front()
        for topic in grown:
            expect(dashboard.locator(".node").get_by_role("button", name=topic, exact=True)).to_be_visible()

    with browser.context.expect_page() as opened:
        browser.button("Manage access").click()
    expect(opened.value.get_by_text("2 visits.")).to_be_visible()


def test_a_public_page_is_sent_and_of_an_apps_next_routes_only_what_is_public(browser):
    tab = browser.open("/knees?utm_source=letter", "name:word@www.example.org")
    browser.says("Its address, title and first lines are sent.")
    tab.evaluate("location.hash = 'top-part'; document.body.append('A ticker')")
    assert browser.has_judged_every_tab()  # an anchor starts no visit

    tab.evaluate("""history.pushState(null, '', '?v=secret'); document.title = 'Soccer league goals';
        document.body.innerText = 'Soccer clubs'; document.querySelector('link').href = location""")
    browser.says("Sports")
    tab.evaluate("location.hash = '/letters/7'; document.title = document.body.innerText = 'Dear Ann'")
    browser.says("Only the site’s name is sent. It does not present itself as a public page.")
    expect(browser.popup.locator("#verdict")).not_to_have_text("Soccer")
    browser.settle()
    assert [(visit["url"].rpartition("/")[2], visit["title"], visit["excerpt"]) for visit in browser.relay.sent] == [
        ("knees", "Knees", "On knees"),
        ("knees", "Soccer league goals", "Soccer clubs"),
        ("", "", ""),
    ]


def test_pages_marked_up_like_real_sites_are_told_apart(unpaired):
    """Each page is written into one tab, and judged with its own address: loading them all would take long."""
    rule = unpaired.popup.evaluate("fetch('public.js').then((file) => file.text())")
    judge = """([rule, pages]) => pages.map(([address, markup]) => {
        document.documentElement.innerHTML = markup;
        const { path, withheld } = new Function("location", `${rule}; return judgePage()`)(new URL(`https://${address}`));
        return path ?? withheld;
    })"""
    verdicts = unpaired.context.new_page().evaluate(judge, [rule, [page[:2] for page in MARKED_UP]])
    assert [(page[0], verdict) for page, verdict in zip(MARKED_UP, verdicts, strict=True)] == [
        (address, verdict) for address, _, verdict in MARKED_UP
    ]


def test_unpairing_ends_the_token_even_if_the_server_is_away_at_first(browser, server):
    credentials, token = Credentials(server.database), browser.state()["pairing"]["token"]
    assert re.fullmatch(r"[\w ]*Chrom\w+ on (Linux|macOS|Windows)", credentials.find(token).label)
    browser.relay.away = True
    browser.button("Unpair").click()
    browser.says("Unpaired here, but the token still works")
    browser.relay.away = False
    assert credentials.find(token).kind == Kind.EXTENSION
    assert browser.popup.evaluate("chrome.alarms.get('unpair')")["periodInMinutes"] == 0.5
    browser.popup.evaluate("chrome.alarms.create('unpair', { when: Date.now() })")
    expect(browser.popup.locator("#ending")).to_be_hidden()
    assert (credentials.find(token), browser.state()["ending"]) == (None, [])


def test_nothing_is_recorded_while_paused(browser):
    browser.popup.get_by_label("Pause").check()
    browser.open("/paused")
    browser.says("Recording is paused.")
    browser.settle()
    browser.popup.get_by_label("Pause").uncheck()
    browser.open("/resumed")
    browser.settle()
    assert browser.sent() == ["http://www.example.org/resumed"]


def test_ignored_private_and_password_pages_are_not_sent(browser):
    browser.popup.get_by_text("Ignored sites").click()
    browser.popup.get_by_label("Site to ignore").fill("https://Bank.example.org/account")
    browser.button("Ignore").click()
    browser.says("Ignored sites (1)")
    for host in ("my.bank.example.org", "riverbank.example.org", "127.0.0.1", "printer.local"):
        browser.open("/", host)
    for path in ("/password", "/shadow", "/framed", "/late"):
        browser.open(path)
    browser.says("It has a password field.")
    browser.settle()
    assert browser.sent() == ["http://riverbank.example.org/"]


@pytest.mark.thorough
def test_a_visit_is_taken_back_if_a_password_field_appears_unless_the_reader_opened_it(browser):
    tabs = {}
    for path in ("/stars", "/soccer"):
        tabs[path] = browser.open(path)
        browser.until(lambda: len(browser.counted()) == len(tabs))
    tabs["/soccer"].mouse.click(5, 5)
    for tab in reversed(tabs.values()):
        tab.evaluate(f"document.body.innerHTML += '{PASSWORD}'")
        tab.mouse.click(5, 5)
    browser.until(lambda: browser.counted() == ["Soccer league goals"] and not browser.state()["withdrawn"])


def test_private_addresses_and_the_server_are_known_in_any_spelling(unpaired):
    hosts = ["10.0.0.1", "0x7f.1", "2130706433", "[::1]", "[::ffff:10.0.0.1]", "wiki", "a.localhost", "NAS.Local."]
    skipped = [f"http://{host}/" for host in hosts] + ["https://example.org/team", "https://example.org/team/data"]
    kept = ["https://example.org/teams", "https://local.example.org/", "https://1.example/"]
    judge = """async (urls) => {
        const { whySkipped } = await import("./rules.js");
        const state = { pairing: { server: "https://example.org/team" }, ignored: [] };
        return urls.filter((url) => !whySkipped(new URL(url), state));
    }"""
    assert unpaired.popup.evaluate(judge, skipped + kept) == kept


@pytest.mark.thorough
def test_visits_outlast_the_server_and_the_worker_and_count_once(browser, server):
    server.stop()
    browser.open("/stars")
    browser.open("/soccer")
    browser.open("/", "shop.example.org")
    browser.says("3 visits waiting to be sent. The server cannot be reached.")
    browser.button("Ignore shop.example.org").click()
    browser.says("2 visits waiting")
    devtools = browser.context.new_cdp_session(browser.popup)
    devtools.send("ServiceWorker.enable")
    devtools.send("ServiceWorker.stopAllWorkers")

    browser.relay.mute = True  # the server takes the visits, but its answer is lost
    server.start()
    browser.popup.reload()
    profile = browser.state()["pairing"]["profile"]["id"]
    browser.until(lambda: sum(Visits(server.database).counts(profile)) == 2)
    browser.popup.evaluate("navigator.locks.request('delivery', () => {})")  # that try is over
    browser.relay.mute = False
    assert len(browser.state()["queue"]) == 2
    assert browser.popup.evaluate("chrome.alarms.get('retry')")["periodInMinutes"] == 0.5
    browser.popup.evaluate("chrome.alarms.create('retry', { when: Date.now() })")
    browser.settle()
    assert browser.counted() == ["Soccer league goals", "Telescopes and galaxies"]


def test_a_rejected_or_failing_visit_does_not_hold_up_the_rest(browser):
    browser.relay.refusals = {"rejected": 422, "failing": 500}
    browser.store(queue=queued("a", "rejected", "b", "failing", "c"))
    browser.popup.reload()
    browser.says("1 visit refused")
    browser.open("/stars")
    browser.until(lambda: len(browser.counted()) == 4 and browser.state()["queue"] == queued("failing"))
    assert browser.counted() == ["Telescopes and galaxies", "a", "b", "c"]


def test_many_visits_at_once_are_all_queued_and_none_gives_way(browser):
    browser.relay.refusals = dict.fromkeys(map(str, range(2005)), 503)
    browser.store(queue=queued(*map(str, range(1990))))
    pages = [
        {"url": "http://a.example.org/", "path": f"/{n}", "title": str(n), "excerpt": ""} for n in range(1990, 2005)
    ]
    browser.popup.evaluate("pages => Promise.all(pages.map((page) => chrome.runtime.sendMessage({ page })))", pages)
    assert sorted(int(visit["title"]) for visit in browser.state()["queue"]) == list(range(2005))
    browser.says("2,005 visits waiting")


def test_a_revoked_token_is_shown_and_ends_recording(browser, server):
    credentials, pairing = Credentials(server.database), browser.state()["pairing"]
    credentials.revoke(credentials.find(pairing["token"]).id, pairing["profile"]["id"])
    browser.open("/first")
    browser.says("access was revoked")
    browser.open("/second")
    browser.settle()
    assert browser.sent() == ["http://www.example.org/first"]
    assert browser.popup.evaluate("chrome.action.getBadgeText({})") == "!"
