"""One simulated visitor's browser: what they can do in it, and the events that it records."""

import zlib
from dataclasses import dataclass, field
from functools import cache
from random import Random
from uuid import UUID

from clickscape.sample_data.site import Control, Field, Form, Page, Section, Site

DAY = 86_400
DEPLOYMENT = 14 * DAY  # a fortnightly release renames the generated classes
LONGEST_PAUSE = 840  # seconds: under the 15 idle minutes that would end the session
CLICK_PAUSE = 3.0  # median seconds
TYPING_PAUSE = 4.0  # median seconds

# Chances of everyday mishaps, so that one alone does not mark a visitor as odd.
DOUBLE_CLICK = 0.025
ERROR = 0.15  # of a control that has one
SHUFFLED_FORM = 0.12
ABANDONED_FORM = 0.12
REJECTED_FORM = 0.12

# Chances of the noise that makes one page many URLs.
TRACKED_LANDING = 0.3
CAPITALISED_PATH = 0.01
TRACKING = (
    "utm_source=newsletter&utm_medium=email&utm_campaign=weekly",
    "utm_source=search&utm_medium=cpc&gclid={click}",
    "utm_source=social&utm_medium=post",
    "fbclid={click}",
)
OWN_RECORDS = 4  # a visitor comes back to the same few dashboards or orders

Event = tuple[int, float, str, str | None, str | None, str | None]  # view, time, type, name, selector, value


@dataclass
class Recording:
    """Events, and what they share with the rest of their page view and session. Times are in seconds."""

    sessions: list[str] = field(default_factory=list)  # visitor
    views: list[tuple[int, float, str, str]] = field(default_factory=list)  # session, time, URL, title
    events: list[Event] = field(default_factory=list)


@cache
def deployed(selector: str, deployment: int) -> str:
    """The full selector, with its generated class names as they are in one deployment."""
    parts = [
        part.format(generated=_class_suffix(f"{part}{deployment}")) if "{" in part else part
        for part in selector.split(" ")
    ]
    return " ".join(["HTML BODY", *parts])


def _class_suffix(source: str) -> str:
    random = Random(source)
    alphabet = "abcdefghijklmnopqrstuvwxyz0123456789"
    if "css-" in source:  # Emotion writes base 36; the other tools mix cases
        return "1" + "".join(random.choices(alphabet, k=6))
    return "".join(random.choices(alphabet + alphabet[:26].upper(), k=5 if "__" in source else 6))


class Browser:
    """Each `pause` is the exact seconds since the previous event."""

    def __init__(self, visitor: str, site: Site, recording: Recording, random: Random, pace: float) -> None:
        self.visitor = visitor
        self.site = site
        self.random = random
        self.section = site.sections[0]
        self.clock = 0.0
        self.logged_in = False
        self.converted = False
        self._recording = recording
        self._pace = pace
        self._language = random.choices(list(site.languages), list(site.languages.values()))[0]
        self._captions = site.translations.get(self._language, {})
        self._number = zlib.crc32(visitor.encode()) % 90_000 + 10_000
        self._ids: list[dict[str, object]] = []
        self._view = 0
        self._deployment = 0
        self._landing = True
        self._first_event = len(recording.events)

    @property
    def recorded(self) -> int:
        """This visitor's number of events so far."""
        return len(self._recording.events) - self._first_event

    def hesitation(self, median: float) -> float:
        """Seconds of a human pause at this visitor's pace: log-logistic, so a few are very long."""
        chance = self.random.random()
        return min(median * self._pace * (chance / (1 - chance)) ** 0.5 + 0.3, LONGEST_PAUSE)

    def start_session(self, time: float) -> None:
        self._recording.sessions.append(self.visitor)
        self.clock = time
        self._deployment = int(time // DEPLOYMENT)
        self._landing = True

    def view(self, section: Section, page: Page, pause: float) -> None:
        recording = self._recording
        url = self._address(section, page)
        self.section = section
        self.logged_in |= section.private
        self._landing = False
        self._view = len(recording.views)
        self.clock += pause
        recording.views.append((len(recording.sessions) - 1, self.clock, url, f"{page.title} | {self.site.title}"))
        recording.events.append((self._view, self.clock, "url", None, None, url))

    def click(self, selector: str, caption: str | None, pause: float) -> None:
        self.clock += pause
        value = caption and self._captions.get(caption, caption)
        self._recording.events.append(
            (self._view, self.clock, "click", None, deployed(selector, self._deployment), value)
        )

    def type_into(self, target: Field, pause: float) -> None:
        self.clock += pause
        text = self.random.choice(target.texts).format(number=self._number)
        self._recording.events.append(
            (self._view, self.clock, "text", None, deployed(target.selector, self._deployment), text)
        )

    def throw(self, message: str, pause: float) -> None:
        self.clock += pause
        self._recording.events.append((self._view, self.clock, "error", None, None, message))

    def send(self, name: str) -> None:
        self.clock += self.random.uniform(0.05, 0.6)
        self.converted |= name == self.site.goal
        self._recording.events.append((self._view, self.clock, "custom", name, None, None))

    def use(self, control: Control, pause: float) -> None:
        """Click a control, with all that follows from it."""
        if self._press(control, pause) and control.event:
            self.send(control.event)

    def fill(self, form: Form) -> None:
        """Fill in a form as people do: not always in order, at the first try, or to the end."""
        random = self.random
        fields = list(form.fields)
        if random.random() < SHUFFLED_FORM:
            random.shuffle(fields)
        abandons = random.random() < ABANDONED_FORM
        for target in fields[: random.randint(1, len(fields))] if abandons else fields:
            self.enter(target)
        if abandons:
            return
        while not self._press(form.submit, self.hesitation(CLICK_PAUSE)) or random.random() < REJECTED_FORM:
            self.enter(random.choice(fields))
        self.send(form.submit.event)

    def enter(self, target: Field) -> None:
        self.click(target.selector, None, self.hesitation(CLICK_PAUSE / 2))
        self.type_into(target, self.hesitation(TYPING_PAUSE))

    def _press(self, control: Control, pause: float) -> bool:
        """Click, and tell whether it worked."""
        random = self.random
        self.click(control.selector, control.caption, pause)
        if random.random() < DOUBLE_CLICK:
            self.click(control.selector, control.caption, random.uniform(0.1, 0.4))
        if control.error and random.random() < ERROR:
            self.throw(control.error, random.uniform(0.02, 0.3))
            return False
        return True

    def _address(self, section: Section, page: Page) -> str:
        random = self.random
        path = page.path.format_map(self._own_ids()) if "{" in page.path else page.path
        if random.random() < CAPITALISED_PATH:
            path = "/" + path[1:2].upper() + path[2:]
        query = section.queries[int(random.random() * len(section.queries))]
        if self._landing and random.random() < TRACKED_LANDING:
            tracking = random.choice(TRACKING).format(click=f"{random.getrandbits(80):020x}")
            query = f"{query}&{tracking}" if query else tracking
        root = self.site.private_origin if section.private else self.site.origin + self._language
        return f"{root}{path}{'&' if '?' in path else '?'}{query}" if query else root + path

    def _own_ids(self) -> dict[str, object]:
        index = int(self.random.random() * OWN_RECORDS)
        if index < len(self._ids):
            return self._ids[index]
        bits = self.random.getrandbits(128)
        ids = {"number": 1000 + bits % 899_000, "uuid": str(UUID(int=bits, version=4)), "hash": f"{bits % 2**64:016x}"}
        self._ids.append(ids)
        return ids
