"""What the rules share: a finding, the log that they read, and the test that keeps chance out."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtri

from clickscape.pipeline.behaviour.explanations.contrast import z_scores
from clickscape.pipeline.behaviour.goals.conversions import Conversions
from clickscape.pipeline.behaviour.indexing import IndexedLog
from clickscape.pipeline.privacy.quotes import marked
from clickscape.pipeline.wording import quoted

FALSE_ALARMS = 0.002  # the chance that one rule finds anything in noise; there are about ten rules
FEWEST_VISITORS = 10
LEAST_SHARE = 0.003  # of all people: a finding about fewer is not worth anyone's morning


@dataclass(frozen=True, eq=False)
class Found:
    """One finding. Text from the log is `marked` in its sentences."""

    kind: str
    about: str  # tells it from others of its kind, whatever the wording and the figures
    title: str
    evidence: str
    members: np.ndarray = field(repr=False)  # the rows of the visitors whom it affects, rising
    weight: float  # about how many visitors it costs, with those near the goal counting for more
    event: int = -1  # the row of the page or event that it is about
    attribute: str = ""  # that it names


@dataclass(frozen=True, eq=False)
class Site:
    """What the rules are given."""

    log: IndexedLog
    people: np.ndarray  # (visitors,) who counts
    conversions: Conversions
    successes: np.ndarray  # (events,) whether each is the goal, or an obvious one

    @cached_property
    def fewest(self) -> float:
        """The visitors that a finding must affect."""
        return max(FEWEST_VISITORS, LEAST_SHARE * self.people.sum())

    def name(self, event: int) -> str:
        """A page, a button or an error as a sentence has it, such as `“Log In”`."""
        subject = self.log.subject(event)
        return marked(subject) if quoted(subject) == subject else f"“{marked(subject)}”"

    @cached_property
    def step_events(self) -> list[int]:
        """The commonest event of each step of the funnel."""
        return list(map(self.log.commonest, self.conversions.steps))

    def step_name(self, step: int) -> str:
        return self.name(self.step_events[step])

    def worth(self, step: int) -> float:
        """What a visitor who would have come to a step counts for, against any visitor.

        It is the square root of how many times as often those at that step reach the goal: the ratio itself would let
        a handful at the last step outrank a broken front door.
        """
        reached = self.conversions.reached
        there = reached[self.people & (self.conversions.depth > step)]
        return float(np.sqrt(there.mean() / reached[self.people].mean())) if there.any() else 1.0


def needed_z(tests: int) -> float:
    """The standard errors that the best of so many tests needs, by Bonferroni's rule."""
    return float(-ndtri(FALSE_ALARMS / max(tests, 1)))


def by_subject(trials: pd.DataFrame, hit: str) -> tuple[pd.Series, pd.Series]:
    """How many trials each event has, and how many of them are hits. `trials` has a row for each visitor and event."""
    subject = trials["subject"].to_numpy()
    tried = np.bincount(subject)
    return pd.Series(tried), pd.Series(np.bincount(subject[trials[hit].to_numpy()], minlength=len(tried)))


def against_the_rest(tried: pd.Series, hits: pd.Series) -> pd.DataFrame:
    """Test each subject's rate of hits against that of all other subjects.

    Returns, for each subject that was tried: tried, hits, rate, usual (the others' rate), excess (the hits beyond that
    rate), and sure (whether it is higher beyond chance).
    """
    table = pd.DataFrame({"tried": tried, "hits": hits})[tried > 0]
    other_tried, other_hits = table["tried"].sum() - table["tried"], table["hits"].sum() - table["hits"]
    z = z_scores(table["hits"], table["tried"], other_hits, other_tried)
    return table.assign(
        rate=table["hits"] / table["tried"],
        usual=other_hits / np.maximum(other_tried, 1),
        excess=lambda tests: tests["hits"] - tests["usual"] * tests["tried"],
        sure=z >= needed_z((table["tried"] >= FEWEST_VISITORS).sum()),
    )


def members_of(hits: pd.DataFrame, subject: int) -> np.ndarray:
    return np.unique(hits["visitor"][hits["subject"] == subject])
