"""Custom events in plain words, for names, cards and journeys: `onboarding__loginFailure` becomes `login failure`.

Lists of events keep the lexicon's own texts, by which users ask for an event.
"""

import re
from dataclasses import replace
from itertools import takewhile

from clickscape.pipeline.behaviour.lexicon.actions import VERBS
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.sequences.keys import REQUESTED_PAGE
from clickscape.pipeline.wording import shortened

BREAK = r"[\s_]+|(?<=[a-z]{2})(?:[.:]+(?=[a-zA-Z]{2})|(?=[A-Z]))|(?<=[a-z]{3})(?=\d)"
FEWEST_NAMES, SHORTEST = 3, 3  # shared words are dropped from so many names, if each keeps so many letters


def in_plain_words(lexicon: Lexicon) -> Lexicon:
    """With custom events' names split into words, and without those with which all of them begin or end.

    Events that would come to read alike keep their texts, and so do those that the user has named.
    """
    actions = lexicon.actions
    custom = actions[(actions["type"] == "custom") & actions["deed"].str.startswith(f"{VERBS['custom']} “")]
    names = custom["token"].str.removeprefix("custom:").str.replace(REQUESTED_PAGE, "", regex=True)
    distinct = names.unique().tolist()
    plain = names.map(dict(zip(distinct, _without_shared(list(map(_words, distinct))), strict=True)))
    changed = (names.groupby(plain).transform("nunique") == 1) & (plain != custom["subject"])
    if not changed.any():
        return lexicon
    actions, custom, plain = actions.copy(), custom[changed], plain[changed]
    for column in ("deed", "text"):
        rows = zip(custom[column], custom["subject"], plain, strict=True)
        actions.loc[custom.index, column] = [words.replace(f"“{old}”", f"“{new}”", 1) for words, old, new in rows]
    actions.loc[custom.index, "subject"] = plain
    return replace(lexicon, actions=actions)


def _words(name: str) -> list[str]:
    """A name with spaces is in words already, and one without letters is a code."""
    if " " in name or not re.search(r"[^\W\d_]", name):
        return name.split() or [name]
    return [word.lower() if word.istitle() and word != name else word for word in re.split(BREAK, name) if word]


def _without_shared(names: list[list[str]]) -> list[str]:
    start, end = (
        len(list(takewhile(lambda words: len(set(words)) == 1, zip(*(name[::way] for name in names), strict=False))))
        for way in (1, -1)
    )
    short = [" ".join(name[start : len(name) - end]) for name in names]
    kept = short if len(names) >= FEWEST_NAMES and min(map(len, short)) >= SHORTEST else map(" ".join, names)
    return [shortened(words, 80) for words in kept]
