import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from clickscape.pipeline.engine.dask_cluster import Cluster
from clickscape.pipeline.ingest.read import read_events, shares
from clickscape.pipeline.ingest.scanning import source
from tests.pipeline.ingest.reading import T0, rows, skipped


@pytest.mark.parametrize("reached", [True, False])
def test_workers_read_their_shares_into_one_log_and_the_client_reads_what_they_lack(tmp_path, monkeypatch, reached):
    monkeypatch.setattr(shares, "SHARE_BYTES", 1)
    (first := tmp_path / "1.csv").write_text(f"anonymous_id,user_id,time,url\nx,jo,{T0},/a\nx,,{T0 + 1},/b\n")
    (second := tmp_path / "2.csv").write_text(f"anonymous_id,user_id,time,url\nx,,{T0 + 1},/b\ny,jo,{T0 + 2},/c\n")
    (shared := tmp_path / "shared").mkdir()
    with ThreadPoolExecutor(1, initializer=lambda: reached or os.utime(second, (0, 0))) as workers:
        reading = read_events([first, second], cluster=Cluster(workers, shared))
    assert (len(reading.visitors), rows(reading, "url")) == (1, ["/a", "/b", "/c"])
    assert skipped(reading) == [("already in another file", 1, "2.csv")]
    assert not list(shared.rglob("*.arrow"))


@pytest.mark.parametrize("newest_first", [False, True])
def test_like_tables_are_gathered_as_one_and_keep_the_order_of_their_files(tmp_path, monkeypatch, newest_first):
    days = [[(0, "/a"), (1, "/b"), (1, "/c")], [(1, "/d"), (1, "/e"), (2, "/f")], [(2, "/f"), (3, "/g")]]
    for number, day in enumerate(days):
        lines = [f"x,{T0 + second},{url}\n" for second, url in day][:: -1 if newest_first else 1]
        (tmp_path / f"{number}.csv").write_text("".join(["visitor,time,url\n", *lines]))
    calls, gathered = [], source.gathered
    monkeypatch.setattr(source, "gathered", lambda *given: calls.append(given) or gathered(*given))
    reading = read_events([tmp_path])
    assert rows(reading, "url") == ["/a", "/b", "/c", "/d", "/e", "/f", "/g"]
    assert (skipped(reading), len(calls)) == ([("already in another file", 1, "2.csv")], 1)
