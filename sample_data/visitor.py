"""How an ordinary simulated visitor decides what to do next."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from random import Random
from typing import TypeVar

from clickscape.sample_data.browser import CLICK_PAUSE, DAY, Browser
from clickscape.sample_data.site import Page, Persona, Section, Site

# Visit length is drawn alike for every persona, so that it gives none away.
LENGTH_SPREAD = 0.7  # sigma of the log-normal: the longest visits are about ten times the median
BRIEF_VISITORS = 0.03  # see a page or two and never return
EVENTS_PER_SESSION = 15
MOST_SESSIONS = 25  # each has a day to itself, within the period
ACTIVE_DAYS = 34
ACTIVE_HOURS = (5, 22, 14)  # earliest, latest and commonest start, UTC

# Chances that keep journeys from being exact scripts.
SKIPPED_STEP = 0.1
FOLLOWED_LINK = 0.75  # else the back button or a bookmark, which leave no click
FURNITURE_CLICK = 0.1
ANSWERED_BANNER = 0.6
REMEMBERED_LOGIN = 0.7
PREFERRED_TOPIC = 0.75

Item = TypeVar("Item")


def popular(items: Sequence[Item], random: Random) -> Item:
    """One of the items, the earlier the likelier."""
    return items[int(random.random() ** 1.6 * len(items))]


def draw_length(site: Site, random: Random) -> int:
    """One visitor's number of events."""
    if random.random() < BRIEF_VISITORS:
        return random.randint(1, 5)
    return max(1, round(site.median_events * random.lognormvariate(0, LENGTH_SPREAD)))


class Taste:
    """One person's liking for journeys and topics, drawn around a persona's."""

    def __init__(self, persona: Persona, site: Site, random: Random) -> None:
        weights = [*persona.journeys.items(), *site.common_journeys.items()]
        scale = site.conformity / sum(weight for _, weight in weights)
        self._journeys = [journey for journey, _ in weights]
        self._cumulative = list(accumulate(random.gammavariate(weight * scale, 1) for _, weight in weights))
        self._topics = (*persona.topics, random.choice(persona.topics), random.choice(site.topics))
        self._all_topics = site.topics
        self._random = random

    def journey(self) -> list[str]:
        return self._random.choices(self._journeys, cum_weights=self._cumulative)[0].split()

    def topic(self) -> str:
        return self._random.choice(self._topics if self._random.random() < PREFERRED_TOPIC else self._all_topics)


class Visitor:
    def __init__(self, browser: Browser, persona: Persona) -> None:
        self._browser = browser
        self._site = browser.site
        self._random = browser.random
        self._taste = Taste(persona, browser.site, browser.random)
        self._clicking = persona.clicking * browser.random.uniform(0.75, 1.25)
        self._page: Page | None = None  # None before a session's first
        self._has_login = False

    def browse(self, length: int, start: float) -> Iterator[None]:
        """Make about this many events, in the weeks from `start`. Yields after each step of a journey."""
        random = self._random
        sessions = max(1, min(round(length / EVENTS_PER_SESSION * random.uniform(0.6, 1.3)), MOST_SESSIONS))
        days = sorted(random.sample(range(ACTIVE_DAYS), sessions))
        ends = [*sorted(random.sample(range(1, length), sessions - 1)), length]
        for day, end in zip(days, ends, strict=True):
            if self._browser.recorded < end:
                self._browser.start_session(start + day * DAY + random.triangular(*ACTIVE_HOURS) * 3600)
                yield from self._session(end, length)

    def _session(self, end: int, last: int) -> Iterator[None]:
        """Follow journeys until event `end`. A journey is finished, unless it runs past event `last`."""
        random, site = self._random, self._site
        self._page = None
        self._has_login = random.random() < REMEMBERED_LOGIN
        off_persona = random.random() < site.off_persona
        taste = Taste(random.choice(site.personas), site, random) if off_persona else self._taste
        while self._browser.recorded < end:
            topic = taste.topic()
            for step in taste.journey():
                if self._browser.recorded < last and random.random() >= SKIPPED_STEP:
                    self._take(step, topic)
                    yield

    def _take(self, step: str, topic: str) -> None:
        form = self._site.form.get(step)
        section = self._site.section[form.section if form else step]
        if section.private and not self._has_login:
            self._take("login", topic)
        if not (form and self._page and section is self._browser.section):
            self._open(section, topic)
        if form:
            self._browser.fill(form)
            self._has_login |= step == "login"
            return
        self._click_around()
        while self._random.random() < section.stay:
            self._open(section, topic)
            self._click_around()

    def _open(self, section: Section, topic: str) -> None:
        browser, random = self._browser, self._random
        page = self._next_page(section, topic)
        browser.view(section, page, self._leave_for(section, page) if self._page else 0)
        if browser.recorded == 1 and random.random() < ANSWERED_BANNER:
            browser.use(popular(self._site.cookie_banner, random), browser.hesitation(CLICK_PAUSE))
        self._page = page

    def _next_page(self, section: Section, topic: str) -> Page:
        """A page on the topic if there is one, and seldom the page that is open already."""
        page = popular(section.pages_by_topic.get(topic, section.pages), self._random)
        return self._random.choice(section.pages) if page is self._page else page

    def _leave_for(self, section: Section, page: Page) -> float:
        """Finish with the current page. Returns the seconds until the next one shows."""
        browser = self._browser
        reading = browser.hesitation(browser.section.dwell)
        if self._random.random() >= FOLLOWED_LINK:
            return reading
        if section is browser.section and section.onward:
            browser.click(section.onward, page.title, reading)
        else:
            browser.use(section.link, reading)
        return 0.15 + self._random.random()

    def _click_around(self) -> None:
        browser, random = self._browser, self._random
        previous = None
        while random.random() < self._clicking:
            controls = self._site.furniture if random.random() < FURNITURE_CLICK else browser.section.controls
            control = popular(controls, random)
            if control is not previous:
                browser.use(control, browser.hesitation(CLICK_PAUSE))
            previous = control
