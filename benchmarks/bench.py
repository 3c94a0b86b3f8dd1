"""What every benchmark is handed."""

import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import pandas as pd

from benchmarks.process import Cost, run_process
from clickscape.sample_data import write_simulation


@dataclass(frozen=True)
class Bench:
    reference: Path  # the stock pipeline's script
    data: Path | None  # the folder of real data
    scratch: Path
    visitors: int  # in a simulated log
    repeats: int  # seeds, or timed runs

    def simulated(self, site: str, seed: int) -> tuple[Path, pd.DataFrame]:
        """A CSV of events, and the truth about its visitors."""
        events = self.scratch / f"{site}-{seed}.csv"
        return events, _read(write_simulation(events, self.visitors, seed, site))

    def stock(self, events: Path, *options: str) -> tuple[pd.DataFrame, Cost]:
        """The stock pipeline's table of visitors, and what its process cost."""
        out = self.scratch / "stock.csv"
        cost = run_process(sys.executable, self.reference, events, out, *options)
        return _read(out), cost

    def clickscape(self, events: Path, *options: str) -> Cost:
        """What `clickscape analyze` costs in an empty workspace."""
        folder = Path(mkdtemp(dir=self.scratch))
        command = Path(sys.executable).with_name("clickscape")
        return run_process(command, "analyze", events, "--out", folder / "out", "--workspace", folder, *options)


def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype={"visitor": str}, keep_default_na=False)
