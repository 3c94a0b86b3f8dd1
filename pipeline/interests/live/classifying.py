"""The thread that turns queued visits into classified ones."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import pandas as pd

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.classifier.classify import UNCLASSIFIED
from clickscape.pipeline.interests.live.database import Missing
from clickscape.pipeline.interests.live.fetches import Fetch, Fetches
from clickscape.pipeline.interests.live.people import Person
from clickscape.pipeline.interests.live.store import Live
from clickscape.pipeline.interests.live.teaching import teach
from clickscape.pipeline.interests.profiles.browsing import classified

BATCH = 1000
IDLE_SECONDS = 1.0  # between looks for what another process, or a correction elsewhere, has changed
GATHER_SECONDS = 0.1  # a batch costs about the same for one visit as for a hundred
SCRUB_SECONDS = 1.0
RETRY_SECONDS = 5.0
STOP_SECONDS = 3.0  # whatever is cut short stays in the queue


@contextmanager
def classifying_in_background(live: Live, fetch: Fetch | None = None) -> Iterator[None]:
    """Classifies in the background while it is open. With `fetch`, a visit that has only a URL is fetched first."""
    stop = threading.Event()
    thread = threading.Thread(target=Classifying(live, fetch).run, args=(stop,), name="classifier", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        live.database.stirred.set()
        thread.join(STOP_SECONDS)


class Classifying:
    def __init__(self, live: Live, fetch: Fetch | None = None) -> None:
        self._live = live
        self._fetches = Fetches(fetch, live.database.stirred) if fetch else None
        self._taught: dict[str, object] = {}  # the state in which each profile had nothing left to learn
        self._warm = False
        self._unscrubbed, self._scrubbed = True, 0.0  # a server that was killed may have left excerpts in the log

    def run(self, stop: threading.Event) -> None:
        stirred = self._live.database.stirred
        while not stop.is_set():
            stirred.clear()
            try:
                if not self.step():
                    stop.wait(GATHER_SECONDS)
                    stirred.wait(IDLE_SECONDS)
            except Exception as error:
                expected = isinstance(error, InputError)
                logging.error("Visits stay queued for now. %s", error if expected else "", exc_info=not expected)
                stop.wait(RETRY_SECONDS)

    def step(self) -> bool:
        """One batch of each kind of work. Returns whether more is waiting."""
        people, visits = self._live.people.all(), self._live.visits
        if people and not self._warm:
            self._live.ontology.classifier().classify(pd.DataFrame({"url": ["https://example.org/science"]}))
            self._warm = True
        told, bare = visits.waiting(False, BATCH), visits.waiting(True, BATCH)
        batch = pd.concat([told, self._fetches.ready(bare) if self._fetches else bare], ignore_index=True)
        if len(batch):
            self._live.ontology.classifier()  # an ontology that cannot be opened is no visit's fault
            visits.settle(self._classified(batch))
            self._unscrubbed = True
        if self._unscrubbed and time.monotonic() >= self._scrubbed + SCRUB_SECONDS:
            self._unscrubbed, self._scrubbed = not self._live.database.scrub(), time.monotonic()
        return self._teach(self._live.people.all() if people else []) or len(batch) >= BATCH

    def _classified(self, batch: pd.DataFrame) -> pd.DataFrame:
        """A batch that fails is halved until the visit at fault is alone, and that one counts as unclassified."""
        batch = batch.reset_index(drop=True)
        known = batch[["number", "profile", "url", "title"]]
        try:
            return classified(known, batch, self._live.ontology, ())
        except Exception as error:
            if half := len(batch) // 2:
                return pd.concat([self._classified(batch[:half]), self._classified(batch[half:])])
            logging.warning("A visit could not be classified (%s).", type(error).__name__)  # its text is not for logs
            return known.assign(category=UNCLASSIFIED, score=0.0, terms="", sensitive=False, harmless=False)

    def _teach(self, people: list[Person]) -> bool:
        common, more = self._live.edits.common.corrections() if people else (), False
        for person in people:
            if self._taught.get(person.id) != (state := (person.revision, common)):
                with suppress(Missing):
                    if teach(self._live, person.id):
                        more = True
                    else:
                        self._taught[person.id] = state
        return more
