"""The fleets of a whole log. Each batch counts its paths, and the few that stand out overall are then tested."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.fleets import probes, replays
from clickscape.pipeline.behaviour.fleets.chain import Chain
from clickscape.pipeline.behaviour.fleets.paths import Paths, concatenated, find, likeness, step_events, visits_of
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.lexicon.places import rows_of
from clickscape.pipeline.behaviour.sequences.keys import event_keys, known_actions
from clickscape.pipeline.behaviour.sequences.schemes import recommended
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.pages.templates import Templates

SCRIPTS = 3  # of a fleet's commonest paths are listed
EachBatch = Callable[[Callable[[EventLog], Any]], list[Any]]


@dataclass(frozen=True, eq=False)
class Signatures:
    """What the members of the fleets are known by. Each has an array of the fleets' numbers beside it."""

    templates: Templates
    paths: np.ndarray  # the hashes of the paths that replay a script
    path_fleet: np.ndarray
    scripts: Paths
    script_fleet: np.ndarray
    targets: np.ndarray  # the hashes of the probed paths, most probed first
    target_fleet: np.ndarray
    durations: np.ndarray  # (fleets, 2) see `replays.durations_of`


@dataclass(frozen=True, eq=False)
class Fleets:
    """The fleets of a log, numbered from 0, largest first.

    `table` has a row for each: key (six hex digits, from its commonest script), kind (`replay` or `probe`), visitors,
    and expected: how many visitors chance would give or, for a probe, how many other clients ask for its path.

    `scripts` has a row for each step of its commonest paths, in order: fleet, script (from 0, commonest first),
    visitors (who take exactly that path), and action and page: rows of the lexicon's `actions` and `places`, or -1
    where it has none. A script of `paths.OPENING` steps is only the start of a visit.
    """

    of: np.ndarray  # (visitors,) int32 each one's fleet, or -1
    table: pd.DataFrame
    scripts: pd.DataFrame
    first_seen: np.ndarray  # (visitors,) int64 the time of each one's first event
    signatures: Signatures

    def assign(self, log: EventLog) -> np.ndarray:
        """(visitors,) int32 the fleet of each visitor of some new events, as they were read, or -1."""
        known = self.signatures
        log = known.templates.applied(log)
        visits = visits_of(log)
        fleet = np.append(known.path_fleet, -1)[find(visits.paths.hash, known.paths)]
        alike = (likeness(visits.paths, known.scripts) >= replays.ALIKE).tocoo()
        new = fleet[alike.row] < 0
        fleet[alike.row[new]] = known.script_fleet[alike.col[new]]
        of = np.append(fleet, -1)[visits.path_of].astype(np.int32)
        if log.timed:
            steps = np.append(visits.paths.lengths, 0)[visits.path_of]
            of[replays.out_of_time(of, visits.seconds, steps, known.durations)] = -1
        target = probes.first_targets(probes.requests(log), known.targets)
        of[target.index] = known.target_fleet[target]
        return of


@dataclass(frozen=True, eq=False)
class Survey:
    """What the first pass learns of a batch."""

    visitors: pd.DataFrame  # path (its hash, or 0), steps, first_seen, seconds
    census: pd.DataFrame  # see `replays.census`
    requests: pd.DataFrame  # see `probes.requests`


def find_fleets(log: BatchedLog, templates: Templates, lexicon: Lexicon, each_batch: EachBatch) -> Fleets:
    """`lexicon` is that of the first batch, and `each_batch` applies a function to every batch in turn."""
    chain = Chain.fit(visits_of(templates.applied(log.batches[0].load())), len(log.visitors) / log.starts[1])
    surveys: list[Survey] = each_batch(partial(_survey, templates, chain))
    visitors = pd.concat([each.visitors for each in surveys], ignore_index=True)
    totals = {"visitors": "sum", "near": "sum", "expected": "first", "steps": "first"}
    census = pd.concat([each.census for each in surveys]).groupby("hash", sort=False).agg(totals)
    asked = pd.concat(
        each.requests.assign(visitor=each.requests["visitor"] + start)
        for each, start in zip(surveys, log.starts, strict=False)
    )
    path, probed = visitors["path"].to_numpy(), probes.probed(asked)
    target = probes.first_targets(asked, probed["target"].to_numpy())
    target_fleet = probed["fleet"].to_numpy()
    replayed = _replays(log, templates, chain, census, visitors, each_batch)

    found = np.append(replayed.fleet, -1)[find(path, replayed.paths.hash)]
    seconds, steps = visitors["seconds"].to_numpy(), visitors["steps"].to_numpy()
    durations = replays.durations_of(found, seconds, replayed.expected)
    found[replays.out_of_time(found, seconds, steps, durations)] = -1
    found[target.index] = len(replayed.expected) + target_fleet[target]
    kinds = np.repeat(["replay", "probe"], [len(replayed.expected), len(probed)])
    sizes = np.bincount(found + 1, minlength=len(kinds) + 1)[1:]
    order = np.argsort(-sizes, kind="stable")
    order = order[(sizes >= np.where(kinds == "probe", probes.FEWEST, replays.FEWEST))[order]]
    number = np.full(len(kinds) + 1, -1, np.int32)
    number[order] = np.arange(len(order))
    of = number[found]

    commonest = _commonest(of, path)
    keys = commonest["path"][commonest["script"] == 0].to_numpy()
    table = pd.DataFrame(
        {
            "key": pd.Series([f"{key:016x}"[:6] for key in keys], dtype="str"),
            "kind": pd.Series(kinds[order], dtype="str"),
            "visitors": sizes[order],
            "expected": np.append(replayed.expected, probed["others"]).astype(float)[order],
        }
    )
    fleet, scripts = number[replayed.fleet], np.flatnonzero(replayed.is_script)
    signatures = Signatures(
        templates,
        *(replayed.paths.hash, fleet),
        *(replayed.paths.take(scripts), fleet[scripts]),
        *(probed["target"].to_numpy(), number[len(replayed.expected) + target_fleet]),
        np.vstack([durations, np.tile([0, np.inf], (len(probed), 1))])[order],
    )
    return Fleets(
        of, table, _scripts(log, templates, lexicon, commonest), visitors["first_seen"].to_numpy(), signatures
    )


def _survey(templates: Templates, chain: Chain, batch: EventLog) -> Survey:
    log = templates.applied(batch)
    visits = visits_of(log)
    path = np.append(visits.paths.hash, np.uint64(0))[visits.path_of]
    visitors = pd.DataFrame({"path": path, "first_seen": log.time[log.offsets[:-1]], "seconds": visits.seconds})
    visitors["steps"] = np.append(visits.paths.lengths, 0)[visits.path_of].astype(np.int8)
    return Survey(visitors, replays.census(chain, visits), probes.requests(log))


def _nearby(templates: Templates, scripts: Paths, batch: EventLog) -> replays.Nearby:
    return replays.nearby(scripts, visits_of(templates.applied(batch)))


def _replays(
    log: BatchedLog, templates: Templates, chain: Chain, census: pd.DataFrame, visitors: pd.DataFrame, each: EachBatch
) -> replays.Replays:
    path, seconds = visitors["path"], visitors["seconds"] if log.timed else visitors["seconds"] * np.nan
    rows = path[path.isin(replays.candidates(census))].drop_duplicates().index.to_numpy()
    if not len(rows):
        return replays.Replays(Paths(np.zeros(1, int), np.empty(0, np.uint64)), rows, rows > 0, np.empty(0))
    parts = _parts(log, templates, rows)
    scripts = concatenated([visits_of(part).paths for part in parts])
    pages = np.concatenate([part.catalog["page"].take(part.code).groupby(part.owner).nunique() for part in parts])
    found = each(partial(_nearby, templates, scripts))
    near = path.isin(np.concatenate([part.paths.hash for part in found]))
    hashes, durations = path[near].to_numpy(), seconds[near].to_numpy()
    return replays.replays(scripts, pages, found, chain, census, lambda wanted: durations[np.isin(hashes, wanted)])


def _parts(log: BatchedLog, templates: Templates, rows: np.ndarray) -> list[EventLog]:
    """The events of some visitors, with their pages, a batch at a time. The rows must be ascending."""
    batch = log.batch_of(rows)
    return [templates.applied(log.batches[i].load()).of(rows[batch == i] - log.starts[i]) for i in np.unique(batch)]


def _commonest(of: np.ndarray, path: np.ndarray) -> pd.DataFrame:
    """Each fleet's commonest paths: fleet, script, path, visitors, and the `row` of one of them."""
    rows = np.flatnonzero(of >= 0)
    members = pd.DataFrame({"fleet": of[rows], "path": path[rows], "row": rows})
    paths = members.groupby(["fleet", "path"], as_index=False).agg(visitors=("row", "size"), row=("row", "first"))
    paths = paths.sort_values(["fleet", "visitors", "path"], ascending=[True, False, True])
    paths["script"] = paths.groupby("fleet").cumcount()
    return paths[paths["script"] < SCRIPTS]


def _scripts(log: BatchedLog, templates: Templates, lexicon: Lexicon, commonest: pd.DataFrame) -> pd.DataFrame:
    """See `Fleets.scripts`."""
    commonest, places = commonest.sort_values("row"), lexicon.places[~lexicon.places["folder"]]
    none: np.ndarray = np.empty(0, np.int32)
    lengths, actions, pages = [none], [none], [none]
    for part in _parts(log, templates, commonest["row"].to_numpy()):
        at, identity = step_events(part)[0], recommended(part)
        events = identity.table.take(identity.row[part.code[at]])
        lengths.append(np.bincount(part.owner[at]))
        actions.append(known_actions(lexicon.variants, event_keys(events)))
        pages.append(rows_of(places, events["page"]))
    steps = commonest[["fleet", "script", "visitors"]].take(np.repeat(range(len(commonest)), np.concatenate(lengths)))
    steps = steps.assign(action=np.concatenate(actions), page=np.concatenate(pages))
    return steps.sort_values(["fleet", "script"], kind="stable", ignore_index=True)
