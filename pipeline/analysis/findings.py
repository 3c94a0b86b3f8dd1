"""The ranked list of what is worth fixing, as it may be shown."""

from typing import NamedTuple

import pandas as pd

from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.finding_members import shown_findings
from clickscape.pipeline.analysis.health import Health

MOST = 8
GAP = "gap"
GAP_WEIGHT = 0.01  # a visit that the log lacks is no visitor lost, only a figure that is off
NOTABLE_GAP = 0.01  # of a log's visits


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
    health, since, until = Health(context), context.run.settings.since, context.run.settings.until
    found = []
    for gaps in health.gaps:
        inside = [
            gap for gap in gaps if str(gap.notice.until) >= since and (not until or str(gap.notice.since) <= until)
        ]
        largest = max(inside, key=lambda gap: gap.visits, default=None)
        if largest and largest.visits >= NOTABLE_GAP * health.days["visitors"].sum():
            found.append(Finding(GAP, largest.title, largest.visits, largest.evidence, ""))
    return found
