"""The analysis from events to clusters, as stages. Each names the stages and the settings that it reads."""

import numpy as np

from clickscape.pipeline.arrays import Vectors
from clickscape.pipeline.clusters.maps import project
from clickscape.pipeline.clusters.stability import ShuffleTest, resampled_overlaps, shuffle_test
from clickscape.pipeline.clusters.sweep import Sweep, cluster_for_every_k
from clickscape.pipeline.embeddings.embed import embed
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.lexicon.build import Lexicon, build_lexicon
from clickscape.pipeline.lexicon.edits import with_new_names, without_ignored
from clickscape.pipeline.run import Run, stage
from clickscape.pipeline.sequences.build import Sequences, build_sequences
from clickscape.pipeline.sequences.interest import Audience, choose_audience, events_of_interest
from clickscape.pipeline.sources.log import EventLog


@stage()
def whole_lexicon(run: Run) -> Lexicon:
    """Of the log as it was read. A user's edits to events are in its words."""
    return build_lexicon(run.log)


@stage(settings="include exclude since until ignored session_minutes")
def events(run: Run) -> EventLog:
    ignored = run.settings.ignored
    return events_of_interest(
        without_ignored(run.log, run[whole_lexicon], ignored) if ignored else run.log, run.settings
    )


@stage(events, settings="renamed", step="Naming pages and events")
def lexicon(run: Run) -> Lexicon:
    words, renamed = run[whole_lexicon] if run[events] is run.log else build_lexicon(run[events]), run.settings.renamed
    return with_new_names(words, run[whole_lexicon], renamed) if renamed else words


@stage(events, settings="min_events without")
def audience(run: Run) -> Audience:
    return choose_audience(run[events], run.settings.min_events, run.settings.without)


@stage(events, audience, settings="scheme url_clusters pauses contraction")
def sequences(run: Run) -> Sequences:
    return build_sequences(run[events], run.settings).take(run[audience].rows)


@stage(sequences, audience, settings="model phrases", step="Turning visits into vectors")
def vectors(run: Run) -> Vectors:
    return embed(run[sequences], run[audience].draw, run.settings, run.progress)


@stage(vectors, audience, settings="algorithm largest_k", step="Clustering for every k")
def sweep(run: Run) -> Sweep:
    return cluster_for_every_k(run[vectors], run[audience].draw, run.settings)


@stage(vectors, audience, settings="projection", step="Drawing the map")
def places(run: Run) -> np.ndarray:
    return project(run[vectors], run[audience].draw, run.settings.projection, run.progress)


@stage(sweep, settings="k")
def k(run: Run) -> int:
    asked, possible = run.settings.k, len(run[sweep].clusters)
    if asked and asked > possible:
        raise InputError(f"k = {asked} is too many: these visitors can be split into {possible} at most.")
    return asked or run[sweep].recommended


@stage(sweep, k)
def clusters(run: Run) -> np.ndarray:
    """The cluster of each visitor of the audience."""
    return run[sweep].clusters[run[k] - 1]


@stage(vectors, sweep, audience, step="Checking how stable the clusters are")
def stability(run: Run) -> np.ndarray:
    return resampled_overlaps(run[vectors], run[sweep], run[audience].draw, run.settings, run.progress)


@stage(events, audience, step="Comparing with shuffled events")
def chance(run: Run) -> ShuffleTest:
    return shuffle_test(run[events], run[audience].rows[run[audience].draw])
