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
VIEWS_PER_SESSION = 6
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
    """One visitor's number of page views."""
    if random.random() < BRIEF_VISITORS:
        return random.randint(1, 3)
    return max(1, round(site.median_views * random.lognormvariate(0, LENGTH_SPREAD)))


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
        self._views = 0
        self._on_site = False
        self._has_login = False

    def browse(self, views: int, start: float) -> Iterator[None]:
        """Make about this many page views, in the weeks from `start`. Yields after each step of a journey."""
        random = self._random
        sessions = max(1, min(round(views / VIEWS_PER_SESSION * random.uniform(0.6, 1.3)), views, MOST_SESSIONS))
        days = sorted(random.sample(range(ACTIVE_DAYS), sessions))
        ends = [*sorted(random.sample(range(1, views), sessions - 1)), views]
        for day, end in zip(days, ends, strict=True):
            if self._views < end:
                self._browser.start_session(start + day * DAY + random.triangular(*ACTIVE_HOURS) * 3600)
                yield from self._session(end, views)

    def _session(self, end: int, last: int) -> Iterator[None]:
        """Follow journeys until view `end`. A journey is finished, unless it runs past view `last`."""
        random, site = self._random, self._site
        self._on_site = False
        self._has_login = random.random() < REMEMBERED_LOGIN
        off_persona = random.random() < site.off_persona
        taste = Taste(random.choice(site.personas), site, random) if off_persona else self._taste
        while self._views < end:
            topic = taste.topic()
            for step in taste.journey():
                if self._views < last and random.random() >= SKIPPED_STEP:
                    self._take(step, topic)
                    yield

    def _take(self, step: str, topic: str) -> None:
        form = self._site.form.get(step)
        section = self._site.section[form.section if form else step]
        if section.private and not self._has_login:
            self._take("login", topic)
        if not (form and self._on_site and section is self._browser.section):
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
        on_topic = section.pages_by_topic.get(topic)
        page = popular(on_topic, random) if on_topic else self._any_page(section)
        browser.view(section, page, self._leave_for(section, page) if self._on_site else 0)
        if not self._views and random.random() < ANSWERED_BANNER:
            browser.use(popular(self._site.cookie_banner, random), browser.hesitation(CLICK_PAUSE))
        self._on_site = True
        self._views += 1

    def _any_page(self, section: Section) -> Page:
        return self._random.choice(section.pages) if section.pages_by_topic else popular(section.pages, self._random)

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
