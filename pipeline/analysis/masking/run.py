"""A run that gives masked results. Whatever is drawn from it is masked too, without having to know."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Any, NoReturn, TypeVar

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis.interests import for_profiles, workspace_of
from clickscape.pipeline.analysis.masking.aliases import alias_key, aliases_of
from clickscape.pipeline.analysis.masking.ids import Ids
from clickscape.pipeline.analysis.masking.topics import Topics
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.behaviour.events.stages import event_space
from clickscape.pipeline.behaviour.events.training import Space
from clickscape.pipeline.behaviour.explanations.names import NAMELESS
from clickscape.pipeline.behaviour.explanations.patterns import Patterns
from clickscape.pipeline.behaviour.explanations.stages import names, patterns
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.outliers.stages import outliers, signals
from clickscape.pipeline.engine.run import Run
from clickscape.pipeline.engine.stage import Stage
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.interests.profiles.browsing import Browsing
from clickscape.pipeline.interests.profiles.stages import histories, site_pages
from clickscape.pipeline.workspace.notes import ClusterNote, Mark, Notes

T = TypeVar("T")
NEEDS = (site_pages, stages.lexicon)  # what tells which pages are sensitive
WORDS = ("name", "topic", "label", "path", "subject", "deed", "text", "reason", "url", "title", "terms", "value")
HIDDEN_NAME = "Hidden interests"
HIDDEN_REASON = "The details name a sensitive page, and are hidden."


def masked(run: Run, *, real_ids: bool = False, sensitive: bool = False) -> "MaskedRun":
    """Stages are still worked out from the real log and shared with `run`. Only what is read from them changes."""
    found = MaskedRun(**_fields(for_profiles(run)), real_ids=real_ids, sensitive=sensitive)
    return found if real_ids or not run.notes else replace(found, notes=MaskedNotes(run.notes.file, run.dataset, found))


@dataclass(frozen=True, eq=False)
class MaskedRun(Run):
    real_ids: bool = False
    sensitive: bool = False  # whether sensitive pages are named

    @cached_property
    def plain(self) -> Run:
        return Run(**_fields(self))

    @cached_property
    def ids(self) -> Ids:
        return self._of_dataset("ids", lambda: Ids.of(self.plain.log.visitors, self._key))

    @property
    def topics(self) -> Topics:
        plain = self.plain
        return self.remembered(
            stages.lexicon,
            "topics",
            lambda: Topics.of(plain[site_pages].table, plain[stages.sample], plain[stages.lexicon]),
        )

    @property
    def log(self) -> BatchedLog:
        log = self.plain.log
        return log if self.real_ids else self._of_dataset("aliased log", lambda: self.ids.in_log(log))

    def __getitem__(self, wanted: Any) -> Any:
        if wanted not in MASKS:
            return self.plain[wanted]
        return self.remembered(wanted, "result", lambda: MASKS[wanted](self, self.plain[wanted]))

    def remembered(self, after: Stage[Any], name: str, make: Callable[[], T]) -> T:
        mask = f"{self.real_ids} {self.sensitive} {self.key(site_pages)} {self.key(stages.lexicon)}"
        return super().remembered(after, f"masked {mask} {name}", make)

    def alias(self, name: str) -> str:
        """For someone who is not a visitor of the log."""
        return aliases_of(pd.Series([name], dtype="str"), self._key).item()

    def worded(self, table: pd.DataFrame) -> pd.DataFrame:
        """With aliases for the ids that its texts quote."""
        columns = () if self.real_ids else table.columns.intersection(WORDS)
        return table.assign(**{name: self.ids.in_texts(table[name]) for name in columns})

    def hides(self, texts: pd.Series) -> np.ndarray:
        return np.zeros(len(texts), bool) if self.sensitive else self.topics.named_in(texts)

    @property
    def _key(self) -> bytes:
        return alias_key(workspace_of(self).folder / "notes" / "aliases.key")

    def _of_dataset(self, name: str, make: Callable[[], T]) -> T:
        return self.cache.fetch(f"{self.log_id} {name}", make, store=False)


@dataclass(frozen=True)
class MaskedNotes(Notes):
    """They can only be read."""

    run: MaskedRun

    def marks(self, kind: Mark) -> pd.Series:
        marks = super().marks(kind)
        aliases = self.run.ids.alias(marks.index.tolist())
        return marks[list(aliases)].rename(aliases)

    def cluster_notes(self) -> list[ClusterNote]:
        return [self._worded(each) for each in super().cluster_notes()]

    def visitors_of(self, note: ClusterNote) -> list[str]:
        return list(self.run.ids.alias(super().visitors_of(note)).values())

    def _worded(self, note: ClusterNote) -> ClusterNote:
        texts = pd.Series([note.name, note.note], dtype="str")
        return self.run.remembered(
            stages.lengths, repr(note), lambda: ClusterNote(note.id, *self.run.ids.in_texts(texts))
        )

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise InputError("Nothing can be changed while presenting.")

    mark = add_cluster_note = change_cluster_note = edit_event = erase = _refuse


def _fields(run: Run) -> dict[str, Any]:
    return {field.name: getattr(run, field.name) for field in fields(Run)}


def _lexicon(run: MaskedRun, words: Lexicon) -> Lexicon:
    """Events are asked for by their text, so those that come to read the same are numbered."""
    words = words if run.sensitive else run.topics.in_lexicon(run.plain[stages.sample], words)
    actions = run.worded(words.actions)
    turn = actions.groupby("text").cumcount() + 1
    text = actions["text"].mask(turn > 1, actions["text"] + " (" + turn.astype("str") + ")")
    return replace(words, places=run.worded(words.places), actions=actions.assign(text=text))


def _visit(run: MaskedRun, batch: EventLog) -> tuple[EventLog, Lexicon]:
    log, words = run.plain[stages.lexicon_extender](batch)
    log, words = (log, words) if run.sensitive else run.topics.in_visit(log, words)
    return replace(log, catalog=run.worded(log.catalog)), replace(
        words,
        places=_worded_rows(run, words.places, words.page_of),
        actions=_worded_rows(run, words.actions, words.action_of),
    )


def _worded_rows(run: MaskedRun, table: pd.DataFrame, used: np.ndarray) -> pd.DataFrame:
    """One visit uses few rows of the lexicon. The others lose their words."""
    words = table.columns.intersection(WORDS)
    return table.assign(**run.worded(table.loc[table.index.isin(used), words]).reindex(table.index, fill_value=""))


def _patterns(run: MaskedRun, found: Patterns) -> Patterns:
    kept = np.flatnonzero(~run.hides(found.table["text"] + " " + found.table["topic"]))
    return Patterns(found.holds[:, kept], run.worded(found.table.iloc[kept].reset_index(drop=True)))


def _names(run: MaskedRun, real: list[str]) -> list[str]:
    """From the patterns that are left. A cluster that has lost all of its own is not passed off as a mixed one."""
    if run[patterns].table.equals(run.plain[patterns].table):
        return real
    pairs = zip(names.function(run), real, strict=True)
    return [name if was.startswith(NAMELESS) else name.replace(NAMELESS, HIDDEN_NAME) for name, was in pairs]


def _scores(run: MaskedRun, scores: pd.DataFrame) -> pd.DataFrame:
    return run.worded(scores.assign(reason=scores["reason"].mask(run.hides(scores["reason"]), HIDDEN_REASON)))


def _space(run: MaskedRun, space: Space) -> Space:
    real, shown = run.plain[stages.lexicon], run[stages.lexicon]
    actions = shown.actions.iloc[pd.Index(real.actions["text"]).get_indexer(space.events["event"])]
    section = np.append(shown.places["topic"], "")[actions["section"]]
    words = {"event": actions["text"].array, "subject": actions["subject"].array, "section": pd.array(section, "str")}
    return replace(space, events=space.events.assign(**words))


def _histories(run: MaskedRun, found: tuple[Browsing, ...]) -> tuple[Browsing, ...]:
    return tuple(replace(each, pages=run.worded(each.pages)) for each in found)


# Every stage whose words reach a reader. The others hold numbers, or words that only these pass on.
MASKS: dict[Stage[Any], Callable[[MaskedRun, Any], Any]] = {
    stages.lexicon: _lexicon,
    stages.lexicon_extender: lambda run, _: partial(_visit, run),
    patterns: _patterns,
    names: _names,
    signals: _scores,
    outliers: _scores,
    event_space: _space,
    site_pages: lambda run, site: replace(site, table=run.worded(site.table)),
    histories: _histories,
}
