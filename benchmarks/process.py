"""The wall time and peak memory of a whole process, on Linux.

This file runs as the process's parent. A child's peak starts from its parent's size, so the parent must be small.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run_process(*command: str | Path) -> Cost:
    printed = subprocess.check_output([sys.executable, __file__, *command], text=True)
    return Cost(*map(float, printed.split()))


if __name__ == "__main__":
    began = time.perf_counter()
    subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
    print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6)
