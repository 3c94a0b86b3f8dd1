"""The analysis from events to clusters, as stages. Each names the stages and the settings that it reads."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.clusters.maps import project, warm_up
from clickscape.pipeline.behaviour.clusters.permutation import PermutationTest, against_shuffled
from clickscape.pipeline.behaviour.clusters.stability import resampled_overlaps
from clickscape.pipeline.behaviour.clusters.sweep import Sweep, cluster_for_every_k
from clickscape.pipeline.behaviour.embeddings.embed import Embedding, fit_embedding
from clickscape.pipeline.behaviour.lexicon.build import Lexicon, build_lexicon, extended
from clickscape.pipeline.behaviour.lexicon.edits import with_new_names
from clickscape.pipeline.behaviour.sequences.build import Sequences, build_sequences
from clickscape.pipeline.behaviour.sequences.filtering import Cohort, choose_cohort
from clickscape.pipeline.behaviour.sequences.schemes import CLUSTERING_URLS
from clickscape.pipeline.behaviour.sequences.url_clusters import UrlClusters
from clickscape.pipeline.behaviour.transformers import EventFilter, LexiconExtender, Tokeniser
from clickscape.pipeline.engine.arrays import Vectors, stacked
from clickscape.pipeline.engine.run import Run, stage
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.events import EventLog, joined

T = TypeVar("T")
SAMPLE_EVENTS = 400_000  # the least that models are fitted on, if the log has them; a batch usually does
FILTERS = ("include", "exclude", "since", "until", "ignored")


@stage(step="Naming pages and events")
def whole_lexicon(run: Run) -> Lexicon:
    """Of the first batch as it was read. A user's edits to events are in its words."""
    return build_lexicon(run.log.batches[0].load())


@stage(whole_lexicon, settings=" ".join((*FILTERS, "session_minutes")))
def event_filter(run: Run) -> EventFilter:
    return EventFilter(run.settings, run[whole_lexicon] if run.settings.ignored else None)


@stage(event_filter, step="Filtering events")
def lengths(run: Run) -> np.ndarray:
    """Each visitor's number of events of interest."""
    kept = np.concatenate(run.each_batch(run[event_filter].lengths)) if _filtered(run) else run.log.lengths
    if not kept.any():
        raise InputError("No event is left after the filters. Loosen the URL patterns or the dates, or ignore less.")
    return kept


@stage(lengths, settings="min_events")
def sampled(run: Run) -> int:
    """How many of the log's first visitors are the sample: whole batches, and all of a small log."""
    usable = np.cumsum(run[lengths] * (run[lengths] >= (run.settings.min_events or 1)))
    last = np.searchsorted(usable, min(SAMPLE_EVENTS, usable[-1]))
    return int(run.log.starts[run.log.batch_of(last) + 1])


@stage(event_filter, sampled)
def sample(run: Run) -> EventLog:
    """The events of interest that everything is fitted on. Its rows are the log's first."""
    return joined([run[event_filter](batch.load()) for batch in run.log.batches[: run.log.batch_of(run[sampled])]])


@stage(sample, whole_lexicon, settings="renamed", step="Naming pages and events")
def lexicon(run: Run) -> Lexicon:
    """Of the sample."""
    log, whole, renamed = run[sample], run[whole_lexicon], run.settings.renamed
    words = build_lexicon(log) if _filtered(run) or run[sampled] > run.log.starts[1] else whole
    return with_new_names(words, extended(whole, log), renamed) if renamed else words


@stage(event_filter, lexicon)
def lexicon_extender(run: Run) -> LexiconExtender:
    return LexiconExtender(run[event_filter], run[lexicon], run.settings.renamed)


def each_named(run: Run, function: Callable[[EventLog, Lexicon], T], first: int = 0) -> list[T]:
    """`function` of each batch's events of interest and their lexicon. It reads `lexicon_extender`."""
    return run.each_batch(partial(run[lexicon_extender].then, function), first)


def visit_of(run: Run, row: int) -> tuple[EventLog, Lexicon]:
    """One visitor's events of interest, and their lexicon."""
    return run.remembered(lexicon_extender, f"visit {row}", lambda: run[lexicon_extender](run.log.of(np.array([row]))))


@stage(lengths, settings="min_events without")
def cohort(run: Run) -> Cohort:
    return choose_cohort(run.log.visitors, run[lengths], run.settings.min_events, run.settings.without)


@stage(cohort, sampled)
def sample_order(run: Run) -> np.ndarray:
    """The cohort's first members, who are in the sample, in the order of its `order`."""
    rows, order = run[cohort].rows, run[cohort].order
    if rows[0] >= run[sampled]:
        raise InputError(
            "Every visitor in the sample that models are fitted on is set aside. "
            "Exclude fewer visitors, or set a lower minimum of events."
        )
    return order[rows[order] < run[sampled]]


@stage(sample, settings="scheme url_clusters", step="Grouping URLs")
def url_clusters(run: Run) -> UrlClusters:
    if run.settings.scheme not in CLUSTERING_URLS:
        return UrlClusters(pd.Index([], "str"), np.empty(0, int))
    return UrlClusters.fit(run[sample].catalog["url"], run.settings.url_clusters)


@stage(event_filter, cohort, url_clusters, settings="pauses contraction")
def tokeniser(run: Run) -> Tokeniser:
    return Tokeniser(run[event_filter], run.settings, run[cohort].min_events, run[url_clusters])


@stage(sample, sample_order, tokeniser)
def sequences(run: Run) -> Sequences:
    """Of the cohort's first members, who are in the sample."""
    rows = run[cohort].rows[: len(run[sample_order])]
    return build_sequences(run[sample], run.settings, run[url_clusters]).take(rows)


@stage(sequences, settings="model phrases", step="Fitting the model")
def embedding(run: Run) -> Embedding:
    return fit_embedding(run[sequences], run[sample_order], run.settings, run.progress)


@stage(tokeniser, embedding, step="Turning visits into vectors")
def vectors(run: Run) -> Vectors:
    return stacked(run.each_batch(partial(run[tokeniser].vectors, run[embedding])))


@stage(vectors, cohort, settings="algorithm largest_k", step="Clustering for every k")
def sweep(run: Run) -> Sweep:
    return cluster_for_every_k(run[vectors], run[cohort].order, run.settings)


@stage(settings="projection", step="Preparing the map")
def projection(run: Run) -> str:
    """A stage of its own, so that UMAP gets ready while the model is fitted."""
    warm_up(run.settings.projection)
    return run.settings.projection


@stage(vectors, cohort, projection, step="Drawing the map")
def coordinates(run: Run) -> np.ndarray:
    return project(run[vectors], run[cohort].order, run[projection], run.progress)


@stage(sweep, settings="k")
def k(run: Run) -> int:
    asked, possible = run.settings.k, len(run[sweep].clusters)
    if asked and asked > possible:
        raise InputError(f"k = {asked} is too many: these visitors can be split into {possible} at most.")
    return asked or run[sweep].recommended


@stage(sweep, k)
def clusters(run: Run) -> np.ndarray:
    """The cluster of each visitor of the cohort."""
    return run[sweep].clusters[run[k] - 1]


@stage(vectors, sweep, cohort, step="Checking how stable the clusters are")
def stability(run: Run) -> np.ndarray:
    return resampled_overlaps(run[vectors], run[sweep], run[cohort].order, run.settings, run.progress)


@stage(sample, sample_order, step="Comparing with shuffled events")
def permutation_test(run: Run) -> PermutationTest:
    return against_shuffled(run[sample], run[cohort].rows[run[sample_order]])


def _filtered(run: Run) -> bool:
    return any(getattr(run.settings, name) for name in FILTERS)
