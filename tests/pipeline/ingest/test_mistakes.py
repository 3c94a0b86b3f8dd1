import gzip
import json

import pandas as pd
import pytest

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.read import read_events
from tests.pipeline.ingest.reading import T0, read, rows, skipped

GOOD = f"vid,time,url\na,{T0},/\n"
LINE = json.dumps({"vid": "a", "time": T0, "url": "/"})
PARQUET = pd.DataFrame({"vid": ["a"], "time": T0, "url": "/"}).to_parquet()
MISTAKES = [
    (b"", r"a.log is empty"),
    (b"\xef\xbb\xbf\r\n", r"a.log is empty"),
    ("[]", r"a.log has no events"),
    ("vid,time,url", r"a.log has a header but no rows"),
    ("who,time,url\na,1,/\n", r"a.log has no visitor or session column.*who, time, url.*--column visitor=NAME"),
    ("vid,time\na,1\n", r"no event or url column.*--column event=NAME or --column url=NAME"),
    (gzip.compress(GOOD.encode())[:-9], r"a.log cannot be unpacked as gzip"),
    (PARQUET[:-20], r"a.log is damaged"),
    (f"[{LINE}, {LINE[:9]}", r"a.log is damaged"),
    (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), r"a.log is not a table"),
    ("Dear reader\nthis is a letter\n", r"a.log is not a table"),
    ("vid,time,url\na,soon,/\n", r"a.log has no usable row \(unreadable time: 1, as in a.log, line 2\)"),
]


@pytest.mark.parametrize(("content", "message"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_names_the_file_and_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_missing_source_is_named(tmp_path):
    for source, message in ([tmp_path / "x.csv"], "x.csv does not exist"), ([tmp_path], "folder"), ([], "No file"):
        with pytest.raises(InputError, match=message):
            read_events(source)
    with pytest.raises(InputError, match="The DataFrame has no events"):
        read_events(pd.DataFrame())


def test_an_unknown_role_or_column_is_refused():
    with pytest.raises(InputError, match=r"no role 'user'.*visitor, time"):
        read(GOOD, user="vid")
    with pytest.raises(InputError, match=r"no column 'heading'.*vid, time, url"):
        read(GOOD, title="heading")


def test_bad_csv_rows_are_counted_at_their_lines():
    lines = ["Report", "vid,time,url", f'a,{T0},"/two', 'lines"', "", f"a,{T0},/,extra", f",{T0},/", "b,never,/"]
    reading = read("\n".join([*lines, f"c,{T0},", f"d,{T0},/", "e,17"]))
    assert reading.whole.visitors.tolist() == ["a", "d"]
    assert skipped(reading) == [
        ("no event or URL", 1, "a.log, line 9"),
        ("no visitor", 1, "a.log, line 7"),
        ("unreadable time", 1, "a.log, line 8"),
        ("wrong number of fields", 2, "a.log, line 6"),
    ]


@pytest.mark.parametrize("after", [3, 600_000])
def test_an_unmatched_quote_loses_no_row_uncounted(after):
    reading = read(f'{GOOD}b,{T0},"/open\n' + f"c,{T0},/\n" * after)
    assert len(reading.whole.code) + reading.skipped["rows"].sum() == 2 + after
    assert reading.skipped["example"].tolist() == ["a.log, line 3"]


def test_an_overlong_row_is_counted():
    reading = read(f"{GOOD}b,{T0},{'x' * 5_000_000}\nc,{T0},/\n")
    assert skipped(reading) == [("unmatched quote or overlong row", 1, "a.log, line 3")]


def test_broken_json_lines_are_counted_and_spare_their_neighbours():
    reading = read("\n".join([LINE, "", LINE[:-1] + ', "x":', LINE, "[1]", '{"time": 1}', LINE[:12]]))
    assert rows(reading, "visitor") == ["a", "a"]
    assert skipped(reading) == [("broken JSON line", 3, "a.log, line 3"), ("no visitor", 1, "a.log, line 6")]


def test_skips_add_up_over_files():
    assert skipped(read(GOOD, GOOD + "b,x,/\n", GOOD + "b,x,/\n")) == [
        ("already in another file", 2, "b.log"),
        ("unreadable time", 2, "b.log, line 3"),
    ]
