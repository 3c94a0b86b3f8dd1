"""The goal that a log makes obvious."""

import re

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.indexing import IndexedLog

# The most decisive first: each is a custom event's whole name, and then the last part of a page's path.
OBVIOUS = (
    (
        r"(in app |ecommerce )?purchased?( completed?)?|(order|checkout|payment|booking) (completed?|placed|confirmed"
        r"|succe\w+)|(complete|place)d? (order|checkout|purchase|payment)|transaction|bought|paid",
        r"(order|checkout|purchase|payment|booking) ?(completed?|confirm(ed|ation)|received|success|thank ?you|thanks)",
    ),
    (r"subscription (started|created)|upgraded?|plan upgraded", r"subscription (success|confirm(ed|ation))"),
    (
        r"(user )?sign(ed)? ?up( (completed?|success))?|account created|(user )?registered|registration completed?"
        r"|completed? (registration|sign ?up)|(start|started) trial|trial started",
        r"(sign ?up|registration) (completed?|success|confirm(ed|ation))",
    ),
    (
        r"generate lead|lead|conversion|converted|subscribed?|demo (requested|booked)",
        r"thank ?(you|s)|danke|merci|gracias",
    ),
)
FEWEST_VISITORS = 5  # a rate of fewer is chance
MOST_SHARE = 0.9  # of all visitors: what nearly everyone does is no achievement


def obvious_goals(log: IndexedLog) -> list[str]:
    """The purchases, subscriptions, sign-ups and leads that the log has, in that order.

    Each is an event's key, or a path if several hosts or queries have it.
    """
    events = log.events[log.counts].sort_values("visitors", ascending=False, kind="stable")
    events = events[events["visitors"].between(FEWEST_VISITORS, MOST_SHARE * len(log.log.visitors))]
    named, viewed = (events["key"][events["type"] == kind] for kind in ("custom", "url"))
    names = _words(named.str.removeprefix("custom:"))
    paths = _words(viewed.str.replace(r"^url:[^/]*|/:id|\.\w+$|\?.*", "", regex=True))
    return [
        log.key(re.sub(r"^url:[^/]*|\?.*", "", key)) if key.startswith("url:") and "/" in key else key
        for name, ending in OBVIOUS
        for key in (*named[names.str.fullmatch(name)], *viewed[paths.str.fullmatch(rf"(.* )?({ending})")])
    ]


def proposed_goal(log: IndexedLog, people: np.ndarray) -> str:
    """The first obvious goal that some `people` reach, and not only robots. Empty if there is none."""
    for goal in obvious_goals(log):
        is_goal, reached = log.matching(goal), 0
        for stream in log.streams():
            reached += people[np.unique(stream.occurrences(is_goal).visitor)].sum()
            if reached >= FEWEST_VISITORS:
                return goal
    return ""


def _words(names: pd.Series) -> pd.Series:
    spaced = names.str.replace(r"([a-z])([A-Z])", r"\1 \2", regex=True).str.lower()
    return spaced.str.replace(r"[\W_]+", " ", regex=True).str.strip()
