"""A user's changes to events: ignored, or called something else.

The workspace knows an edited event by its key. A caller from Python may give its text in the whole log instead.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.lexicon.actions import VERBS, on_page
from clickscape.pipeline.behaviour.lexicon.build import Lexicon, extended, under_names
from clickscape.pipeline.behaviour.lexicon.places import with_page_names
from clickscape.pipeline.behaviour.sequences.keys import REQUESTED_PAGE, event_keys, variant_rows, without_hosts
from clickscape.pipeline.behaviour.sequences.schemes import recommended
from clickscape.pipeline.engine.arrays import first_of_each
from clickscape.pipeline.ingest.log.events import EventLog

Renamed = tuple[tuple[str, str], ...]  # events, each with its new name


def keyed_events(words: Lexicon, log: EventLog) -> tuple[pd.DataFrame, np.ndarray]:
    """The key, text and type of a log's distinct events under its lexicon, and each catalog row's place among them."""
    identity = recommended(log)
    table = words.actions[["text", "type"]].take(words.action_of[first_of_each(identity.row)])
    return table.reset_index(drop=True).assign(key=event_keys(identity.table)), identity.row


def names_given(whole: Lexicon, events: pd.DataFrame, renamed: Renamed) -> pd.Series:
    """The user's name for each of some events, which have a key and a text. It is missing where they gave none."""
    return _looked_up(whole, events, dict(renamed))


def are_ignored(whole: Lexicon, events: pd.DataFrame, ignored: tuple[str, ...]) -> np.ndarray:
    """Whether each of some events, which have a key and a text, is ignored."""
    return _looked_up(whole, events, dict.fromkeys(ignored, "ignored")).notna().to_numpy()


def are_among(log: EventLog, whole: Lexicon, listed: tuple[str, ...]) -> np.ndarray:
    """(events,) whether each is one of some that are listed by their keys or texts."""
    events, row = keyed_events(extended(whole, log), log)
    return are_ignored(whole, events, listed)[row][log.code]


def new_names(whole: Lexicon, log: EventLog, renamed: Renamed) -> pd.Series:
    """`names_given` for each row of a log's catalog."""
    events, row = keyed_events(extended(whole, log), log)
    return names_given(whole, events, renamed).take(row).reset_index(drop=True)


def with_new_names(lexicon: Lexicon, log: EventLog, given: pd.Series) -> Lexicon:
    """A log's own lexicon under the names that `new_names` gives. Events that come to read alike become one."""
    identity, variants = recommended(log), lexicon.variants
    variant_of = variant_rows(variants, event_keys(identity.table))[identity.row]
    names = given.groupby(variant_of).first().reindex(variants.index)
    actions = lexicon.actions.take(variants["action"]).reset_index(drop=True).assign(key=variants["key"])
    places, actions, action = _renamed(lexicon.places, actions, names)
    actions["events"] = np.bincount(action[variant_of][log.code], minlength=len(actions))
    variants = variants.assign(action=action)
    return replace(lexicon, places=places, actions=actions, action_of=action[variant_of], variants=variants)


def extended_under_names(lexicon: Lexicon, log: EventLog, renamed: Renamed) -> Lexicon:
    """As `extended`, with the user's names for the pages and events that the lexicon lacked."""
    words = extended(lexicon, log)
    further = words.actions.iloc[len(lexicon.actions) :]
    names = names_given(lexicon, further, renamed) if renamed else None
    if names is None or names.isna().all():
        return words
    places, actions, action = _renamed(words.places, words.actions, names.reindex(words.actions.index))
    return replace(words, places=places, actions=actions, action_of=action[words.action_of])


def page_names_in(names: pd.Series) -> pd.Series:
    """A user may call a page's view `Viewed “Basket”` or just `Basket`. Both name the page Basket."""
    return names.str.replace(rf"(?s)^{VERBS['url']} “?(.+?)”?$", r"\1", regex=True)


def _looked_up(whole: Lexicon, events: pd.DataFrame, edits: Mapping[str, str]) -> pd.Series:
    """An edit to one caption of an element holds for the others, if they are its translations.

    An edit to `custom:POST` holds for that request to any page. One to a path that the log now has only with a host
    holds for that path on any host.
    """
    values = pd.Series(list(edits.values()), pd.Index(list(edits), dtype="str"), dtype="str")
    by_variant = values.groupby(variant_rows(whole.variants, values.index.to_series())).first()
    translated = by_variant[by_variant.index >= 0].reindex(variant_rows(whole.variants, events["key"]))
    by_text, by_key = (values.reindex(events[name]).set_axis(events.index) for name in ("text", "key"))
    anywhere = values.reindex(events["key"].str.replace(REQUESTED_PAGE, "", regex=True)).set_axis(events.index)
    gone = values[variant_rows(whole.variants, values.index.to_series()) < 0]
    by_path = gone.reindex(without_hosts(events["key"])).set_axis(events.index) if len(gone) else by_key
    return by_text.fillna(translated.set_axis(events.index)).fillna(by_key).fillna(by_path).fillna(anywhere)


def _renamed(
    places: pd.DataFrame, actions: pd.DataFrame, names: pd.Series
) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray]:
    """The places and the distinct actions under some actions' new names, and the row that each action now has.

    A view's name is also its page's, and so shows in the other events on that page.
    """
    views = names[(actions["type"] == "url") & (actions["page"] >= 0)].dropna()
    pages = page_names_in(views).groupby(actions["page"]).first()
    after = with_page_names(places, pages)
    there = actions[actions["page"].isin(pages.index) & (actions["type"] != "url")]
    texts = [
        text.removesuffix(on_page(places["name"][page])) + on_page(after["name"][page])
        for text, page in zip(there["text"], there["page"], strict=True)
    ]
    text = pd.Series(texts, there.index, dtype="str").reindex(actions.index).fillna(actions["text"])
    actions = actions.assign(text=text, deed=actions["deed"].mask(actions["deed"] == actions["text"], text))
    actions = under_names(actions, names)
    return after, actions.drop_duplicates("text", ignore_index=True), pd.factorize(actions["text"])[0].astype(np.int32)
