"""All the trials of a comparison, and their results so far as tables."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.evaluation import plan, trials
from clickscape.pipeline.behaviour.evaluation.plan import OURS, Candidate
from clickscape.pipeline.behaviour.evaluation.sample import sample_rows, sample_run, scored_classes
from clickscape.pipeline.behaviour.inputs import LogRun, known_labels
from clickscape.pipeline.behaviour.labels.known import numbered
from clickscape.pipeline.engine.run import Run
from clickscape.pipeline.engine.stage import Stage, stage
from clickscape.pipeline.errors import InputError


@dataclass(frozen=True)
class Baseline:
    """The scores of always guessing the largest class, which a model has to beat."""

    label: str
    average_precision: float
    accuracy: float
    balanced_accuracy: float

    @classmethod
    def of(cls, sample: LogRun) -> "Baseline":
        (names, known), scored = numbered(sample[known_labels], sample.log), scored_classes(sample) >= 0
        counts = np.bincount(known[scored])
        share, classes = float(counts.max() / counts.sum()), int(np.count_nonzero(counts))
        return cls(names[counts.argmax()], (1 - share) / (classes - 1), share, 1 / classes)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """An unfinished trial has NaN for its figures. Without labels only `stability` and `agreement` have rows."""

    visitors: int  # that the models were compared on
    scores: pd.DataFrame  # table, model, scheme, the fields of trials.Score, and rank by average precision
    stability: pd.DataFrame  # model, scheme, stability, seconds
    agreement: pd.DataFrame  # the ARI of each model's clusters with each other's
    by_neighbours: pd.DataFrame  # method, neighbours, accuracy, average_precision (figure 8.1)
    by_share: pd.DataFrame  # method, share, accuracy, average_precision (figure 8.2)
    baseline: Baseline | None  # None without labels

    @classmethod
    def so_far(cls, run: LogRun) -> "Evaluation":
        sample = sample_run(run)
        done = {
            (candidate, trial): tried[trial]
            for candidate, trial, tried in _trials(sample)
            if tried.key(trial) in tried.cache
        }
        labelled = bool(run[known_labels].values)
        baseline = Baseline.of(sample) if labelled else None
        return cls(len(sample.log.visitors), _scores(done, labelled), *_clusterings(done), *_curves(done), baseline)


@stage(
    sample_rows,
    settings="url_clusters pauses contraction phrases k algorithm",
    step="Comparing models",
    libraries="sklearn.cluster",
)
def comparison(run: LogRun) -> tuple[str, ...]:
    """Works out every trial. The result says which could not be tried, and why."""
    todo, refusals = list(_trials(sample_run(run))), {}
    for number, (candidate, trial, tried) in enumerate(todo):
        try:
            tried[trial]
        except InputError as error:
            refusals[candidate] = f"{candidate.name}, scheme {candidate.scheme}: {error}"
        run.progress((number + 1) / len(todo))
    return tuple(refusals.values())


def _trials(sample: LogRun) -> Iterator[tuple[Candidate, Stage[Any], Run]]:
    """The quick ones first, and those of one model together, while its vectors are at hand."""
    wanted: list[tuple[Candidate, Stage[Any]]] = [(candidate, trials.clustering) for candidate in plan.CLUSTERED]
    if sample[known_labels].values:
        scored_classes(sample)  # refuses labels that no model could be scored on
        wanted += [(candidate, trials.score) for table in plan.TABLES.values() for candidate in table]
        wanted += [(candidate, trials.propagation) for candidate in plan.PROPAGATED]
        wanted += [(OURS, trials.learners), (Candidate("NN-300"), trials.learners)]
    order = list(dict.fromkeys(candidate for table in plan.TABLES.values() for candidate in table))
    for candidate, trial in sorted(
        wanted, key=lambda pair: (pair[1] is trials.learners and pair[0] != OURS, order.index(pair[0]))
    ):
        yield candidate, trial, sample.having(model=candidate.model, scheme=candidate.scheme)


def _scores(done: dict[tuple[Candidate, Stage[Any]], Any], labelled: bool) -> pd.DataFrame:
    rows = [
        {
            "table": title,
            **asdict(candidate),
            **(asdict(found) if (found := done.get((candidate, trials.score))) else {}),
        }
        for title, candidates in (plan.TABLES if labelled else {}).items()
        for candidate in candidates
    ]
    table = pd.DataFrame(rows, columns=["table", "model", "scheme", *(field.name for field in fields(trials.Score))])
    return table.assign(rank=table["average_precision"].rank(method="min", ascending=False))


def _clusterings(done: dict[tuple[Candidate, Stage[Any]], Any]) -> tuple[pd.DataFrame, pd.DataFrame]:
    from sklearn.metrics import adjusted_rand_score

    found = {
        candidate: done[candidate, trials.clustering]
        for candidate in plan.CLUSTERED
        if (candidate, trials.clustering) in done
    }
    rows = [
        asdict(candidate)
        | ({"stability": found[candidate].stability, "seconds": found[candidate].seconds} if candidate in found else {})
        for candidate in plan.CLUSTERED
    ]
    names = [candidate.name for candidate in found]
    agreement = [
        [adjusted_rand_score(one.clusters, other.clusters) for other in found.values()] for one in found.values()
    ]
    return pd.DataFrame(rows, columns=["model", "scheme", "stability", "seconds"]), pd.DataFrame(
        agreement, names, names
    )


def _curves(done: dict[tuple[Candidate, Stage[Any]], Any]) -> tuple[pd.DataFrame, pd.DataFrame]:
    parts = [
        table.assign(method=f"{candidate.name}, propagated")
        for (candidate, trial), table in done.items()
        if trial is trials.propagation
    ]
    parts += [
        table.assign(method=table["method"].map(plan.LEARNERS), neighbours=plan.PAPER_NEIGHBOURS, trained=True)
        for (_, trial), table in done.items()
        if trial is trials.learners
    ]
    points = (pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()).reindex(
        columns=["method", "neighbours", "share", *trials.MEASURES, "trained"]
    )
    return (
        points.loc[
            (points["share"] == plan.PAPER_SHARE) & points["trained"].isna(), ["method", "neighbours", *trials.MEASURES]
        ],
        points.loc[points["neighbours"] == plan.PAPER_NEIGHBOURS, ["method", "share", *trials.MEASURES]],
    )
