"""The stages of goals and funnels. They are of all events within the dates, whatever the other filters."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.goals.conversions import Conversions
from clickscape.pipeline.behaviour.goals.proposal import obvious_goals, proposed_goal
from clickscape.pipeline.behaviour.goals.steps import found_steps
from clickscape.pipeline.behaviour.indexing import EventIndex, IndexedLog, NoSuchEvent
from clickscape.pipeline.behaviour.inputs import NO_GOAL, LogRun, goals, ignored_events, renamed_events
from clickscape.pipeline.behaviour.lexicon.edits import are_ignored, names_given
from clickscape.pipeline.behaviour.sequences.filtering import between_dates
from clickscape.pipeline.behaviour.stages import event_filter, robots, sample, templates, whole_lexicon
from clickscape.pipeline.engine.stage import stage
from clickscape.pipeline.ingest.log.events import EventLog


@stage(templates, whole_lexicon, step="Numbering all events")
def event_index(run: LogRun) -> EventIndex:
    return EventIndex.total(run.each_batch(partial(EventIndex.of_batch, run[templates], run[whole_lexicon])))


@stage(event_index, whole_lexicon, event_filter, renamed_events, settings="since until session_minutes")
def indexed_log(run: LogRun) -> IndexedLog:
    """Its events are the rows that the Data page lists."""
    index, settings = run[event_index], run.settings
    edited = with_edits(run, index.events)
    row_of, listed = edited.set_index("key")["row"], edited.drop_duplicates("row", ignore_index=True)
    return IndexedLog(
        run.log,
        index.pooled(row_of.to_numpy()),
        run[whole_lexicon],
        row_of,
        listed["name"].mask(listed["name"] == ""),
        ~listed["ignored"].to_numpy(),
        settings.since,
        settings.until,
        settings.session_minutes,
    )


def with_edits(run: LogRun, events: pd.DataFrame) -> pd.DataFrame:
    """Add name (the user's, or empty), ignored and row to some events, which have a key and a text.

    Those that read alike and have the same edits share a row. They are listed, edited and counted as one.
    It reads `whole_lexicon`, `event_filter` and `renamed_events`.
    """
    whole, by_default = run[whole_lexicon], run[event_filter].ignores_by_default(events["key"])
    events = events.assign(
        name=names_given(whole, events, run[renamed_events]).fillna(""),
        ignored=by_default | are_ignored(whole, events, run[ignored_events]) if run[ignored_events] else by_default,
    )
    return events.assign(row=events.groupby(["text", "name", "ignored"], sort=False).ngroup())


@stage(settings="since until", step="Counting visitors")
def present(run: LogRun) -> np.ndarray:
    """Whether each visitor came within the dates."""
    since, until = run.settings.since, run.settings.until
    if not since and not until:
        return np.ones(len(run.log.visitors), bool)
    return np.concatenate(run.each_batch(partial(_came, since, until)))


@stage(present, robots)
def people(run: LogRun) -> np.ndarray:
    """Whether each visitor counts in the rates: all who are `present`, however briefly, but for robots."""
    return run[present] & ~run[robots]


@stage(indexed_log, robots, goals, step="Following the funnel")
def conversions(run: LogRun) -> Conversions:
    """The goal is the chosen one, or else the most obvious. Its steps are the user's, or else found.

    Both are found on the whole log, so that periods can be compared.
    """
    log, chosen = run[indexed_log], run[goals].chosen
    whole, counted = replace(log, since="", until=""), ~run[robots]
    try:
        goal = "" if chosen == NO_GOAL else log.key(chosen) if chosen else proposed_goal(whole, counted)
    except NoSuchEvent as error:
        return Conversions(problem=str(error))
    if not goal:
        return Conversions()
    edited = dict(run[goals].funnels).get(goal)
    steps = found_steps(whole, goal, counted) if edited is None else _known(log, edited)
    return Conversions.of(log, (*steps, goal), not chosen, edited is not None)


@stage(indexed_log, conversions)
def successes(run: LogRun) -> np.ndarray:
    """Whether each of the index's events is the goal, or an obvious one."""
    log = run[indexed_log]
    return log.matching_any([*run[conversions].steps[-1:], *obvious_goals(log)])


@stage(sample, indexed_log, successes, settings="before", step="Telling success from dropping off")
def happy_endings(run: LogRun) -> np.ndarray:
    """For each event of the sample, whether its session reached the goal or any obvious one.

    Filters may have taken the goal's own event away, so a session counts if it is the last to begin before that.
    So does one that ends only because the settings keep what came `before` something.
    """
    log, every = run[sample], run[indexed_log]
    is_wanted = run[successes] | every.matching_any(_known(every, run.settings.before.splitlines()))
    streams = takewhile(lambda stream: stream.first < len(log.visitors), every.streams())
    found = (each.occurrences(is_wanted) for each in streams)
    hits = pd.concat(pd.DataFrame({"visitor": each.visitor.astype(int), "time": each.time}) for each in found)
    if not run.log.timed:  # nothing tells in which of their sessions it was
        return np.isin(log.owner, hits["visitor"])
    starts = np.flatnonzero(log.opens_session)
    sessions = pd.DataFrame({"visitor": log.owner[starts].astype(int), "time": log.time[starts]}).reset_index()
    by_time = (each.sort_values("time", kind="stable") for each in (hits, sessions))
    happy = pd.merge_asof(*by_time, on="time", by="visitor")["index"]
    return np.isin(np.arange(len(starts)), happy)[np.cumsum(log.opens_session) - 1]


def _came(since: str, until: str, batch: EventLog) -> np.ndarray:
    return between_dates(batch, since, until).lengths > 0


def _known(log: IndexedLog, steps: Sequence[str]) -> list[str]:
    """A step may have gone with the data that it was chosen in."""
    found = []
    for step in steps:
        with suppress(NoSuchEvent):
            found.append(log.key(step))
    return found
