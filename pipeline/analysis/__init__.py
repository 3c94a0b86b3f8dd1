"""The one way in. Pages, commands, the HTTP API, reports and notebooks all ask an `Analysis`."""

from clickscape.pipeline.analysis.analysis import FILES, Analysis
from clickscape.pipeline.analysis.api import analyze, evaluate, event_vectors, open_log
from clickscape.pipeline.analysis.events import EventVectors
from clickscape.pipeline.analysis.findings import Finding, findings_table
from clickscape.pipeline.analysis.funnel import Funnel, Outcome
from clickscape.pipeline.analysis.groups import Group, UnplacedName
from clickscape.pipeline.analysis.portrait import Portrait
from clickscape.pipeline.analysis.robots import Fleet
from clickscape.pipeline.analysis.segments import Segment
from clickscape.pipeline.analysis.visitors import Visitor
from clickscape.pipeline.analysis.work import Need
from clickscape.pipeline.behaviour.explanations.journeys import UNNAMED
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.workspace.journal import Change

__all__ = [
    "FILES", "UNNAMED", "Analysis", "Change", "Choices", "EventVectors", "Finding", "Fleet", "Funnel", "Group",
    "Need", "Outcome", "Portrait", "Segment", "UnplacedName", "Visitor", "analyze", "evaluate", "event_vectors",
    "findings_table", "open_log",
]  # fmt: skip
