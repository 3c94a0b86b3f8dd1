"""Short names for groups. A name says what most of a group do, and what tells it from the groups that are like it."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from clickscape.pipeline.behaviour.explanations.contrast import counts_among, strength_of
from clickscape.pipeline.behaviour.explanations.depth import CAME_BACK, DEPTH, ONE_PAGE, SAW
from clickscape.pipeline.behaviour.explanations.patterns import THEN, Patterns
from clickscape.pipeline.behaviour.explanations.roles import LOG_IN, PLACE, TRY_TO_LOG_IN, lowered

MOST = 0.7  # of a group: a name holds for at least this share
HARDLY_ANY = 0.1  # of a group may have done what its name says that they never do
LEAST_GAP = 0.15  # in share, between a group and those whom its name tells it from
FAINT = 0.25  # a trait with a lower score makes no name
ABSENT = 0.6  # what they never do names them less well than what they do
DEEPER = 0.5  # a depth tells less as a second trait, since to do one thing more is also to go deeper
AS_GOOD = 0.7  # of the best trait's score, for another to take its place
ALIKE = 0.1  # a group that falls short of a trait by less than this share has it too
RIVALRY = 0.5  # of a group's size: fewer others who share its trait are no cause for a longer name
OFTEN, MANY = 0.2, 0.4  # of a group, for these words to be true
TRAITS, ALTERNATIVES = 12, 3  # tried for each group, and joined by "or"
LONGEST = 64  # characters of a name of two traits
ANY_PAGE, LEAVE = "one page", " and leave"
EVERYONE, NAMELESS = "All visitors", "Do as the others do"


class Name(NamedTuple):
    text: str
    grounds: tuple[int, ...] = ()  # the rows of the patterns that it rests on


class Trait(NamedTuple):
    """A pattern that most of a group have, or that most lack."""

    row: int
    score: float
    absent: bool
    held: int  # the pattern that the name must be true to: for "Stayed mostly in", that they went there


def name_groups(patterns: Patterns, rows: np.ndarray, parts: np.ndarray) -> list[Name]:
    """Distinct names for the parts of some rows of the log. Of two that would share one, the larger keeps it."""
    if not parts.any():
        return [Name(EVERYONE)]
    covered = patterns.covered(rows)
    whole = _Groups(patterns, [covered]).among_all(0) if len(covered) < len(patterns.clustered) else None
    groups = _Groups(patterns, [patterns.covered(rows[parts == part]) for part in range(parts.max() + 1)], whole)
    everyone = np.arange(len(groups.members))
    traits = [groups.traits(group, groups.shares_among(everyone != group)) for group in everyone.tolist()]
    plain = [groups.after(group, found[0]).text if found else "" for group, found in enumerate(traits)]
    taken: dict[str, int] = {}
    names: dict[int, Name] = {}
    for group in np.argsort(-groups.sizes, kind="stable").tolist():
        options = groups.names(group, traits, plain, taken)
        names[group] = next(name for name in options if name.text not in taken)
        taken[names[group].text] = group
    return [names[group] for group in everyone.tolist()]


class _Groups:
    """Some groups of the sample's visitors, and the share of each that every pattern is true of.

    If they are the parts of a cluster, `whole` is what that is known for.
    """

    def __init__(self, patterns: Patterns, members: list[np.ndarray], whole: tuple[Trait, Name] | None = None) -> None:
        self.patterns, self.members, self.whole = patterns, members, whole
        self.visits = {name: column.to_numpy() for name, column in patterns.visits.items()}
        self.sizes = np.array([len(rows) for rows in members])
        self.counts = np.array([counts_among(patterns, rows) for rows in members])
        self.shares = self.counts / np.maximum(self.sizes, 1)[:, None]
        table = patterns.table
        self.text, self.name, self.topic, self.addition, self.absence, self.about = (
            table[column].to_numpy(object) for column in ("text", "name", "topic", "addition", "absence", "about")
        )
        self.place, self.weight = table["place"].to_numpy(), table["weight"].to_numpy() * (self.name != "")
        self.can_be_absent = self.absence != ""

    def traits(self, group: int, elsewhere: np.ndarray) -> list[Trait]:
        """What tells a group from others who have the shares `elsewhere`, the best first."""
        here = self.shares[group]
        absent = here < elsewhere
        widest = np.zeros(self.place.max() + 2, int)
        order = np.argsort(here, kind="stable")
        widest[self.place[order]] = order
        held = np.where((self.place >= 0) & (here < MOST) & ~absent, widest[self.place], np.arange(len(here)))
        true = np.where(absent, (here <= 1 - MOST) & self.can_be_absent, here[held] >= MOST)
        own = 1 - np.where(absent, 1 - elsewhere, elsewhere) ** 2  # what most others do too makes a poor name
        score = np.abs(strength_of(here, elsewhere)) * own
        score *= np.where(absent, ABSENT * np.minimum(self.weight, 1), self.weight)
        score *= true & (np.abs(here - elsewhere) >= LEAST_GAP) & (self.sizes[group] > 0)
        depths = np.flatnonzero(self.about == DEPTH)
        score[depths] *= DEEPER if self.whole else 1
        score[depths[np.argsort(-score[depths], kind="stable")[ALTERNATIVES:]]] = 0  # many say nearly the same
        best = np.argsort(-score, kind="stable")[:TRAITS]
        return [Trait(int(row), score[row], absent[row], int(held[row])) for row in best if score[row] >= FAINT]

    def names(self, group: int, traits: list[list[Trait]], plain: list[str], taken: dict[str, int]) -> Iterator[Name]:
        """Ever more names for a group, the best first. `plain` is what each group's best trait would call it."""
        own, either = traits[group], self._either(group)
        options = [self._within_whole(group, trait) for trait in own]
        if own and plain.count(plain[group]) > 1 and re.match(rf"{SAW} \d", counted := self.text[own[0].row]):
            options[0] = options[0]._replace(text=counted.replace(SAW, "See", 1))
        if either and (not own or either[1] > own[0].score * (AS_GOOD if own[0].absent else 1)):
            yield either[0]
        for trait, name in zip(own, options, strict=True):
            if trait.score < AS_GOOD * own[0].score:
                break
            rivals = self._rivals(group, trait)
            for other in np.flatnonzero(rivals):
                rivals[other] = plain[other] == name.text or not self._known_otherwise(traits[other], trait)
            rivals &= self.sizes[rivals].sum() >= RIVALRY * self.sizes[group]
            if name.text in taken:
                rivals[taken[name.text]] = True
            yield from self._told_apart(group, trait, name, rivals) if rivals.any() else ()
            yield name
        last = options[0] if options else self.whole[1] if self.whole else self._like(group)
        if last.text in taken:
            for row in self._favourites(group, np.arange(len(self.sizes)) == taken[last.text]):
                if self.shares[group, row] >= OFTEN and self.topic[row] not in last.text:
                    yield Name(f"{last.text} (often {self.topic[row]})", (*last.grounds, row))
        yield from options or [last]
        yield from (last._replace(text=f"{last.text} ({number})") for number in count(2))

    def after(self, group: int, trait: Trait) -> Name:
        """The name that a trait gives. That of a place says how they use it, where most use it in one way."""
        row = trait.row
        grounds: tuple[int, ...] = (trait.held,)
        there, name, topic = self._have(group, trait), self.name[row], self.topic[row]
        if trait.absent:
            return self._without(group, trait)
        visits = {column: values[self.members[group]] for column, values in self.visits.items()}
        single = visits["pages"] == 1

        def most(flags: np.ndarray) -> bool:
            return bool(np.mean(there & flags) >= MOST)

        if name == LOG_IN and most(visits["probing"]):
            return Name(TRY_TO_LOG_IN, grounds)
        if self.about[row] == DEPTH and most(single):
            topic, grounds = ANY_PAGE, ()
        elif self.place[row] < 0 or not topic:
            return Name(name, grounds)
        manners = (
            (visits["probing"], "Probe {}", ()),
            (visits["glanced"], "Glance at {}" + LEAVE, (ONE_PAGE,)),
            (single & (visits["sessions"] > 1), "Come back to {}", (CAME_BACK, ONE_PAGE)),
            (single, "Only visit {}", (ONE_PAGE,)),
        )
        for flags, words, texts in manners:
            if most(flags):
                shown = (int(at) for text in texts for at in np.flatnonzero(self.text == text))
                return Name(words.format(topic), (*grounds, *shown))
        return Name(name, grounds)

    def _within_whole(self, group: int, trait: Trait) -> Name:
        """The name that a trait gives, after that of the cluster whose part the group is: "Search and sign up"."""
        name = self.after(group, trait)
        if self.whole is None or not (trait.absent or name.text == self.name[trait.row]):
            return name
        subjects, more = (set(self.about[each.row].split(THEN)) for each in (self.whole[0], trait))
        return (not subjects & more and self._joined(group, *self.whole, trait)) or name

    def _without(self, group: int, trait: Trait) -> Name:
        """The name after an absence. It says what they do instead, if anything tells them from all other visitors."""
        row, never = trait.row, self._never(group, trait.row)
        if (base := self.among_all(group, but=self.about[row])) and (both := self._joined(group, *base, trait)):
            return both
        name = f"Visit {self.topic[row]}" if self.topic[row] and self.place[row] >= 0 else self.name[row]
        return Name(f"{never.capitalize()} {lowered(name)}", (row,))

    def among_all(self, group: int, but: str = "") -> tuple[Trait, Name] | None:
        """What a group does more than all other clustered visitors, as a part does what its cluster is named for."""
        others = len(self.patterns.clustered) - self.sizes[group]
        elsewhere = np.clip((self.patterns.table["visitors"].to_numpy() - self.counts[group]) / max(others, 1), 0, 1)
        found = [each for each in self.traits(group, elsewhere) if not each.absent]
        found = [each for each in found if but not in self.about[each.row].split(THEN)]
        return (found[0], self.after(group, found[0])) if found else None

    def _known_otherwise(self, traits: list[Trait], shared: Trait) -> bool:
        """Whether a group with these traits is told apart already from one that is named after a trait that it shares.

        It is if it uses the same place in another way, or is far better known for something else. A step of a task
        is the exception, since there it matters who goes no further.
        """
        if not traits:
            return False
        same = self.about[traits[0].row] == self.about[shared.row]
        return same or (AS_GOOD * traits[0].score > shared.score and self.weight[shared.row] <= PLACE)

    def _never(self, group: int, row: int) -> str:
        return "never" if self.shares[group, row] <= HARDLY_ANY else "seldom"

    def _rivals(self, group: int, trait: Trait) -> np.ndarray:
        """(groups,) the others that have a trait as much."""
        shares = 1 - self.shares[:, trait.row] if trait.absent else self.shares[:, trait.row]
        return (shares >= shares[group] - ALIKE) & (np.arange(len(shares)) != group)

    def _told_apart(self, group: int, trait: Trait, name: Name, rivals: np.ndarray) -> Iterator[Name]:
        """A name with a second trait, which its rivals lack."""
        seconds = [] if trait.absent else self.traits(group, self.shares_among(rivals))
        for second in sorted(seconds, key=lambda each: -each.score * (DEEPER if self.about[each.row] == DEPTH else 1)):
            subjects, more = (set(self.about[each.row].split(THEN)) for each in (trait, second))
            if not subjects & more and (both := self._joined(group, trait, name, second)):
                yield both

    def _joined(self, group: int, trait: Trait, name: Name, second: Trait) -> Name | None:
        """A trait's name with another trait, if most have both and it reads well."""
        row, topic, first = second.row, self.topic[second.row], name.text.removesuffix(LEAVE)
        is_place = bool(topic) and self.place[row] >= 0
        if is_place and ANY_PAGE in first:
            apart = "outside the" if "pages" in topic else "other than"
            text = name.text.replace(ANY_PAGE, f"a page {apart} {topic}" if second.absent else topic)
        elif second.absent:
            text = first + self.absence[row].replace(" never ", f" {self._never(group, row)} ", 1)
        elif self.text[trait.row].startswith(SAW) and (is_place or self.name[row].startswith("Browse ")):
            text = f"{first} including {topic or self.name[row].removeprefix('Browse ')}"
        elif topic and first.endswith(f" {self.topic[trait.row]}") and (is_place or self.name[row][:3] == first[:3]):
            text = f"{first} and {topic}"
        else:
            text = first + self.addition[row]
        repeats = self.name[row] == self.name[trait.row] or (
            ONE_PAGE in self.text[list(name.grounds)] and self.about[row] == DEPTH
        )
        if repeats or len(text) > LONGEST or np.mean(self._have(group, trait) & self._have(group, second)) < MOST:
            return None
        return Name(text, (*name.grounds, second.held))

    def _either(self, group: int) -> tuple[Name, float] | None:
        """A name after two or three places or events, of which most have one, and its score."""
        others = np.arange(len(self.sizes)) != group
        rows = self._favourites(group, others)
        for size in range(2, len(rows) + 1):
            held = self._have_any(rows[:size])
            if (here := held[self.members[group]].mean()) >= MOST and self.shares[group, rows[0]] < MOST:
                rest = np.concatenate([self.members[other] for other in np.flatnonzero(others)])
                elsewhere = held[rest].sum() / max(len(rest), 1)
                *first, last = self.topic[rows[:size]]
                verb = "Visit" if self.place[rows[0]] >= 0 else "Reach" if " " in last else "Do"
                text = f"{verb} {', '.join(first)} or {last}"
                score = ABSENT * float(strength_of(here, elsewhere)) * (1 - elsewhere**2)
                return (Name(text, tuple(rows[:size])), score) if len(text) <= LONGEST and score >= FAINT else None
        return None

    def _like(self, group: int) -> Name:
        """For a group in which most have nothing in common that the others lack."""
        others = np.arange(len(self.sizes)) != group
        here, gap = self.shares[group], self.shares[group] - self.shares_among(others)
        if gap[row := int(np.argmax(gap * self.weight))] >= 2 * LEAST_GAP and here[row] >= MANY and self.name[row]:
            return Name(f"Many {lowered(self.name[row])}", (row,))
        if len(rows := self._favourites(group, others)[:2]) < 2:
            return Name(NAMELESS)
        first, second = self.topic[rows]
        verb = "Browse pages" if self.place[rows[0]] >= 0 else "Do things"
        return Name(f"{verb} such as {first} and {second}", tuple(rows))

    def _favourites(self, group: int, others: np.ndarray) -> list[int]:
        """The places, or else the events, that a group has most in excess of some others."""
        here, elsewhere = self.shares[group], self.shares_among(others)
        excess = (here - elsewhere) * (self.topic != "") * self.can_be_absent * (here > 1.5 * elsewhere) * self.weight
        best = [int(row) for row in np.argsort(-excess, kind="stable")[:TRAITS] if excess[row] >= HARDLY_ANY / 2]
        best = [row for row in best if (self.place[row] >= 0) == (self.place[best[0]] >= 0)]
        topics = list(self.topic[best])
        return [row for at, row in enumerate(best) if topics.index(topics[at]) == at][:ALTERNATIVES]

    def shares_among(self, groups: np.ndarray) -> np.ndarray:
        return self.counts[groups].sum(axis=0) / max(self.sizes[groups].sum(), 1)

    def _have(self, group: int, trait: Trait) -> np.ndarray:
        """(members,) who has a trait."""
        return self._have_any([trait.held])[self.members[group]] != trait.absent

    def _have_any(self, rows: list[int]) -> np.ndarray:
        """(the sample's visitors,) who has one of some patterns."""
        columns, flags = self.patterns.by_pattern, np.zeros(self.patterns.holds.shape[0], bool)
        for row in rows:
            flags[columns.indices[columns.indptr[row] : columns.indptr[row + 1]]] = True
        return flags
