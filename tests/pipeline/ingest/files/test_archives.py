import gzip
import io
import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.files import limits
from clickscape.pipeline.ingest.read import read_events
from tests.pipeline.ingest.reading import T0, read, rows, skipped

WORKBOOK = Path(__file__).parent / "fixtures" / "events.xlsx"


def event(visitor, **more):
    return json.dumps({"vid": visitor, "time": T0, "url": "/", **more}).encode() + b"\n"


def zipped(members):
    with ZipFile(stream := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def test_a_zip_is_read_without_its_clutter_or_its_paths(tmp_path):
    members = {
        "1/0.json.gz": gzip.compress(event("a") + event("")),
        "1/1.json.gz": gzip.compress(b""),
        str(tmp_path / "escaped"): event("b"),
        "inner.zip": zipped({"c.json": event("c")}),
        **dict.fromkeys(["__MACOSX/1/x", "README.txt", "1/.DS_Store"], "Hello"),
    }
    reading = read(zipped(members))
    assert rows(reading, "visitor") == ["a", "b", "c"]
    assert skipped(reading) == [("no visitor", 1, "a.log/1/0.json.gz, line 2")]
    assert not list(tmp_path.iterdir())


def test_a_folder_is_read_at_any_depth_without_hidden_files(tmp_path):
    folder = tmp_path / ".exports"
    files = {"a": event("a"), "x/y/b": event("b"), ".git/c": event("c"), "readme.md": b"Hello", "_SUCCESS": b""}
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    assert rows(read_events([folder]), "visitor") == ["a", "b"]


def test_a_workbook_gives_its_sheets_of_events():
    reading = read_events([WORKBOOK])
    assert rows(reading, "visitor", "time", "url") == [
        ("007", 0.25, "/a"),
        ("1234567890123", 1, "/b"),
        ("1e5", 52200, "/d"),
    ]
    assert skipped(reading) == [("unreadable time", 1, "events.xlsx, sheet March, line 7")]
    assert reading.notices["text"].str.contains("events.xlsx, sheet ").all() and len(reading.notices)


def test_files_without_events_are_skipped_and_named(tmp_path):
    files = {
        "day1.json": event("a"),
        "day2.csv": b"vid,time,url\n",
        "day3.csv": b"",
        "day4.zip": zipped({}),
        "late.csv": b"vid,time,url\na,never,/\n",
        "logo.png": b"\x89PNG\r\n\x1a\n\0\0",
        "manifest.json": b'{"files": ["day1.json"]}',
        "notes.txt": "Grüße".encode("cp1252"),
        "other.csv": b"who,time,url\na,1,/\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    reading = read_events([tmp_path])
    assert rows(reading, "visitor") == ["a"]
    assert reading.notices["text"].tolist() == [
        "Skipped “day2.csv”, “day3.csv” and “day4.zip”: no rows.",
        "Skipped “late.csv”: no usable row.",
        "Skipped “logo.png” and “manifest.json”: not a table of events.",
        "Skipped “notes.txt”: its text cannot be read, and no column is recognised.",
        "Skipped “other.csv”: no visitor or session column is recognised.",
    ]
    assert skipped(reading) == [("unreadable time", 1, "late.csv, line 2")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"[" + event("b")[:-9], "b.log is damaged"),
        ("vid,time,url\nb,01/02/2024,/\n", "In b.log, day and month"),
        (f"vid,time,url\né,{T0},/\n".encode("cp1252"), "b.log, line 2: this is not UTF-8"),
    ],
)
def test_events_that_cannot_be_read_stop_the_reading(content, message):
    with pytest.raises(InputError, match=message):
        read(event("a"), content)


def test_where_no_file_has_events_the_nearest_says_why():
    with pytest.raises(InputError, match=r"b.log has no visitor or session column"):
        read('{"files": []}', "who,time,url\na,1,/\n")


REFUSALS = {
    "holds no events": lambda: zipped({"README": "Hello"}),
    "cannot be unpacked as zip": lambda: zipped({"a": event("a")})[:-9],
    "is damaged, too large or no workbook": lambda: zipped({"xl/workbook.xml": "Hello"}),
    "nests archives more than 3": lambda: zipped({"a": zipped({"b": zipped({"c": zipped({"d": event("a")})})})}),
    "nests JSON more than 200": lambda: event("a") + b'{"x": ' + b'["]", [], ' * 200 + b"1" + b"]" * 200 + b"}",
    "has a JSON record of more than 16 MB": lambda: event("a") + event("b", x="x" * 40_000_000),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_file_past_a_limit_or_damaged_is_refused(message):
    with pytest.raises(InputError, match=f"a.log {message}"):
        read(REFUSALS[message]())


@pytest.mark.parametrize(
    "pack", [gzip.compress, lambda plain: zipped({"a": plain}), lambda plain: zipped({"a": gzip.compress(plain)})]
)
def test_a_bomb_is_refused(pack, monkeypatch):
    monkeypatch.setattr(limits, "ANY_RATIO_UP_TO", 0)
    with pytest.raises(InputError, match=r"a.log unpacks to more than 100 GB or 500 times"):
        read(pack(bytes(2_000_000)))


def test_brackets_in_text_and_in_broken_lines_are_not_nesting(monkeypatch):
    monkeypatch.setattr(limits, "JSON_CHUNK", 7)
    assert rows(read(event("a", x='\\"[' * 300) + b'{"x": ["cut\n' * 300 + event("b")), "visitor") == ["a", "b"]
