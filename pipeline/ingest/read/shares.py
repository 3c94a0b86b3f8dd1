"""Share the reading of a log among a cluster's workers, or do the same work in this process."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import numpy as np

from clickscape.pipeline.engine.dask_cluster import Cluster
from clickscape.pipeline.ingest.read.tables import Scanned, Scanner
from clickscape.pipeline.ingest.scanning.spill import Spill

SHARE_BYTES = 2**26  # of files that one worker scans at a time: a second or more of work


def scan_shares(paths: Sequence[Path], scanner: Scanner, folder: Path, cluster: Cluster | None) -> Iterator[Scanned]:
    """Scan each run of files, with its rows spilled to `folder`. The runs are the same with a cluster and without."""
    shares = _shares(paths)
    if cluster is None:
        yield from map(partial(scanner.scan, spill=Spill(folder)), shares)
        return
    spill = Spill(folder, room=0)
    tasks = [([path.absolute() for path in share], list(map(_stamp, share))) for share in shares]
    with closing(cluster.map(partial(_scan_if_there, scanner, spill), tasks)) as results:
        for share, found in zip(shares, results, strict=True):
            yield found or scanner.scan(share, spill)


def _shares(paths: Sequence[Path]) -> list[Sequence[Path]]:
    sizes = np.array([size for size, _ in map(_stamp, paths)])
    starts = np.unique((sizes.cumsum() - sizes) // SHARE_BYTES, return_index=True)[1].tolist()
    return [paths[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _scan_if_there(scanner: Scanner, spill: Spill, task: tuple[list[Path], list[tuple[int, int]]]) -> Scanned | None:
    """None if this machine does not have the same files under these paths."""
    paths, stamps = task
    return scanner.scan(paths, spill) if all(map(Path.is_file, paths)) and list(map(_stamp, paths)) == stamps else None


def _stamp(path: Path) -> tuple[int, int]:
    """A file's size and the second of its last change. The scan will tell of one that cannot be read."""
    with suppress(OSError):
        status = path.stat()
        return status.st_size, int(status.st_mtime)
    return 0, 0
