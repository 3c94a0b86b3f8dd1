import json
import sqlite3
import threading
import time
from contextlib import closing
from datetime import UTC, datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.classifier.classify import Classifier
from clickscape.pipeline.interests.live import visits as queue
from clickscape.pipeline.interests.live.classifying import Classifying, classifying_in_background
from clickscape.pipeline.interests.live.consent import NotApproved
from clickscape.pipeline.interests.live.credentials import LIFETIMES, Kind, Refused
from clickscape.pipeline.interests.live.database import Missing, Unavailable
from clickscape.pipeline.interests.live.reading import corrected
from clickscape.pipeline.interests.live.visits import Visit, web_address
from clickscape.pipeline.interests.profiles.browsing import Correction
from clickscape.pipeline.interests.profiles.export import to_json
from clickscape.pipeline.workspace.folder import Workspace

STARS, SOCCER, CHESS = "Telescope, galaxy and astronomy", "Soccer league goals", "Chess openings and endgames"
ILLNESS = "Diabetes symptoms and treatment"


@pytest.fixture(scope="module")
def ontology(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("ontology")).ontology


@pytest.fixture
def workspace(tmp_path, ontology):
    workspace = Workspace(tmp_path)
    workspace.ontology = ontology
    return workspace


@pytest.fixture
def live(workspace):
    return workspace.live


@pytest.fixture
def me(live):
    return live.people.add("Me").id


@pytest.fixture
def _log_kept(workspace, me):
    """While any connection is open, SQLite does not delete its log by itself."""
    with closing(sqlite3.connect(workspace.folder / "notes" / "live.sqlite")) as other:
        other.execute("SELECT * FROM people").fetchall()
        yield


def url_of(title):
    return f"https://pages.example/{sum(title.encode())}"


def browse(live, profile, *titles, day=1):
    when = datetime(2025, 3, day, tzinfo=UTC)
    live.visits.add(profile, [Visit(title, url_of(title), title, time=when) for title in titles])
    Classifying(live).step()


def approved(live, profile, depth=3, categories=("Top",)):
    app = live.consent.request(live.credentials.issue(Kind.APP_CODE, profile).secret, "Reader").credential.id
    live.consent.approve(profile, app, depth, categories)
    return app


def on_disk(workspace, text):
    return any(text.encode() in file.read_bytes() for file in workspace.folder.rglob("*") if file.is_file())


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("url", "kept"),
    [
        ("HTTPS://ann:pw@Site.example:8443/a/B;jsessionid=1?q=x#y", "https://site.example:8443/a/B"),
        ("http://site.example?q=x", "http://site.example/"),
        ("file:///home/notes.txt", None),
        ("javascript:alert(1)", None),
        ("http://[broken/", None),
        ("http://site.example:port/", None),
    ],
)
def test_only_the_bare_address_of_a_web_page_is_kept(url, kept):
    assert web_address(url) == kept


@given(st.text("ab/?#@:;[]\\ \n\0é\ud800."))
def test_no_address_keeps_a_query_a_fragment_or_a_user(rest):
    if address := web_address(f"https://{rest}"):
        assert not {"?", "#"} & set(address.encode().decode())
        assert "@" not in address.split("/")[2]


def test_a_visit_is_scrubbed_before_it_is_queued(live, me):
    sent = [
        ("https://a.test/u/jo@x.org/reset/a8Kd2xQ9?tab=1#top", "Inbox - jo@x.org", "Write to jo@x.org"),
        ("https://a.test/find?q=knee", "knee - Results", "All about knee"),
        ("https://a.test/b?c=d", "a.test/b?c=d", "a " * 1497 + "jo@x.org"),
    ]
    live.visits.add(me, [Visit(str(number), *texts) for number, texts in enumerate(sent)])
    assert [(each["url"], each["title"], each["excerpt"][-16:]) for each in live.export(me)["queued"]] == [
        ("https://a.test/u/[email]/reset/[token]", "Inbox - [email]", "Write to [email]"),
        ("https://a.test/find", "", ""),
        ("https://a.test/b", "", "a a a a a [email"),
    ]


def test_the_title_of_a_fetched_page_is_scrubbed(live, me):
    live.visits.add(me, [Visit("1", "https://a.test/")])
    worker = Classifying(live, lambda url: "<title>Hello, jo@x.org</title>")
    eventually(lambda: worker.step() or live.visits.counts(me) == (1, 0))
    assert live.export(me)["visits"][0]["title"] == "Hello, [email]"


def test_a_visit_counts_once_whether_it_is_queued_or_classified(live, me):
    batch = [Visit("1", url_of(STARS), STARS), Visit("1", url_of(STARS), STARS), Visit("2", "about:blank")]
    assert live.visits.add(me, batch) == (1, 1, 1)
    assert live.visit(me, "1").state == "queued"
    Classifying(live).step()
    assert live.visits.add(me, batch) == (0, 2, 1)
    assert live.visits.add(live.people.add("Other").id, batch) == (1, 1, 1)
    Classifying(live).step()
    assert live.visit(me, "1").category.startswith("Top/Science/Astronomy")
    assert live.profile(me).visits == 1


def test_a_batch_that_is_cut_short_stays_queued_whole(live, me, monkeypatch):
    live.visits.add(me, [Visit(title, url_of(title), title) for title in (STARS, SOCCER)])
    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr(queue, "KEEP_VISIT", "cut short")
        Classifying(live).step()
    assert live.visits.counts(me) == (0, 2)
    Classifying(live).step()
    assert live.visits.counts(me) == (2, 0)


def test_a_poisonous_visit_is_unclassified_and_the_others_are_not_harmed(live, me, monkeypatch):
    assess = Classifier.assess

    def fragile(self, pages, *taught, **how):
        assert "title" not in pages or "poison" not in pages["title"].tolist()
        return assess(self, pages, *taught, **how)

    monkeypatch.setattr(Classifier, "assess", fragile)
    browse(live, me, STARS, "poison", SOCCER)
    assert [live.visit(me, title).category[:7] for title in (STARS, "poison", SOCCER)] == [
        "Top/Sci",
        "unclass",
        "Top/Spo",
    ]


def test_a_slow_fetch_holds_up_no_other_visit(live, me):
    release, asked = threading.Event(), []

    def fetch(url):
        asked.append(url)
        if url.endswith("slow"):
            release.wait()
            return None
        return f"<title>{SOCCER}</title>"

    with classifying_in_background(live, fetch):
        live.visits.add(me, [Visit(name, f"https://pages.example/{name}") for name in ("slow", "quick")])
        live.visits.add(me, [Visit("told", url_of(STARS), STARS)])
        eventually(lambda: live.visits.counts(me) == (2, 1))
        release.set()
        eventually(lambda: live.visits.counts(me) == (3, 0))
    assert live.visit(me, "quick").category.startswith("Top/Sports")
    assert sorted(asked) == ["https://pages.example/quick", "https://pages.example/slow"]


def test_a_page_is_judged_on_reading_and_again_when_it_is_corrected(live, me):
    browse(live, me, STARS, "Zorblax soccer league goals")
    Classifying(live).step()
    found = live.profile(me)
    named, others = found.listed(found.pages)
    assert (named["title"].tolist(), others) == ([STARS], 1)
    pages = corrected(found.browsing.pages, [Correction(url_of(STARS), STARS, "Top/Health")])
    assert pages.set_index("title").loc[STARS, ["sensitive", "harmless"]].tolist() == [True, False]


def test_reading_bit_by_bit_gives_the_same_profile_as_reading_at_once(workspace, live, me):
    for day, title in enumerate((STARS, SOCCER, CHESS), 1):
        browse(live, me, title, day=day)
        live.visits.add(me, [Visit(f"again {day}", url_of(STARS), STARS, "Planets and stars " * day)])
        Classifying(live).step()
        stepwise = live.profile(me)
    pd.testing.assert_frame_equal(stepwise.pages, Workspace(workspace.folder).live.profile(me).pages)
    assert stepwise.pages["visits"].tolist() == [4, 1, 1]


def test_a_correction_settles_its_page_draws_its_like_and_touches_no_other_profile(live, me):
    other, twin = live.people.add("Other").id, f"{STARS} tonight"
    for profile in (me, other):
        browse(live, profile, STARS, twin, SOCCER)
    before = live.profile(me).pages

    live.edits.correct(me, Correction(url_of(STARS), STARS, "Top/Arts/Photography"))
    Classifying(live).step()
    found = live.profile(me).pages.set_index("title")["category"]
    assert found[[STARS, twin]].tolist() == ["Top/Arts/Photography"] * 2
    assert found[SOCCER].startswith("Top/Sports")
    pd.testing.assert_frame_equal(live.profile(other).pages, before)

    live.edits.undo_correction(me, url_of(STARS))
    Classifying(live).step()
    pd.testing.assert_frame_equal(live.profile(me).pages, before)


def test_a_correction_of_the_workspace_applies_to_live_pages(workspace, live, me):
    browse(live, me, STARS)
    workspace.profiles.correct("a history", Correction(url_of(STARS), STARS, "Top/Arts"))
    assert live.profile(me).tree["category"].tolist() == ["Top", "Top/Arts"]


def test_what_is_sensitive_pruned_or_unshared_changes_nothing_for_an_app(live, me):
    plain, doubtful = live.people.add("Plain").id, "Qwzx vbnm"
    for profile in (me, plain):
        browse(live, profile, STARS, "Algebra equations", day=10)
    browse(live, me, ILLNESS, SOCCER, doubtful, day=1)
    browse(live, me, CHESS, "Cancer research in the laboratory", day=20)
    browse(live, me, hidden := f"{STARS} and cancer")
    live.edits.correct(me, Correction(url_of(hidden), hidden, "Top/Science/Physics"))
    live.edits.prune(me, "Top/Sports")
    live.edits.correct(me, Correction(url_of(doubtful), doubtful, "Top/Health"))
    Classifying(live).step()
    titles = [ILLNESS, SOCCER, CHESS, doubtful, STARS]
    links = pd.DataFrame({"url": map(url_of, titles), "title": titles})

    def seen(profile, categories=("Top/Science", "Top/Sports", "Top/Health")):
        app = approved(live, profile, 2, categories)
        return to_json(live.read_by(app), live.ontology.about), live.ranked_for(app, links).to_dict("records")

    document, ranking = seen(me)
    assert (document, ranking) == seen(plain)
    assert ranking[0]["title"] == STARS
    assert [link["score"] for link in ranking if link["title"] in (ILLNESS, SOCCER, CHESS)] == [0, 0, 0]
    assert [node["children"] for node in json.loads(document)["tree"]["children"][0]["children"]] == [[], []]
    assert seen(me, ["Top"]) != seen(plain, ["Top"])


def test_an_app_reads_only_while_it_is_approved_and_each_read_is_logged(live, me):
    token, app = live.consent.request(live.credentials.issue(Kind.APP_CODE, me).secret, "Reader")
    with pytest.raises(Missing):
        live.consent.approve(live.people.add("Other").id, app.id, 1)
    with pytest.raises(InputError, match="at least one"):
        live.consent.approve(me, app.id, 1, [])
    for shut_out in (live.consent.deny, lambda profile, app: live.credentials.revoke(app, profile)):
        with pytest.raises(NotApproved):
            live.read_by(app.id)
        live.consent.approve(me, app.id, 1)
        live.read_by(app.id)
        shut_out(me, app.id)
    with pytest.raises(NotApproved):
        live.read_by(app.id)
    assert live.credentials.find(token) is None
    assert [read[:2] for read in live.consent.reads(me)] == [("Reader", "Read the profile")] * 2


def test_a_code_works_once_in_time_and_for_its_own_purpose(live, me, monkeypatch):
    code, late = (live.credentials.issue(Kind.PAIRING_CODE, me).secret for _ in range(2))
    with pytest.raises(Refused):
        live.consent.request(code, "Reader")
    assert live.credentials.pair(code.lower().replace("-", "")).credential.profile == me
    with pytest.raises(Refused):
        live.credentials.pair(code)
    later = time.time() + LIFETIMES[Kind.PAIRING_CODE] + 1
    monkeypatch.setattr(time, "time", lambda: later)
    with pytest.raises(Refused):
        live.credentials.pair(late)


def test_no_secret_is_stored(workspace, live, me):
    for kind in Kind:
        secret = live.credentials.issue(kind, me).secret
        assert live.credentials.find(secret).kind == kind
        assert not any(on_disk(workspace, form) for form in (secret, secret.upper().replace("-", "")))


def crowd(word):
    return [
        Visit(f"{word}{n}", f"https://{word}.example/{n}", f"{word} {STARS}", f"{word}text " * n) for n in range(400)
    ]


@pytest.mark.usefixtures("_log_kept")
def test_an_excerpt_leaves_the_disk_once_it_is_classified(workspace, live, me):
    live.visits.add(me, crowd("zqone"))
    assert on_disk(workspace, "zqonetext")
    Classifying(live).step()
    assert not on_disk(workspace, "zqonetext")


@pytest.mark.usefixtures("_log_kept")
def test_export_has_everything_and_erasing_leaves_none_of_it(workspace, live, me):
    gone = live.people.add("zqgone").id
    for mine, theirs in zip(crowd("zqkept")[::20], crowd("zqgone")[::20], strict=True):
        live.visits.add(me, [mine])
        live.visits.add(gone, [theirs])
    live.edits.correct(gone, Correction("https://zqgone.example/0", "zqgone", "Top/Arts"))
    live.edits.prune(gone, "Top/zqgone")
    Classifying(live).step()
    token, app = live.consent.request(live.credentials.issue(Kind.APP_CODE, gone).secret, "zqgone", "zqgone")
    live.consent.approve(gone, app.id, 1)
    live.read_by(app.id)
    live.visits.add(gone, crowd("zqgone-late"))
    assert all("zqgone" in json.dumps(part) for part in live.export(gone).values())

    live.erase(gone)
    assert not on_disk(workspace, "zqgone")
    assert not on_disk(workspace, gone)
    assert live.credentials.find(token) is None
    assert live.profile(me).visits == 20
    with pytest.raises(Missing):
        live.visits.add(gone, crowd("zqgone"))
