import os
import time
from concurrent.futures import ThreadPoolExecutor
from threading import current_thread

import pytest

from clickscape.pipeline import InputError
from clickscape.pipeline.engine.cache import Cache
from clickscape.pipeline.engine.dask_cluster import Cluster
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace import fingerprints, folder
from clickscape.pipeline.workspace.fingerprints import fingerprint
from clickscape.pipeline.workspace.folder import dataset_id


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.csv").write_text("visitor,time,url\nx,2024-03-14,/a\n")
    return tmp_path / "a.csv"


@pytest.mark.parametrize(("settled", "passes"), [(0, 1), (60, 2)])
def test_a_file_is_hashed_once_unless_it_has_only_just_changed(file, tmp_path, monkeypatch, settled, passes):
    hashed, original = [], fingerprints._hashed
    monkeypatch.setattr(fingerprints, "SETTLED_SECONDS", settled)
    monkeypatch.setattr(fingerprints, "_hashed", lambda file: hashed.append(file) or original(file))
    first, second = (fingerprint([file], Choices(), Cache(tmp_path / "cache")) for _ in range(2))
    assert (first, len(hashed)) == (second, passes)


def test_a_change_is_noticed_even_if_size_and_date_stay(file, monkeypatch):
    monkeypatch.setattr(fingerprints, "SETTLED_SECONDS", 0)
    cache, status = Cache(), file.stat()
    before = fingerprint([file], Choices(), cache)
    time.sleep(0.02)  # a tick of the file system's clock
    file.write_text(file.read_text().replace("/a", "/b"))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert fingerprint([file], Choices(), cache) != before


def test_a_large_new_file_is_read_while_it_is_hashed(file, tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "SLOW_TO_HASH", 0)
    workspace = folder.Workspace(tmp_path / "workspace")
    run = workspace.run_on_files([file], Choices(), Settings())
    assert (run[dataset_id], run.log.events) == (workspace.add([file], Choices()).id, 1)
    with pytest.raises(InputError, match="no column"):
        workspace.run_on_files([file], Choices({"visitor": "absent"}), Settings()).log  # noqa: B018


def test_a_cluster_hashes_each_file_once_and_gives_the_same_fingerprint(file, monkeypatch):
    monkeypatch.setattr(fingerprints, "SETTLED_SECONDS", 0)
    expected, threads, original = fingerprint([file], Choices(), Cache()), [], fingerprints._hashed
    monkeypatch.setattr(fingerprints, "_hashed", lambda share: threads.append(current_thread()) or original(share))
    with ThreadPoolExecutor(1) as workers:
        assert fingerprint([file], Choices(), Cache(), Cluster(workers, file.parent)) == expected
    assert len(threads) == 1
    assert threads != [current_thread()]
