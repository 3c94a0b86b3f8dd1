"""An analysis of one log under one set of options."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.annotations import Annotations
from clickscape.pipeline.analysis.context import Context, Redaction
from clickscape.pipeline.analysis.denying import deny_list
from clickscape.pipeline.analysis.events import EventVectors
from clickscape.pipeline.analysis.findings import Finding, findings_of, findings_table
from clickscape.pipeline.analysis.funnel import Funnel, checked_funnel, funnel_events, funnel_of, goal_problem
from clickscape.pipeline.analysis.groups import (
    Group,
    UnplacedName,
    cluster_groups,
    find_group,
    lasting_key,
    unplaced_names,
)
from clickscape.pipeline.analysis.health import Health
from clickscape.pipeline.analysis.interests import EVERYONE, Subject, find_subject, history_ids
from clickscape.pipeline.analysis.inventory import Inventory
from clickscape.pipeline.analysis.labelling import Labelling, stored_labels
from clickscape.pipeline.analysis.newcomers import score_events
from clickscape.pipeline.analysis.notebook import as_html
from clickscape.pipeline.analysis.outliers import Outliers
from clickscape.pipeline.analysis.portrait import Portrait
from clickscape.pipeline.analysis.redaction.hiding import Hiding
from clickscape.pipeline.analysis.redaction.review import Review
from clickscape.pipeline.analysis.redaction.stages import hiding
from clickscape.pipeline.analysis.robots import Robots
from clickscape.pipeline.analysis.segments import Segments, named_groups
from clickscape.pipeline.analysis.summary import (
    automated_counts,
    automated_remark,
    cluster_table,
    conditions_of,
    curve_table,
    remarks_on,
    silhouette_table,
    summary_of,
)
from clickscape.pipeline.analysis.trends import Trends
from clickscape.pipeline.analysis.visitor_map import VisitorMap
from clickscape.pipeline.analysis.visitors import Visitor, client_table, find_visitors, visitor_table
from clickscape.pipeline.analysis.work import Work
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.behaviour.goals.stages import conversions
from clickscape.pipeline.behaviour.inputs import goals, known_labels
from clickscape.pipeline.engine.arrays import Vectors
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.export import to_csv, write_outputs
from clickscape.pipeline.ingest.servers.deny_list import DenyList
from clickscape.pipeline.interests.ontology.about import About
from clickscape.pipeline.interests.profiles.stages import chosen_histories, taxonomy
from clickscape.pipeline.settings import Lens, Settings
from clickscape.pipeline.workspace.folder import Workspace, dataset_id

FILES = ("visitors.csv", "clusters.csv", "funnel.csv", "findings.csv", "summary.json")


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """Answers every question about a log, in tables whose columns are declared in `tables`.

    Get one from `analyze`, or from `Analysis.of_dataset`. Results are worked out on first need, and kept.
    """

    _context: Context
    _label_remarks: tuple[str, ...] = field(default=())
    _given_segments: Mapping[str, str] = field(default_factory=dict)  # definitions by name

    @classmethod
    def of_dataset(
        cls, workspace: Workspace, dataset: str, settings: Settings, *, goal: str = "", stored_only: bool = False
    ) -> "Analysis":
        """The analysis of a workspace's dataset. If `stored_only`, slow work raises NotReady: see `work`."""
        context = Context(replace(workspace.run(dataset, settings), stored_only=stored_only), workspace)
        return cls(context.aiming_at(goal))

    @property
    def settings(self) -> Settings:
        return self._context.run.settings

    @property
    def dataset_id(self) -> str:
        """The id under which the workspace knows the log. Empty without a workspace."""
        return self._context.run[dataset_id]

    @property
    def ontology(self) -> About:
        """The name and the credit of the ontology that its pages are classified by."""
        return self._context.needed_workspace().ontology.about

    # The results as a whole

    @cached_property
    def visitors(self) -> pd.DataFrame:
        """A row for every visitor, as in visitors.csv. Those not clustered have cluster -1, and no x or y."""
        table = self._context.shown(tables.VISITORS, visitor_table(self._context))
        table = table.join(self.labelling.table().iloc[:, 2:]) if self._has_labels else table
        table = table.join(client_table(self._context).filter(["address", "agent"]))
        if self._context.redaction:  # together, a few plain facts can single someone out
            return table
        if self.funnel:
            table["reached_goal"] = self._context.run[conversions].reached.astype(int)
        attributes = self.attributes.reset_index(drop=True)
        table = table.join(attributes.rename(columns={name: f"{name} (attribute)" for name in table}))
        for group in self.named_segments:
            name = f"{group.name} (segment)" if group.name in table else group.name
            table[name] = np.bincount(group.rows, minlength=len(table))
        return table

    @property
    def funnel_table(self) -> pd.DataFrame:
        """group, step, name, visitors: for everyone, each cluster and then each segment, as in funnel.csv."""
        if not self.funnel:
            return pd.DataFrame(columns=["group", "step", "name", "visitors"])
        return self.funnel.table(self.named_segments)

    @cached_property
    def clusters(self) -> pd.DataFrame:
        """A row for each cluster, the largest first, as in clusters.csv."""
        return cluster_table(self._context)

    @cached_property
    def findings(self) -> list[Finding]:
        """What is worth fixing, the most important first, as in findings.csv."""
        return findings_of(self._context)

    @cached_property
    def curves(self) -> pd.DataFrame:
        """k, sse, silhouette: how well each number of clusters fits, from 2 up."""
        return curve_table(self._context)

    @cached_property
    def silhouettes(self) -> pd.DataFrame:
        """cluster, silhouette: a row for each visitor of a sample."""
        return silhouette_table(self._context)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The counts and the settings, as in summary.json."""
        about = summary_of(self._context)
        if self._has_labels:
            told = {"method": self.settings.label_method, "remarks": list(self._label_remarks)}
            about["labels"] = told | self.labelling.summary()
        return about

    @property
    def remarks(self) -> list[str]:
        """What a reader must be told: what was left out, if the groups are not real, and what else would mislead."""
        return remarks_on(self.summary, self.settings)

    @property
    def automated_remark(self) -> str:
        """How many visitors are automated, and whether they are left out. It is one of the `remarks`, or empty."""
        return automated_remark(automated_counts(self._context))

    @property
    def conditions(self) -> list[str]:
        """The filters and the goal that are in force, in sentences."""
        return conditions_of(self._context)

    @property
    def ids(self) -> pd.Series:
        """Every visitor's id, row for row with `visitors`."""
        return self._context.ids

    @property
    def attributes(self) -> pd.DataFrame:
        """A column for each attribute, such as device, indexed by visitor. An unknown value is empty."""
        return self._context.shown(tables.ATTRIBUTES, self._context.attributes).set_axis(self._index(slice(None)))

    @property
    def vectors(self) -> pd.DataFrame:
        """The unit vector of each clustered visitor, indexed by visitor. Its columns are sparse if the model's are."""
        found: Vectors = self._context.run[stages.vectors]
        table = (
            pd.DataFrame.sparse.from_spmatrix(found).fillna(0)
            if hasattr(found, "nnz")
            else pd.DataFrame(found, copy=True)
        )
        return table.set_axis(self._index(self.map.rows))

    @property
    def plot(self) -> Any:
        """The charts as Plotly figures, such as `analysis.plot.map()`.

        The pipeline knows no plotting library. As in pandas, a backend registers itself as an entry point.
        """
        return entry_points(group="clickscape.plotting")["plotly"].load()(self)

    def write(self, folder: Path | str) -> None:
        """Write the `FILES`, but funnel.csv only with a goal."""
        found = {
            "visitors.csv": self.visitors,
            "clusters.csv": self.clusters,
            "findings.csv": findings_table(self.findings),
        }
        found |= {"funnel.csv": self.funnel_table} if self.funnel else {}
        texts = {name: to_csv(table) for name, table in found.items()}
        texts["summary.json"] = json.dumps(self.summary, indent=2) + "\n"
        write_outputs({Path(folder, name): text for name, text in texts.items()})

    # Its parts

    @property
    def groups(self) -> list[Group]:
        """The clusters, the largest first."""
        return cluster_groups(self._context)

    @cached_property
    def named_segments(self) -> list[Group]:
        """The saved segments that apply to the log, and those given to `with_segments`. Any may be empty."""
        return named_groups(self._context, self._given_segments)

    def group(self, key: str | int) -> Group:
        """A cluster by its number, or any group by its key: see `groups.py`."""
        return find_group(self._context, str(key))

    def lasting_key(self, key: str | int) -> str:
        """A group's key that means the same visitors under other settings. It needs a workspace."""
        return lasting_key(self._context, str(key))

    @property
    def unplaced_names(self) -> list[UnplacedName]:
        """The user's names and notes whose visitors are no cluster under these settings."""
        return unplaced_names(self._context)

    def visitors_of(self, group: Group | str | int) -> pd.DataFrame:
        """A group's rows of `visitors`."""
        return self.visitors.iloc[(group if isinstance(group, Group) else self.group(group)).rows].reset_index(
            drop=True
        )

    def deny_list(self, group: Group | str | int) -> DenyList:
        """The addresses of a group's visitors that are safe to block. It takes a server's log."""
        return deny_list(self._context, group if isinstance(group, Group) else self.group(group))

    def portrait(self, group: Group | str | int, against: Group | None = None) -> Portrait:
        """What sets a group apart from another, or else from everyone else."""
        group = group if isinstance(group, Group) else self.group(group)
        return Portrait(self._context, group, against or group.everyone_else())

    def visitor(self, visitor: str) -> Visitor:
        return Visitor(self._context, self._context.row_of(visitor))

    def find_visitors(self, text: str, count: int) -> list[str]:
        """Ids that hold `text` in any letter case, then a server's visitors whose address starts with it."""
        return find_visitors(self._context, text, count)

    def score(self, events: pd.DataFrame, columns: Mapping[str, str] | None = None) -> pd.DataFrame:
        """The columns of `visitors` for the visitors of some new events. Nothing is refitted or kept."""
        return score_events(self._context, events, columns)

    def interests(self, whose: str = EVERYONE, lens: Lens | None = None) -> Subject:
        """An interest profile by its key: see `interests.py`. It takes an analysis `with_interests`."""
        return find_subject(self._context, whose, lens or Lens())

    @cached_property
    def funnel(self) -> Funnel | None:
        """The goal and the steps to it. None if no goal is chosen, and the log has no obvious one."""
        return funnel_of(self._context)

    @property
    def goal_problem(self) -> str:
        """Why the chosen goal is not in force, or nothing."""
        return goal_problem(self._context)

    @property
    def segments(self) -> Segments:
        return Segments(self._context)

    @cached_property
    def trends(self) -> Trends:
        return Trends(self._context)

    @property
    def map(self) -> VisitorMap:
        return VisitorMap(self._context)

    @property
    def outliers(self) -> Outliers:
        return Outliers(self._context)

    @property
    def robots(self) -> Robots:
        return Robots(self._context)

    @property
    def events(self) -> EventVectors:
        return EventVectors(self._context)

    @property
    def labelling(self) -> Labelling:
        return Labelling(self._context)

    @property
    def inventory(self) -> Inventory:
        return Inventory(self._context)

    @cached_property
    def health(self) -> Health:
        return Health(self._context)

    @property
    def annotations(self) -> Annotations:
        return Annotations(self._context)

    @property
    def work(self) -> Work:
        return Work(self._context)

    # Other analyses of the same log, which share its results

    def having(self, **settings: Any) -> "Analysis":
        """The same analysis with some settings changed, such as `k=8`."""
        return replace(
            self, _context=self._context.on(replace(self._context.run, settings=self.settings.having(**settings)))
        )

    def with_goal(self, goal: str = "", steps: Sequence[str] | None = None, before_funnel: bool = False) -> "Analysis":
        """With another goal than the dataset's: see `analyze`. Raises InputError for what the log does not have."""
        context = self._context.aiming_at(goal)
        if goal and (problem := goal_problem(context)):
            raise InputError(problem)
        if steps is not None:
            funnels = (checked_funnel(context, steps),)
            context = context.on(context.run.given(goals, replace(context.run[goals], funnels=funnels)))
        aimed = replace(self, _context=context)
        return aimed.having(before=funnel_events(context)) if before_funnel else aimed

    def with_segments(self, segments: Mapping[str, str]) -> "Analysis":
        """With these definitions, by name, beside the saved segments in `visitors` and `funnel_table`.

        Raises InputError for one that does not fit the log.
        """
        for name, definition in segments.items():
            if not name.strip():
                raise InputError(f"The segment “{definition}” needs a name.")
            self.segments.group(definition)
        return replace(self, _given_segments={**self._given_segments, **segments})

    def with_labels(self, source: str, one_known_in: int = 1) -> "Analysis":
        """Given the labels that the workspace or an attribute holds: see `stored_labels`."""
        labels = stored_labels(self._context, source, one_known_in)
        return replace(
            self, _context=self._context.on(self._context.run.given(known_labels, labels)), _label_remarks=()
        )

    def with_interests(self, *keys: str) -> "Analysis":
        """Given the workspace's ontology and corrections as they are now, and the histories among some `keys`."""
        workspace = self._context.needed_workspace()
        kept = tuple(map(workspace.profiles.history, sorted(set(history_ids(*keys)))))
        run = self._context.run.given(taxonomy, workspace.taxonomy()).given(chosen_histories, kept)
        return replace(self, _context=self._context.on(run))

    def redacted(self, *, real_ids: bool = False, sensitive: bool = False) -> "Analysis":
        """The analysis as it may be shown to others. The clusters, the map and the scores are the same."""
        if self._context.redaction:
            return self
        context = self.with_interests()._context
        choices = context.needed_workspace().notes(self.dataset_id).hidden_choices()
        ticked, cleared = (tuple(key for key in choices if choices[key] == hide) for hide in (True, False))
        run = context.run.given(hiding, Hiding(not sensitive, (*ticked, *context.run[hiding].ticked), cleared))
        return Analysis(replace(context, run=run, redaction=Redaction(real_ids, sensitive)), (), self._given_segments)

    def hiding(self, keys: list[str]) -> "Analysis":
        """The same analysis, whose `redacted` form also hides the pages and events that have these keys in `review`."""
        return replace(self, _context=self._context.on(self._context.run.given(hiding, Hiding(ticked=tuple(keys)))))

    def review(self, *, real_ids: bool = False, sensitive: bool = False) -> Review:
        """What `redacted` would hide and name."""
        self._context.refuse_if_redacted()
        return Review(self.redacted(real_ids=real_ids, sensitive=sensitive)._context)

    @property
    def privacy_remarks(self) -> list[str]:
        """What a redacted analysis does not show, in sentences for its readers."""
        return Review(self._context).remarks() if self._context.redaction else []

    def __repr__(self) -> str:
        return f"<Analysis of {self.inventory.visitors:,} visitors, by the {self.settings.model} model>"

    def _repr_html_(self) -> str:
        return as_html(self.summary, self.remarks, self.clusters)

    @property
    def _has_labels(self) -> bool:
        return bool(self._context.run[known_labels].visitors) and not self._context.redaction

    def _index(self, rows: Any) -> pd.Index:
        return pd.Index(self.ids.iloc[rows], name="visitor")
