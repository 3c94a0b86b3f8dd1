import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from clickscape.pipeline.engine.dask_cluster import Cluster
from clickscape.pipeline.ingest.read import read_events, shares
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
