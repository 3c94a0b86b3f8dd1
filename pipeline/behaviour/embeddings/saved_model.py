"""A saved model: all that it takes to give the visitors of another log the same clusters."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.clusters.assigning import Boundaries
from clickscape.pipeline.behaviour.embeddings.embed import Embedding
from clickscape.pipeline.behaviour.embeddings.frequency import ngrams
from clickscape.pipeline.behaviour.embeddings.vocabulary import Vocabulary
from clickscape.pipeline.behaviour.sequences.build import PAUSES, Sequences
from clickscape.pipeline.behaviour.sequences.filtering import before_first, between_dates
from clickscape.pipeline.behaviour.sequences.keys import event_keys
from clickscape.pipeline.behaviour.sequences.schemes import recommended
from clickscape.pipeline.behaviour.sequences.url_clusters import UrlClusters
from clickscape.pipeline.engine.arrays import Vectors, centroids, similarity, unit
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.pages.templates import Templates
from clickscape.pipeline.ingest.pages.urls import is_among
from clickscape.pipeline.settings import Settings

FARTHEST = 0.01  # this share of a cluster's own visitors marks its edge
ALIKE = 0.9  # a cosine at which a visitor fits even a cluster of identical visits
FAMILIAR = 0.5  # of a visitor's events must be known to the model, since their vector says nothing of the others
ANY_CAPTION = "|*"  # after an element, in place of the caption of a click's key


class SavedCluster(NamedTuple):
    name: str  # the user's, or empty
    found_name: str
    colour: int
    share: float  # of the clustered visitors whom the model was made from


@dataclass(frozen=True, eq=False)
class EventRules:
    """How the model's log was cut into pages, and which of its events did not count.

    Events go by their keys. Once read from a file, these lists and those of the templates are hashes: see `is_among`.
    """

    templates: Templates
    ignored: pd.Index
    counted: pd.Index  # those of a tracker's own events that count after all
    before: pd.Index  # only what a visitor did before any of these counts

    def paged(self, log: EventLog) -> EventLog:
        """The log under the model's templates, in place of any others."""
        return self.templates.applied(replace(log, catalog=log.catalog.drop(columns="page", errors="ignore")))

    def apply(self, log: EventLog, since: str, until: str) -> EventLog:
        """The events that count. The log keeps its own pages."""
        if len(self.before):
            log = between_dates(log, since, until)
            log = before_first(log, self._among(log, self.before))
        return log.where(~self._among(log, self.ignored)) if len(self.ignored) else log

    def _among(self, log: EventLog, listed: pd.Index) -> np.ndarray:
        identity = recommended(self.paged(log))
        found = is_among(event_keys(identity.table), listed) | is_among(identity.table["token"] + ANY_CAPTION, listed)
        return found[identity.row][log.code]


@dataclass(frozen=True, eq=False)
class Extents:
    """How far each cluster reaches. A visitor beyond that, or one who mostly does unknown things, fits no cluster."""

    centres: np.ndarray  # (clusters, dimensions) unit vectors
    least_cosines: np.ndarray  # (clusters,)
    tokens: Vocabulary  # the known ones

    @classmethod
    def fit(cls, vectors: Vectors, clusters: np.ndarray, count: int, tokens: Vocabulary) -> "Extents":
        centres = unit(centroids(vectors, clusters, count))
        cosines = pd.Series(_cosines(vectors, centres, clusters))
        edges = cosines.groupby(clusters).quantile(FARTHEST, "lower").reindex(range(count), fill_value=ALIKE)
        return cls(centres, np.minimum(edges.to_numpy(np.float32) - 1e-4, ALIKE), tokens)

    def are_near(self, vectors: Vectors, clusters: np.ndarray) -> np.ndarray:
        return _cosines(vectors, self.centres, clusters) >= self.least_cosines[clusters]

    def are_familiar(self, sequences: Sequences) -> np.ndarray:
        events = ngrams(sequences, 1, 1).take(np.flatnonzero(sequences.token >= len(PAUSES)))
        return self.tokens.count(events).sum(axis=1) >= FAMILIAR * np.bincount(events.owner, minlength=len(sequences))


@dataclass(frozen=True, eq=False, repr=False)
class SavedModel:
    """`model_file` writes and reads it."""

    name: str
    settings: Settings  # only those in `SAVED_SETTINGS` count
    rules: EventRules
    buttons: pd.Index  # see `distinct_buttons`
    url_clusters: UrlClusters
    embedding: Embedding
    boundaries: Boundaries
    extents: Extents
    clusters: tuple[SavedCluster, ...]
    # Of the log that it was made from:
    visitors: int  # clustered
    agreement: float  # the share of them to whom it gives the cluster that they had
    misfit: float  # the share of them who fit no cluster
    silhouettes: tuple[float, float]  # see `PermutationTest`
    id: str = ""  # a digest of its file

    def __repr__(self) -> str:
        """Short, as it is part of cache keys."""
        return f"SavedModel({self.id})"


def _cosines(vectors: Vectors, centres: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    return similarity(vectors, centres)[np.arange(len(clusters)), clusters]
