import gzip
import io
import json
from zipfile import ZipFile

import pandas as pd
import pytest

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.files import bundles
from clickscape.pipeline.ingest.read import read_events, tables
from tests.pipeline.ingest.reading import T0, contents, rows, skipped

HEADER = "vid,time,url\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Read files called 0, 1 ... and count the tables that were planned."""
    plans, make_plan = [], tables.make_plan
    monkeypatch.setattr(tables, "make_plan", lambda *given: plans.append(1) or make_plan(*given))

    def reader(*files, fewest=2):
        monkeypatch.setattr(bundles, "FEWEST_FILES", fewest)
        for name, content in enumerate(files):
            (tmp_path / str(name)).write_bytes(content.encode() if isinstance(content, str) else content)
        plans.clear()
        return read_events([tmp_path]), len(plans)

    return reader


def lines(*records):
    return "".join(f"{json.dumps(each) if each else '{broken'}\n\n" for each in records)


def event(visitor, second, **more):
    return {"vid": visitor, "time": T0 + second, "url": f"/{second}"} | more


def parquet(*records):
    return pd.DataFrame(records).to_parquet()


def requests(*paths):
    return "".join(f'203.0.113.5 - - [14/Mar/2024:09:30:00 +0000] "GET {path} HTTP/1.1" 200 5\n' for path in paths)


FILES = {
    "csv": [
        f'{HEADER}a,{T0},"/two\nlines"\nb,{T0},/x\nshort',
        HEADER,
        gzip.compress(f"{HEADER}too,many,fields,here\r\n\r\nb,{T0},/x\r\n,{T0},/nobody\r\nc,{T0},/y".encode()),
        f"{HEADER}\nshort\nd,never,/\n".encode("utf-16"),
    ],
    "order alone": ["vid,order,url\na,2,/b\na,1,/a\n", "vid,order,url\na,1,/c\n"],
    "json lines": [lines(event("a", 1), None, event("b", 2)), lines(event("b", 2), event("", 3), None, event("c", 4))],
    "lists of events": [
        lines(*({"vid": name, "events": [{"time": time, "url": "/"} for time in (T0, "never")]} for name in names))
        for names in ("ab", "bc")
    ],
    "parquet": [parquet(event("a", 1), event("b", 2)), parquet(event("b", 2), event("", 3))],
    "requests": [requests("/a", "/a.css"), requests("/a.css", "/a", "/b") + "cut short"],
}


@pytest.mark.parametrize("kind", FILES)
def test_files_that_are_read_as_one_table_give_what_they_give_one_by_one(read, kind):
    (together, plans), (apart, _) = read(*FILES[kind]), read(*FILES[kind], fewest=99)
    assert plans == 1
    assert contents(together) == contents(apart)
    assert skipped(together) == skipped(apart)
    for name in ("skipped_rows", "notices", "clients"):
        assert sorted(getattr(together, name).to_numpy().tolist()) == sorted(getattr(apart, name).to_numpy().tolist())


def test_the_members_of_a_zip_are_bundled_by_their_headers(read):
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        for day in range(4):
            archive.writestr(f"{day}.csv", f"vid,time,{'page_' * (day % 2)}url\na,{T0 + day},/{day}\n")
    reading, plans = read(packed.getvalue())
    assert (rows(reading, "url"), plans) == (["/0", "/1", "/2", "/3"], 2)


def test_an_open_quote_swallows_nothing_of_the_next_file(read):
    reading, _ = read(f'{HEADER}a,{T0},/\nb,{T0},"/open\n', f'{HEADER}c,{T0},/"\nd,{T0},/\n')
    assert rows(reading, "visitor") == ["a", "c", "d"]


def test_a_fault_is_told_of_the_file_that_has_it(read):
    with pytest.raises(InputError, match=r"^1 nests JSON"):
        read(lines(event("a", 1)) * 2, lines(event("a", 1)) * 2 + '{"a":' + "[" * 300)
