"""A user's changes to events: ignored, or called something else. They know an event by its text in the whole log."""

from dataclasses import replace

import numpy as np
import pandas as pd

from clickscape.pipeline.lexicon.build import Lexicon
from clickscape.pipeline.sources.log import EventLog


def without_ignored(log: EventLog, whole: Lexicon, ignored: tuple[str, ...]) -> EventLog:
    return log.where(~whole.actions["text"].isin(ignored).to_numpy()[whole.action_of][log.code])


def with_new_names(lexicon: Lexicon, whole: Lexicon, renamed: tuple[tuple[str, str], ...]) -> Lexicon:
    """Events that get the same name become one."""
    given = whole.actions["text"].map(dict(renamed)).astype("str").take(whole.action_of)
    name = given.groupby(lexicon.action_of).first()
    actions = lexicon.actions.assign(
        **{words: name.fillna(lexicon.actions[words]) for words in ("subject", "deed", "text")}
    )
    joined = pd.factorize(actions["text"])[0]
    events = np.bincount(joined, actions["events"]).astype(np.int64)
    actions = actions.drop_duplicates("text").reset_index(drop=True).assign(events=events)
    return replace(lexicon, actions=actions, action_of=joined.astype(np.int32)[lexicon.action_of])
