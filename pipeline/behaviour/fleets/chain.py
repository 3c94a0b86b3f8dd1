"""The null model: how many people would take a path by chance, if each step depended only on the one before."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.fleets.paths import OPENING, Paths, Visits

DOUBT = 1.0  # visitors who are taken to make any move; where nobody else has been, a move is then no surprise


@dataclass(frozen=True, eq=False)
class Counts:
    """A count for each of some hashes."""

    keys: pd.Index
    counts: np.ndarray  # (keys + 1,) the last is 0

    @classmethod
    def of(cls, keys: np.ndarray, weights: np.ndarray) -> "Counts":
        code, distinct = pd.factorize(keys)
        return cls(pd.Index(distinct), np.bincount(code, weights, len(distinct) + 1))

    def __getitem__(self, keys: np.ndarray) -> np.ndarray:
        return self.counts[pd.Index(self.keys.to_numpy()).get_indexer(pd.Index(keys))]


@dataclass(frozen=True, eq=False)
class Chain:
    """A first-order Markov chain, as the counts of a sample of the visitors.

    Where people land and where they stop are taken as they are, so that neither a newsletter nor a form that many
    give up is a surprise. Only the choice of the next step is estimated without the visitors under test.
    """

    paths: Counts
    landings: Counts
    steps: Counts
    moves: Counts
    scale: float  # the log's visitors for each one in the sample

    @classmethod
    def fit(cls, visits: Visits, scale: float) -> "Chain":
        paths, count = visits.paths, visits.count
        weight, landings = count[paths.owner], Counts.of(paths.step[paths.offsets[:-1]], count)
        steps, moves = Counts.of(paths.step, weight), Counts.of(paths.move, weight)
        return cls(Counts.of(paths.hash, count), landings, steps, moves, scale)

    def landing(self, paths: Paths) -> np.ndarray:
        """(paths,) how many visitors of the log begin as each path does."""
        return (self.landings[paths.step[paths.offsets[:-1]]] + DOUBT) * self.scale

    def tallies(self, paths: Paths) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(steps,) how often the sample takes each step, goes on from it, and does what the path does next."""
        code, steps = pd.factorize(paths.step)
        taken = self.steps[steps]
        stopped = self.moves[Paths(np.arange(len(steps) + 1), steps).move]
        return taken[code], (taken - stopped)[code], self.moves[paths.move]

    def expected(self, paths: Paths) -> np.ndarray:
        """(paths,) how many visitors of the log would take each path, by the moves of those who take another."""
        own = self.paths[paths.hash][paths.owner]
        chance = chances(paths, *self.tallies(paths), own, own)
        return self.landing(paths) * np.exp(np.bincount(paths.owner, np.log(chance), len(paths)))


def chances(
    paths: Paths,
    taken: np.ndarray,
    left: np.ndarray,
    moved: np.ndarray,
    own_left: np.ndarray | float = 0,
    own_moved: np.ndarray | float = 0,
) -> np.ndarray:
    """(steps,) the chance of what comes after each step, from `Chain.tallies` less those of some visitors."""
    choice = (moved - own_moved + DOUBT) / (np.maximum(left - own_left, 0) + DOUBT)
    chance = np.where(paths.is_last, moved + DOUBT, (left + DOUBT) * choice) / (taken + DOUBT)
    chance[paths.offsets[1:][paths.lengths == OPENING] - 1] = 1  # it was cut, and did not stop
    return chance
