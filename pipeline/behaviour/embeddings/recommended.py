"""The recommended model: where visitors go if that sorts them into clear groups, and otherwise how they use a site."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.clusters.choosing_k import FEWEST_KINDS
from clickscape.pipeline.behaviour.clusters.sweep import cluster_for_every_k
from clickscape.pipeline.behaviour.embeddings.reduction import leading_axes
from clickscape.pipeline.behaviour.embeddings.styles import Styles, is_one_flow
from clickscape.pipeline.behaviour.embeddings.token_order import TokenOrder
from clickscape.pipeline.behaviour.embeddings.vocabulary import (
    Occurrences,
    Vocabulary,
    no_shared_features,
    pair_hash,
)
from clickscape.pipeline.behaviour.sequences.build import PAUSES, Sequences
from clickscape.pipeline.behaviour.sequences.sections import sections, wrappers
from clickscape.pipeline.engine.arrays import Vectors, hashes, ragged, tally, unit
from clickscape.pipeline.ingest.pages.templates import levels
from clickscape.pipeline.progress import Progress
from clickscape.pipeline.settings import Settings

SIZE = 32  # enough for twenty clusters; further axes hold mostly noise
# Each view of a visitor is scaled to its length here, so that none wins by having more features or more events.
# Places lead because they are the steadiest from one session to the next.
BY_PLACE = {
    "sections": 1.0,
    "places": 1.0,
    "actions": 0.6,
    "section steps": 0.6,
    "event steps": 0.5,
    "order": 0.5,
    "pace": 0.5,
}
# The style outweighs the rest, which arranges the visitors within it.
BY_STYLE = {"style": 1.0, "places": 0.35, "actions": 0.35}
# In a log of one task, what was done and how far it got.
BY_ACTION = {"actions": 1.0, "last event": 0.6}
USUAL_PAUSES = 20  # everyone starts with this many at the usual pace, since a few pauses differ by chance alone
TRIAL = 1500  # visitors who are clustered to see whether places make clear groups
FEWEST_VISITORS = 100  # with fewer, a style of three visitors would pass for a kind
FEWEST_STYLES = 3  # fewer say less than the places do


@dataclass(frozen=True, eq=False)
class RecommendedEmbedding:
    """Square roots of TF-IDF in several blocks of features, called views, reduced together by truncated SVD."""

    views: dict[str, float]  # their lengths
    wrappers: tuple[str, ...]  # the folders that are skipped in naming a section
    vocabularies: dict[str, Vocabulary]
    usual_pace: np.ndarray | None  # pseudo-counts of the pause tokens, added to every visitor's
    order: TokenOrder | None
    styles: Styles | None
    axes: np.ndarray  # (features, at most SIZE)

    @classmethod
    def fit(cls, sample: Sequences, settings: Settings, progress: Progress) -> "RecommendedEmbedding":
        by_place = cls.of_views(sample, BY_PLACE)
        if len(sample) < FEWEST_VISITORS:
            return by_place
        trial = unit(by_place.apply(sample.take(np.arange(min(TRIAL, len(sample))))))
        groups = cluster_for_every_k(trial, np.arange(len(trial)), Settings()).clear_k
        if groups and groups >= FEWEST_KINDS:
            return by_place
        styles = Styles.fit(sample)
        if groups and (len(styles) <= FEWEST_KINDS or styles.are_only_bands):  # visitors differ in little else
            return by_place
        if is_one_flow(sample):
            return cls.of_views(sample, BY_ACTION)
        return cls.of_views(sample, BY_STYLE) if len(styles) >= FEWEST_STYLES else by_place

    @classmethod
    def of_views(cls, sample: Sequences, views: Mapping[str, float]) -> "RecommendedEmbedding":
        """Fit the model with these views, whatever the sample is like."""
        skipped = wrappers(sample.pages, np.bincount(sample.page + 1, minlength=len(sample.pages) + 1)[1:])
        seen = _Features(sample, skipped)
        vocabularies = {name: Vocabulary.fit(seen[name]) for name in views if name not in ("order", "style")}
        if "style" not in views and not any(len(vocabulary.features) for vocabulary in vocabularies.values()):
            raise no_shared_features()
        order = TokenOrder.fit(seen.events, seen.opens) if "order" in views else None
        styles = Styles.fit(sample) if "style" in views else None
        pace = None
        if "pace" in views:
            pace = (
                USUAL_PAUSES * vocabularies["pace"].tf_idf(seen["pace"]).sum(axis=0) / max(len(seen["pace"].owner), 1)
            )
        full = cls(dict(views), skipped, vocabularies, pace, order, styles, np.empty(0))
        return replace(full, axes=leading_axes(full._weights(seen), SIZE))

    @property
    def by_place(self) -> bool:
        return self.views == BY_PLACE

    def apply(self, batch: Sequences) -> Vectors:
        return self._weights(_Features(batch, self.wrappers)) @ self.axes

    def _weights(self, seen: "_Features") -> sparse.csr_array:
        blocks = [unit(self._block(name, seen)) * length for name, length in self.views.items()]
        return sparse.hstack(blocks, format="csr")

    def _block(self, view: str, seen: "_Features") -> sparse.csr_array:
        if view == "order" and self.order:
            return self.order.apply(seen.events, seen.opens)
        if view == "style" and self.styles:
            return self.styles.apply(seen.sequences)
        if view == "sections":
            return seen.sections_by_session(self.vocabularies[view])
        counts = self.vocabularies[view].tf_idf(seen[view])
        return (sparse.csr_array(counts + self.usual_pace) if view == "pace" else counts).sqrt()


class _Features:
    """The occurrences of each view's features in some sequences, worked out when they are first asked for."""

    def __init__(self, sequences: Sequences, skipped: Collection[str]) -> None:
        self.sequences, self._skipped = sequences, skipped
        real = np.flatnonzero(sequences.token >= len(PAUSES))
        self._tokens = Occurrences(sequences.owner, sequences.token, hashes(sequences.tokens), len(sequences))
        self.events = self._tokens.take(real)
        self.opens, self._page = sequences.opens_session.take(real), sequences.page.take(real)
        moves = self.opens | (np.diff(self._page, prepend=np.int32(-1)) != 0)
        self._arrives = np.flatnonzero((self._page >= 0) & moves)
        self._known: dict[str, Occurrences] = {}

    def __getitem__(self, view: str) -> Occurrences:
        if view not in self._known:
            self._known[view] = self._find(view)
        return self._known[view]

    def sections_by_session(self, vocabulary: Vocabulary) -> sparse.csr_array:
        """Return the sum of a unit vector for each session, so that one long session does not outvote the others."""
        owners, session = self.events.owner[self.opens], np.cumsum(self.opens, dtype=np.int32).take(self._arrives) - 1
        each = unit(vocabulary.count(replace(self._entries, owner=session, sequences=len(owners))).sqrt())
        return tally(owners, np.arange(len(owners)), (len(self.sequences), len(owners))) @ each

    def _find(self, view: str) -> Occurrences:
        return {
            "sections": lambda: self._entries,
            "places": lambda: _places(self.sequences.pages, self._arrivals),
            "actions": self._actions,
            "section steps": lambda: _steps(self._entries, self.opens.take(self._arrives)),
            "event steps": lambda: _steps(self.events, self.opens),
            "pace": lambda: self._tokens.take(np.flatnonzero(self._tokens.code < len(PAUSES))),
            "last event": lambda: self.events.take(np.flatnonzero(np.diff(self.events.owner, append=-1))),
        }[view]()

    @cached_property
    def _arrivals(self) -> Occurrences:
        return replace(self.events, code=self._page, features=hashes(self.sequences.pages)).take(self._arrives)

    @cached_property
    def _entries(self) -> Occurrences:
        section_of, names = pd.factorize(sections(self.sequences.pages, self._skipped))
        return replace(self._arrivals, code=section_of.take(self._arrivals.code), features=hashes(names))

    def _actions(self) -> Occurrences:
        acts = ~self.sequences.tokens.str.startswith("url:").take(self.events.code) | (self._page < 0)
        return self.events.take(np.flatnonzero(acts))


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
