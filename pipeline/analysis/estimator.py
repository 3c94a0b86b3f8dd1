"""The clustering of visitors as a scikit-learn estimator."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from clickscape.pipeline.analysis.api import Source, open_log
from clickscape.pipeline.analysis.saved_models import checked_model, model_of
from clickscape.pipeline.analysis.visitors import SET_ASIDE
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.behaviour.embeddings.model_file import model_text
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.sequences.filtering import admitted
from clickscape.pipeline.behaviour.transformers import Tokeniser
from clickscape.pipeline.engine.arrays import Vectors, stacked
from clickscape.pipeline.export import write_output
from clickscape.pipeline.models import RECOMMENDED
from clickscape.pipeline.settings import SAVED_SETTINGS, Settings

READING = ("columns", "dates", "encoding", "log_format")  # the options that say how to read any log


class VisitorClusters(ClusterMixin, TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Finds the kinds of visitor in one event log, and gives them to the visitors of others.

    `X` is a DataFrame of events, a file or several files. Results have a row for each visitor, sorted by id.
    The parameters are those of `analyze`, and `options` takes any of its others, such as `columns` or `exclude`.

    Once fitted it has `model_`, `n_clusters_`, `cluster_names_` and, unless it was loaded, `labels_`.
    """

    def __init__(
        self,
        *,
        model: str = RECOMMENDED,
        k: int | None = None,
        algorithm: str = "kmeans",
        scheme: str | None = None,
        min_events: int | None = None,
        keep_automated: bool = False,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.model = model
        self.k = k
        self.algorithm = algorithm
        self.scheme = scheme
        self.min_events = min_events
        self.keep_automated = keep_automated
        self.options = options

    def fit(self, X: Source, y: object = None) -> Self:
        parameters = self.get_params()
        options = parameters.pop("options") or {}
        analysis = open_log(X, **parameters | dict(options))
        self.model_ = model_of(analysis, "model")
        run = analysis._context.run
        self.labels_ = _labels(run, run[stages.cohort].rows, run[stages.clusters])
        return self

    def transform(self, X: Source) -> pd.DataFrame:
        """The unit vector of every visitor, however brief. Its columns are sparse if the model's are."""
        run = self._run(X)
        order = run.log.visitors.argsort().to_numpy()
        found = self._vectors(run)[order]
        table = (
            pd.DataFrame(found) if isinstance(found, np.ndarray) else pd.DataFrame.sparse.from_spmatrix(found).fillna(0)
        )
        return table.set_axis(pd.Index(run.log.visitors.iloc[order], name="visitor"))

    def predict(self, X: Source) -> pd.Series:
        """The cluster of every visitor, or -1 for one who is too brief or automated."""
        run = self._run(X)
        lengths = run[stages.lengths] if run.settings.keep_automated else run[stages.lengths] * ~run[stages.robots]
        rows = admitted(run.log.visitors, lengths, run.settings.min_events or 1, ())
        return _labels(run, rows, self.model_.boundaries.assign(self._vectors(run)[rows]))

    @property
    def n_clusters_(self) -> int:
        return len(self.model_.clusters)

    @property
    def cluster_names_(self) -> list[str]:
        return [cluster.name or cluster.found_name for cluster in self.model_.clusters]

    def save(self, file: str | PathLike[str]) -> None:
        """Write the file that `load`, `--use-model` and the dashboard read."""
        check_is_fitted(self)
        write_output(Path(file), model_text(replace(self.model_, name=Path(file).stem)))

    @classmethod
    def load(cls, file: str | PathLike[str], **reading: Any) -> Self:
        """A fitted estimator from any saved model. `reading` is how to read its logs, such as `columns`."""
        model = checked_model(file)
        own, usual = {name: getattr(model.settings, name) for name in SAVED_SETTINGS}, Settings()
        parameters = {name: own.pop(name) for name in cls._get_param_names() if name in own}
        options = {name: value for name, value in own.items() if value != getattr(usual, name)} | reading
        estimator = cls(**parameters, k=len(model.clusters), options=options or None)
        estimator.model_ = model
        return estimator

    def _run(self, events: Source) -> LogRun:
        check_is_fitted(self)
        reading = {name: value for name, value in (self.options or {}).items() if name in READING}
        return open_log(events, use_model=self.model_, **reading)._context.run

    def _vectors(self, run: LogRun) -> Vectors:
        """Everyone's. The stage `vectors` has only those of a cohort, and a log of brief visitors has none."""
        model = self.model_
        tokeniser = Tokeniser(run[stages.event_filter], run.settings, 0, (), model.url_clusters, model.buttons)
        return stacked(run.each_batch(partial(tokeniser.vectors, model.embedding)))


def _labels(run: LogRun, rows: np.ndarray, clusters: np.ndarray) -> pd.Series:
    labels = np.full(len(run.log.visitors), SET_ASIDE)
    labels[rows] = clusters
    return pd.Series(labels, pd.Index(run.log.visitors, name="visitor"), name="cluster").sort_index()
