"""A real Dask scheduler and two worker processes on loopback, beside a local run."""

import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import pandas as pd
from distributed import Client

from benchmarks.bench import Bench
from benchmarks.scale import STOCK_UP_TO
from clickscape.sample_data.simulator import DEMO_SITE

ON_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Cluster:
    client: Client
    workers: list[subprocess.Popen]

    @property
    def address(self) -> str:
        return self.client.scheduler.address

    @contextmanager
    def losing_a_worker(self) -> Iterator[None]:
        """One is killed as soon as it is working on a batch."""
        with ThreadPoolExecutor(1) as pool:
            killed = pool.submit(self._kill_when_busy)
            yield
            killed.result()

    def _kill_when_busy(self) -> None:
        workers = self.client.scheduler_info()["workers"]
        first = next(address for address, about in workers.items() if about["name"] == "worker0")
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.client.processing([first])[first]:
            assert time.monotonic() < deadline, "The worker was never given a batch."
            time.sleep(0.005)
        self.workers[0].kill()


@contextmanager
def running(folder: Path) -> Iterator[Cluster]:
    with ExitStack() as stack:

        def start(*arguments: str) -> subprocess.Popen:
            command = [sys.executable, "-m", "dask", *arguments, "--scheduler-file", "scheduler.json", *ON_LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--name", f"worker{i}", "--nthreads", "1", "--no-nanny") for i in range(2)]
        found = str(folder / "scheduler.json")
        client = stack.enter_context(Client(scheduler_file=found, timeout=PATIENCE_SECONDS, set_as_default=False))
        client.wait_for_workers(2, PATIENCE_SECONDS)
        yield Cluster(client, workers)


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    events, truth = bench.simulated(DEMO_SITE, 0, min(bench.largest, STOCK_UP_TO))
    runs = {"Local": bench.clickscape(events)}
    with running(Path(mkdtemp(dir=bench.scratch))) as cluster:
        runs["Two workers"] = bench.clickscape(events, "--scheduler", cluster.address)
        with cluster.losing_a_worker():
            runs["One of them killed"] = bench.clickscape(events, "--scheduler", cluster.address)
    rows = [(name, f"{cost.seconds:.1f}", found.equals(runs["Local"][0])) for name, (found, cost) in runs.items()]
    return {f"Dask: {len(truth):,} visitors": pd.DataFrame(rows, columns=["Run", "Seconds", "The same visitors.csv"])}
