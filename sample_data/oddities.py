"""Odd stretches to plant in a simulated visit. To add a kind, write a function and list it in `ODDITIES`.

Each takes the browser, open at some page, and an intensity from 0 (barely odd) to 1 (blatant).
"""

from collections.abc import Callable
from dataclasses import replace
from uuid import UUID

from clickscape.sample_data.browser import CLICK_PAUSE, Browser
from clickscape.sample_data.site import Section

DOWNLOADS = ("Export CSV", "Receipt")  # captions of the controls that save a record


def rage_clicks(browser: Browser, intensity: float) -> None:
    """Bursts of clicks on something that does not respond."""
    random = browser.random
    control = random.choice(browser.section.controls)
    for _ in range(_between(1, 4, intensity)):
        browser.click(control.selector, control.caption, browser.hesitation(CLICK_PAUSE))
        for _ in range(random.randint(6, 12)):
            browser.click(control.selector, control.caption, random.uniform(0.12, 0.45))


def stuck_on_form(browser: Browser, intensity: float) -> None:
    """Corrects a form and submits it again and again, at a human pace, and it is never accepted."""
    form = browser.random.choice([form for form in browser.site.forms if len(form.fields) > 2])
    _go_to(browser, browser.site.section[form.section])
    for field in form.fields:
        browser.enter(field)
    for _ in range(_between(6, 20, intensity)):
        browser.click(form.submit.selector, form.submit.caption, browser.hesitation(CLICK_PAUSE))
        browser.enter(browser.random.choice(form.fields))


def error_loop(browser: Browser, intensity: float) -> None:
    """One click sets off the same error over and over; trying again does not help."""
    random = browser.random
    faulty = [(section, control) for section in browser.site.sections for control in section.controls if control.error]
    section, control = random.choice(faulty)
    _go_to(browser, section)
    for repeat in range(_between(10, 60, intensity)):
        if repeat == 0 or random.random() < 0.15:
            browser.click(control.selector, control.caption, browser.hesitation(CLICK_PAUSE))
        browser.throw(control.error, random.uniform(0.05, 1.5))


def scraper(browser: Browser, intensity: float) -> None:
    """Walks the public pages in order, at a steady beat and without a click."""
    random = browser.random
    pages = [(section, page) for section in browser.site.sections if not section.private for page in section.pages]
    first = random.randrange(len(pages))
    beat = random.uniform(0.3, 2.5)
    for index in range(first, first + _between(20, 150, intensity)):
        browser.view(*pages[index % len(pages)], beat * random.uniform(0.9, 1.1))


def password_guessing(browser: Browser, intensity: float) -> None:
    """Tries one password after another, faster than anyone types."""
    random = browser.random
    form = browser.site.form["login"]
    account, password = form.fields
    _go_to(browser, browser.site.section[form.section])
    browser.enter(account)
    beat = random.uniform(0.3, 1.5)
    for _ in range(_between(8, 50, intensity)):
        guess = replace(password, texts=(f"guess-{random.getrandbits(24):06x}",))
        browser.type_into(guess, beat * random.uniform(0.7, 1.3))
        browser.click(form.submit.selector, form.submit.caption, beat * random.uniform(0.2, 0.5))


def id_enumeration(browser: Browser, intensity: float) -> None:
    """Edits the number in the address by hand, counting upwards, to see other people's records."""
    random = browser.random
    section, page = random.choice(
        [
            (section, page)
            for section in browser.site.sections
            for page in section.pages
            if section.private and "{number}" in page.path
        ]
    )
    number = random.randint(1000, 899_000)
    for _ in range(_between(12, 80, intensity)):
        number += random.choice((1, 1, 1, 2, 10))
        browser.view(section, replace(page, path=page.path.format(number=number)), browser.hesitation(CLICK_PAUSE))


def monitoring_script(browser: Browser, intensity: float) -> None:
    """Every few minutes, follows the same links from the front page to check that the site is up."""
    random = browser.random
    front, *others = (section for section in browser.site.sections if not section.private)
    route = random.sample(others, random.randint(1, 2))
    period, due = random.choice((60, 120, 300)), browser.clock
    for _ in range(_between(6, 30, intensity)):
        due += period
        browser.view(front, front.pages[0], due - browser.clock + random.uniform(0, 2))
        for section in route:
            browser.click(section.link.selector, section.link.caption, random.uniform(0.5, 2))
            browser.view(section, section.pages[0], random.uniform(0.15, 1.15))


def mass_export(browser: Browser, intensity: float) -> None:
    """Opens one record after another and downloads each, at a human pace but without reading any."""
    random = browser.random
    section, download = next(
        (section, control)
        for section in browser.site.sections
        for control in section.controls
        if control.caption in DOWNLOADS
    )
    record, listing = section.pages
    _go_to(browser, section)
    for _ in range(_between(8, 40, intensity)):
        path = record.path.format(
            number=random.randint(1000, 899_000), uuid=UUID(int=random.getrandbits(128), version=4)
        )
        browser.view(section, listing, browser.hesitation(CLICK_PAUSE))
        browser.click(section.onward, record.title, browser.hesitation(CLICK_PAUSE))
        browser.view(section, replace(record, path=path), random.uniform(0.15, 1.15))
        browser.use(download, browser.hesitation(CLICK_PAUSE))


def lost_visitor(browser: Browser, intensity: float) -> None:
    """Cannot find something: tries link after link, glances at the page, and often goes back to start over."""
    random = browser.random
    front, *others = (section for section in browser.site.sections if not section.private)
    for _ in range(_between(10, 35, intensity)):
        section = random.choice([section for section in others if section is not browser.section])
        browser.use(section.link, browser.hesitation(CLICK_PAUSE))
        browser.view(section, random.choice(section.pages), random.uniform(0.15, 1.15))
        if random.random() < 0.4:
            browser.view(front, front.pages[0], browser.hesitation(CLICK_PAUSE))


def _between(least: int, most: int, intensity: float) -> int:
    """Geometric, so that mild cases are the commoner."""
    return round(least * (most / least) ** intensity)


def _go_to(browser: Browser, section: Section) -> None:
    browser.view(section, section.pages[0], browser.hesitation(browser.section.dwell))


# Written without sight of the outlier score, after it was designed: its held-out test.
LATER_ODDITIES: dict[str, Callable[[Browser, float], None]] = {
    "id enumeration": id_enumeration,
    "monitoring script": monitoring_script,
    "mass export": mass_export,
    "lost visitor": lost_visitor,
}
ODDITIES: dict[str, Callable[[Browser, float], None]] = {
    "rage clicks": rage_clicks,
    "stuck on a form": stuck_on_form,
    "error loop": error_loop,
    "scraper": scraper,
    "password guessing": password_guessing,
    **LATER_ODDITIES,
}
