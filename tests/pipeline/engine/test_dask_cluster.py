import sys

import pandas as pd
import pytest

from benchmarks.cluster import running
from clickscape.cli import main
from clickscape.pipeline import InputError, analyze
from clickscape.pipeline.analysis import FILES, Need
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.engine import dask_cluster as scheduler
from clickscape.pipeline.ingest.log import batches
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.sample_data import write_simulation


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """Six batches, of which one is the sample."""
    write_simulation(file := tmp_path_factory.mktemp("log") / "events.parquet", 1200)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "BATCH_EVENTS", 15_000)
        patch.setattr(stages, "SAMPLE_EVENTS", 1)
        yield file


@pytest.fixture(scope="module")
def local(log):
    return analyze(log)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running(tmp_path_factory.mktemp("dask")) as started:
        yield started


def test_workers_give_the_local_result_and_the_dashboard_finds_it_stored(log, local, cluster, tmp_path):
    arguments = ["analyze", log, "--out", tmp_path / "dask", "--workspace", tmp_path, "--scheduler", cluster.address]
    assert main(list(map(str, arguments))) == 0
    local.write(tmp_path / "local")
    for name in FILES:
        assert (tmp_path / "dask" / name).read_text() == (tmp_path / "local" / name).read_text()
    assert all(cluster.client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    workspace = Workspace(tmp_path)
    [dataset] = workspace.datasets.all()
    assert not workspace.run(dataset.id, Settings()).missing(Need.CLUSTERS.value)


def test_a_worker_that_cannot_reach_the_workspace_is_named(cluster, tmp_path):
    with pytest.raises(InputError, match="cannot reach"), scheduler.dask_executor(cluster.address, tmp_path / "absent"):
        pass


def test_a_worker_with_other_code_is_named(log, cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(scheduler, "CODE_VERSION", "other")
    with pytest.raises(InputError, match="another version"):
        analyze(log, workspace=tmp_path, scheduler=cluster.address)


@pytest.mark.thorough
def test_a_worker_killed_midway_changes_nothing(log, local, cluster, tmp_path):
    with cluster.losing_a_worker():
        found = analyze(log, workspace=tmp_path, scheduler=cluster.address)
    assert cluster.workers[0].wait(5) != 0
    pd.testing.assert_frame_equal(found.visitors, local.visitors)


def test_an_address_that_is_none_is_refused(log, tmp_path):
    with pytest.raises(InputError, match="No Dask scheduler"):
        analyze(log, workspace=tmp_path, scheduler="nonsense://127.0.0.1:0")


def test_the_missing_extra_is_named(log, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"\[dask\]"):
        analyze(log, workspace=tmp_path, scheduler="tcp://127.0.0.1:0")
