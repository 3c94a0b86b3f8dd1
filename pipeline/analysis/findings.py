"""The ranked list of what is worth fixing, as it may be shown."""

from typing import NamedTuple

import pandas as pd

from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.finding_members import shown_findings
from clickscape.pipeline.analysis.health import CUT_SHORT, MISSING, NEARLY_EMPTY, Health, Notice
from clickscape.pipeline.behaviour.health.stages import by_day
from clickscape.pipeline.behaviour.health.tracking import PAUSES, STARTS, STOPS
from clickscape.pipeline.wording import counted

MOST = 8
GAP = "gap"
GAP_WEIGHT = 0.01  # a visit that the log lacks is no visitor lost, only a figure that is off
NOTABLE_GAP = 0.01  # of a log's visits
DAYS = tuple(f"days_{state}" for state in (MISSING, CUT_SHORT, NEARLY_EMPTY))


class Finding(NamedTuple):
    """`kind` is error, dead end, wall, loop, rage clicks, group, change, fleet or gap."""

    kind: str
    title: str
    visitors: int  # whom it affects; for a gap, an estimate of the visits that the log lacks
    evidence: str
    group: str  # the key of those visitors, or empty for a gap


def findings_of(context: Context) -> list[Finding]:
    """The most important first. A redacted analysis leaves out those that are about something hidden."""
    weighed = [
        (found.weight, Finding(found.kind, found.title, len(found.members), found.evidence, f"finding:{key}"))
        for key, found in shown_findings(context).items()
    ]
    weighed += [(GAP_WEIGHT * gap.visitors, gap) for gap in _largest_gaps(context)]
    return [finding for _, finding in sorted(weighed, key=lambda pair: -pair[0])[:MOST]]


def findings_table(findings: list[Finding]) -> pd.DataFrame:
    """As in findings.csv."""
    return pd.DataFrame(findings, columns=Finding._fields).drop(columns="group")


def _largest_gaps(context: Context) -> list[Finding]:
    """The largest gap in the days, and the largest in the tracking of an event, that touch the dates."""
    calendar, since, until = context.run[by_day][0], context.run.settings.since, context.run.settings.until
    notices = [each for each in Health(context).notices if each.since and each.until]
    notices = [each for each in notices if str(each.until) >= since and (not until or str(each.since) <= until)]
    kinds = ([each for each in notices if each.kind in sorts] for sorts in (DAYS, (STARTS, STOPS, PAUSES)))
    gaps = [max((_gap(each, calendar) for each in alike), key=lambda gap: gap.visitors) for alike in kinds if alike]
    return [gap for gap in gaps if gap.visitors >= NOTABLE_GAP * calendar["visitors"].sum()]


def _gap(notice: Notice, calendar: pd.DataFrame) -> Finding:
    if notice.kind in DAYS:
        days = calendar[calendar["state"] == notice.kind.removeprefix("days_")]
        lacking = int((days["usual"] - days["visitors"]).clip(lower=0).sum())
        title, _, dates = notice.text.partition(": ")
        return Finding(
            GAP, title, lacking, f"{dates} Usual days would have about {counted(lacking, 'more visit')}.", ""
        )
    first, last = ((pd.Timestamp(each) - pd.Timestamp(0)).days for each in (notice.since, notice.until))
    lacking = round(calendar["visitors"][calendar["day"].between(first, last)].sum() * (notice.share or 0))
    title, _, rest = notice.text.rpartition(", though ")
    evidence = f"Yet {rest} If its tracking was off, about {counted(lacking, 'visit')} lack it."
    return Finding(GAP, title, lacking, evidence, "")
