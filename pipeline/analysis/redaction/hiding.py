"""Which events are hidden for their subject: few from a view of groups, and all but the harmless beside one person."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.sequences.keys import known_actions
from clickscape.pipeline.behaviour.sequences.schemes import recommended
from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.pages.templates import as_pattern, levels
from clickscape.pipeline.interests.profiles.sensitive import harmless_texts, sensitive_texts
from clickscape.pipeline.interests.profiles.site_privacy import SENSITIVE_FOLDER

EVENT_TEXTS = ("name", "element", "caption")
PAGE, EVENT, KEPT_EVENT = "page:", "event:", "event key:"


@dataclass(frozen=True)
class Hiding:
    """What a user has said about hiding. A key is `PAGE` and a template, or `EVENT` and an event's subject.

    A subject can be reworded, so the workspace keeps `KEPT_EVENT` and the keys of its events in place of it.
    """

    sensitive: bool = True  # whether sensitive topics are hidden at all
    ticked: tuple[str, ...] = ()  # hidden whatever their topic; a folder stands for all that is in it
    cleared: tuple[str, ...] = ()  # named although they look sensitive

    def reworded(self, words: Lexicon) -> "Hiding":
        """With the subjects that the kept events have now."""

        def now(keys: tuple[str, ...]) -> tuple[str, ...]:
            kept = pd.Series([key.removeprefix(KEPT_EVENT) for key in keys if key.startswith(KEPT_EVENT)], dtype="str")
            actions = known_actions(words.variants, kept)
            return (*keys, *(EVENT + words.actions["subject"].iloc[actions[actions >= 0]]))

        return replace(self, ticked=now(self.ticked), cleared=now(self.cleared))

    def is_ticked(self, keys: pd.Series) -> pd.Series:
        ticked = set(self.ticked)
        # More data can show that a value in a ticked template is a page, which must not bring it to light.
        patterns = re.compile("|".join(as_pattern(key) for key in ticked if key.startswith(PAGE)))

        def test(key: str) -> bool:
            return key in ticked or (key.startswith(PAGE) and any(map(patterns.fullmatch, levels(key))))

        return on_distinct(keys, lambda distinct: distinct.map(test)).astype(bool)

    def overruling(self, looks_sensitive: pd.Series, keys: pd.Series) -> pd.Series:
        """Whether each of some pages or events is hidden, once the user's word is taken."""
        return (looks_sensitive & self.sensitive & ~keys.isin(self.cleared)) | self.is_ticked(keys)


def lasting_keys(key: str, words: Lexicon) -> list[str]:
    """What the workspace keeps for a page or an event that is ticked or cleared."""
    if not key.startswith(EVENT):
        return [key]
    actions = words.actions.take(words.variants["action"])
    theirs = (actions["subject"] == key.removeprefix(EVENT)) & (actions["type"] != "url")
    return (KEPT_EVENT + words.variants["key"][theirs.to_numpy()]).tolist() or [key]


class Hidden(NamedTuple):
    """For each row of a catalog, whether its page is hidden, and whether the event itself is."""

    page: np.ndarray
    event: np.ndarray


def page_topics(log: EventLog, viewed: np.ndarray, skipped: np.ndarray, site: pd.DataFrame) -> pd.DataFrame:
    """Whether each row of a catalog happens on a `sensitive` page, on a `harmless` one, and on a `skipped` one.

    `viewed` is the row of the classified pages in `site` that each event views, or -1. A page that was `skipped` for
    being one of very many rare ones is never harmless, and is sensitive if many of its template's pages are. Any other
    event goes by the views of its URL, or else by those of its template. With neither, it is not known to be harmless.
    """
    urls, pages = log.catalog["url"], recommended(log).numbered("page")[0]
    doubts = pd.DataFrame({"sensitive": site["sensitive"], "doubtful": ~site["harmless"], "skipped": 0}, dtype=float)
    doubts = doubts.reindex(viewed).set_axis(urls.index)
    if skipped.any():
        among_sensitive = doubts["sensitive"].groupby(pages).transform("mean")[skipped].fillna(1) >= SENSITIVE_FOLDER
        doubts.loc[skipped, "sensitive"], doubts.loc[skipped, ["doubtful", "skipped"]] = among_sensitive * 1.0, 1.0
    for key in (urls, pages) if doubts["sensitive"].hasnans else ():
        doubts = doubts.fillna(doubts.groupby(key).transform("max"))
    return (doubts[["sensitive", "skipped"]] == 1).assign(harmless=(doubts["doubtful"] == 0) | (urls == ""))


def hidden_from_groups(wording: pd.DataFrame, topics: pd.DataFrame, plain: Lexicon, hiding: Hiding) -> Hidden:
    """What is recognised as sensitive, and what the user has ticked. `plain` is the catalog's unredacted lexicon."""
    subjects = pd.Series(plain.actions["subject"].array.take(plain.action_of))
    page = topics["sensitive"] | _any(wording, ("page", "title"), sensitive_texts)
    page = hiding.overruling(page, PAGE + wording["page"])
    event = hiding.overruling(_any(wording, EVENT_TEXTS, sensitive_texts), EVENT + subjects)
    event |= _links_to(page, wording, plain) & ~(EVENT + subjects).isin(hiding.cleared)
    return Hidden(page.to_numpy(bool), (event & (wording["type"] != "url")).to_numpy(bool))


def beside_a_person(
    wording: pd.DataFrame, topics: pd.DataFrame, plain: Lexicon, hiding: Hiding
) -> tuple[pd.DataFrame, Hidden]:
    """The wording without the texts that are not known to be harmless, and what is hidden beside one person."""
    hidden = hidden_from_groups(wording, topics, plain, hiding)
    if not hiding.sensitive:
        return wording, hidden
    page = ~topics["harmless"] | hidden.page
    kept = {name: wording[name].where(_any(wording, (name,), harmless_texts), "") for name in EVENT_TEXTS}
    kept["caption"] = kept["caption"].mask(_links_to(page, wording, plain), "")
    return wording.assign(**kept), hidden._replace(page=page.to_numpy(bool))


def _links_to(hidden: pd.Series, wording: pd.DataFrame, plain: Lexicon) -> pd.Series:
    """Whether each row's caption is the name of a page that is hidden, as that of a link to it would be."""
    names = plain.places["found_name"].str.lower()
    shown = np.bincount(plain.page_of[~hidden] + 1, minlength=len(names) + 1)[1:] > 0
    return wording["caption"].str.lower().isin(names[~shown & ~plain.places["folder"] & ~names.isin(names[shown])])


def _any(wording: pd.DataFrame, names: tuple[str, ...], test: Callable[[pd.Series], pd.Series]) -> pd.Series:
    return pd.concat([on_distinct(wording[name], test).astype(bool) for name in names], axis=1).any(axis=1)
