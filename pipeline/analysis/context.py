"""What the parts of an analysis share: the run, the user's notes, and the redactor that their tables leave through."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.redaction.stages import disclosure, public_names, public_patterns
from clickscape.pipeline.analysis.redaction.vocabulary import public_attributes, vocabulary
from clickscape.pipeline.behaviour.explanations.names import Name, name_groups
from clickscape.pipeline.behaviour.explanations.patterns import Patterns
from clickscape.pipeline.behaviour.explanations.stages import measures, patterns
from clickscape.pipeline.behaviour.goals.stages import indexed_log
from clickscape.pipeline.behaviour.indexing import NoSuchEvent
from clickscape.pipeline.behaviour.inputs import LogRun, goals, ignored_events
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.lexicon.edits import are_ignored
from clickscape.pipeline.behaviour.sequences.keys import known_actions
from clickscape.pipeline.behaviour.stages import event_filter, lexicon, whole_lexicon
from clickscape.pipeline.engine.stage import Stage
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.former_ids import current_ids
from clickscape.pipeline.ingest.servers.clients import has_hashed_ids
from clickscape.pipeline.privacy.aliases import Aliases
from clickscape.pipeline.privacy.columns import Table
from clickscape.pipeline.privacy.redactor import Redactor
from clickscape.pipeline.workspace.folder import Workspace, dataset_id
from clickscape.pipeline.workspace.notes import Notes

HIDDEN_EVENT = "This is about an event that is hidden while presenting, or that the log does not have."


class Redaction(NamedTuple):
    """What a redacted analysis shows all the same."""

    real_ids: bool = False
    sensitive: bool = False


@dataclass(frozen=True, eq=False)
class Context:
    run: LogRun
    workspace: Workspace | None = None
    redaction: Redaction | None = None  # None shows everything

    def on(self, run: LogRun) -> "Context":
        return replace(self, run=run)

    def aiming_at(self, goal: str) -> "Context":
        """With this goal in place of the dataset's, unless it is empty."""
        return self.on(self.run.given(goals, replace(self.run[goals], chosen=goal))) if goal else self

    def shown(self, declared: Table, table: pd.DataFrame) -> pd.DataFrame:
        """The table as it may leave the analysis. Every table goes through here."""
        return self._redactor(declared, table)

    def refuse_if_redacted(self, message: str = "This is not shown while presenting.") -> None:
        if self.redaction:
            raise InputError(message)

    def needed_workspace(self) -> Workspace:
        if self.workspace is None:
            raise InputError("This needs a workspace. Analyse files, and name one with workspace=.")
        return self.workspace

    @property
    def notes(self) -> Notes | None:
        return self.workspace.notes(self.run[dataset_id]) if self.workspace else None

    @property
    def lexicon(self) -> Lexicon:
        """The sample's pages and events, in the words that may be shown."""
        return self.run[disclosure].public if self.redaction else self.run[lexicon]

    @property
    def patterns(self) -> Stage[Patterns]:
        """The stage that finds the patterns that may be shown."""
        return public_patterns if self.redaction else patterns

    @property
    def attributes(self) -> pd.DataFrame:
        """The attributes that may be named. Their values have yet to pass the redactor."""
        return self.run.log.attributes[public_attributes(self.run)] if self.redaction else self.run.log.attributes

    def names_of(self, rows: np.ndarray, parts: np.ndarray) -> list[Name]:
        """Names that tell the parts of some rows of the log from each other."""
        if self.redaction:
            return public_names(self.run, rows, parts)
        return name_groups(self.run[patterns], rows, parts)

    @property
    def ids(self) -> pd.Series:
        """Each visitor's id as it is shown."""
        return pd.Series(self.aliases().aliases) if self.aliased else self.run.log.visitors

    def aliases(self) -> Aliases:
        return self._of_log("aliases", lambda: Aliases.of(self.run.log.visitors, self.needed_workspace().alias_key))

    def current_id(self, visitor: str) -> str:
        """The id that a former one now stands for. Any other stays as it is, and so does every text among aliases."""
        return visitor if self.aliased else current_ids(pd.Index([visitor]), self.run.log.joined_ids)[0]

    def former_ids(self, text: str) -> list[str]:
        """The former ids that equal `text` in any letter case. Among aliases there are none."""
        ids = self.run.log.joined_ids["id"]
        return [] if self.aliased else ids[ids.str.lower() == text.lower()].tolist()

    def row_of(self, visitor: str) -> int:
        """The row in the log of a visitor, who is known by the id that is shown, or by a former one."""
        if len(rows := np.flatnonzero(self.ids == self.current_id(visitor))):
            return int(rows[0])
        raise InputError("Nobody has this alias." if self.aliased else f"This dataset has no visitor “{visitor}”.")

    def check_event(self, event: str) -> None:
        """Raises InputError unless the log has an event with this key or text, which counts and may be named."""
        self.event_text(event)

    def event_text(self, event: str) -> str:
        """How the event with this key or text reads now. Raises InputError as `check_event` does."""
        text = self.run[lexicon].actions["text"].iloc[self._action(event)]
        if self.redaction and not (self.lexicon.actions["text"] == text).any():
            raise InputError(HIDDEN_EVENT)
        return text

    def event_keys(self, texts: pd.Series) -> pd.Series:
        """The keys of some of the sample's events, by their texts.

        A key quotes the log unredacted, so in a redacted analysis the text stands in for it.
        """
        keys = texts if self.redaction else self.run[lexicon].actions.set_index("text")["key"].reindex(texts)
        return keys.set_axis(pd.Index(texts))

    def step_labels(self, steps: Sequence[str]) -> list[str]:
        """How some steps read, or `HIDDEN`. Raises InputError for one that the log does not have: see `indexing`."""
        try:
            labels = pd.Series([self.run[indexed_log].label(step) for step in steps], dtype="str")
        except NoSuchEvent:
            self.refuse_if_redacted(HIDDEN_EVENT)
            raise
        return self.shown(tables.FUNNEL, pd.DataFrame({"name": labels}))["name"].tolist()

    def did(self, event: str) -> np.ndarray:
        """For each visitor of the log, whether they did the event with this key or text, hidden or not.

        It counts only what the filters leave, unlike a segment.
        """
        action = self._action(event)
        wanted = np.arange(len(self.run[lexicon].actions)) == action
        return self.run.remembered(measures, f"did {action}", lambda: self.run[measures][1] @ wanted)

    def _action(self, event: str) -> int:
        """The event's row in the unredacted lexicon."""
        return self.run.remembered(lexicon, f"action {event}", partial(self._find_action, event))

    def _find_action(self, event: str) -> int:
        """A text may also be the one that the event had before any renaming."""
        words, whole = self.run[lexicon], self.run[whole_lexicon]
        asked = pd.Series([event], dtype="str")
        found = [
            *known_actions(words.variants, asked),
            *np.flatnonzero(words.actions["text"] == event),
            *known_actions(words.variants, whole.actions["key"][whole.actions["text"] == event]),
        ]
        if (row := next((int(each) for each in found if each >= 0), None)) is None:
            raise InputError(HIDDEN_EVENT if self.redaction else f"This log has no such event: {event}")
        action = words.actions.iloc[[row]]
        by_default = self.run[event_filter].ignores_by_default(action["key"]).item()
        if not action["events"].item() and (by_default or are_ignored(whole, action, self.run[ignored_events]).item()):
            ignored = f"This event is ignored on the Data page: {action['text'].item()}"
            raise InputError(HIDDEN_EVENT if self.redaction else ignored)
        return row

    @property
    def aliased(self) -> bool:
        """Whether visitors go by aliases. Others never see a server's ids, against which they could test addresses."""
        return self.redaction is not None and (not self.redaction.real_ids or has_hashed_ids(self.run.log))

    @cached_property
    def _redactor(self) -> Redactor:
        return Redactor(
            self.aliases if self.aliased else None, partial(vocabulary, self.run) if self.redaction else None
        )

    def _of_log(self, name: str, make: Any) -> Any:
        return self.run.cache.fetch(f"{self.run.log_id} {name}", make, store=False)
