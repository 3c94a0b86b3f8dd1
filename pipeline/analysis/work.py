"""The slow work behind each part of an analysis, so that a caller can have it done beforehand."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from itertools import chain
from typing import Any

from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.redaction.stages import public_patterns
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.behaviour.counts import template_table
from clickscape.pipeline.behaviour.evaluation.comparison import comparison
from clickscape.pipeline.behaviour.events.stages import error_counts, event_coordinates, event_space
from clickscape.pipeline.behaviour.explanations.stages import habits, patterns
from clickscape.pipeline.behaviour.findings.stages import findings
from clickscape.pipeline.behaviour.goals.stages import happy_endings, people
from clickscape.pipeline.behaviour.health.stages import by_day
from clickscape.pipeline.behaviour.labels.prediction import prediction
from clickscape.pipeline.behaviour.outliers.stages import outliers
from clickscape.pipeline.behaviour.segments.stages import goal_days, visit_days
from clickscape.pipeline.engine.scheduling import complete
from clickscape.pipeline.engine.stage import Stage
from clickscape.pipeline.interests.profiles.stages import histories, site_pages
from clickscape.pipeline.progress import Report, silent
from clickscape.pipeline.workspace.jobs import Job, Jobs


class Need(Enum):
    """A part of an analysis. Its stages are listed in the order in which they should start."""

    CLUSTERS = (
        stages.coordinates,
        stages.clusters,
        stages.stability,
        patterns,
        habits,
        outliers,
        stages.permutation_test,
        by_day,
        happy_endings,
        people,
        visit_days,
        goal_days,
    )
    FINDINGS = (findings,)
    ROBOTS = (stages.robots, habits, by_day)
    EVENT_VECTORS = (event_space,)
    EVENT_MAP = (event_coordinates, event_space, error_counts, patterns, habits, stages.clusters)
    LABELS = (prediction,)
    MODELS = (comparison,)
    INTERESTS = (site_pages, histories)
    INVENTORY = (template_table, stages.lengths, stages.robots, by_day)


@dataclass(frozen=True, eq=False)
class Work:
    _context: Context = field(repr=False)

    def is_done(self, needs: Iterable[Need]) -> bool:
        return not any(map(self._context.run.missing, self._rounds(needs)))

    def do(self, needs: Iterable[Need], progress: Report = silent) -> None:
        """Work it out in this process."""
        for wanted in self._rounds(needs):
            complete(self._context.run, wanted, progress)

    def ask(self, jobs: Jobs, needs: Iterable[Need], *, again: bool = False) -> Job | None:
        """Have a worker work it out. None if all is there. A failed or cancelled job stays so until `again`."""
        asked = (jobs.ask(self._context.run, wanted, again=again) for wanted in self._rounds(needs))
        return next(filter(None, asked), None)

    def find(self, jobs: Jobs, needs: Iterable[Need]) -> Job | None:
        """The job that `ask` started, if it has been asked."""
        return jobs.find(self._context.run, self._stages(needs))

    def load(self, needs: Iterable[Need]) -> None:
        """Bring finished results into memory. Raises InputError if the settings do not fit them."""
        for each in chain.from_iterable(self._rounds(needs)):
            self._context.run[each]

    def _rounds(self, needs: Iterable[Need]) -> Iterator[list[Stage[Any]]]:
        """Only the finished quick map shows whether it is to be refined, so that is a second round of work."""
        yield (wanted := self._stages(needs))
        if stages.coordinates in wanted and (chosen := stages.chosen_map(self._context.run)) not in wanted:
            yield [chosen]

    def _stages(self, needs: Iterable[Need]) -> list[Stage[Any]]:
        """Whatever a redacted analysis is asked for, it also has to work out what can be shown."""
        wanted: list[Stage[Any]] = [each for need in needs for each in need.value]
        return [*wanted, public_patterns] if wanted and self._context.redaction else wanted
