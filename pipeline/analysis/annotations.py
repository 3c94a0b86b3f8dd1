"""What users write about a dataset: names, notes, marks, labels, edits to events, the goal, and what to hide."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import get_args

import pandas as pd

from clickscape.pipeline.analysis.cluster_identity import Identities
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.funnel import checked_funnel
from clickscape.pipeline.analysis.groups import lasting_key
from clickscape.pipeline.analysis.redaction.hiding import lasting_keys
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.behaviour.counts import contents, listed_with
from clickscape.pipeline.behaviour.goals.stages import indexed_log
from clickscape.pipeline.behaviour.inputs import NO_GOAL
from clickscape.pipeline.behaviour.labels.known import NOT_SURE, check_classes, read_labels
from clickscape.pipeline.behaviour.lexicon.page_edits import merging, splitting
from clickscape.pipeline.behaviour.lexicon.tracker import are_trackers_own
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.wording import counted
from clickscape.pipeline.workspace.event_edits import carry_event_edits, has_page_edits
from clickscape.pipeline.workspace.folder import dataset_id
from clickscape.pipeline.workspace.journal import Change
from clickscape.pipeline.workspace.notes import Mark, Notes


@dataclass(frozen=True, eq=False)
class Annotations:
    """They are kept in the workspace. A redacted analysis neither reads them this way nor changes them."""

    _context: Context = field(repr=False)

    def marks(self, kind: Mark) -> pd.Series:
        """Each marked visitor's value, by id."""
        return self._notes.marks(kind)

    def overruled(self, kind: Mark, visitor: str) -> pd.Series:
        """The marks under a visitor's former ids that differ from the one that counts, by those ids."""
        return self._notes.overruled(kind, visitor)

    def values(self, kind: Mark) -> list[str]:
        """The distinct values of a mark, in order."""
        return self._notes.values(kind)

    def mark(self, kind: Mark, visitors: list[str], value: str) -> Change:
        """An empty value removes the mark."""
        if kind == "label":
            return self._label(pd.Series(value, visitors, dtype="str"))
        return self._notes.mark(kind, visitors, value)

    def clear_marks(self, visitors: list[str]) -> Change:
        """Remove their marks of every kind, labels included."""
        return self._notes.mark_each({(kind, visitor): "" for kind in get_args(Mark) for visitor in visitors})

    def add_labels(self, file: Path, tell: Callable[[str], None], encoding: str | None = None) -> Change:
        """Keep the labels in a CSV. `tell` hears how many it has, and of those that were left out."""
        labels = read_labels(file, self._context.run.log, tell, encoding)
        tell(f"Read {counted(len(labels.visitors), 'label')}.")
        return self._label(pd.Series(labels.values, labels.visitors, dtype="str"))

    def remove_label(self, label: str) -> Change:
        """Take a label from all who have it."""
        marks = self.marks("label")
        return self._notes.mark("label", marks.index[marks == label], "")

    def name_cluster(self, cluster: int | str, name: str | None = None, note: str | None = None) -> Change:
        """By its number or key. None leaves a field as it is, and an empty name brings back the one that was found."""
        return Identities(self._context).write(self._notes, lasting_key(self._context, str(cluster)), name, note)

    def move_name(self, key: str, to: str) -> Change:
        """Give the name and note of one cluster to another that has none."""
        return Identities(self._context).move(self._notes, key, to)

    def undo(self, change: str) -> int:
        """Take back a `Change` by its id, but not what has been written over it. Says how many things went back."""
        return self._notes.undo(change)

    def edit_event(self, event: str, *, name: str | None = None, ignored: bool | None = None) -> Change:
        """Change only the fields that are given, of an event known by its key or its text. An empty name is none."""
        notes = self._notes
        keys, outdated = listed_with(self._context.run, event)
        by_default = are_trackers_own(pd.Series(keys, dtype="str").str.removeprefix("custom:")).all()
        return notes.edit_events(keys, name=name, ignored=ignored, replacing=outdated, ignored_by_default=by_default)

    def split_template(self, template: str) -> Change:
        """Make a page of each URL that a template stands for, or take apart one that was merged."""
        urls = self._urls_of([template]).item()
        return self._edit_pages(splitting(template, urls, self._notes.page_edits()))

    def merge_templates(self, templates: list[str]) -> Change:
        """Make one page of some templates. One alone is merged with all that differ from it only in their last part."""
        return self._edit_pages(merging(self._urls_of(templates).index.tolist(), self._notes.page_edits()))

    def choose_goal(self, goal: str) -> Change:
        """Keep a goal with the dataset. An empty one leaves it to the log, and "none" is none."""
        notes = self._notes
        return notes.choose_goal(goal if goal in ("", NO_GOAL) else self._context.run[indexed_log].key(goal))

    def edit_funnel(self, steps: Sequence[str] | None) -> Change:
        """Keep the steps before the goal that is in force. None has them found again."""
        notes, (goal, keys) = self._notes, checked_funnel(self._context, steps or ())
        return notes.edit_funnel(goal, None if steps is None else keys)

    def choose_hidden(self, choices: Mapping[str, bool]) -> None:
        """Say, for some keys of `Review`, whether reports and presenting hide them."""
        notes, words = self._notes, self._context.lexicon
        notes.choose_hidden({kept: hide for key, hide in choices.items() for kept in lasting_keys(key, words)})

    @property
    def _notes(self) -> Notes:
        self._context.refuse_if_redacted("Nothing can be changed while presenting.")
        return self._context.needed_workspace().notes(self._context.run[dataset_id])

    def _edit_pages(self, changes: Mapping[str, str]) -> Change:
        notes, run = self._notes, self._context.run
        change = notes.edit_pages(changes)
        if has_page_edits(notes):
            carry_event_edits(
                notes, run.log, run[stages.templates], replace(run[stages.templates], edits=notes.page_edits())
            )
        return change

    def _urls_of(self, templates: list[str]) -> pd.Series:
        """How many URLs each template stands for. Raises InputError for one that the log does not have."""
        self._context.refuse_if_redacted()
        urls = self._context.run[contents][1].set_index("template")["urls"]
        if not templates or not set(templates) <= set(urls.index):
            raise InputError("Choose among the templates that the Data page lists now.")
        return urls[urls.index.isin(templates)]

    def _label(self, given: pd.Series) -> Change:
        """Labels by id replace those visitors' earlier ones. A class keeps the spelling that it first had."""
        given = given.str.strip()
        if (given.str.casefold() == NOT_SURE).any():
            raise InputError(f"“{NOT_SURE}” stands for no prediction, so it cannot be a label.")
        kept = set(self.marks("label").drop(given.index, errors="ignore").unique())
        given = given.str.casefold().map({name.casefold(): name for name in kept}).astype("str").fillna(given)
        check_classes({*kept, *given.unique()} - {""})
        return self._notes.mark_each({("label", str(visitor)): label for visitor, label in given.items()})
