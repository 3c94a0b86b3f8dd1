"""From a long history to its profile, as a whole process."""

import sys
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pandas as pd

from benchmarks.bench import Bench
from benchmarks.process import run_process
from clickscape.sample_data.people import simulate_people

VISITS = 50_000


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    visits = pd.concat(simulate_people().values()).sample(VISITS, replace=True, random_state=0, ignore_index=True)
    numbers = visits.index.astype("str")
    apart = visits.assign(url=visits["url"] + "/" + numbers, title=visits["title"] + " " + numbers)
    rows = [_row(bench, history) for history in (visits, apart)]
    return {f"Profiles: {VISITS:,} visits, empty workspace, median of {bench.repeats}": pd.DataFrame(rows)}


def _row(bench: Bench, visits: pd.DataFrame) -> dict[str, str]:
    history, out = bench.scratch / "history.csv", bench.scratch / "profile.json"
    visits.to_csv(history, index=False)
    command = Path(sys.executable).with_name("clickscape"), "profile", history, "--out", out, "--workspace"
    costs = [run_process(*command, mkdtemp(dir=bench.scratch)) for _ in range(bench.repeats)]
    seconds, megabytes = np.median(costs, axis=0)
    return {"Distinct URLs": f"{visits['url'].nunique():,}", "Seconds": f"{seconds:.1f}", "Peak MB": f"{megabytes:.0f}"}
