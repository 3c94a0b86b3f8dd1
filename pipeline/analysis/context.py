"""What the parts of an analysis share: the run, the user's notes, and the redactor that their tables leave through."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis.redaction.stages import disclosure, public_names, public_patterns
from clickscape.pipeline.analysis.redaction.vocabulary import public_attributes, vocabulary
from clickscape.pipeline.behaviour.explanations.patterns import Patterns
from clickscape.pipeline.behaviour.explanations.stages import measures, names_of, patterns
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.stages import lexicon
from clickscape.pipeline.engine.stage import Stage
from clickscape.pipeline.errors import InputError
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
    goal: str = ""  # an event, by its text
    redaction: Redaction | None = None  # None shows everything

    def on(self, run: LogRun) -> "Context":
        return replace(self, run=run)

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

    def names_of(self, members: np.ndarray, parts: np.ndarray) -> list[str]:
        """Names that tell the parts of some members of the cohort from each other."""
        if self.redaction:
            return public_names(self.run, members, parts)
        return names_of(self.run, self.run[patterns], members, parts)

    @property
    def ids(self) -> pd.Series:
        """Each visitor's id as it is shown."""
        return pd.Series(self.aliases().aliases) if self._aliased else self.run.log.visitors

    def aliases(self) -> Aliases:
        return self._of_log("aliases", lambda: Aliases.of(self.run.log.visitors, self.needed_workspace().alias_key))

    def row_of(self, visitor: str) -> int:
        """The row in the log of a visitor, who is known by the id that is shown."""
        if len(rows := np.flatnonzero(self.ids == visitor)):
            return int(rows[0])
        raise InputError("Nobody has this alias." if self._aliased else f"This dataset has no visitor “{visitor}”.")

    def check_event(self, text: str) -> None:
        """Raises InputError unless the log has an event with this text, and it may be named."""
        if not all((words.actions["text"] == text).any() for words in (self.run[lexicon], self.lexicon)):
            raise InputError(HIDDEN_EVENT if self.redaction else f"This log has no such event: {text}")

    def did(self, text: str) -> np.ndarray:
        """For each visitor of the log, whether they did the event with this text, hidden or not."""
        wanted = (self.run[lexicon].actions["text"] == text).to_numpy()
        if not wanted.any():
            self.check_event(text)
        return self.run.remembered(measures, f"did {text}", lambda: self.run[measures][1] @ wanted)

    @property
    def _aliased(self) -> bool:
        return self.redaction is not None and not self.redaction.real_ids

    @cached_property
    def _redactor(self) -> Redactor:
        return Redactor(
            self.aliases if self._aliased else None, partial(vocabulary, self.run) if self.redaction else None
        )

    def _of_log(self, name: str, make: Any) -> Any:
        return self.run.cache.fetch(f"{self.run.log_id} {name}", make, store=False)
