import io
import json
import sqlite3
from contextlib import closing, suppress
from zipfile import ZipFile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.histories.read import read_history

NOON, MICROS = pd.Timestamp("2024-01-31 12:00", tz="UTC"), 1_706_702_400_000_000
A, B = "https://a.test/", "https://b.test/"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(content):
        path = tmp_path_factory.mktemp("history") / "export"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_history(path)

    return read


def rows(history):
    return [(None if pd.isna(time) else time, url, title) for time, url, title in history.visits.to_numpy()]


def test_chrome_gives_the_pages_that_were_seen_oldest_first(tmp_path):
    noon = MICROS + 11_644_473_600_000_000
    with closing(sqlite3.connect(tmp_path / "saved")) as browser:
        browser.executescript(
            f"""CREATE TABLE urls(id, url, title); CREATE TABLE visits(id, url, visit_time, transition);
            INSERT INTO urls VALUES (1, '{A}', 'A'), (2, '{B}', NULL), (3, 'chrome://settings', 'Settings');
            INSERT INTO visits VALUES (1, 1, {noon + 10**6}, 0x30000001), (2, 1, {noon}, 0x10000000),
                (3, 2, {noon}, 0xA0000000), (4, 1, {noon}, 0x30000003), (5, 3, {noon}, 0x30000001),
                (6, 9, {noon}, 0x30000001), (7, 1, {noon}, 0x3000000A);
            BEGIN EXCLUSIVE;"""
        )
        history = read_history(tmp_path / "saved")
    assert rows(history) == [(NOON, B, ""), (NOON + pd.Timedelta(seconds=1), A, "A")]
    assert history.skipped == 5


def test_an_open_firefox_gives_the_visits_in_its_write_ahead_log(tmp_path):
    with closing(sqlite3.connect(tmp_path / "saved")) as browser:
        browser.executescript(
            f"""PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;
            CREATE TABLE moz_places(id, url, title, hidden);
            CREATE TABLE moz_historyvisits(id, from_visit, place_id, visit_date, visit_type);
            INSERT INTO moz_places VALUES (1, '{A}', 'A', 0), (2, '{B}', 'B', 0);
            INSERT INTO moz_historyvisits VALUES (1, 0, 1, {MICROS}, 1), (2, 1, 2, {MICROS}, 5),
                (3, 2, 1, {MICROS}, 8);"""
        )
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        history = read_history(tmp_path / "saved")
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert (rows(history), history.skipped) == ([(NOON, B, "B")], 2)


@pytest.mark.parametrize("indent", [None, 2])
def test_takeout_leaves_out_subframes(read, indent):
    visits = [
        {"page_transition": kind, "title": "A", "url": A, "time_usec": MICROS} for kind in ("LINK", "AUTO_SUBFRAME")
    ]
    history = read(json.dumps({"Browser History": visits}, indent=indent))
    assert (rows(history), history.skipped) == ([(NOON, A, "A")], 1)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"url,title,time\n{B},B,\n{A},A,2024-01-31 13:00:00+01:00\n", [(NOON, A, "A"), (None, B, "B")]),
        (f"Date;Time;Link\r\n31.01.2024;12:00;{A}\r\n;;\r\n", [(NOON, A, "")]),
        (f"URL\n{B}\n{A}\n", [(None, B, ""), (None, A, "")]),
        (f"# saved tabs\n{A}@1,2\n\nb.test/ The title\n", [(None, f"{A}@1,2", ""), (None, B, "The title")]),
        (f"{A}@1,2,3z\n", [(None, f"{A}@1,2,3z", "")]),
        (f'2024-01-31 12:00,{A},"A, too"\n', [(NOON, A, "A, too")]),
        (f"{A},Amazon.com,{MICROS}\n", [(NOON, A, "Amazon.com")]),
        (f"{A}\tÄ\n".encode("utf-16"), [(None, A, "Ä")]),
        (f"history.csv\nurl,time\n{A},{MICROS}\n", [(NOON, A, "")]),
        (json.dumps([{"url": A, "lastVisitTime": MICROS / 1000}]), [(NOON, A, "")]),
    ],
)
def test_tables_and_lists(read, content, expected):
    history = read(content)
    assert (rows(history), history.skipped) == (expected, 0)
    assert history.visits["time"].dtype == "datetime64[us, UTC]"


def test_bad_rows_are_counted(read):
    history = read(f"url,time\n{A},{MICROS}\n{A},soon\nfile:///notes.txt,{MICROS}\n,{MICROS}\n{A},1,2\n")
    assert (len(history.visits), history.skipped) == (1, 4)


@pytest.mark.parametrize(
    ("url", "title", "expected"),
    [
        (f"{A}search?q=rash&oq=ras&hl=en", "rash - Search", (f"{A}search?q=&oq=&hl=en", "")),
        (f"{A}search;x?ei=8&p=rash", "rash", (f"{A}search;x?ei=8&p=", "")),
        (f"{A}maps/search/clinic/@1,2", "clinic", (f"{A}maps/search/", "")),
        ("https://me:p@ss@a.test/", "Router", (A, "Router")),
        (f"{A}#access_token=abc&x=1", "a.test/#access_token=abc", (f"{A}#access_token=&x=1", "")),
        (f"{A}?next=%2F%3Fq%3Drash", "Sign in", (f"{A}?next=", "Sign in")),
        (f"{A}#inbox", "Inbox (3) - owner@mail.example", (f"{A}#inbox", "Inbox (3) - [email]")),
        (f"{A}u/jo@x.org/reset/a8Kd2xQ9", "Reset", (f"{A}u/[email]/reset/[token]", "Reset")),
        (A, "Node.js/Express", (A, "Node.js/Express")),
        (f"{A}@me?p=12&monkey=1", "Post", (f"{A}@me?p=12&monkey=1", "Post")),
    ],
)
def test_searches_and_credentials_are_masked(read, url, title, expected):
    assert rows(read(json.dumps([{"url": url, "title": title}]))) == [(None, *expected)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("name,age\nAda,36\n", "not a browsing history"),
        ('{"Browser History": []}', "or an empty one"),
        ("url\n", "no visit"),
        (f"url,time\n{A},soon\n", "times in export cannot be read"),
        (f"url,time\n{A},01/02/2024 12:00\n", "day and month"),
        (b"SQLite format 3\0" + bytes(200), "damaged"),
    ],
)
def test_what_is_no_history_gets_a_message(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_another_database_gets_a_message(tmp_path):
    with closing(sqlite3.connect(tmp_path / "Cookies")) as other:
        other.execute("CREATE TABLE cookies(name)")
    with pytest.raises(InputError, match="neither Chrome's"):
        read_history(tmp_path / "Cookies")


@given(st.lists(st.sampled_from([A, "url", "time", str(MICROS), *',;\t\n"{[# é']) | st.text(max_size=3)).map("".join))
def test_any_text_gives_web_pages_or_a_message(read, text):
    with suppress(InputError):
        assert read(text).visits["url"].str.match("(?i)https?://").all()


@pytest.mark.parametrize("key", ["Browser History", "history"])
def test_the_history_is_found_among_an_exports_other_files(read, key):
    with ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("Takeout/Chrome/Bookmarks.html", "<!DOCTYPE NETSCAPE-Bookmark-file-1>")
        archive.writestr("Takeout/Chrome/Extensions.json", json.dumps({"Extensions": [{"name": "x", "url": B}]}))
        archive.writestr(
            "Takeout/Chrome/Verlauf.json", json.dumps({key: [{"title": "A", "url": A, "time_usec": MICROS}]})
        )
    assert rows(read(stream.getvalue())) == [(NOON, A, "A")]
