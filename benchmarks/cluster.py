"""A real Dask scheduler and two worker processes on loopback, beside a local run, on a log of many files."""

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
import pyarrow.csv as csv
import pyarrow.parquet as pq
from distributed import Client

from benchmarks.bench import CLICKSCAPE, Bench, read_visitors
from benchmarks.shapes import run_counted
from clickscape.sample_data.simulator import DEMO_SITE

ON_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
PATIENCE_SECONDS = 300
EVENTS_A_FILE = 100_000
MIDWAY = 0.6  # tasks of one worker for each file: it has hashed half of the files, and scanned about half of its share


@dataclass(frozen=True)
class Cluster:
    client: Client
    workers: list[subprocess.Popen]

    @property
    def address(self) -> str:
        return self.client.scheduler.address

    @property
    def cpu_seconds(self) -> float:
        """Of the scheduler and the workers that are alive, so far."""
        return self.client.run_on_scheduler(time.process_time) + sum(self.client.run(time.process_time).values())

    @contextmanager
    def losing_a_worker(self, after: int = 0) -> Iterator[None]:
        """One is killed as soon as it is at work, once it has finished `after` tasks more."""
        with ThreadPoolExecutor(1) as pool:
            killed = pool.submit(self._kill_when_busy, after)
            yield
            killed.result()

    def _kill_when_busy(self, after: int) -> None:
        workers = self.client.scheduler_info()["workers"]
        first = next(address for address, about in workers.items() if about["name"] == "worker0")
        deadline = time.monotonic() + PATIENCE_SECONDS

        def finished() -> int:
            return self.client.run(lambda dask_worker: dask_worker.state.executed_count, workers=[first])[first]

        wanted = finished() + after
        while finished() < wanted or not self.client.processing([first])[first]:
            assert time.monotonic() < deadline, "The worker was never given a task."
            time.sleep(0.02)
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
    files, rows, found = _in_files(bench), [], []
    count = len(list(files.iterdir()))

    def run(name: str, cluster: Cluster | None = None, counted: bool = False) -> None:
        folder, before = Path(mkdtemp(dir=bench.scratch)), cluster.cpu_seconds if cluster else 0
        options = ["--out", str(folder / "out"), "--workspace", str(folder)]
        options += ["--scheduler", cluster.address] if cluster else []
        own, megabytes = run_counted(CLICKSCAPE, "analyze", files, *options)
        others = cluster.cpu_seconds - before if cluster and counted else 0
        shared = (f"{others:.1f}", f"{own / (own + others):.0%}") if counted else ("", "")
        found.append(read_visitors(folder / "out" / "visitors.csv"))
        rows.append((name, f"{own:.1f}", f"{megabytes:,.0f}", *shared, found[-1].equals(found[0])))

    run("Local")
    with running(Path(mkdtemp(dir=bench.scratch))) as cluster:
        run("Two workers", cluster, counted=True)
        with cluster.losing_a_worker(after=round(MIDWAY * count)):
            run("One of them killed while it reads", cluster)
    columns = ["Run", "Client’s CPU seconds", "Its MB", "Cluster’s CPU seconds", "Client’s share", "Same visitors.csv"]
    title = f"Dask: {found[0]['events'].sum():,} events in {count:,} CSV files"
    return {title: pd.DataFrame(rows, columns=columns)}


def _in_files(bench: Bench) -> Path:
    """A folder with the largest simulated log."""
    events, _ = bench.simulated(DEMO_SITE, 0, bench.largest, ".parquet")
    if not (folder := events.with_suffix(".files")).exists():
        draft = Path(mkdtemp(dir=bench.logs))
        for number, batch in enumerate(pq.ParquetFile(events).iter_batches(EVENTS_A_FILE)):
            csv.write_csv(batch, draft / f"{number:05}.csv")
        draft.replace(folder)
    return folder
