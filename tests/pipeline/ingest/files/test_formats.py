import bz2
import gzip
import json
import lzma

import pandas as pd
import pyarrow as pa
import pytest

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.read import read_events
from tests.pipeline.ingest.reading import T0, read, read_columns, rows, skipped

CLEAN = f'vid,time,url,title\n007,{T0},/a,Café €5\n007,{T0 + 1},/b,"two\nlines"\nNA,{T0},/a,Größe\n'
RECORDS = [
    {"vid": "007", "time": T0, "url": "/a", "title": "Café €5"},
    {"vid": "007", "time": T0 + 1, "url": "/b", "title": "two\nlines"},
    {"vid": "NA", "time": T0, "url": "/a", "title": "Größe"},
]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
SAVED = {
    "clean": CLEAN,
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16-be": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 1),
    "title rows": '"Events,\nMarch"\n\nTime,all\n' + CLEAN,
    "empty rows": CLEAN.replace("\nNA", "\n\n,,,\n  \nNA") + "\n\n",
    "spelled headers": CLEAN.replace("vid,time,url,title", " User ID ,TIMESTAMP,page-url,pageTitle"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bz2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(LINES.encode()),
    "zstd": pa.compress(CLEAN.encode(), "zstd", asbytes=True),
    "json lines": LINES,
    "json array": json.dumps(RECORDS, indent=1),
    "json in utf-16": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "json wrapped": json.dumps({"total": 3, "events": RECORDS}),
    "json wrapped and indented": json.dumps({"total": 3, "events": RECORDS}, indent=1),
    "json objects in a row": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "parquet": pd.DataFrame(RECORDS).to_parquet(),
}
RAW_EVENT = {
    "type": "event",
    "eventType": "click",
    "eventName": None,
    "vid": "aidqt6_65a",
    "sid": "ni6-gP40JcB",
    "time": 554342,
    "timeCreate": "2024-03-14T09:30:00.183Z",
    "value": "Products",
    "pageUrl": "https://example.com/first",
    "selector": "HTML BODY DIV.col-12",
    "props": [{"name": "other", "value": 1}, {"type": "internal", "name": "pageTitle", "value": "First"}],
    "elements": [{"classes": ["col-12"], "tagName": "DIV"}],
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_reads_the_same(form):
    reading = read(SAVED[form])
    assert rows(reading, "visitor", "time", "type", "url", "title") == [
        ("007", 0, "url", "/a", "Café €5"),
        ("007", 1, "url", "/b", "two\nlines"),
        ("NA", 0, "url", "/a", "Größe"),
    ]
    assert skipped(reading) == []


def test_the_papers_raw_event_is_read_from_json_csv_and_a_frame():
    event = {**RAW_EVENT, "props": RAW_EVENT["props"][1:]}
    flat = pd.DataFrame([{**event, "props": json.dumps(event["props"])}]).to_csv(index=False)
    for reading in read(json.dumps(RAW_EVENT, indent=2)), read(flat), read_events(pd.DataFrame([event])):
        assert rows(reading, "visitor", "time", "type", "value") == [("aidqt6_65a", 0.183, "click", "Products")]
        assert rows(reading, "url", "title", "selector") == [(event["pageUrl"], "First", event["selector"])]


def test_snowplows_enriched_events_need_no_header():
    def line(seconds, title):
        fields = {3: f"2024-03-14 09:30:0{seconds}.000", 5: "page_view", 15: "d1", 29: "/a", 30: title, 52: '{"a":"b"}'}
        return "\t".join(fields.get(i, "") for i in range(131)) + "\n"

    reading = read(line(0, '"Open quote') + line(1, "Plain"))
    assert rows(reading, "visitor", "time", "url", "title") == [
        ("d1", 0, "/a", '"Open quote'),
        ("d1", 1, "/a", "Plain"),
    ]


@pytest.mark.parametrize("before", ["// exported\n", "```json\n", "# March\n\n# all sites\n"])
def test_json_after_a_comment_is_refused_for_that_unless_it_is_by_line(before):
    one_to_a_line = "[\n" + ",\n".join(map(json.dumps, RECORDS)) + "\n]"
    for text in json.dumps(RECORDS), one_to_a_line, SAVED["json array"], SAVED["json wrapped and indented"]:
        with pytest.raises(InputError, match="other text before its JSON"):
            read(before + text)
    assert read(before + LINES).events == len(RECORDS)


def test_a_key_that_only_the_last_record_has_is_read():
    last = json.dumps({"vid": "z", "time": T0, "event": "click", "selector": "A"})
    assert rows(read(LINES * 8000 + last), "type", "selector")[-1] == ("click", "A")


def test_files_of_different_formats_and_spellings_make_one_log():
    first = f"who,time,url,Device Type\na,{T0 + 5},/late,phone\nb,{T0},/b,\n"
    second = json.dumps([{"userId": user, "ts": T0, "page": "/early", "device_type": "pc"} for user in "cd"])
    assert rows(read(first, second, visitor="who"), "visitor", "url", "Device Type") == [
        ("a", "/late", "phone"),
        ("b", "/b", ""),
        ("c", "/early", "pc"),
        ("d", "/early", "pc"),
    ]


def test_names_are_neither_globs_nor_sql(tmp_path):
    odd = "x\"'); DROP TABLE y; -- $1 ?"
    folder = tmp_path / "vid=other"
    folder.mkdir()
    for name, visitor in ("[a]'s", "mine"), ("a's", "other"):
        frame = pd.DataFrame({odd: [visitor], "time": T0, "url": "/"})
        frame.assign(url="/csv").to_csv(folder / f"{name}.csv", index=False)
        frame.assign(url="/json").to_json(folder / f"{name}.json", orient="records")
        frame.to_parquet(folder / f"{name}.parquet")
    paths = [folder / f"[a]'s.{suffix}" for suffix in ("csv", "json", "parquet")]
    assert rows(read_events(paths, {"visitor": odd}), "visitor") == ["mine"] * 3


def test_ids_in_text_stay_as_they_are():
    ids = ["-9223372036854775808", "007", "1.0", "1013442.5000387620", "1e5", "7", "NA"]
    assert rows(read("vid,time,url\n" + "".join(f"{visitor},{T0},/\n" for visitor in ids)), "visitor") == ids


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        ([1.0, 2.5, None], ["1", "2.5"]),
        ([2**63 - 1, -(2**63)], ["-9223372036854775808", "9223372036854775807"]),
        ([1, "a", 2.5], ["1", "2.5", "a"]),
        (pd.Categorical(["b", "a"]), ["a", "b"]),
    ],
)
def test_typed_ids_become_their_plain_text(ids, expected):
    assert rows(read_columns(visitor=ids), "visitor") == expected


def test_a_named_index_is_a_column():
    frame = pd.DataFrame(RECORDS).set_index("vid")
    assert rows(read_events(frame), "visitor") == ["007", "007", "NA"]
