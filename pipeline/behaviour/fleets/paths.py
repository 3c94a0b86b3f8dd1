"""Visits as paths of steps, hashed so that copies and near copies are found without comparing every pair.

A step is an event on a page, as a hash that is the same in every batch. A run of one step counts once, and a path is
cut after its `OPENING`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.lexicon.tracker import are_trackers_own
from clickscape.pipeline.behaviour.sequences.schemes import recommended
from clickscape.pipeline.engine.arrays import first_of_each, hashes, ragged, tally
from clickscape.pipeline.ingest.log.events import SECOND, EventLog

BASE = 0x9E3779B97F4A7C15  # of the polynomial hash; odd, so that it has an inverse modulo 2**64
INVERSE = pow(BASE, -1, 2**64)
OPENING = 20  # steps; enough to tell any two people apart, and a long script may go on to vary with what it finds
LONG = 8  # distinct moves; a shorter script shares most of its moves with people's visits by chance


@dataclass(frozen=True, eq=False)
class Paths:
    """Path i has the steps `step[offsets[i]:offsets[i + 1]]`. None is empty."""

    offsets: np.ndarray  # (paths + 1,) int64
    step: np.ndarray  # (steps,) uint64

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def take(self, rows: np.ndarray) -> "Paths":
        at, offsets = ragged(self.offsets, rows)
        return Paths(offsets, self.step[at])

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def owner(self) -> np.ndarray:
        """(steps,) the path that each step is part of."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def prefix(self) -> np.ndarray:
        """(steps,) the hash of the path up to and including each step."""
        position = np.arange(len(self.step)) - np.repeat(self.offsets[:-1], self.lengths)
        powers = np.full(self.lengths.max(initial=0), BASE, np.uint64).cumprod()
        sums = np.append(np.uint64(0), (self.step * powers[position]).cumsum())
        return sums[1:] - np.repeat(sums[self.offsets[:-1]], self.lengths)

    @cached_property
    def hash(self) -> np.ndarray:
        """(paths,) the hash of each whole path."""
        return self.prefix[self.offsets[1:] - 1]

    @cached_property
    def is_last(self) -> np.ndarray:
        """(steps,) whether each step ends its path."""
        last = np.zeros(len(self.step), bool)
        last[self.offsets[1:] - 1] = True
        return last

    @cached_property
    def following(self) -> np.ndarray:
        """(steps,) the next step, or 0 at the end of a path."""
        return np.where(self.is_last, np.uint64(0), np.roll(self.step, -1))

    @cached_property
    def move(self) -> np.ndarray:
        """(steps,) the hash of each step together with the next: a bigram."""
        return self.step * np.uint64(BASE) + self.following

    @cached_property
    def shortened(self) -> np.ndarray:
        """(steps,) the hash of the path without each step. Without its `b`, the path `a b a c` is `a c`."""
        is_first = np.roll(self.is_last, 1)
        before = np.where(is_first, np.uint64(0), np.roll(self.prefix, 1))
        whole = np.repeat(self.hash, self.lengths)
        after = (whole - self.prefix) * np.uint64(INVERSE)
        joins = np.flatnonzero(~is_first & (np.roll(self.step, 1) == self.following))
        after[joins] = (whole[joins] - self.prefix[joins + 1]) * np.uint64(INVERSE**2 % 2**64)
        return before + after


@dataclass(frozen=True, eq=False)
class Visits:
    """The distinct paths of a batch, and who takes them."""

    paths: Paths
    path_of: np.ndarray  # (visitors,) a row of `paths`, or -1 for those with only a tracker's own events
    count: np.ndarray  # (paths,) visitors
    seconds: np.ndarray  # (visitors,) from each one's first step to their last


def step_events(log: EventLog) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the events that are steps, and those steps. The log must have its pages."""
    step = log.derived.fetch("fleet steps", lambda: _steps(log))[log.code]
    at = np.flatnonzero(step)
    step, owner = step[at], log.owner[at]
    is_new = np.ones(len(at), bool)
    is_new[1:] = (step[1:] != step[:-1]) | (owner[1:] != owner[:-1])
    at, step = at.compress(is_new), step.compress(is_new)
    starts = np.searchsorted(at, log.offsets)
    early = np.arange(len(at)) < np.repeat(starts[:-1] + OPENING, np.diff(starts))
    return at.compress(early), step.compress(early)


def visits_of(log: EventLog) -> Visits:
    at, step = step_events(log)
    offsets = np.searchsorted(at, log.offsets)
    rows = np.flatnonzero(np.diff(offsets))
    everyone = Paths(np.append(offsets[rows], len(at)), step)
    path_of = np.full(len(log.visitors), -1, np.int32)
    path_of[rows] = distinct = pd.factorize(everyone.hash)[0]
    first = first_of_each(distinct)
    seconds = np.zeros(len(path_of))
    seconds[rows] = (log.time[at[offsets[rows + 1] - 1]] - log.time[at[offsets[rows]]]) / SECOND
    return Visits(everyone.take(first), path_of, np.bincount(distinct), seconds)


def concatenated(parts: Sequence[Paths]) -> Paths:
    offsets = np.concatenate([[0], *(part.lengths for part in parts)]).cumsum()
    return Paths(offsets, np.concatenate([part.step for part in parts]))


def find(wanted: np.ndarray, among: np.ndarray) -> np.ndarray:
    """The position of each wanted hash among some distinct ones, or -1."""
    return pd.Index(among).get_indexer(pd.Index(wanted))


def one_step_apart(paths: Paths, others: Paths) -> sparse.csr_array:
    """(paths, others) whether each path is the other with one step added, which pushes out the end of a cut one."""
    cut = np.flatnonzero(others.lengths == OPENING)
    ends = others.offsets[cut + 1]
    key, keys = pd.factorize(np.concatenate([others.hash, others.prefix[ends - 2], others.prefix[ends - 3]]))
    theirs = tally(key, np.concatenate([np.arange(len(others)), cut, cut]), (len(keys), len(others)))
    pairs = (tally(paths.owner, find(paths.shortened, keys), (len(paths), len(keys))) @ theirs).tocoo()
    real = (paths.hash[pairs.row] != others.hash[pairs.col]) & (
        (paths.lengths[pairs.row] == OPENING) | (others.lengths[pairs.col] < OPENING)
    )
    return tally(pairs.row[real], pairs.col[real], (len(paths), len(others))) > 0


def likeness(paths: Paths, scripts: Paths) -> sparse.csr_array:
    """(paths, scripts) the share of their moves that they have in common (Dice), for scripts that are `LONG`."""
    move, moves = pd.factorize(scripts.move)
    theirs = (tally(scripts.owner, move, (len(scripts), len(moves))) > 0).astype(np.float32)
    known = find(paths.move, moves)
    ours = (tally(paths.owner, known, (len(paths), len(moves))) > 0).astype(np.float32)
    shared = ours.sum(axis=1)
    size, script_size = shared + np.bincount(paths.owner, known < 0, len(paths)), theirs.sum(axis=1)
    rows, columns = np.flatnonzero(shared >= LONG / 2), np.flatnonzero(script_size >= LONG)
    common = (ours[rows] @ theirs[columns].T).tocoo()
    row, column = rows[common.row], columns[common.col]
    return tally(row, column, (len(paths), len(scripts)), 2 * common.data / (size[row] + script_size[column]))


def _steps(log: EventLog) -> np.ndarray:
    """(catalog,) each distinct event's step, or 0 for a tracker's own."""
    identity = recommended(log)
    token, page = identity.table["token"], identity.table["page"]
    is_own = token.str.startswith("custom:") & are_trackers_own(token.str.removeprefix("custom:"))
    return np.where(is_own, np.uint64(0), hashes(token + "\n" + page))[identity.row]
