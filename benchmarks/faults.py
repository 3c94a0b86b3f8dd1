"""A real server, with its worker or itself killed as each result of an analysis is stored."""

import time
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from tempfile import mkdtemp

import pandas as pd

from benchmarks.bench import Bench
from benchmarks.live_server import PATIENCE_SECONDS, Server
from clickscape.pipeline.analysis import Analysis, Need
from clickscape.pipeline.engine.scheduling import complete
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.interests.live.credentials import Kind
from clickscape.pipeline.interests.profiles.browsing import Correction
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.sample_data.simulator import DEMO_SITE


class Trial:
    """A workspace in which a user has written one thing of each kind."""

    def __init__(self, folder: Path, log: Path, server: type[Server] = Server) -> None:
        self.server = server
        self.folder, self.log, self.workspace = folder, log, Workspace(folder)
        self.dataset = self.workspace.add([log], Choices()).id
        self.run = self.workspace.run(self.dataset, Settings())
        complete(self.run, Need.CLUSTERS.value)
        self.visitor, notes = self.run.log.visitors[0], self.workspace.notes(self.dataset)
        Analysis.of_dataset(self.workspace, self.dataset, Settings()).annotations.name_cluster(0, "Mine", "Kept")
        notes.mark("verdict", [self.visitor], "odd")
        notes.mark("label", [self.visitor], "buyer")
        visits = pd.DataFrame({"time": [pd.Timestamp(0)], "url": "https://example.org/", "title": "Stars"})
        history = self.workspace.profiles.add_history("Simulated", visits, simulated=True)
        self.workspace.profiles.correct(history.id, Correction("https://example.org/", "Stars", "Top/Science"))
        self.key = self.workspace.live.credentials.issue(Kind.ANALYSIS).secret
        self.expected = self.state()

    def visitors(self, workspace: Workspace) -> pd.DataFrame:
        return Analysis.of_dataset(workspace, self.dataset, Settings()).visitors

    def state(self) -> tuple:
        """The stored results, and all that the user wrote."""
        workspace = Workspace(self.folder)
        run, notes, profiles = (
            workspace.run(self.dataset, Settings()),
            workspace.notes(self.dataset),
            workspace.profiles,
        )
        assert not run.missing(Need.CLUSTERS.value)
        written = (
            workspace.snapshots(self.dataset).clusters(),
            notes.marks("verdict").to_dict(),
            notes.marks("label").to_dict(),
        )
        return self.visitors(workspace).to_csv(), *written, profiles.histories(), profiles.corrections()

    def missing(self) -> int:
        return len(self.run.missing(Need.CLUSTERS.value))

    def recovers(self, stored: int, fault: Callable[[Server], None]) -> bool:
        """From an empty cache, with the fault made to happen once `stored` results are in."""
        self.workspace.cache.clear()
        left = self.missing() - stored
        with closing(self.server(self.folder, self.log)) as server:
            self.wait_for(left)
            fault(server)
            server.call("GET", f"/datasets/{self.dataset}/visitors/{self.visitor}", self.key)
            self.wait_for(0)
        return self.state() == self.expected

    def wait_for(self, missing: int) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.missing() > missing:
            assert time.monotonic() < deadline, "The analysis never got that far."
            time.sleep(0.02)


def kill_worker(server: Server) -> None:
    workers = server.workers()
    assert workers, "There is no worker to kill."
    for worker in workers:
        worker.kill()


def kill_server(server: Server) -> None:
    server.close()
    server.start()


def recoveries(trial: Trial, moments: Iterable[int]) -> pd.DataFrame:
    faults = {"The worker killed": kill_worker, "The server killed": kill_server}
    return pd.DataFrame([{name: trial.recovers(stored, fault) for name, fault in faults.items()} for stored in moments])


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    trial = Trial(Path(mkdtemp(dir=bench.scratch)), bench.simulated(DEMO_SITE, seed=0)[0])
    trial.workspace.cache.clear()
    table = recoveries(trial, range(trial.missing())).agg(["size", "sum"]).T
    return {"Kills": table.set_axis(["Times", "Same results, notes intact"], axis="columns").reset_index(names="Fault")}
