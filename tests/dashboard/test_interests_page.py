"""The Interests page on a tiny shop. Every download goes to a server that the test itself runs on loopback."""

import json
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

import pytest

from clickscape.dashboard.report.interests import share_bars
from clickscape.dashboard.view import Services
from clickscape.pipeline.analysis import Choices, downloads
from clickscape.pipeline.interests.profiles.browsing import Correction
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import Jobs
from clickscape.pipeline.workspace.worker import DownloadDirectory
from tests.dashboard.callbacks import Tab
from tests.pipeline.interests.ontology.dumps import CURLIE, archive
from tests.pipeline.logs import visits

CATEGORIES = {
    "wear/hats": "Top/Shopping/Clothing/Hats",
    "wear/socks": "Top/Shopping/Clothing",
    "office/pens": "Top/Shopping/Office_Products",
    "blog/golf": "Top/Sports/Golf",
}
RARE, SENSITIVE = "office/zqxann", "wear/diabetes-socks"
SETTINGS = {"k": 2, "projection": "pca", "weighting": "count"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = archive(CURLIE)
        self.send_response(200 if self.path in ("/curlie.tar.gz", "/stalls") else 404)
        self.send_header("Content-Length", str(len(body) * (2 if self.path == "/stalls" else 1)))
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")
        if self.path == "/stalls":
            self.rfile.read(1)  # until the client is gone

    do_HEAD = do_GET


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running, pytest.MonkeyPatch.context() as patch:
        running.asked, running.address = [], f"http://127.0.0.1:{running.server_port}"
        patch.setenv("no_proxy", "*")
        patch.setenv("HF_ENDPOINT", running.address)
        patch.setenv("HF_HOME", str(tmp_path_factory.mktemp("hub")))
        patch.setitem(downloads.TASKS, downloads.DIRECTORY, DownloadDirectory(f"{running.address}/gone"))
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture(scope="module")
def tab(tmp_path_factory, server):
    """Corrections fix the categories, so that these tests do not depend on the classifier."""
    workspace = Workspace(tmp_path_factory.mktemp("shop"))
    wear, office = "wear/hats wear/socks wear/hats wear/socks", "office/pens blog/golf office/pens office/pens"
    log = visits(*[wear] * 14, f"{wear} {SENSITIVE}", *[office] * 9, f"{office} {RARE}", gap=5)
    log.to_csv(file := workspace.folder / "log.csv", index=False)
    dataset = workspace.add([file], Choices())
    for page, category in (CATEGORIES | {RARE: "Top/Shopping"}).items():
        workspace.profiles.correct(dataset.id, Correction(f"/{page}", "", category))
    with closing(Jobs(workspace.folder)) as jobs:
        yield Tab(Services(workspace, jobs, dataset))


def page(tab, **params):
    return json.dumps(json.loads(tab.open(f"/interests?{urlencode(SETTINGS | params)}")[1][0]), ensure_ascii=False)


def subject(tab, whose):
    tab.finish("/interests", search := f"?{urlencode(SETTINGS)}")
    return tab.services.view(search).analysis.with_interests().interests(whose)


def call(tab, changed, values):
    callback = next(each for each in tab.callbacks if each["inputs"][0]["id"] == changed)
    tab.call(callback, values)
    return json.dumps(values["downloads"].get("children"), ensure_ascii=False)


def press(tab, action, name):
    return call(tab, "downloads", {"downloads": {"data-asked": {"edit": ["download", action, name]}}})


def awaited(tab, words):
    deadline = time.monotonic() + 60
    while words not in (shown := call(tab, "downloads-poll", {"downloading": {"data": []}})):
        assert time.monotonic() < deadline, shown
        time.sleep(0.05)
    return shown


def test_a_shop_opens_on_shopping_and_a_cluster_leads_with_what_it_favours(tab):
    shown = page(tab, whose="1")
    assert '"level": "Top/Shopping"' in shown
    assert (
        shown.index("More than everyone else") < shown.index("73% here, 0% elsewhere") < shown.index("Within Shopping")
    )
    assert '"level": "Top"' in page(tab, whose="1", category="Top")


def test_pages_that_are_withheld_beside_one_person_can_be_asked_for_unless_presenting(tab):
    asked = {"whose": "visitor:v0024"}
    assert "sensitive ones too" in page(tab, **asked) and "sensitive ones too" not in page(tab, **asked, present="on")


def test_sections_count_each_visit_and_leave_the_sensitive_out(tab):
    tree = subject(tab, "everyone").by_section().profile.tree
    assert dict(zip(tree["category"], tree["weight"], strict=True)) == {
        "Top": 101,
        "Top/Wear": 60,
        "Top/Office": 31,
        "Top/Office/Pens": 30,
        "Top/Wear/Hats": 30,
        "Top/Wear/Socks": 30,
        "Top/Golf": 10,
        "Top/Office/Zqxann": 1,
    }


def test_a_rare_page_is_no_section_while_presenting_or_beside_one_person(tab):
    assert "Zqxann" in page(tab, tree="sections")
    for params in ({"present": "on"}, {"whose": "visitor:v0024"}, {"present": "on", "whose": "visitor:v0024"}):
        shown = page(tab, tree="sections", **params).lower()
        assert '"pens"' in shown and "zqx" not in shown and "diabetes" not in shown


def test_the_reports_bars_add_up_to_the_whole(tab):
    lines = share_bars(subject(tab, "everyone"), "Top/Shopping")
    assert [(line.label, round(101 * line.length)) for line in lines] == [
        ("Clothing", 60),
        ("Office Products", 30),
        ("The rest of Shopping", 1),
        ("Outside Shopping", 10),
    ]


def test_the_filters_in_force_are_shown_even_while_presenting(tab):
    store, dataset = tab.services.workspace.profiles, tab.services.opening.id
    assert "Pruning leaves Shopping out of every profile of this dataset." in page(tab, whose="0")
    store.prune(dataset, "Top/Sports")
    shown = page(tab, present="on", period="dates", since="2000-01-01", **{"from": "2001-02-03"})
    store.restore(dataset, "Top/Sports")
    for words in ("Events counted: from 2000-01-01.", "Only visits from 3 Feb 2001."):
        assert f'"{words}"' in shown
    assert "Pruned from every profile of this dataset: Sports." in shown


def test_a_download_is_offered_with_its_size_and_never_while_presenting(tab, server):
    assert "Download 177 MB" in page(tab) and "Download 177 MB" not in page(tab, present="on")
    values = {"downloads": {"data-asked": {"edit": ["download", "start", "directory"]}}}
    call(tab, "downloads", values | {"url": {"search": "?present=on"}})
    assert downloads.Downloads(tab.services.workspace, tab.services.jobs).job("directory") is None
    assert server.asked == []


def test_a_failed_download_of_the_encoder_says_why_and_changes_nothing(tab):
    pytest.importorskip("onnxruntime", reason="needs the extra `embeddings`")
    press(tab, "start", "encoder")
    assert "Download 24 MB" in awaited(tab, "from Hugging Face: the server answered 404")
    assert tab.services.workspace.ontology.encoder is None


def test_the_directory_shows_progress_and_can_be_cancelled_and_asked_for_again(tab, server, monkeypatch):
    ontology = tab.services.workspace.ontology
    monkeypatch.setitem(downloads.TASKS, "directory", DownloadDirectory(f"{server.address}/stalls"))
    press(tab, "start", "directory")
    awaited(tab, "Downloading: 50%")
    assert "Download 177 MB" in press(tab, "cancel", "directory") and ontology.about.starter
    monkeypatch.setitem(downloads.TASKS, "directory", DownloadDirectory(f"{server.address}/curlie.tar.gz"))
    press(tab, "start", "directory")
    awaited(tab, "[null, ")
    assert ontology.about.name == "curlie.tar.gz"
    ontology.use_starter()
