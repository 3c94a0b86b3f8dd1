"""The stages of a redacted analysis: its lexicons, its patterns and its names."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis.redaction.catalog import (
    HIDDEN_DEEDS,
    HIDDEN_PAGES,
    MARK,
    SharedTexts,
    reworded,
    with_stand_ins,
    wording_of,
)
from clickscape.pipeline.analysis.redaction.hiding import Hiding, beside_a_person, hidden_from_groups, page_topics
from clickscape.pipeline.analysis.redaction.people import known_ids
from clickscape.pipeline.behaviour.explanations.names import Name, name_groups
from clickscape.pipeline.behaviour.explanations.patterns import Patterns, find_patterns
from clickscape.pipeline.behaviour.inputs import LogRun, renamed_events
from clickscape.pipeline.behaviour.lexicon.build import Lexicon, build_lexicon, extended
from clickscape.pipeline.behaviour.lexicon.edits import new_names, with_new_names
from clickscape.pipeline.behaviour.stages import (
    cohort,
    event_filter,
    lexicon,
    lexicon_extender,
    sample,
    sample_order,
    sampled,
    templates,
    whole_lexicon,
)
from clickscape.pipeline.engine.arrays import tally
from clickscape.pipeline.engine.stage import Input, stage
from clickscape.pipeline.ingest.log.events import EventLog, joined
from clickscape.pipeline.interests.profiles.stages import site_pages

MOSTLY = 0.5  # a group is one of hidden pages if more than this share of what sets it apart is hidden

hiding: Input[Hiding] = Input("hiding", Hiding())


@stage(lexicon, hiding)
def choices(run: LogRun) -> Hiding:
    """What the user has said about hiding, in today's words."""
    return run[hiding].reworded(run[lexicon])


@dataclass(frozen=True, eq=False)
class Disclosure:
    """What may be said of the sample. The arrays have an item for each row of its catalog."""

    shared: SharedTexts
    public: Lexicon  # for views of groups
    personal: Lexicon  # for views of one person
    hidden_page: np.ndarray  # from views of groups
    hidden_event: np.ndarray
    viewed: np.ndarray  # the row of `site_pages` that each event views, or -1


@stage(sample, sampled, lexicon, whole_lexicon, site_pages, choices, step="Deciding what can be shown")
def disclosure(run: LogRun) -> Disclosure:
    log, plain, count = run[sample], wording_of(run[sample]), run.log.batch_of(run[sampled])
    every = joined([batch.load() for batch in run.log.batches[:count]])  # a goal is named though filters remove it
    seen = tally(every.owner, every.code, (len(log.visitors), len(log.catalog)))
    shared = SharedTexts.fit(plain, seen, known_ids(run))
    wording, topics = shared.apply(plain), pd.concat([_topics(run, batch) for batch in range(count)], ignore_index=True)
    wording["title"] = wording["title"].mask(topics["skipped"], "")  # nothing has judged it
    hidden = hidden_from_groups(wording, topics, run[lexicon], run[choices])
    harmless, doubtful = beside_a_person(wording, topics, run[lexicon], run[choices])
    public, personal = (_named(run, reworded(log, *each)) for each in ((wording, *hidden), (harmless, *doubtful)))
    return Disclosure(shared, public, personal, *hidden, np.concatenate(run[site_pages].page_of[:count]))


@stage(disclosure, sample, cohort, sample_order, step="Finding the patterns that can be shown")
def public_patterns(run: LogRun) -> Patterns:
    """Those about hidden things are told, but give no names."""
    found = find_patterns(run[sample], run[disclosure].public, run[cohort].rows[: len(run[sample_order])])
    hidden = found.table["about"].str.contains("|".join([HIDDEN_PAGES, *HIDDEN_DEEDS.values(), MARK]), case=False)
    return replace(found, table=found.table.assign(name=found.table["name"].mask(hidden, "")))


def public_names(run: LogRun, rows: np.ndarray, parts: np.ndarray) -> list[Name]:
    """As `name_groups`, from the patterns that can be shown. A part that is set apart by hidden things says so."""
    names, found = name_groups(run[public_patterns], rows, parts), run[disclosure]
    base = "Visitors of hidden pages" if found.hidden_page.any() else "Visitors with hidden events"
    hidden = np.flatnonzero(hidden_shares(run, rows, parts) > MOSTLY)
    for number, at in enumerate(hidden, 1):
        names[at] = Name(f"{base} ({number})" if len(hidden) > 1 else base)
    return names


def hidden_shares(run: LogRun, rows: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """For each part of some rows of the log, the hidden share of what it does more than the other parts."""
    log, words, found, count = run[sample], run[lexicon], run[disclosure], parts.max() + 1
    part_of = np.full(len(run.log.visitors), count)
    part_of[rows] = parts
    column = (2 * words.action_of + (found.hidden_page | found.hidden_event))[log.code]
    done = tally(part_of[log.owner], column, (count + 1, 2 * len(words.actions)), 1 / log.lengths[log.owner])[:count]
    done, total = done.tocoo(), done.sum(axis=0)
    sizes = np.bincount(done.row, done.data, count)
    excess = done.data / sizes[done.row] - (total[done.col] - done.data) / np.maximum(sizes.sum() - sizes, 1)[done.row]
    excess = np.maximum(excess, 0) * (count > 1)
    return np.bincount(done.row, excess * (done.col % 2), count) / np.maximum(
        np.bincount(done.row, excess, count), 1e-9
    )


def personal_visit(run: LogRun, row: int) -> tuple[EventLog, Lexicon]:
    """One visitor's events of interest and their lexicon, as they may be shown beside that person."""
    batch = run.log.batch_of(row)
    own = run[event_filter](run.log.batches[batch].load().of(np.array([row - run.log.starts[batch]])))
    topics = _topics(run, batch).iloc[pd.unique(own.code)].reset_index(drop=True)
    (log, words), found = run[lexicon_extender](own.compact()), run[disclosure]
    wording, hidden = beside_a_person(found.shared.apply(wording_of(log)), topics, words, run[choices])
    log = reworded(log, wording, *hidden)
    return log, with_stand_ins(extended(found.personal, log))


def _topics(run: LogRun, batch: int) -> pd.DataFrame:
    """`page_topics` of a batch's catalog."""

    def make() -> pd.DataFrame:
        site, log = run[site_pages], run[templates].applied(run.log.batches[batch].load())
        return page_topics(log, site.page_of[batch], site.stands_for[batch] == 0, site.table)

    return run.remembered(site_pages, f"topics {batch}", make)


def _named(run: LogRun, log: EventLog) -> Lexicon:
    """The lexicon of the reworded sample. A user's name for an event holds wherever that event is not hidden."""
    words = with_stand_ins(build_lexicon(log))
    if not run[renamed_events]:
        return words
    given = new_names(run[whole_lexicon], run[sample], run[renamed_events])
    hidden = words.actions["token"].str.endswith(MARK).to_numpy()[words.action_of]
    alike = given.fillna("").groupby(words.action_of).transform("nunique") == 1
    return with_new_names(words, log, given.where(alike & ~hidden))
