"""Whatever goes wrong, it ends in a clear message or a clean recovery, and what the user wrote is intact."""

import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from benchmarks.browser import COMMAND
from benchmarks.faults import Trial, recoveries
from benchmarks.live_server import Server
from clickscape.pipeline.analysis import Need
from clickscape.pipeline.engine import cache
from clickscape.pipeline.engine.scheduling import complete
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.sample_data import write_simulation
from tests.browser.servers import KillableServer

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="they send signals and set limits as POSIX does")


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    write_simulation(folder / "events.csv", 250)
    return Trial(folder / "workspace", folder / "events.csv", KillableServer)


def entries(trial):
    return sorted((trial.folder / "cache").rglob("*.val"))


def completed(trial):
    complete(Workspace(trial.folder).run(trial.dataset, Settings()), Need.CLUSTERS.value)
    return trial.state()


def ask(trial, server):
    return server.call("GET", f"/datasets/{trial.dataset}/visitors/{trial.visitor}", trial.key)


def test_a_killed_worker_or_server_goes_on_to_the_same_results(trial):
    assert recoveries(trial, [3]).all(axis=None)


@pytest.mark.thorough
def test_two_servers_share_a_workspace_and_mend_its_cache_as_they_run(trial):
    trial.workspace.cache.clear()
    with closing(Server(trial.folder, trial.log)) as first, closing(KillableServer(trial.folder, trial.log)) as second:
        trial.wait_for(0)
        for number, entry in enumerate(entries(trial)):
            entry.unlink() if number % 2 else entry.write_bytes(entry.read_bytes()[::-1])
        assert ask(trial, first) == ask(trial, second)
        workers = psutil.Process(first.pid).children()
        psutil.Process(first.pid).kill()
        psutil.wait_procs(workers, timeout=60)
        assert not [each for each in workers if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]
    assert completed(trial) == trial.expected


def test_a_full_disk_is_named(trial, tmp_path):
    import resource

    trial.workspace.cache.clear()
    done = subprocess.run(
        [*COMMAND, "analyze", trial.log, "--out", tmp_path, "--workspace", trial.folder],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "If the disk is full" in done.stderr
    assert completed(trial) == trial.expected


@pytest.mark.thorough
def test_eviction_keeps_to_the_limit_and_spares_what_users_wrote(trial, monkeypatch):
    before = sum(entry.stat().st_size for entry in entries(trial))
    with monkeypatch.context() as patch:
        patch.setattr(cache, "DISK_LIMIT", before)
        for model in ("binary", "FB-1", "FB-1-2/8"):
            complete(
                Workspace(trial.folder).run(trial.dataset, Settings(model=model, projection="pca")), Need.CLUSTERS.value
            )
    assert sum(entry.stat().st_size for entry in entries(trial)) <= before
    assert Workspace(trial.folder).run(trial.dataset, Settings()).missing(Need.CLUSTERS.value)
    assert completed(trial) == trial.expected
