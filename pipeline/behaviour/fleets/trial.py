"""Whether the visitors of some like paths are a fleet: far more than chance gives, and stricter than people are."""

from dataclasses import dataclass
from enum import Enum

import numpy as np
from scipy.special import pdtrc

from clickscape.pipeline.behaviour.fleets.chain import chances
from clickscape.pipeline.behaviour.fleets.paths import LONG, Paths

FEWEST = 20  # visitors; a class or a team that is shown round a site can be nearly as many
FEWEST_BRIEF = 40  # the same on a path that is not `LONG`, unless they keep time
CLOCKWORK_EXCESS = 5  # times what chance gives, for exact copies that also take the same time
FALSE_ALARMS = 1e-3  # the chance of any fleet in a log that follows the chain
STRAYS = 0.25  # for each member; among people, more than this give up or go elsewhere
LEEWAY = 3  # times as many as the chain says may walk the start of a script by chance
USUAL = 0.5  # of those who go on from a step; a move that so many make is the way on, whoever they are
PAGE_LOAD = 3.0  # seconds; a visit that is over sooner may be one page and the requests that it fires
CLOCKWORK = 0.1  # the median deviation of the visits' durations, over their median; people's is about 0.2 or more
CLOCKWORK_SECONDS = 10.0  # trackers send events in bundles some seconds apart, which makes brief visits look timed


class Copies(float, Enum):
    """How closely visits follow a script. The value is how many times what chance gives they must then number."""

    EXACT = 20  # so that at most one member in twenty is a person
    NEAR = 1e3  # give or take a step; the paths of a real shop's own visitors reach 500


@dataclass(frozen=True, eq=False)
class Family:
    """The paths that are like a script, itself included. The arrays have a value for each."""

    paths: Paths
    visitors: np.ndarray  # in the log
    sampled: np.ndarray  # in the chain's sample
    counted: np.ndarray  # whether it is one of the copies under test


@dataclass(frozen=True, eq=False)
class Trial:
    """A script, and what the log says of its steps."""

    script: Paths
    pages: int  # that it is on
    landing: float  # see `Chain.landing`
    tallies: np.ndarray  # (3, steps) see `Chain.tallies`
    reach: np.ndarray  # (steps,) how many visitors follow it up to each step
    tests: int  # the log's distinct paths

    def by_chance(self, copies: Copies, family: Family, seconds: np.ndarray) -> float | None:
        """How many visitors chance would give, if the copies are a fleet's, or else None. They take `seconds` each."""
        observed, usual, is_long = len(seconds), np.median(seconds), len(self.script.step) >= LONG
        # On one page, it may be the page's own timer that keeps time.
        timed = usual >= CLOCKWORK_SECONDS and (self.pages > 1 or is_long)
        clockwork = timed and np.median(np.abs(seconds - usual)) <= CLOCKWORK * usual
        if usual < PAGE_LOAD or observed < (FEWEST if clockwork or is_long else FEWEST_BRIEF):
            return None
        chance, with_all, theirs = self._chances(family)
        if not clockwork:
            chance[theirs] = 1  # nobody else shows what people do there, as between the questions of a form
            # One popular link can explain any one move.
            rarest = np.argmin(chance / with_all)
            chance[rarest] = with_all[rarest]
        reaching = self.landing * np.append(1, chance.cumprod())
        expected = float(reaching[-1])
        excess = CLOCKWORK_EXCESS if clockwork and copies == Copies.EXACT else copies.value
        if observed < excess * expected or pdtrc(observed - 1, expected) * self.tests > FALSE_ALARMS:
            return None
        return expected if clockwork or self._strays(family, reaching[:-1], observed) <= STRAYS * observed else None

    def _chances(self, family: Family) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(steps,) each move's chance without the family and with it, and whether its step is mostly theirs."""
        script, paths, (taken, left, moved) = self.script, family.paths, self.tallies
        weight = family.sampled[paths.owner]
        own_left, own_moved = (
            _sums(script.step, paths.step, weight * ~paths.is_last),
            _sums(script.move, paths.move, weight),
        )
        without, with_all = (
            chances(script, taken, left, moved, own_left, own_moved),
            chances(script, taken, left, moved),
        )
        return np.where(moved > USUAL * left, np.maximum(with_all, without), without), with_all, own_left > USUAL * left

    def _strays(self, family: Family, reaching: np.ndarray, observed: int) -> float:
        """How many begin the script, further than chance would take them, and then give up or go elsewhere.

        `reaching` is how many the chain brings to each step. It may explain all the steps but the last, from which
        nobody can stray in a task that ends there; so those who leave just before it are counted too.
        """
        paths, prefix, last = family.paths, self.script.prefix, len(reaching) - 1
        stay = family.visitors * (family.counted & ~np.isin(paths.hash, prefix[:-2]))
        others = self.reach - _sums(prefix, paths.prefix, stay[paths.owner])
        telling = min(int(np.count_nonzero(reaching * Copies.EXACT > observed)), last)
        strays = max(others[telling], others[last - 1] - LEEWAY * reaching[last - 1])
        # Where many more take paths that are merely alike, the script is one variant of what people do.
        return max(strays, family.visitors @ ~family.counted)


def _sums(wanted: np.ndarray, keys: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The total weight of each wanted key."""
    distinct, inverse = np.unique(wanted, return_inverse=True)
    at = np.searchsorted(distinct[:-1], keys)
    return np.bincount(at, weights * (distinct[at] == keys), len(distinct))[inverse]
