"""All rules' findings, ranked."""

from dataclasses import replace

import numpy as np

from clickscape.pipeline.behaviour.findings.changes import changes
from clickscape.pipeline.behaviour.findings.errors import errors
from clickscape.pipeline.behaviour.findings.evidence import Found, Site
from clickscape.pipeline.behaviour.findings.groups import lagging_groups, scripted_traffic
from clickscape.pipeline.behaviour.findings.obstacles import dead_ends, loops, rage, walls
from clickscape.pipeline.behaviour.findings.walks import Walks
from clickscape.pipeline.behaviour.goals.stages import conversions, indexed_log, people, present, successes
from clickscape.pipeline.behaviour.health.stages import by_day
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.sequences.filtering import events_of_interest
from clickscape.pipeline.behaviour.stages import FILTERS, fleets, templates
from clickscape.pipeline.engine.stage import stage

SAME_VISITORS = 0.7  # of a finding's visitors are in a weightier one of its kind, for it to be the same told twice
MOST_OF_A_KIND = 3


@stage(indexed_log, people, present, conversions, successes, fleets, by_day, templates, step="Looking for what to fix")
def findings(run: LogRun) -> tuple[Found, ...]:
    """The weightiest first. The evidence is of all events, but a page that the URL filters remove is no subject."""
    site = Site(run[indexed_log], run[people], run[conversions], run[successes])
    walks, calendar = Walks.of(site, run.executor), run[by_day][0]
    found = [
        *(each for rule in (errors, walls, dead_ends, loops, rage) for each in rule(site, walks)),
        *lagging_groups(site),
        *scripted_traffic(site, run[fleets].of, run[present]),
        *changes(site, calendar["day"][calendar["state"] == ""].to_numpy(), run.executor),
    ]
    kept: list[Found] = []
    wanted = _wanted(run)
    for each in sorted(found, key=lambda each: -each.weight):
        alike = [other for other in kept if other.kind == each.kind]
        if wanted[each.event] and len(alike) < MOST_OF_A_KIND and not any(_repeats(each, other) for other in alike):
            kept.append(replace(each, weight=float(each.weight), event=int(each.event)))
    return tuple(kept)


def _wanted(run: LogRun) -> np.ndarray:
    """Whether the URL filters keep each of the index's events, and a last True for a finding that is about none."""
    index = run[indexed_log].index
    wanted = np.ones(len(index.events) + 1, bool)
    if any(getattr(run.settings, name) for name in FILTERS):
        log = events_of_interest(run[templates].applied(run.log.batches[0].load()), run.settings, run[templates])
        wanted[:-1] = np.isin(index.events.index, index.event_of[0][log.code])
    return wanted


def _repeats(found: Found, other: Found) -> bool:
    return found.about == other.about or np.isin(found.members, other.members).mean() >= SAME_VISITORS
