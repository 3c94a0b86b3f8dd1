"""Rage clicks: three clicks on one thing, each within a second of the last, unless the thing is made for that."""

import re
from dataclasses import dataclass

import numpy as np

from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.outliers.finding import true_runs
from clickscape.pipeline.engine.arrays import ragged
from clickscape.pipeline.ingest.log.events import SECOND, EventLog

FEWEST_CLICKS = 3  # PostHog's rule; twice is a double click
FEWEST_ALIKE = 5  # visitors, for what they do with an event to say how it works
UNHURRIED = 0.4  # seconds a click: time to look at what the last one brought. Hammering is quicker
LONGEST_PAGING = 40  # clicks: more than a gallery has pictures
# Words of an element's selector or caption. A bare “Next” is in neither list, as forms have one too.
MADE_TO_REPEAT = (
    r"carousel|slide(?:r|show)?|swiper|slick|gallery|lightbox|stepper|spin(?:ner|button)|qty|quantity|(?:in|de)crement"
    r"|(?:in|de)crease|plus|minus|zoom|rotate|volume|undo|redo|datepicker|calendar"
)
MADE_FOR_ONCE = r"pay|buy|order|checkout|submit|save|send|confirm|apply|continue|download|(?:log|sign) ?(?:in|up)"
ARROWS = "[-+−–<>‹›«»←→↑↓❮❯◀▶▲▼]"  # noqa: RUF001 (the arrows themselves)


@dataclass(frozen=True, eq=False)
class Bursts:
    """The runs of quick clicks on one thing. Arrays have shape (bursts,)."""

    clicks: np.ndarray  # the index in the log of every click of every burst
    size: np.ndarray
    first: np.ndarray  # the index in the log of its first click
    last: np.ndarray
    action: np.ndarray
    failed: np.ndarray  # whether an error came among its clicks, or straight after them

    @classmethod
    def of(cls, log: EventLog, lexicon: Lexicon) -> "Bursts":
        at = np.flatnonzero(lexicon.is_type("click").take(log.code))
        action, time = lexicon.action_of.take(log.code.take(at)), log.time.take(at)
        start, stop = true_runs((np.diff(action) == 0) & (np.diff(log.owner.take(at)) == 0) & (np.diff(time) <= SECOND))
        # Equal times come from a coarse clock or from logging twice, and say nothing of haste.
        kept = (stop - start + 1 >= FEWEST_CLICKS) & (time[stop] > time[start])
        start, stop = start[kept], stop[kept]
        first, last = at[start], at[stop]
        clicks = at[ragged(np.column_stack([start, stop + 1]).ravel(), np.arange(len(start)) * 2)[0]]
        after = np.minimum(last + 1, log.offsets[log.owner[last] + 1] - 1)
        errors = np.flatnonzero(lexicon.is_type("error").take(log.code))
        failed = errors.searchsorted(after, "right") > errors.searchsorted(first)
        return cls(clicks, stop - start + 1, first, last, action[start], failed)

    def paged_actions(self, log: EventLog, lexicon: Lexicon) -> np.ndarray:
        """Return the actions that these visitors page through, whatever they are called.

        A broken button draws bursts from many too. But those are hurried, or come with errors.
        """
        pace = (log.time[self.last] - log.time[self.first]) / SECOND / (self.size - 1)
        calm, size = (pace >= UNHURRIED) & ~self.failed, len(lexicon.actions)
        visitors = np.unique(log.owner[self.first[calm]].astype(np.int64) * size + self.action[calm]) % size
        mostly = 2 * np.bincount(self.action, calm, size) > np.bincount(self.action, minlength=size)
        return np.flatnonzero(mostly & (np.bincount(visitors, minlength=size) >= FEWEST_ALIKE))

    def are_paging(self, lexicon: Lexicon, paged: np.ndarray) -> np.ndarray:
        """Return whether each burst is the ordinary use of a carousel, a stepper or the like."""
        distinct, of = np.unique(self.action, return_inverse=True)
        keys, subjects = (lexicon.actions[name].array.take(distinct).tolist() for name in ("key", "subject"))
        made_for_it = np.array(list(map(_is_for_paging, keys, subjects, np.isin(distinct, paged))), bool)
        return made_for_it[of] & ~self.failed & (self.size <= LONGEST_PAGING)

    def rage_clicks(self, lexicon: Lexicon, paged: np.ndarray) -> np.ndarray:
        """Return the indices in the log of the clicks of all other bursts."""
        return self.clicks[np.repeat(~self.are_paging(lexicon, paged), self.size)]


def paged_actions(log: EventLog, lexicon: Lexicon) -> np.ndarray:
    """Learn from a sample which of the lexicon's actions are clicked through calmly, as a carousel's arrow is."""
    return Bursts.of(log, lexicon).paged_actions(log, lexicon)


def rage_clicks(log: EventLog, lexicon: Lexicon, paged: np.ndarray) -> np.ndarray:
    """Return whether each event is a rage click, given the sample's `paged_actions`. Shape: (events,)."""
    raging = np.zeros(len(log.code), bool)
    raging[Bursts.of(log, lexicon).rage_clicks(lexicon, paged)] = True
    return raging


def _is_for_paging(key: str, subject: str, paged: bool) -> bool:
    """Judge an element by the words of its key, which are its selector's and its caption's, and by how it is used."""
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", key).lower()
    repeats, once = (bool(re.search(rf"\b(?:{each})\b", words)) for each in (MADE_TO_REPEAT, MADE_FOR_ONCE))
    return bool(re.fullmatch(ARROWS, subject)) or ((repeats or paged) and not once)
