"""What a user can say about how their files are read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from clickscape.pipeline.engine.dask_cluster import Cluster
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.read import read_events

DAY_FIRST = {None: None, "day-first": True, "month-first": False}


@dataclass(frozen=True)
class Choices:
    """Whatever is left out is guessed."""

    columns: Mapping[str, str] = field(default_factory=dict)  # by role
    attributes: tuple[str, ...] | None = None
    dates: str | None = None
    encoding: str | None = None
    log_format: str | None = None  # of a server's log, as nginx or Apache spells it

    def read(self, source: pd.DataFrame | Sequence[Path], cluster: Cluster | None = None) -> BatchedLog:
        if self.dates not in DAY_FIRST:
            raise InputError(f"dates is day-first or month-first, not “{self.dates}”.")
        day_first = DAY_FIRST[self.dates]
        return read_events(source, self.columns, self.attributes, day_first, self.encoding, self.log_format, cluster)
