"""The lexicon of a log. It is the same whichever model and scheme are chosen."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.lexicon.actions import action_table, further_actions
from clickscape.pipeline.behaviour.lexicon.places import Site, place_table, rows_of, with_pages
from clickscape.pipeline.behaviour.sequences.keys import event_keys, known_actions
from clickscape.pipeline.behaviour.sequences.schemes import recommended
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.pages.learning import with_own_pages

BUTTON_SHARE = 0.02  # of an element's clicks; rarer captions, such as the names of products, are only its content


class Shares(NamedTuple):
    """How much of what a name counts it must be true of."""

    page: float  # of an event's occurrences, for it to be named with their page
    title: float  # of the views of a template that stands for several pages, for it to go by their title
    namesakes: bool  # whether a name must also count all that it is true of, so that namesakes are pooled or told apart


TRUE_OF_ALL = Shares(page=1.0, title=0.95, namesakes=True)  # a title can lag behind the address in a single-page app


@dataclass(frozen=True, eq=False)
class Lexicon:
    """An event's action is `action_of[log.code]`, and its page `page_of[log.code]`."""

    places: pd.DataFrame  # see place_table
    actions: pd.DataFrame  # see action_table; `events` counts each
    page_of: np.ndarray  # (catalog,) a row of `places`, or -1 where there is no URL
    action_of: np.ndarray  # (catalog,) a row of `actions`
    site: Site
    variants: pd.DataFrame  # see action_table

    def is_type(self, kind: str) -> np.ndarray:
        """(catalog,) whether each row is, say, a `click`."""
        return (self.actions["type"] == kind).to_numpy()[self.action_of]

    def distinct_buttons(self) -> pd.Index:
        """The keys of the clicks that share their element with others, as “Buy now” and “Cancel plan” may."""
        variants = self.variants.assign(token=self.actions["token"].array.take(self.variants["action"]))
        element = variants.groupby("token")["events"]
        share = variants["events"] / element.transform("sum")
        return pd.Index(variants["key"][(element.transform("size") > 1) & (share >= BUTTON_SHARE)], "str")


def build_lexicon(log: EventLog, shares: Shares = TRUE_OF_ALL) -> Lexicon:
    log = with_own_pages(log)
    identity = recommended(log)
    traffic = np.bincount(log.code, minlength=len(log.catalog))
    weights = traffic + 1e-6  # rows that a filter left unused still need a name
    page_of, pages = identity.numbered("page")
    places, site = place_table(pages, page_of, log.catalog["title"], weights, shares.title, shares.namesakes)
    actions, variants, action_of = action_table(log, identity, page_of, places, weights, shares.page, shares.namesakes)
    actions["events"] = np.bincount(action_of, traffic).astype(np.int64)
    return Lexicon(places, actions, page_of, action_of, site, variants)


def extended(lexicon: Lexicon, log: EventLog) -> Lexicon:
    """The lexicon for other visitors' events. Its places and actions keep their rows, and new ones follow them."""
    identity, places, actions = recommended(log), lexicon.places, lexicon.actions
    pages = identity.table["page"]
    if len(new_pages := pages[(_page_rows(places, pages) < 0) & (pages != "")].drop_duplicates()):
        places = with_pages(places, lexicon.site, pd.Index(new_pages))
    events = identity.table.assign(page=_page_rows(places, pages))
    action = known_actions(lexicon.variants, event_keys(events))
    # A name that ends in a page would be untrue of the same event on another.
    named_page = np.append(actions["page"].where(actions["type"] != "url", -1), -1)[action]
    if (new := (action < 0) | ((named_page >= 0) & (named_page != events["page"].to_numpy()))).any():
        further = further_actions(events[new], places)
        actions = pd.concat([actions, further]).drop_duplicates("text", ignore_index=True)
        action[new] = pd.Index(actions["text"]).get_indexer(further["text"])
    page_of, action_of = events["page"].to_numpy(np.int32)[identity.row], action[identity.row]
    return replace(lexicon, places=places, actions=actions, page_of=page_of, action_of=action_of)


def under_names(actions: pd.DataFrame, names: pd.Series) -> pd.DataFrame:
    """With a user's names for those actions that have one."""
    return actions.assign(**{each: names.astype("str").fillna(actions[each]) for each in ("subject", "deed", "text")})


def _page_rows(places: pd.DataFrame, templates: pd.Series) -> np.ndarray:
    return rows_of(places[~places["folder"]], templates)
