"""Scripts that many ids replay: paths with far more near copies than chance gives, which people would stray from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.fleets.chain import Chain
from clickscape.pipeline.behaviour.fleets.paths import (
    LONG,
    OPENING,
    Paths,
    Visits,
    concatenated,
    find,
    likeness,
    one_step_apart,
)
from clickscape.pipeline.behaviour.fleets.trial import FEWEST, LEEWAY, Copies, Family, Trial
from clickscape.pipeline.engine.arrays import first_of_each, tally

SHORTEST = 3  # steps; one move is a link, however popular
SEED = 10  # near copies that make a path worth testing; more turn up in other batches
MOST_TESTED = 200  # paths, which bounds the time
UNEXPLAINED = 5  # times what chance gives; a path with fewer visitors is people's, however like a script it is
ALIKE = 0.7  # of their moves, for a visit to be a copy of a long script
VARIANT = 0.6  # of their moves, for a repeated path to be a variant of a script
SAME_FLEET = 0.5  # of their moves, for two scripts to be one fleet's
ROUTINE = 0.2  # of the unexplained paths; if more are repeated, repeating is what this site's visitors do
QUICKER, SLOWER = 2, 3  # times a fleet's median duration; a real shop's scripts are seldom early, but are held up
STEADY = 0.15  # the median deviation of log durations; beyond it, a script's pauses are as random as people's
PASSERS_BY = 0.05  # of a fleet, besides those whom chance gives; more who are out of time are its slow machines


@dataclass(frozen=True, eq=False)
class Replays:
    """Some distinct paths that replay scripts."""

    paths: Paths
    fleet: np.ndarray  # (paths,) numbered from 0, in no order
    is_script: np.ndarray  # (paths,) whether it passed the test itself
    expected: np.ndarray  # (fleets,) visitors, by chance


@dataclass(frozen=True, eq=False)
class Nearby:
    """What a batch has that is like some scripts."""

    paths: Paths
    reach: np.ndarray  # (the scripts' steps,) how many visitors follow each script up to each step


def census(chain: Chain, visits: Visits) -> pd.DataFrame:
    """A row for each path of a batch: hash, steps, visitors, expected (in the log), and near.

    `near` is how many visitors take an unexplained path that is one step apart.
    """
    paths, expected = visits.paths, chain.expected(visits.paths)
    unexplained = visits.count * (visits.count * chain.scale >= UNEXPLAINED * expected)
    longer = one_step_apart(paths, paths)
    near = (longer + longer.T) @ unexplained
    table = {"hash": paths.hash, "steps": paths.lengths}
    return pd.DataFrame(table | {"visitors": visits.count, "expected": expected, "near": near})


def candidates(paths: pd.DataFrame) -> np.ndarray:
    """The hashes of the paths that are worth testing, from the log's `census` by hash."""
    visitors, expected = paths["visitors"], paths["expected"].clip(lower=1e-9)
    copies = visitors + paths["near"]
    exact = (visitors >= FEWEST) & (visitors >= UNEXPLAINED * expected)
    near = (copies >= SEED) & (copies >= Copies.EXACT.value * expected)
    promise = ((visitors + copies) * np.log(copies / expected))[(exact | near) & (paths["steps"] >= SHORTEST)]
    return promise.nlargest(MOST_TESTED).index.to_numpy(np.uint64)


def nearby(scripts: Paths, visits: Visits) -> Nearby:
    paths = visits.paths
    prefix, prefixes = pd.factorize(scripts.prefix)
    reach = np.bincount(find(paths.prefix, prefixes) + 1, visits.count[paths.owner], len(prefixes) + 1)[1:]
    close, alike = copies(paths, scripts)
    return Nearby(paths.take(np.flatnonzero((close + alike).sum(axis=1))), reach[prefix])


def copies(paths: Paths, scripts: Paths) -> tuple[sparse.csr_array, sparse.csr_array]:
    """(paths, scripts) whether each path is the script give or take a step, and whether it is `ALIKE`."""
    same = tally(np.arange(len(paths)), find(paths.hash, scripts.hash), (len(paths), len(scripts))) > 0
    return same + one_step_apart(paths, scripts) + one_step_apart(scripts, paths).T, likeness(paths, scripts) >= ALIKE


def replays(
    scripts: Paths,
    pages: np.ndarray,
    found: Sequence[Nearby],
    chain: Chain,
    census: pd.DataFrame,
    durations: Callable[[np.ndarray], np.ndarray],
) -> Replays:
    """Test each script, with its near copies and else without, and join those that pass into fleets.

    `durations` gives the seconds that the visits along some paths take, from their hashes; NaN in a log without times.
    """
    paths = concatenated([each.paths for each in found])
    paths = paths.take(first_of_each(pd.factorize(paths.hash)[0]))
    count, expected = census.loc[paths.hash, ["visitors", "expected"]].to_numpy().T
    close, alike = (each.T.tocsr() for each in copies(paths, scripts))
    itself, reach = find(scripts.hash, paths.hash), np.sum([each.reach for each in found], axis=0)
    unexplained, sampled = count >= UNEXPLAINED * expected, chain.paths[paths.hash]
    tallies, landing = np.array(chain.tallies(scripts)), chain.landing(scripts)
    rare = census["visitors"][census["visitors"] >= UNEXPLAINED * census["expected"]]
    repeated = (rare > 1).sum()
    passed: dict[int, tuple[np.ndarray, float]] = {}
    families = []
    for number, row in enumerate(itself):
        near, like = (each.indices[each.indptr[number] : each.indptr[number + 1]] for each in (close, alike))
        near, like = np.union1d(near[unexplained[near]], row), like[unexplained[like]]
        families.append(like := np.union1d(near, like))
        if count[like].sum() < FEWEST or repeated - (count[like] > 1).sum() > ROUTINE * (len(rare) - len(like)) > 0:
            continue
        steps = slice(*scripts.offsets[number : number + 2])
        trial = Trial(
            paths.take(row[None]), pages[number], landing[number], tallies[:, steps], reach[steps], len(census)
        )
        for kind, counted in ((Copies.NEAR, near), (Copies.EXACT, row[None])):
            observed, others = count[counted].sum(), counted[counted != row]
            # Where most take one other path, it is that path's test.
            if observed < max(FEWEST, 2 * count[others].max(initial=0), Copies.EXACT * expected[others].sum()):
                continue
            members = like if len(trial.script.step) >= LONG else counted
            family = Family(paths.take(members), count[members], sampled[members], np.isin(members, counted))
            if (by_chance := trial.by_chance(kind, family, durations(paths.hash[counted]))) is not None:
                passed[number] = members, by_chance
                break
    # A rarer script that is a variant of a fleet's needs no evidence of its own.
    variants = (likeness(scripts, scripts.take(np.array(list(passed), int))) >= VARIANT).sum(axis=1) > 0
    passed = {int(each): (families[each], 0.0) for each in np.flatnonzero(variants & unexplained[itself])} | passed
    return _joined(paths, itself, passed)


def durations_of(fleet: np.ndarray, seconds: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """(fleets, 2) the least and the most seconds that a member takes. `fleet` is each visitor's, or -1."""
    bounds = np.tile([0, np.inf], (len(expected), 1))
    for number, own in pd.Series(np.log1p(seconds[fleet >= 0])).groupby(fleet[fleet >= 0]):
        low, high = own.median() - np.log(QUICKER), own.median() + np.log(SLOWER)
        few = (~own.between(low, high)).sum() <= LEEWAY * expected[number] + max(PASSERS_BY * len(own), 2)
        if few and (own - own.median()).abs().median() <= STEADY:
            bounds[number] = np.expm1([low, high])
    return bounds


def out_of_time(fleet: np.ndarray, seconds: np.ndarray, steps: np.ndarray, durations: np.ndarray) -> np.ndarray:
    """The rows of the people who take a fleet's path at a pace of their own. Nobody takes a whole opening by chance."""
    rows = np.flatnonzero((fleet >= 0) & (steps < OPENING))
    least, most = durations[fleet[rows]].T
    return rows[(seconds[rows] < least) | (seconds[rows] > most)]


def _joined(paths: Paths, itself: np.ndarray, passed: dict[int, tuple[np.ndarray, float]]) -> Replays:
    """Scripts that share a path or many of their moves, or differ by a step, are one fleet's."""
    if not passed:
        return Replays(paths.take(np.empty(0, int)), np.empty(0, int), np.empty(0, bool), np.empty(0))
    from scipy.sparse.csgraph import connected_components  # slow to load, and most logs have no fleet

    scripts = itself[list(passed)]
    members = [rows for rows, _ in passed.values()]
    script, path = np.repeat(scripts, list(map(len, members))), np.concatenate(members)
    own = paths.take(scripts)
    alike = ((likeness(own, own) >= SAME_FLEET) + one_step_apart(own, own)).tocoo()
    links = tally(np.append(script, scripts[alike.row]), np.append(path, scripts[alike.col]), (len(paths), len(paths)))
    rows = np.unique(path)
    fleet = pd.factorize(connected_components(links, directed=False)[1][rows])[0]
    expected = np.bincount(fleet[np.searchsorted(rows, scripts)], [by_chance for _, by_chance in passed.values()])
    return Replays(paths.take(rows), fleet, np.isin(rows, scripts), expected)
