"""Where people get stuck: dead ends, walls, loops and rage clicks."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.embeddings.styles import PROSE
from clickscape.pipeline.behaviour.explanations.contrast import z_scores
from clickscape.pipeline.behaviour.findings.evidence import (
    FEWEST_VISITORS,
    Found,
    Site,
    against_the_rest,
    by_subject,
    members_of,
    needed_z,
)
from clickscape.pipeline.behaviour.findings.walks import NONE, ROUND_TRIPS, Walks
from clickscape.pipeline.wording import counted, percent

# By a page's address or name. A gate asks for something before it lets people on, and an ending is meant to be last.
GATE = re.compile(
    r"(?<![a-z])((log|sign).?(in|up|on)|regist(er|ration)|captcha|verif(y|ication)|paywall|consent|auth(enticate)?"
    r"|anmeld(en|ung)|connexion|inloggen|iniciar)(?![a-z])"
)
ENDING = re.compile(r"(log|sign).?(out|off)|thank|success|confirm|complete|unsubscribe|\bdone\b|\bsent\b|danke|merci")
TIMES_USUAL = 2  # a rate must be this many times that of the rest of the site
DEAD_END, GIVING_UP, LOOPING, RAGING = 0.6, 0.35, 0.1, 0.1  # and at least this, as shares of those who get there
ONE_WAY = 0.8  # of those who get past a gate go on to one section
ON_THE_WAY = 0.4  # of those who come to a step's successor pass a page, for it to stand between the two
GATE_LOSS, PAGE_LOSS = 0.2, 0.55  # of those who meet it; a form on the way is expected to lose some
AIMLESS = 0.5  # a page is on the way if those who go elsewhere instead get on at most this often, relative to it


def dead_ends(site: Site, walks: Walks) -> Iterator[Found]:
    """Of those who come from another page: to land on a page and leave is often to have found the answer."""
    trials = walks.views[walks.views["before"] != NONE]
    turned_back = trials["after"] == trials["before"]
    trials = trials.assign(stuck=trials["left"] & ~trials["acted"], gave_up=trials["left"] | turned_back)
    for hit, least, gates in (("stuck", DEAD_END, False), ("gave_up", GIVING_UP, True)):
        tests = against_the_rest(*by_subject(trials, hit))
        for event, test in tests[_notable(site, tests, least)].iterrows():
            if site.log.events["type"][event] != "url" or ENDING.search(_words(site, event)):
                continue
            is_article = re.search(PROSE, site.log.events["key"][event])  # which people leave once they have read it
            if _is_gate(site, walks, event) != gates or is_article:
                continue
            name, rate = site.name(event), percent(test["rate"])
            title = f"{rate} give up at {name}" if gates else f"{name} is a dead end for {rate} of those who get there"
            deed = "left or turned back" if gates else "left without going on"
            evidence = (
                f"{test['hits']:,} of the {test['tried']:,} who came to it from another page {deed}. "
                f"On other pages {percent(test['usual'])} do."
            )
            kind, key = "wall" if gates else "dead end", site.log.events["key"][event]
            yield Found(kind, key, title, evidence, members_of(trials[trials[hit]], event), test["excess"], event)


def walls(site: Site, walks: Walks) -> Iterator[Found]:
    """A page that stands between two steps of the funnel, and that many never get past.

    A gate that everyone must pass is itself found as a step, and then stands between its neighbours.
    """
    depth, reached, steps = site.conversions.depth, site.conversions.reached, site.step_events
    tests = len(walks.exits[["step", "subject"]].drop_duplicates())
    for step, exits in walks.exits.groupby("step"):
        moved, counts = exits["visitor"].unique(), exits["subject"].value_counts()
        for event in counts.index[counts >= site.fewest]:
            is_gate, is_next = _is_gate(site, walks, event), event == steps[step + 1]
            target = step + 1 + is_next
            if target == len(steps) or (event in steps and not (is_gate and is_next)):
                continue
            met = np.sort(exits["visitor"][exits["subject"] == event].to_numpy())
            others, through = np.setdiff1d(moved, met), depth[met] > target
            lost, passed = met[~through & ~reached[met]], (depth[others] > target).sum()
            on_the_way = through.sum() >= ON_THE_WAY * (site.people & (depth > target)).sum()
            heading_on = passed * len(met) <= AIMLESS * through.sum() * len(others)
            sure = z_scores(through.sum(), len(met), passed, len(others)) >= needed_z(tests) or not len(others)
            if (
                on_the_way
                and heading_on
                and sure
                and len(lost) >= max(site.fewest, (GATE_LOSS if is_gate else PAGE_LOSS) * len(met))
            ):
                source, wall, beyond = site.step_name(step), site.name(event), site.step_name(target)
                share = through.sum() / (site.people & (depth > target)).sum()
                yield Found(
                    "wall",
                    site.log.events["key"][event],
                    f"{percent(len(lost) / len(met))} of those who go from {source} to {wall} never get to {beyond}",
                    f"{len(met):,} went there, and {len(lost):,} got no further in any session. "
                    f"It is on the way: {percent(share)} of those who did get to {beyond} passed it.",
                    lost,
                    len(lost) * site.worth(target),
                    event,
                )


def loops(site: Site, walks: Walks) -> Iterator[Found]:
    tests = against_the_rest(walks.moves["tried"], walks.moves["looped"])
    for subject, test in tests[_notable(site, tests, LOOPING)].iterrows():
        one, other = divmod(subject, len(site.log.events))
        yield Found(
            "loop",
            " ".join(sorted(site.log.events["key"][[one, other]])),
            f"{counted(test['hits'], 'visitor')} go round between {site.name(one)} and {site.name(other)}",
            f"{percent(test['rate'])} who move between the two go there and back {ROUND_TRIPS} times in a row. "
            f"Between other pages {percent(test['usual'])} do.",
            members_of(walks.loops, subject),
            test["excess"],
            one,
        )


def rage(site: Site, walks: Walks) -> Iterator[Found]:
    clicks = walks.deeds[site.log.events["type"] == "click"]
    tests = against_the_rest(clicks["tried"], clicks["raged"])
    for event, test in tests[_notable(site, tests, RAGING)].iterrows():
        yield Found(
            "rage clicks",
            site.log.events["key"][event],
            f"{counted(test['hits'], 'visitor')} rage-click {site.name(event)}",
            f"{percent(test['rate'])} of those who click it do so three times or more in quick succession. "
            f"On other elements {percent(test['usual'])} do.",
            members_of(walks.rages, event),
            test["excess"],
            event,
        )


def _notable(site: Site, tests: pd.DataFrame, least: float) -> pd.Series:
    return (
        tests["sure"]
        & (tests["hits"] >= site.fewest)
        & (tests["rate"] >= np.maximum(least, TIMES_USUAL * tests["usual"]))
    )


def _is_gate(site: Site, walks: Walks, event: int) -> bool:
    """By its name, or as people only pass through: they do nothing there, and those who go on go to one section.

    The pages of a form are passed through too, but in a log with few clicks nothing tells them from a gate.
    """
    if GATE.search(_words(site, event)):
        return True
    own = walks.views[walks.views["subject"] == event]
    onward = site.log.events["key"][own["after"][(own["after"] != NONE) & (own["after"] != own["before"])]]
    if len(onward) < FEWEST_VISITORS or walks.views["acted"].mean() < 1 - ONE_WAY or own["acted"].mean() > 1 - ONE_WAY:
        return False
    return bool(onward.str.extract(r"(/[^/?]*)", expand=False).value_counts().max() >= ONE_WAY * len(onward))


def _words(site: Site, event: int) -> str:
    """A page's path and name."""
    return f"{site.log.events['key'][event].partition('/')[2]} {site.log.events['subject'][event]}".lower()
