"""Odd stretches to plant in a simulated visit. To add a kind, write a function and list it in `ODDITIES`.

Each takes the browser, open at some page, and an intensity from 0 (barely odd) to 1 (blatant).
"""

from collections.abc import Callable
from dataclasses import replace

from clickscape.sample_data.browser import CLICK_PAUSE, Browser
from clickscape.sample_data.site import Section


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


def _between(least: int, most: int, intensity: float) -> int:
    """Geometric, so that mild cases are the commoner."""
    return round(least * (most / least) ** intensity)


def _go_to(browser: Browser, section: Section) -> None:
    browser.view(section, section.pages[0], browser.hesitation(browser.section.dwell))


ODDITIES: dict[str, Callable[[Browser, float], None]] = {
    "rage clicks": rage_clicks,
    "stuck on a form": stuck_on_form,
    "error loop": error_loop,
    "scraper": scraper,
    "password guessing": password_guessing,
}
