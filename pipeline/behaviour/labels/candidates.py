"""The visitors with enough events to be compared, whether or not they are clustered, and their vectors."""

from functools import partial

import numpy as np

from clickscape.pipeline.behaviour.embeddings.embed import Embedding, apply_embedding
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.sequences.build import Sequences
from clickscape.pipeline.behaviour.stages import cohort, embedding, lengths, tokeniser
from clickscape.pipeline.behaviour.transformers import Tokeniser
from clickscape.pipeline.engine.arrays import Vectors, stacked
from clickscape.pipeline.engine.stage import stage
from clickscape.pipeline.ingest.log.events import EventLog


@stage(lengths, cohort)
def candidates(run: LogRun) -> np.ndarray:
    """Rows of the log: everyone but the brief."""
    return np.flatnonzero(run[lengths] >= run[cohort].min_events)


@stage(tokeniser, embedding)
def candidate_vectors(run: LogRun) -> Vectors:
    """(candidates, dimensions) their unit vectors in the run's model."""
    return stacked(run.each_batch(partial(_vectors, run[tokeniser], run[embedding])))


def candidate_sequences(tokenise: Tokeniser, batch: EventLog) -> tuple[Sequences, np.ndarray]:
    """Everyone's sequences in a batch, and the rows of its candidates."""
    return tokenise(batch)[0], np.flatnonzero(tokenise.event_filter.lengths(batch) >= tokenise.min_events)


def _vectors(tokenise: Tokeniser, model: Embedding, batch: EventLog) -> Vectors:
    return apply_embedding(model, *candidate_sequences(tokenise, batch))
