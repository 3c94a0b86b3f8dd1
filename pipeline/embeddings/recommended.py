"""The recommended model: damped counts of where a visitor goes, what they do there, in which order and how fast."""

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.arrays import Vectors, hashes, spans, unit
from clickscape.pipeline.embeddings.reduction import leading_axes
from clickscape.pipeline.embeddings.vocabulary import Occurrences, Vocabulary, chained
from clickscape.pipeline.sequences.build import PAUSES, Sequences
from clickscape.pipeline.sequences.sections import sections, wrappers
from clickscape.pipeline.sequences.urls import levels
from clickscape.pipeline.settings import Model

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
}


class RecommendedEmbedding:
    def __init__(self, sample: Sequences, model: Model) -> None:
        self.wrappers = wrappers(sample.pages, np.bincount(sample.page + 1, minlength=len(sample.pages) + 1)[1:])
        views = self._views(sample)
        self.vocabularies = {name: Vocabulary.fit(view) for name, view in views.items()}
        self.axes = leading_axes(self._weights(views), SIZE)

    def apply(self, batch: Sequences) -> Vectors:
        return self._weights(self._views(batch)) @ self.axes

    def _weights(self, views: dict[str, Occurrences]) -> sparse.csr_array:
        damped = {name: self.vocabularies[name].tf_idf(view).sqrt() for name, view in views.items()}
        return sparse.hstack([unit(damped[name]) * weight for name, weight in VIEWS.items()], format="csr")

    def _views(self, sequences: Sequences) -> dict[str, Occurrences]:
        count, words = len(sequences), hashes(sequences.tokens)
        real = sequences.token >= len(PAUSES)
        owner, token, page, opens = (
            values[real] for values in (sequences.owner, sequences.token, sequences.page, sequences.opens_session)
        )
        acts = ~sequences.tokens.str.startswith("url:")[token] | (page < 0)
        arrives = (page >= 0) & (opens | (np.diff(page, prepend=-1) != 0))
        arriver, arrival, first = owner[arrives], page[arrives], opens[arrives]
        section = hashes(sections(sequences.pages, self.wrappers))[arrival]
        return {
            "sections": Occurrences(arriver, section, count),
            "places": _places(sequences.pages, arriver, arrival, count),
            "actions": Occurrences(owner[acts], words[token[acts]], count),
            "section steps": _steps(arriver, section, first, count),
            "page steps": _steps(arriver, hashes(sequences.pages)[arrival], first, count),
            "event steps": _steps(owner, words[token], opens, count),
            "pace": Occurrences(sequences.owner[~real], words[sequences.token[~real]], count),
        }


def _places(pages: pd.Index, owner: np.ndarray, page: np.ndarray, count: int) -> Occurrences:
    """An arrival counts for the page and for each folder above it, so a rare page still counts for something."""
    trails = [levels(template) for template in pages]
    at, offsets = spans(np.cumsum([0, *map(len, trails)]), page)
    places = hashes(pd.Index([level for trail in trails for level in trail]))
    return Occurrences(np.repeat(owner, np.diff(offsets)), places[at], count)


def _steps(owner: np.ndarray, feature: np.ndarray, opens_session: np.ndarray, count: int) -> Occurrences:
    moves = ~opens_session[1:] & (feature[1:] != feature[:-1]) & (owner[1:] == owner[:-1])
    return Occurrences(owner[1:][moves], chained(feature[:-1][moves], feature[1:][moves]), count)
