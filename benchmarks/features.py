"""Each feature through the command line, Python and HTTP, on logs of the usual size and ten times that.

`page` does the same for the dashboard, and `live` for profiles.
"""

import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import mkdtemp

import pandas as pd

from benchmarks.bench import CLICKSCAPE, Bench, timed
from benchmarks.kinds import LOGS
from benchmarks.live_server import Server
from benchmarks.process import run_process
from clickscape.pipeline import analyze, save_model
from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.interests.live.credentials import Kind
from clickscape.sample_data.simulator import DEMO_SITE

REAL_LOGS = ("Real shop", "blogs_2016")
SCORED_EVENTS = 1000
LABELLED = 50


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    sizes = (bench.visitors, 10 * bench.visitors)
    logs = {f"{size:,} simulated visitors": bench.simulated(DEMO_SITE, 0, size)[0] for size in sizes}
    logs |= {name: bench.data / LOGS[name][0] for name in REAL_LOGS} if bench.data else {}
    seconds = {}
    for name, log in logs.items():
        folder, events = Path(mkdtemp(dir=bench.scratch)), _first_events(log)
        seconds[name] = _commands(log, folder) | _calls(log, folder, events) | _requests(log, folder, events)
    table = pd.DataFrame(seconds).map("{:.2f}".format).reset_index(names="Seconds for")
    return {"Features: one run each, in this order, in one workspace for each log": table}


def _commands(log: Path, folder: Path) -> dict[str, float]:
    model = folder / "kept.model"
    commands: dict[str, list[str | Path]] = {
        "analyze": ["--out", folder / "out"],
        "analyze --k 5": ["--out", folder / "out", "--k", "5"],
        "analyze --save-model": ["--out", folder / "out", "--save-model", model],
        "analyze --use-model": ["--out", folder / "out", "--use-model", model],
        "report": ["--out", folder / "report.html"],
    }
    return {
        f"`clickscape {name}`": run_process(CLICKSCAPE, name.split()[0], log, "--workspace", folder, *options).seconds
        for name, options in commands.items()
    }


def _calls(log: Path, folder: Path, events: pd.DataFrame) -> dict[str, float]:
    began, analysis = time.perf_counter(), analyze(log)
    first, kept = time.perf_counter() - began, analyze(log, workspace=folder)
    some, segment = analysis.visitors.query("cluster >= 0").head(LABELLED), "where:did / at least 2 times"
    labels = (some["cluster"] == 0).map({True: "largest", False: "other"}).set_axis(some["visitor"])
    calls: dict[str, Callable[[], object]] = {
        "another k, with its clusters’ table": lambda: analysis.having(k=4).clusters,
        "a cluster’s patterns and journeys": lambda: (analysis.portrait(1).patterns(), analysis.portrait(1).journeys()),
        "a visitor’s timeline": lambda: analysis.visitor(some["visitor"].iloc[0]).timeline(),
        "outliers and robots": lambda: (analysis.outliers.ranking(), analysis.robots.ranking()),
        "a segment’s portrait": lambda: analysis.portrait(segment).description,
        "trends, as a chart": lambda: analysis.plot.trends(),
        "the map of events": lambda: analysis.plot.events(),
        "interests, as a chart": lambda: kept.plot.interests(),
        "clusters as others may see them": lambda: kept.redacted().clusters,
        f"`analyze` with {LABELLED} labels": lambda: analyze(log, workspace=folder, labels=labels).labelling.table(),
        f"scoring {SCORED_EVENTS:,} events": lambda: analysis.score(events),
        "saving a model": lambda: save_model(analysis, folder / "again.model"),
    }
    return {"Python: `analyze`, with no workspace": first} | {f"Python: {name}": timed(c) for name, c in calls.items()}


def _requests(log: Path, folder: Path, events: pd.DataFrame) -> dict[str, float]:
    """Each is timed the second time. The first loads the stored results."""
    with closing(Server(folder, log)) as server:
        key, body = server.live.credentials.issue(Kind.ANALYSIS).secret, {"events": events.to_dict("records")}
        while not (datasets := server.call("GET", "/datasets", key)["datasets"]):
            time.sleep(0.1)
        path, visitor = f"/datasets/{datasets[0]['id']}", events["visitor"].iloc[0]
        requests: dict[str, Callable[[], object]] = {
            "a visitor": lambda: server.call("GET", f"{path}/visitors/{visitor}", key),
            f"scoring {SCORED_EVENTS:,} events": lambda: server.call("POST", f"{path}/scores", key, body),
        }
        return {f"HTTP: {name}": [timed(request) for _ in range(2)][-1] for name, request in requests.items()}


def _first_events(log: Path) -> pd.DataFrame:
    """Some of the log's events as a plain table, whatever its format."""
    batch, rows = read_events([log]).batches[0].load(), slice(SCORED_EVENTS)
    described = batch.catalog[["type", "url", "title", "selector"]].take(batch.code[rows]).reset_index(drop=True)
    times = pd.to_datetime(batch.time[rows], unit="us").astype("str")
    return described.assign(visitor=batch.visitors.take(batch.owner[rows]).array, time=times)
