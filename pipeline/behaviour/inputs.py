"""The run that stages work on, and what users have written that shapes its results."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import pandas as pd

from clickscape.pipeline.behaviour.embeddings.saved_model import SavedModel
from clickscape.pipeline.engine.run import Run
from clickscape.pipeline.engine.stage import Input
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.log.former_ids import current_ids
from clickscape.pipeline.ingest.pages.templates import Edits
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


@dataclass(frozen=True)
class Goals:
    """What a user has said of the goal. Goals and steps are written as in `indexing`."""

    chosen: str = ""  # empty for the one that the log makes obvious, or NO_GOAL
    funnels: tuple[tuple[str, tuple[str, ...]], ...] = ()  # goals, each with the steps that a user has put before it


NO_GOAL = "none"

goals: Input[Goals] = Input("goals", Goals())
ignored_events: Input[tuple[str, ...]] = Input("ignored", ())  # by their keys, or else their texts
counted_events: Input[tuple[str, ...]] = Input("counted", ())  # the keys of a tracker's own events that count after all
renamed_events: Input[tuple[tuple[str, str], ...]] = Input("renamed", ())  # as `ignored`, with names
page_edits: Input[Edits] = Input("pages", ())  # the templates that a user has split or merged
excluded_visitors: Input[tuple[str, ...]] = Input("without", ())  # the ids that are kept out of the clustering
known_labels: Input[Labels] = Input("labels", Labels())
saved_model: Input[SavedModel | None] = Input("saved model", None)  # whose clusters stand in for new ones


def excluded_ids(run: LogRun) -> tuple[str, ...]:
    """The `excluded_visitors` by their present ids, as some may have been given by a former one."""
    return tuple(current_ids(pd.Index(run[excluded_visitors], dtype="str"), run.log.joined_ids))
