"""A user's changes to events: ignored, or called something else. They know an event by its text in the whole log."""

from dataclasses import replace

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.lexicon.build import Lexicon, extended, under_names
from clickscape.pipeline.ingest.log.events import EventLog


def without_ignored(log: EventLog, whole: Lexicon, ignored: tuple[str, ...]) -> EventLog:
    words = extended(whole, log)
    return log.where(~words.actions["text"].isin(ignored).to_numpy()[words.action_of][log.code])


def new_names(whole: Lexicon, renamed: tuple[tuple[str, str], ...]) -> pd.Series:
    """The user's name for each row of a lexicon's catalog. It is missing where they gave none."""
    return whole.actions["text"].map(dict(renamed)).astype("str").take(whole.action_of).reset_index(drop=True)


def with_new_names(lexicon: Lexicon, given: pd.Series) -> Lexicon:
    """The lexicon under the names that `new_names` gives. Events that get the same name become one."""
    actions = under_names(lexicon.actions, given.groupby(lexicon.action_of).first())
    joined = pd.factorize(actions["text"])[0].astype(np.int32)
    events = np.bincount(joined, actions["events"]).astype(np.int64)
    actions = actions.drop_duplicates("text").reset_index(drop=True).assign(events=events)
    variants = lexicon.variants.assign(action=joined[lexicon.variants["action"]])
    return replace(lexicon, actions=actions, action_of=joined[lexicon.action_of], variants=variants)
