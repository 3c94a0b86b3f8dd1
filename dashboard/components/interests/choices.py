"""Whose profile a view shows and through which lens, and the controls that choose them."""

from dataclasses import replace

import dash_mantine_components as dmc
from dash import html

from clickscape.dashboard.components.connections.ownership import own, owned
from clickscape.dashboard.components.controls import choice, param
from clickscape.dashboard.demo import add_demo_people
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Analysis
from clickscape.pipeline.analysis.interests import EVERYONE, HISTORY, LIVE, Subject, live_ids
from clickscape.pipeline.interests.live import Person
from clickscape.pipeline.settings import PERIODS, WEIGHTINGS, Lens, day

NOBODY, DATES, SHOWN, SECTIONS = "nobody", "dates", "shown", "sections"


def with_interests(view: View) -> Analysis:
    """The demo's people are simulated on first need, so that they never hold up the first map."""
    if view.dataset.simulated:
        add_demo_people(view.services.workspace)
    return view.analysis.with_interests(*_keys(view))


def live_people(view: View) -> list[Person]:
    """Those whom the view shows. Raises Missing unless this browser owns them all."""
    return [own(view.services, profile) for profile in live_ids(*_keys(view))]


def chosen_subjects(view: View) -> list[Subject]:
    """One, or two whose lifts are over each other. They are summed by section if the view asks, and all have any."""
    live_people(view)
    analysis, lens = with_interests(view), _lens(view)
    subjects = [analysis.interests(key, lens) for key in _keys(view)]
    if view["tree"] == SECTIONS and all(each.of_log for each in subjects):
        subjects = [each.by_section() for each in subjects]
    if len(subjects) == 1:
        return subjects
    pairs = zip(subjects, reversed(subjects), strict=True)
    return [replace(one, profile=one.profile.against(other.profile)) for one, other in pairs]


def controls(view: View, subjects: list[Subject]) -> html.Div:
    options = {EVERYONE: "Everyone"} | {group.key: group.name for group in view.analysis.groups}
    options |= {LIVE + person.id: f"{person.name} (live)" for person in owned(view.services)}
    for kept in view.services.workspace.profiles.histories():
        options[HISTORY + kept.id] = f"{kept.name} (history)"
    whose, beside = (view.params.get(name, "") for name in ("whose", "beside"))  # as sealed, while presenting
    chosen = zip((whose or EVERYONE, beside), subjects, strict=False)
    options = options | {key: subject.name for key, subject in chosen} | options
    dates = [
        dmc.TextInput(
            id=param(name), label=label, value=view[name], inputProps={"type": "date"}, debounce=600, size="xs"
        )
        for name, label in (("from", "From"), ("to", "To"))
        if view["period"] == DATES
    ]
    fields = [
        choice("whose", "Whose profile", options, whose),
        choice("beside", "Side by side with", {NOBODY: "Nobody"} | options, beside),
        None if subjects[0].profile.by_section else choice("weighting", "Weight by", WEIGHTINGS, view["weighting"]),
        choice("period", "Period", PERIODS | {DATES: "Date range"}, view["period"]),
        *dates,
        choice("sensitive", "Sensitive topics", {"hidden": "Hidden", SHOWN: "Shown"}, view["sensitive"]),
    ]
    return html.Div(fields, className="panel lens")


def _keys(view: View) -> list[str]:
    return [view["whose"] or EVERYONE, *([view["beside"]] if view["beside"] not in ("", NOBODY) else [])]


def _lens(view: View) -> Lens:
    lens = Lens(view["weighting"] or "vote", sensitive=view["sensitive"] == SHOWN)
    if view["period"] == DATES:
        return replace(lens, since=day(view["from"]), until=day(view["to"]))
    return replace(lens, period=view["period"] or "long")
