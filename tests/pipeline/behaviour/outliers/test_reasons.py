"""Each signal's words are recounted from a plain table of the events."""

import re
from itertools import groupby

import numpy as np
import pytest

from clickscape.pipeline.behaviour.outliers.event_arrays import EventArrays
from clickscape.pipeline.behaviour.outliers.norms import Norms, Reference
from clickscape.pipeline.behaviour.outliers.score import SIGNALS
from clickscape.pipeline.privacy.quotes import QUOTE
from clickscape.pipeline.wording import duration, percent


@pytest.fixture(scope="module")
def events(shop):
    log, lexicon = shop.log, shop.lexicon
    actions = lexicon.actions.iloc[lexicon.action_of[log.code]].reset_index(drop=True)
    return actions[["text", "type"]].assign(
        visitor=log.owner,
        session=log.opens_session.cumsum(),
        url=log.catalog["url"].to_numpy()[log.code],
        section=lexicon.places["path"].to_numpy()[actions["section"]],
        time=(log.time - log.time.min()) / 1e6,
    )


@pytest.fixture(scope="module")
def views(events):
    return events[events["type"] == "url"]


@pytest.fixture(scope="module")
def reasons(shop):
    """For one finding of a signal: its strongest visitors' reasons, each with the events that it is about."""
    norms = Norms(len(shop.table), len(shop.lexicon.actions), False, False, {})
    arrays = EventArrays.of(shop.log, shop.lexicon, Reference(norms, newcomers=False))

    def of(signal, number, table):
        finding = list(SIGNALS[signal](arrays))[number]
        assert finding.strength.max() > 0
        for visitor in np.argsort(-finding.strength)[: min(4, np.count_nonzero(finding.strength))]:
            stretch, reason = finding.explain(visitor)
            reason = QUOTE.sub(r"\1", reason)
            first, last = finding.events.row[[stretch.start, stretch.stop - 1]]
            part = table.loc[first:last]
            assert set(part["visitor"]) == {visitor}
            assert f"in {duration(np.ptp(part['time']))}" in reason or np.ptp(part["time"]) < 0.1
            yield reason, part

    return of


def median_of_medians(table, within):
    pauses = table.groupby(within)["time"].diff()
    return duration(pauses[pauses > 0.03].groupby(table["visitor"]).median().median())


def most_visitors(reason):
    others = re.search(r"at most ([\d,]+) other", reason)
    return int(others[1].replace(",", "")) + 1 if others else 1


@pytest.mark.parametrize("number", range(3))
def test_repetition(reasons, events, number):
    for reason, part in reasons("Repetition", number, events):
        text = part["text"].iloc[0]
        count = (part["text"] == text).sum()
        assert reason.startswith(f"{text} {count} times")
        same = events[events["text"] == text].reset_index()
        gaps = same.groupby("session")[["index", "time"]].diff()
        stayed = same["url"] == same["url"].shift()
        manner = [(gaps["index"] == 1) & ~stayed, stayed, gaps["time"].round(6).between(0.030001, 1)]
        runs = (~(manner[number] & (gaps["index"] <= 6))).cumsum()
        longest = runs.map(runs.value_counts()).groupby(same["visitor"]).max()
        limit = int(found[1]) if (found := re.search(r"stop at (\d+)", reason)) else 1
        assert (
            f"Of the {len(longest):,} visitors who do it, {percent((longest <= limit).mean())} " in reason
            or f". {(longest >= count).sum()} of 1,000 visitors got that far" in reason
        )


def most_laps(keys):
    laps = [0]
    for period in range(2, 13):
        at = 0
        for echoes, run in groupby(a == b for a, b in zip(keys, keys[period:], strict=False)):
            length, lap = len(list(run)), keys[at : at + period]
            if echoes and all(lap != lap[shift:] + lap[:shift] for shift in range(1, period)):
                laps.append(length // period + 1)
            at += length
    return max(laps)


def test_loop(reasons, events):
    laps = (events["text"] + events["url"]).groupby(events["visitor"]).agg(lambda keys: most_laps(keys.tolist()))
    for reason, part in reasons("Loop", 0, events):
        size, count = map(int, re.search(r"same (\d+) events (\d+) times", reason).groups())
        assert part["text"].tolist() == part["text"].tolist()[:size] * count
        assert f". {(laps >= count).sum()} of 1,000 visitors" in reason


def test_going_in_circles(reasons, events):
    redone = events.index.to_series().groupby([events["session"], events["text"], events["url"]]).diff() <= 20
    for reason, part in reasons("Going in circles", 0, events):
        assert any(reason.startswith(f"{text} {count} times") for text, count in part["text"].value_counts().items())
        assert f"{redone[part.index].sum()} of those {len(part)} events" in reason
        assert f"against {percent(redone.mean())} " in reason


def test_pace(reasons, events, views):
    for number, table in enumerate([events, views]):
        for reason, part in reasons("Pace", number, table):
            assert reason.startswith(f"Got through {len(part)} ")
            assert f"takes {median_of_medians(table, 'session')} " in reason


def test_steady_beat(reasons, events):
    def apart(table):
        return table[~(table.groupby("visitor")["time"].diff().round(6) <= 0.03)]

    def alike(table):
        pauses = table.groupby("visitor")["time"].diff()
        return percent((pauses / pauses.shift()).dropna().between(0.5, 2, "neither").mean())

    for reason, whole in reasons("Steady beat", 0, events):
        part = apart(whole)
        assert any(f"{text} {count} times" in reason for text, count in whole["text"].value_counts().items()) or (
            f"It began: {part['text'].iloc[0]}." in reason
        )
        assert f"about {duration(part['time'].diff().median())} between events for {len(part) - 1} " in reason
        assert f"{alike(part)} were within a factor of 2 of the one before, against {alike(apart(events))} " in reason


def test_unusual_path(reasons, events, views):
    for number, (table, column) in enumerate([(events, "text"), (views, "section")]):
        step = (table.groupby("session")[column].shift() + " → " + table[column]).dropna()
        takers = table["visitor"][step.index].groupby(step).transform("nunique")
        for reason, part in reasons("Unusual path", number, table):
            rare, own = takers <= most_visitors(reason), step.index.intersection(part.index[1:])
            assert reason.startswith(f"{rare[own].sum()} of {len(own)} step")
            assert f"against {percent(rare.mean())} " in reason
            assert reason.partition("One was: ")[2][:-1] in set(step[own][rare[own]])


def test_rare_actions(reasons, events):
    doers = events.groupby("text")["visitor"].transform("nunique")
    for reason, part in reasons("Rare actions", 0, events):
        rare = doers <= most_visitors(reason)
        assert reason.startswith(f"{rare[part.index].sum()} of {len(part)} event")
        assert f"against {percent(rare.mean())} " in reason


def test_breadth(reasons, views):
    new = ~views.duplicated(["visitor", "url"])
    for reason, part in reasons("Breadth", 0, views):
        assert reason.startswith(f"{new[part.index].sum()} of {len(part)} page views")
        assert f"against {percent(new.mean())} " in reason


def test_errors(reasons, events):
    for reason, part in reasons("Errors", 0, events):
        errors = part["text"][part["type"] == "error"].value_counts()
        assert any(reason.startswith(f"{text} {count} times") for text, count in errors.items())
        assert f"were {percent(errors.sum() / len(part))} of the events" in reason
        assert f"against {percent((events['type'] == 'error').mean())} " in reason


def test_the_rarest_action(reasons, events):
    doers = events.groupby("text")["visitor"].nunique()
    for reason, part in reasons("Rare actions", 1, events):
        assert reason.startswith(part["text"].iloc[0])
        assert reason.endswith(f". {doers[part['text'].iloc[0]]} of 1,000 visitors did that at all.")


def test_many_sessions(reasons, events):
    starts = events.drop_duplicates("session")
    for reason, part in reasons("Many sessions", 0, starts):
        assert reason.startswith(f"Started a session {len(part)} times")
        assert reason.endswith(f"after {median_of_medians(starts, 'visitor')}.")
