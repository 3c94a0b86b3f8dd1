"""The recommended model: damped counts of where a visitor goes, what they do there, in which order and how fast."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import ClassVar, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.embeddings.reduction import leading_axes
from clickscape.pipeline.behaviour.embeddings.token_order import TokenOrder
from clickscape.pipeline.behaviour.embeddings.vocabulary import (
    SAMPLE,
    Occurrences,
    Vocabulary,
    no_shared_features,
    pair_hash,
)
from clickscape.pipeline.behaviour.sequences.build import PAUSES, Sequences
from clickscape.pipeline.behaviour.sequences.sections import sections, wrappers
from clickscape.pipeline.engine.arrays import Vectors, hashes, ragged, unit
from clickscape.pipeline.ingest.pages.templates import levels
from clickscape.pipeline.progress import Progress
from clickscape.pipeline.settings import Settings

SIZE = 32  # enough for twenty clusters; further axes hold mostly noise
# Each view of a visitor is scaled to this length, so that none wins by having more features or more events.
# Places lead because they are the steadiest from one session to the next.
VIEWS = {
    "sections": 0.7,
    "places": 1.0,
    "actions": 0.6,
    "section steps": 0.6,
    "page steps": 0.4,
    "event steps": 0.5,
    "pace": 0.5,
    "order": 0.5,
}
USUAL_PAUSES = 20  # everyone starts with this many at the usual pace, since a few pauses differ by chance alone

Events: TypeAlias = tuple[Occurrences, np.ndarray]  # the tokens other than pauses, and which of them open a session


@dataclass(frozen=True, eq=False)
class RecommendedEmbedding:
    """Square roots of TF-IDF in several blocks of features (VIEWS), reduced together by truncated SVD."""

    SAMPLE: ClassVar[int | None] = SAMPLE
    wrappers: tuple[str, ...]  # the folders that are skipped in naming a section
    vocabularies: dict[str, Vocabulary]
    usual_pace: np.ndarray  # pseudo-counts of the pause tokens, added to every visitor's
    order: TokenOrder
    axes: np.ndarray  # (features, at most SIZE)

    @classmethod
    def fit(cls, sample: Sequences, settings: Settings, progress: Progress) -> "RecommendedEmbedding":
        skipped = wrappers(sample.pages, np.bincount(sample.page + 1, minlength=len(sample.pages) + 1)[1:])
        views, events = _views(sample, skipped)
        vocabularies = {name: Vocabulary.fit(view) for name, view in views.items()}
        if not any(len(vocabulary.features) for vocabulary in vocabularies.values()):
            raise no_shared_features()
        pauses = vocabularies["pace"].tf_idf(views["pace"]).sum(axis=0)
        usual_pace = USUAL_PAUSES * pauses / max(len(views["pace"].owner), 1)
        full = cls(skipped, vocabularies, usual_pace, TokenOrder.fit(*events), np.empty(0))
        return replace(full, axes=leading_axes(full._weights(views, events), SIZE))

    def apply(self, batch: Sequences) -> Vectors:
        return self._weights(*_views(batch, self.wrappers)) @ self.axes

    def _weights(self, views: dict[str, Occurrences], events: Events) -> sparse.csr_array:
        counts = {name: self.vocabularies[name].tf_idf(view) for name, view in views.items()}
        counts["pace"] = sparse.csr_array(counts["pace"] + self.usual_pace)
        damped = {name: view.sqrt() for name, view in counts.items()} | {"order": self.order.apply(*events)}
        return sparse.hstack([unit(damped[name]) * weight for name, weight in VIEWS.items()], format="csr")


def _views(sequences: Sequences, skipped: Collection[str]) -> tuple[dict[str, Occurrences], Events]:
    """Return the occurrences of features in each view, and the events that the view `order` is made from."""
    count, words = len(sequences), hashes(sequences.tokens)
    everything = Occurrences(sequences.owner, sequences.token, words, count)
    paused = sequences.token < len(PAUSES)
    real = np.flatnonzero(~paused)
    events, page, opens = everything.take(real), sequences.page.take(real), sequences.opens_session.take(real)
    acts = ~sequences.tokens.str.startswith("url:").take(events.code) | (page < 0)
    arrives = np.flatnonzero((page >= 0) & (opens | (np.diff(page, prepend=np.int32(-1)) != 0)))
    arrivals, first = Occurrences(events.owner, page, hashes(sequences.pages), count).take(arrives), opens.take(arrives)
    section_of, names = pd.factorize(sections(sequences.pages, skipped))
    entries = replace(arrivals, code=section_of.take(arrivals.code), features=hashes(names))
    views = {
        "sections": entries,
        "places": _places(sequences.pages, arrivals),
        "actions": events.take(np.flatnonzero(acts)),
        "section steps": _steps(entries, first),
        "page steps": _steps(arrivals, first),
        "event steps": _steps(events, opens),
        "pace": everything.take(np.flatnonzero(paused)),
    }
    return views, (events, opens)


def _places(pages: pd.Index, arrivals: Occurrences) -> Occurrences:
    """Count each arrival for its page and every folder above it, so that a rare page still counts for something."""
    ancestors = [levels(template) for template in pages]
    at, offsets = ragged(np.cumsum([0, *map(len, ancestors)]), arrivals.code)
    places = hashes(pd.Index([level for path in ancestors for level in path]))
    return Occurrences(np.repeat(arrivals.owner, np.diff(offsets)), at, places, arrivals.sequences)


def _steps(items: Occurrences, opens_session: np.ndarray) -> Occurrences:
    """Return the bigrams of different items within a session. The features of `items` must be distinct."""
    owner, code, size = items.owner, items.code, np.int64(len(items.features))
    moves = np.flatnonzero(~opens_session[1:] & (code[1:] != code[:-1]) & (owner[1:] == owner[:-1]))
    step, pairs = pd.factorize((code[:-1] * size + code[1:]).take(moves), size_hint=len(items.features))
    features = pair_hash(items.features[pairs // size], items.features[pairs % size])
    return Occurrences(owner.take(moves), step, features, items.sequences)
