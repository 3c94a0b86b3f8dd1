"""Share the reading of a log among a cluster's workers, or do the same work in this process."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from clickscape.pipeline.engine.dask_cluster import Cluster, stamp
from clickscape.pipeline.ingest.read.tables import Scanned, Scanner
from clickscape.pipeline.ingest.scanning.spill import Spill

SHARE_BYTES = 2**26  # of files that one worker scans at a time: a second or more of work


def scan_shares(paths: Sequence[Path], scanner: Scanner, folder: Path, cluster: Cluster | None) -> Iterator[Scanned]:
    """Scan each run of files, with its rows spilled to `folder`. The runs are the same with a cluster and without."""
    if cluster is None:
        return map(partial(scanner.scan, spill=Spill(folder)), _shares(paths))
    return cluster.map_files(partial(scanner.scan, spill=Spill(folder, room=0)), _shares(paths))


def _shares(paths: Sequence[Path]) -> list[Sequence[Path]]:
    sizes = np.array([size for size, _ in map(stamp, paths)])
    starts = np.unique((sizes.cumsum() - sizes) // SHARE_BYTES, return_index=True)[1].tolist()
    return [paths[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
