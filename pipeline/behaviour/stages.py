"""The analysis from events to clusters, as stages. Each names the stages and the settings that it reads."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.clusters.assigning import Assignment
from clickscape.pipeline.behaviour.clusters.choosing_k import broad_k, silhouettes, stable_k
from clickscape.pipeline.behaviour.clusters.maps import can_be_refined, project, refine, warm_up
from clickscape.pipeline.behaviour.clusters.stability import resampled_overlaps
from clickscape.pipeline.behaviour.clusters.sweep import SILHOUETTE_SAMPLE, Sweep, cluster_for_every_k
from clickscape.pipeline.behaviour.embeddings.embed import Embedding, fit_embedding
from clickscape.pipeline.behaviour.embeddings.recommended import RecommendedEmbedding
from clickscape.pipeline.behaviour.embeddings.saved_model import SavedModel
from clickscape.pipeline.behaviour.fleets.search import Fleets, find_fleets
from clickscape.pipeline.behaviour.inputs import (
    LogRun,
    counted_events,
    excluded_ids,
    excluded_visitors,
    ignored_events,
    page_edits,
    renamed_events,
    saved_model,
)
from clickscape.pipeline.behaviour.lexicon.build import Lexicon, build_lexicon
from clickscape.pipeline.behaviour.lexicon.edits import new_names, with_new_names
from clickscape.pipeline.behaviour.permutation import PermutationTest, against_shuffled
from clickscape.pipeline.behaviour.robots.score import SURE, Automation, with_fleet_members
from clickscape.pipeline.behaviour.robots.traits import traits_of
from clickscape.pipeline.behaviour.sequences.build import Sequences
from clickscape.pipeline.behaviour.sequences.filtering import Cohort, check_any_left, choose_cohort
from clickscape.pipeline.behaviour.sequences.schemes import CLUSTERING_URLS
from clickscape.pipeline.behaviour.sequences.url_clusters import UrlClusters
from clickscape.pipeline.behaviour.transformers import EventFilter, LexiconExtender, Tokeniser
from clickscape.pipeline.engine.arrays import Vectors, stacked
from clickscape.pipeline.engine.stage import Stage, stage
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.events import EventLog, joined
from clickscape.pipeline.ingest.pages.learning import learn_templates
from clickscape.pipeline.ingest.pages.templates import Templates
from clickscape.pipeline.models import RECOMMENDED
from clickscape.pipeline.settings import MAX_K, SWEPT_K

T = TypeVar("T")
SAMPLE_EVENTS = 400_000  # the least that models are fitted on, if the log has them; a batch usually does
RECUTS = ("session_minutes", "keep_tracker_events", "before")  # the other settings that change the events of interest
FEWEST_PEOPLE = 20  # to cluster without the robots
FILTERS = ("include", "exclude", "url_contains", "url_lacks", "since", "until")


def model_in_force(run: LogRun) -> SavedModel | None:
    """The saved model, unless the run is a trial of another model or scheme. It reads `saved_model`."""
    model = run[saved_model]
    is_own = model and (model.settings.model, model.settings.scheme) == (run.settings.model, run.settings.scheme)
    return model if is_own else None


@stage(step="Telling pages from ids")
def learned_templates(run: LogRun) -> Templates:
    """What the first batch shows of the site's URLs, before any filter."""
    return learn_templates(run.log.batches[0].load())


@stage(learned_templates, page_edits)
def templates(run: LogRun) -> Templates:
    return replace(run[learned_templates], edits=run[page_edits])


@stage(templates, step="Naming pages and events")
def whole_lexicon(run: LogRun) -> Lexicon:
    """The lexicon of the first batch before any filter. The Data page lists events by their texts in this one."""
    return build_lexicon(run[templates].applied(run.log.batches[0].load()))


@stage(templates, whole_lexicon, step="Telling robots from people")
def automation(run: LogRun) -> Automation:
    """How likely each visitor of the log is to be a robot. No filter changes it."""
    traits = run.each_batch(partial(traits_of, run[templates]))
    return Automation.of(run.log, traits, run[templates], run[whole_lexicon].site)


@stage(templates, whole_lexicon, ignored_events, counted_events, saved_model, settings=" ".join((*FILTERS, *RECUTS)))
def event_filter(run: LogRun) -> EventFilter:
    whole = run[whole_lexicon] if run[ignored_events] or run.settings.before else None
    rules = model.rules if (model := run[saved_model]) else None
    counted = rules.counted if rules else pd.Index(run[counted_events], "str")
    return EventFilter(run.settings, run[templates], run[ignored_events], counted, whole, rules)


@stage(event_filter, step="Filtering events")
def lengths(run: LogRun) -> np.ndarray:
    """Each visitor's number of events of interest."""
    return np.concatenate(run.each_batch(run[event_filter].lengths))


@stage(lengths, settings="min_events")
def sampled(run: LogRun) -> int:
    """How many of the log's first visitors are the sample: whole batches, and all of a small log."""
    check_any_left(run[lengths])
    usable = np.cumsum(run[lengths] * (run[lengths] >= (run.settings.min_events or 1)))
    last = np.searchsorted(usable, min(SAMPLE_EVENTS, usable[-1]))
    return int(run.log.starts[run.log.batch_of(last) + 1])


@stage(event_filter, sampled)
def sample(run: LogRun) -> EventLog:
    """The events of interest that everything is fitted on. Its rows are the log's first."""
    return joined([run[event_filter](batch.load()) for batch in run.log.batches[: run.log.batch_of(run[sampled])]])


@stage(sample, whole_lexicon, renamed_events, step="Naming pages and events")
def lexicon(run: LogRun) -> Lexicon:
    """The readable names of the sample's pages and events, with the user's own names for events."""
    log, whole, renamed = run[sample], run[whole_lexicon], run[renamed_events]
    is_whole = run[sampled] == run.log.starts[1] and len(log.code) == whole.actions["events"].sum()
    words = whole if is_whole else build_lexicon(log)
    return with_new_names(words, log, new_names(whole, log, renamed)) if renamed else words


@stage(event_filter, lexicon)
def lexicon_extender(run: LogRun) -> LexiconExtender:
    return LexiconExtender(run[event_filter], run[lexicon], run[renamed_events])


def each_named(run: LogRun, function: Callable[[EventLog, Lexicon], T], first: int = 0) -> list[T]:
    """`function` of each batch's events of interest and their lexicon. It reads `lexicon_extender`."""
    return run.each_batch(partial(run[lexicon_extender].then, function), first)


def visit_of(run: LogRun, row: int) -> tuple[EventLog, Lexicon]:
    """One visitor's events of interest, and their lexicon."""
    return run.remembered(lexicon_extender, f"visit {row}", lambda: run[lexicon_extender](run.log.of(np.array([row]))))


@stage(templates, whole_lexicon, step="Looking for fleets")
def fleets(run: LogRun) -> Fleets:
    """The ids that replay one visit or probe the same paths, whatever the user's filters."""
    return find_fleets(run.log, run[templates], run[whole_lexicon], run.each_batch)


@stage(automation, fleets)
def is_automated(run: LogRun) -> np.ndarray:
    """Whether each visitor is surely a robot, or in a fleet."""
    return (with_fleet_members(run[automation].scores, run[fleets].of) >= SURE).to_numpy()


@stage(is_automated, lengths, settings="keep_automated min_events")
def robots(run: LogRun) -> np.ndarray:
    """Whether each visitor is left out of the clusters and the rates for being automated.

    They all stay in if the log would have next to nobody left to cluster, as a log of an API's clients would.
    """
    enough = run[lengths] >= (run.settings.min_events or 1)
    people = np.count_nonzero(enough & ~run[is_automated])
    return run[is_automated] & (not run.settings.keep_automated and people >= min(FEWEST_PEOPLE, enough.sum() / 2))


@stage(lengths, robots, excluded_visitors, settings="min_events")
def cohort(run: LogRun) -> Cohort:
    """The visitors who are clustered: all but the brief, the automated and the excluded."""
    return choose_cohort(run.log.visitors, run[lengths] * ~run[robots], run.settings.min_events, excluded_ids(run))


@stage(cohort, sampled)
def sample_order(run: LogRun) -> np.ndarray:
    """The members of the cohort who are in the sample, as positions in it, in random order."""
    rows, order = run[cohort].rows, run[cohort].order
    if rows[0] >= run[sampled]:
        raise InputError(
            "Every visitor in the sample that models are fitted on is set aside. "
            "Exclude fewer visitors, or set a lower minimum of events."
        )
    return order[rows[order] < run[sampled]]


@stage(sample, saved_model, settings="scheme url_clusters", step="Grouping URLs")
def url_clusters(run: LogRun) -> UrlClusters:
    if (model := run[saved_model]) and model.settings.scheme == run.settings.scheme:
        return model.url_clusters
    if run.settings.scheme not in CLUSTERING_URLS:
        return UrlClusters(pd.Index([], "str"), np.empty(0, int))
    return UrlClusters.fit(run[sample].catalog["page"], run.settings.url_clusters)


@stage(event_filter, cohort, url_clusters, whole_lexicon, settings="pauses contraction")
def tokeniser(run: LogRun) -> Tokeniser:
    admission = run[cohort].min_events, (*excluded_ids(run), *run.log.visitors[run[robots]].tolist())
    buttons = model.buttons if (model := run[saved_model]) else run[whole_lexicon].distinct_buttons()
    return Tokeniser(run[event_filter], run.settings, *admission, run[url_clusters], buttons)


@stage(sample, sample_order, tokeniser)
def sequences(run: LogRun) -> Sequences:
    """The token sequences of those members of the cohort who are in the sample."""
    rows = run[cohort].rows[: len(run[sample_order])]
    return run[tokeniser].sequences(run[sample]).take(rows)


@stage(sequences, settings="model phrases", step="Fitting the model", libraries="sklearn.cluster")
def embedding(run: LogRun) -> Embedding:
    if model := model_in_force(run):
        return model.embedding
    return fit_embedding(run[sequences], run[sample_order], run.settings, run.progress)


@stage(tokeniser, embedding, step="Turning visits into vectors")
def vectors(run: LogRun) -> Vectors:
    """(cohort, dimensions) a unit vector for each clustered visitor."""
    return stacked(run.each_batch(partial(run[tokeniser].vectors, run[embedding])))


@stage(vectors, cohort, settings="algorithm largest_k", step="Clustering for every k")
def sweep(run: LogRun) -> Sweep | Assignment:
    """The clusters for every k, or else those of the saved model."""
    if not (model := model_in_force(run)):
        return cluster_for_every_k(run[vectors], run[cohort].order, run.settings)
    found, chosen = model.boundaries.assign(run[vectors]), run[cohort].order[:SILHOUETTE_SAMPLE]
    familiar = np.concatenate(run.each_batch(partial(run[tokeniser].are_familiar, model.extents)))
    fits = familiar & model.extents.are_near(run[vectors], found)
    return Assignment(found, fits, chosen, silhouettes(run[vectors][chosen], found[None, chosen])[0])


@stage(settings="projection", step="Preparing the map")
def projection(run: LogRun) -> str:
    """A stage of its own, so that UMAP gets ready while the model is fitted."""
    warm_up(run.settings.projection)
    return run.settings.projection


@stage(vectors, cohort, projection, step="Drawing the map", libraries="openTSNE")
def coordinates(run: LogRun) -> np.ndarray:
    """(cohort, 2) where each clustered visitor lies on the quick map."""
    return project(run[vectors], run[cohort].order, run[projection], run.progress)


@stage(coordinates)
def refinable(run: LogRun) -> bool:
    """Whether the quick map can be bettered. That of a small log cannot."""
    return can_be_refined(run[coordinates], run[projection])


@stage(coordinates, step="Refining the map", libraries="openTSNE")
def refined_coordinates(run: LogRun) -> np.ndarray:
    """(cohort, 2) where each clustered visitor lies on the refined map."""
    return refine(run[vectors], run[cohort].order, run[coordinates], run[projection], run.progress)


def chosen_map(run: LogRun) -> Stage[np.ndarray]:
    """The stage with the coordinates that the settings ask for."""
    return refined_coordinates if run.settings.refine_map and run[refinable] else coordinates


@stage(vectors, sweep, cohort, step="Checking how stable the clusters are")
def stability(run: LogRun) -> np.ndarray:
    """(k, cluster) how much of each cluster comes back when half of the visitors are clustered afresh.

    A saved model's clusters are never found afresh, and have NaN.
    """
    if isinstance(found := run[sweep], Assignment):
        return np.full((MAX_K, MAX_K), np.nan)
    return resampled_overlaps(run[vectors], found, run[cohort].order, run.settings, run.progress)


@stage(embedding, sweep, stability)
def recommended(run: LogRun) -> int:
    """The recommended k. The paper's models go by silhouette and elbow alone, and the default by stability too."""
    if saved := model_in_force(run):
        return len(saved.clusters)
    found = run[sweep]
    assert isinstance(found, Sweep)
    if run.settings.model != RECOMMENDED:
        return found.recommended
    model, measures = run[embedding], (found.sizes[:SWEPT_K], run[stability][:SWEPT_K])
    if isinstance(model, RecommendedEmbedding) and model.by_place and (groups := found.clear_k):
        return stable_k(groups, *measures)
    return broad_k(found.mean_silhouettes, *measures) or found.recommended


@stage(sweep, recommended, settings="k")
def k(run: LogRun) -> int:
    """The number of clusters: the one asked for, or else the recommended one."""
    asked, found = run.settings.k, run[sweep]
    if isinstance(found, Assignment) and asked not in (None, run[recommended]):
        raise InputError(f"The saved model has {run[recommended]} clusters, so k cannot be {asked}.")
    if isinstance(found, Sweep) and asked and asked > (possible := len(found.clusters)):
        raise InputError(f"k = {asked} is too many: these visitors can be split into {possible} at most.")
    return asked or run[recommended]


@stage(sweep, k)
def clusters(run: LogRun) -> np.ndarray:
    """The cluster of each visitor of the cohort."""
    found, count = run[sweep], run[k]
    return found.clusters if isinstance(found, Assignment) else found.clusters[count - 1]


@stage(sample, sample_order, step="Comparing with shuffled events", libraries="sklearn.cluster")
def permutation_test(run: LogRun) -> PermutationTest:
    """Whether the log has clear groups or, under a saved model, whether the model's own log had."""
    if model := run[saved_model]:
        return PermutationTest(*model.silhouettes)
    return against_shuffled(run[sample], run[cohort].rows[run[sample_order]])
