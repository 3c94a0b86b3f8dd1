"""The run that stages work on, and what users have written that shapes its results."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from clickscape.pipeline.engine.run import Run
from clickscape.pipeline.engine.stage import Input
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.settings import Settings

LogRun: TypeAlias = Run[BatchedLog, Settings]


@dataclass(frozen=True, repr=False)
class Labels:
    """The known labels: visitor `visitors[i]` has the label `values[i]`."""

    visitors: tuple[str, ...] = ()
    values: tuple[str, ...] = ()

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([self.visitors, self.values]).encode()).hexdigest()

    def __repr__(self) -> str:
        """Short, as it is part of cache keys."""
        return f"Labels({self.digest})"


ignored_events: Input[tuple[str, ...]] = Input("ignored", ())  # by their keys, or else their texts
renamed_events: Input[tuple[tuple[str, str], ...]] = Input("renamed", ())  # the same, each with a name
excluded_visitors: Input[tuple[str, ...]] = Input("without", ())  # the ids that are kept out of the clustering
known_labels: Input[Labels] = Input("labels", Labels())
