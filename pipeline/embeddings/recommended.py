"""The recommended model: damped counts of where a visitor goes, what they do there, in which order and how fast."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.arrays import Vectors, hashes, spans, unit
from clickscape.pipeline.embeddings.order import Order
from clickscape.pipeline.embeddings.reduction import leading_axes
from clickscape.pipeline.embeddings.vocabulary import SAMPLE, Occurrences, Vocabulary, chained, nothing_shared
from clickscape.pipeline.progress import Progress
from clickscape.pipeline.sequences.build import PAUSES, Sequences
from clickscape.pipeline.sequences.sections import sections, wrappers
from clickscape.pipeline.sequences.urls import levels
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


@dataclass(frozen=True, eq=False)
class RecommendedEmbedding:
    SAMPLE: ClassVar[int | None] = SAMPLE
    wrappers: tuple[str, ...]
    vocabularies: dict[str, Vocabulary]
    usual_pace: np.ndarray
    order: Order
    axes: np.ndarray

    @classmethod
    def fit(cls, sample: Sequences, settings: Settings, progress: Progress) -> "RecommendedEmbedding":
        skipped = wrappers(sample.pages, np.bincount(sample.page + 1, minlength=len(sample.pages) + 1)[1:])
        views = _views(sample, skipped)
        vocabularies = {name: Vocabulary.fit(view) for name, view in views.items()}
        if not any(len(vocabulary.features) for vocabulary in vocabularies.values()):
            raise nothing_shared()
        pauses = vocabularies["pace"].tf_idf(views["pace"]).sum(axis=0)
        usual_pace = USUAL_PAUSES * pauses / max(len(views["pace"].owner), 1)
        full = cls(skipped, vocabularies, usual_pace, Order.fit(*_events(sample)), np.empty(0))
        return replace(full, axes=leading_axes(full._weights(sample, views), SIZE))

    def apply(self, batch: Sequences) -> Vectors:
        return self._weights(batch, _views(batch, self.wrappers)) @ self.axes

    def _weights(self, batch: Sequences, views: dict[str, Occurrences]) -> sparse.csr_array:
        counts = {name: self.vocabularies[name].tf_idf(view) for name, view in views.items()}
        counts["pace"] = sparse.csr_array(counts["pace"] + self.usual_pace)
        damped = {name: view.sqrt() for name, view in counts.items()} | {"order": self.order.apply(*_events(batch))}
        return sparse.hstack([unit(damped[name]) * weight for name, weight in VIEWS.items()], format="csr")


def _views(sequences: Sequences, skipped: Collection[str]) -> dict[str, Occurrences]:
    count, words = len(sequences), hashes(sequences.tokens)
    real = sequences.token >= len(PAUSES)
    owner, token, page, opens = (
        values[real] for values in (sequences.owner, sequences.token, sequences.page, sequences.opens_session)
    )
    acts = ~sequences.tokens.str.startswith("url:")[token] | (page < 0)
    arrives = (page >= 0) & (opens | (np.diff(page, prepend=-1) != 0))
    arriver, arrival, first = owner[arrives], page[arrives], opens[arrives]
    section = hashes(sections(sequences.pages, skipped))[arrival]
    return {
        "sections": Occurrences(arriver, section, count),
        "places": _places(sequences.pages, arriver, arrival, count),
        "actions": Occurrences(owner[acts], words[token[acts]], count),
        "section steps": _steps(arriver, section, first, count),
        "page steps": _steps(arriver, hashes(sequences.pages)[arrival], first, count),
        "event steps": _steps(owner, words[token], opens, count),
        "pace": Occurrences(sequences.owner[~real], words[sequences.token[~real]], count),
    }


def _events(sequences: Sequences) -> tuple[Occurrences, np.ndarray]:
    """The tokens other than pauses, and which of them open a session."""
    real = sequences.token >= len(PAUSES)
    words = hashes(sequences.tokens)[sequences.token[real]]
    return Occurrences(sequences.owner[real], words, len(sequences)), sequences.opens_session[real]


def _places(pages: pd.Index, owner: np.ndarray, page: np.ndarray, count: int) -> Occurrences:
    """An arrival counts for the page and for each folder above it, so a rare page still counts for something."""
    trails = [levels(template) for template in pages]
    at, offsets = spans(np.cumsum([0, *map(len, trails)]), page)
    places = hashes(pd.Index([level for trail in trails for level in trail]))
    return Occurrences(np.repeat(owner, np.diff(offsets)), places[at], count)


def _steps(owner: np.ndarray, feature: np.ndarray, opens_session: np.ndarray, count: int) -> Occurrences:
    moves = ~opens_session[1:] & (feature[1:] != feature[:-1]) & (owner[1:] == owner[:-1])
    return Occurrences(owner[1:][moves], chained(feature[:-1][moves], feature[1:][moves]), count)
