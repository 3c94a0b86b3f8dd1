"""A group in one sentence, such as "All viewed “Pricing”, most came back, and none clicked “Buy”."."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.explanations.contrast import LARGE_GAP, telling
from clickscape.pipeline.behaviour.explanations.depth import DEPTH
from clickscape.pipeline.behaviour.explanations.patterns import Patterns
from clickscape.pipeline.behaviour.explanations.roles import AMBIENT, lowered

# From each share up, the word for it. Only all are "all", and only none are "none".
QUANTIFIERS = {
    0.9: "nearly all",
    0.6: "most",
    0.55: "over half",
    0.45: "about half",
    0.38: "under half",
    0.29: "about a third",
    0.22: "about a quarter",
    0.1: "some",
    0.05: "few",
    0.0: "hardly any",
}
RARE = 0.3  # of a group: what more of them did is not told as something that they never did
ABSENT = 0.8  # what they never do tells less than what they do
MANY = 0.45  # a pattern of fewer has its line on the card, and no clause in the sentence
LONGEST = 100  # characters in a sentence's clauses, beyond which a third is left out
VERB = r"(Viewed|Visited|Clicked|Typed|Hit|Did|Went|Stayed|Saw|Had|Spent|Came|Mostly|Ended) "
NO_DIFFERENCE = "Nothing sets them apart beyond chance"


def highlights(
    patterns: Patterns,
    contrast: pd.DataFrame,
    members: np.ndarray,
    others: np.ndarray,
    count: int,
    first: Sequence[int],
    every_first: bool,
) -> pd.DataFrame:
    """The most telling of what a group does more and of what it hardly does, out of the rows of a contrast.

    The rows in `first` come first: `every_first` one, or else those that differ enough for a line with a bar.
    One absence is enough, unless little else is to be said.
    """
    sure = contrast[
        contrast["sure"] | (contrast.index.isin(first) & ((contrast["strength"].abs() > MANY) | every_first))
    ]
    more, absent = sure["strength"] > 0, (sure["absence"] != "") & (sure["here"] <= RARE)
    # As "never", 0% against 6% would read 100% against 94%.
    absent &= (sure["elsewhere"] - sure["here"] >= LARGE_GAP) | (sure.index.isin(first) & every_first)
    worth = np.where(more, 1, ABSENT) * np.minimum(sure["weight"] + 0.5, 1)  # a scroll tells little, however sure
    table = sure.assign(strength=sure["strength"] * worth)[more | absent]
    found = telling(patterns, table, members, others, 2 * count, first)
    later = ((found["strength"] < 0).cumsum() > 1) & (found["strength"] < 0) & ~found.index.isin(first)
    return pd.concat([found[~later], found[later]]).head(count)


def commonest(contrast: pd.DataFrame) -> pd.DataFrame:
    """The event that most of a group did, and their commonest depth, for when nothing sets them apart."""
    table = contrast[(contrast["here"] >= MANY) & (contrast["weight"] > AMBIENT)]
    sides = table[table["kind"] == "event"], table[table["about"] == DEPTH]
    return pd.concat([side.loc[(side["here"] * side["weight"]).nlargest(1).index] for side in sides])


def as_absences(table: pd.DataFrame) -> pd.DataFrame:
    """Rows of text, here and elsewhere, where those that hold less here are turned into "Never …"."""
    here, elsewhere = table["here"].to_numpy(), table["elsewhere"].to_numpy()
    if not (less := here < elsewhere).any():
        return table
    texts = [f"Never {_clause(text)}" if never else text for text, never in zip(table["text"], less, strict=True)]
    return table.assign(
        text=texts, here=np.where(less, 1 - here, here), elsewhere=np.where(less, 1 - elsewhere, elsewhere)
    )


def worth_saying(table: pd.DataFrame, grounds: Sequence[int]) -> pd.DataFrame:
    """Of some `highlights`, those that a name rests on, the first, and any that is true of many."""
    more = table["here"] > table["elsewhere"]
    many = table["here"].where(more, table["elsewhere"]) >= MANY
    needed = table.index.isin(grounds) | (np.arange(len(table)) == 0)
    steps = table["kind"] == "sequence"
    table = table[needed | (many & (table["weight"] > AMBIENT) & ~(steps & (steps.cumsum() > 1)))]
    more = more[table.index]
    return table[table.index.isin(grounds) | (more & (more.cumsum() <= 2)) | (~more & ((~more).cumsum() == 1))]


def describe(table: pd.DataFrame, exact: bool, distinct: bool = True) -> str:
    """A sentence from rows of text, here and elsewhere. Unless the shares are `exact`, it says neither all nor none.

    If the rows are not `distinct` from the others', it says so.
    """
    do: list[tuple[float, str]] = []
    never: list[tuple[float, str]] = []
    length = 0
    for clause, here, elsewhere in zip(map(_clause, table["text"]), table["here"], table["elsewhere"], strict=True):
        if len(do + never) < 2 or length + len(clause) <= LONGEST:
            (never if here < elsewhere else do).append((here, clause))
            length += len(clause)
    parts = ["" if distinct else NO_DIFFERENCE, _listed(do, exact, less=False), _listed(never, exact, less=True)]
    sentence = "; ".join(filter(None, parts))
    return f"{sentence[:1].upper()}{sentence[1:]}."


def _clause(text: str) -> str:
    """A text as it reads after "most" or "never". A user's name for an event may be no verb, and a path is none."""
    if re.match(VERB, text):
        return lowered(text)
    return f"went {text}" if " → " in text else f"did “{text}”"


def _quantifier(share: float, exact: bool, less: bool) -> str:
    if exact and share in (0, 1):
        return "all" if share else "none"
    word = next(word for least, word in QUANTIFIERS.items() if share >= least)
    return "few" if less and word == "some" else word


def _listed(clauses: list[tuple[float, str]], exact: bool, less: bool) -> str:
    """Two clauses share their "all" or "nearly all" where it is sure to be true of both at once."""
    words = [_quantifier(share, exact, less) for share, _ in clauses]
    both = max(sum(share for share, _ in clauses) - 1, 0)
    simple = len(clauses) == 2 and "," not in clauses[0][1]
    if simple and both >= max(QUANTIFIERS) and words[0] == words[1] == _quantifier(both, exact, less):
        return f"{words[0]} {clauses[0][1]} and {clauses[1][1]}"
    told = [f"{word} {clause}" for word, (_, clause) in zip(words, clauses, strict=True)]
    return ", and ".join(filter(None, [", ".join(told[:-1]), *told[-1:]]))
