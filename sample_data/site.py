"""The terms in which a simulated site and its visitors are described.

A selector is written from below BODY. In it, `{generated}` is the part of a class name that a build tool makes up,
and that changes with each deployment. In a URL, `{number}`, `{uuid}` and `{hash}` are ids.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    topic: str = ""


@dataclass(frozen=True)
class Control:
    """Something to click."""

    caption: str
    selector: str
    event: str = ""  # the custom event that a click sends
    error: str = ""  # the JavaScript error that a click sometimes raises


@dataclass(frozen=True)
class Field:
    selector: str
    texts: tuple[str, ...]  # what is typed into it; `{number}` is the visitor's own


@dataclass(frozen=True)
class Form:
    name: str
    section: str
    fields: tuple[Field, ...]
    submit: Control  # its event is sent only when the form is accepted


@dataclass(frozen=True)
class Section:
    """Pages that share a layout."""

    name: str
    link: Control  # leads here from elsewhere
    pages: tuple[Page, ...]  # the most visited first
    controls: tuple[Control, ...]  # the most clicked first
    onward: str = ""  # selector of the links between its pages
    stay: float = 0.0  # chance of going on to another of its pages
    dwell: float = 8.0  # median seconds on a page before leaving it
    queries: tuple[str, ...] = ("",)
    private: bool = False  # needs a login

    @cached_property
    def pages_by_topic(self) -> dict[str, list[Page]]:
        topics = dict.fromkeys(page.topic for page in self.pages if page.topic)
        return {topic: [page for page in self.pages if page.topic == topic] for topic in topics}


@dataclass(frozen=True)
class Persona:
    name: str
    share: float  # relative to the other personas'
    journeys: Mapping[str, float]  # weight of each: names of sections to view and forms to fill, in order
    topics: tuple[str, ...]
    pace: float = 1.0  # multiplies pauses
    clicking: float = 0.4  # chance of one more click on a page


@dataclass(frozen=True)
class Site:
    title: str
    origin: str
    private_origin: str  # of the sections that need a login
    sections: tuple[Section, ...]
    forms: tuple[Form, ...]  # one of them is named "login"
    furniture: tuple[Control, ...]  # on every page
    cookie_banner: tuple[Control, ...]
    languages: Mapping[str, float]  # weight of each URL prefix
    translations: Mapping[str, Mapping[str, str]]  # of captions, by URL prefix
    goal: str  # the custom event that counts as converting
    personas: tuple[Persona, ...]
    common_journeys: Mapping[str, float]  # added to every persona's
    median_events: float  # of one visitor
    off_persona: float  # share of sessions spent as some other persona would
    conformity: float  # the higher, the nearer a visitor's taste is to their persona's

    @cached_property
    def section(self) -> dict[str, Section]:
        return {section.name: section for section in self.sections}

    @cached_property
    def form(self) -> dict[str, Form]:
        return {form.name: form for form in self.forms}

    @cached_property
    def topics(self) -> list[str]:
        return sorted({topic for section in self.sections for topic in section.pages_by_topic})


def slug(title: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")


def articles(folder: str, titles: Mapping[str, tuple[str, ...]]) -> tuple[Page, ...]:
    """A page in the folder for each title of each topic."""
    return tuple(Page(f"{folder}/{slug(title)}", title, topic) for topic in titles for title in titles[topic])
