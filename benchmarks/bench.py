"""What every benchmark is handed."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import pandas as pd

from benchmarks.process import Cost, run_process
from clickscape.sample_data import write_simulation

CLICKSCAPE = Path(sys.executable).with_name("clickscape")


@dataclass(frozen=True)
class Bench:
    reference: Path  # the stock pipeline's script
    data: Path | None  # the folder of real data
    scratch: Path
    visitors: int  # in a simulated log
    repeats: int  # seeds, or timed runs
    logs: Path  # where simulated logs are kept
    largest: int  # visitors in the largest log of `scale`

    def simulated(self, site: str, seed: int, visitors: int = 0, suffix: str = ".csv") -> tuple[Path, pd.DataFrame]:
        """A file of events, and the truth about its visitors."""
        events = self.logs / f"{site}-{seed}-{visitors or self.visitors}{suffix}"
        if not events.exists():
            draft = Path(mkdtemp(dir=self.logs), events.name)
            for file in (write_simulation(draft, visitors or self.visitors, seed, site), draft):
                file.replace(self.logs / file.name)
        return events, read_visitors(events.with_suffix(".truth.csv"))

    def stock(self, events: Path, *options: str) -> tuple[pd.DataFrame, Cost]:
        """The stock pipeline's table of visitors, and what its process cost."""
        out = self.scratch / "stock.csv"
        cost = run_process(sys.executable, self.reference, events, out, *options)
        return read_visitors(out), cost

    def clickscape(self, events: Path, *options: str) -> tuple[pd.DataFrame, Cost]:
        """The same for `clickscape analyze` in an empty workspace."""
        folder = Path(mkdtemp(dir=self.scratch))
        cost = run_process(CLICKSCAPE, "analyze", events, "--out", folder / "out", "--workspace", folder, *options)
        return read_visitors(folder / "out" / "visitors.csv"), cost


def read_visitors(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype={"visitor": str}, keep_default_na=False)


def timed(action: Callable[[], object]) -> float:
    """The seconds that a call takes."""
    began = time.perf_counter()
    action()
    return time.perf_counter() - began
