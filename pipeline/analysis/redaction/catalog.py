"""A log with its words redacted. Whatever is then named or explained from it is redacted too."""

import re
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.analysis.redaction.people import are_personal, name_a_person, tell_who
from clickscape.pipeline.behaviour.lexicon.build import Lexicon, under_names
from clickscape.pipeline.behaviour.sequences.schemes import recommended
from clickscape.pipeline.behaviour.sequences.selectors import elements
from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.engine.memo import Memo
from clickscape.pipeline.ingest.log.events import DETAILS, EventLog
from clickscape.pipeline.ingest.pages.error_pages import TITLE_BREAK
from clickscape.pipeline.interests.profiles.sensitive import harmless_texts
from clickscape.pipeline.privacy.aliases import KnownIds
from clickscape.pipeline.privacy.anonymity import GAP, generalised, shared, shared_addresses

TEXTS = ("title", "name", "element", "caption")
MARK = "clickscape-hidden"  # the name, element and address of all that is hidden, until `with_stand_ins` words it
HIDDEN_PAGES = "Hidden pages"
HIDDEN_PLACE = {"name": HIDDEN_PAGES, "topic": HIDDEN_PAGES, "label": "hidden pages", "path": "hidden pages"}
HIDDEN_DEEDS = {
    "url": "Viewed a hidden page",
    "click": "Clicked something hidden",
    "text": "Typed in a hidden field",
    "error": "Hit a hidden error",
    "custom": "Did something hidden",
}


def wording_of(log: EventLog) -> pd.DataFrame:
    """All that a lexicon reads of each row of the catalog: type, page (the URL's template) and `TEXTS`."""
    identity = recommended(log)
    page, caption = (identity.table[name].array.take(identity.row) for name in ("page", "caption"))
    element = elements(log.catalog["selector"]).astype("str")
    return log.catalog[["type", "name", "title"]].assign(page=page, caption=caption, element=element)


@dataclass(frozen=True, eq=False)
class SharedTexts:
    """The texts that pass the rule of five in the sample, and so in the whole log."""

    addresses: pd.Index
    texts: dict[str, pd.Index]  # for each of `TEXTS`

    @classmethod
    def fit(cls, wording: pd.DataFrame, seen: sparse.csr_array, ids: KnownIds) -> "SharedTexts":
        """`seen` is (visitors, catalog), and not 0 where the visitor has that event. No text may name a person."""
        texts = {name: pd.Series(shared(wording[name], seen), dtype="str") for name in TEXTS}
        personal = on_distinct(wording["page"], lambda pages: are_personal(pages) | ids.in_each(pages)).astype(bool)
        if personal.any():
            names = _names(wording, personal, texts["title"])
            texts["title"] = texts["title"][~texts["title"].str.lower().isin(names)]
            texts["caption"] = texts["caption"][~texts["caption"].str.lower().str.lstrip("@").isin(names)]
        addresses = shared_addresses(wording["page"], seen, partial(tell_who, ids))
        return cls(addresses, {name: pd.Index(each[~ids.in_each(each)]) for name, each in texts.items()})

    def apply(self, wording: pd.DataFrame) -> pd.DataFrame:
        """The wording with gaps in its rare addresses, and without its other rare texts."""
        kept = {name: wording[name].where(wording[name].isin(self.texts[name]), "") for name in TEXTS}
        page = on_distinct(wording["page"], lambda pages: generalised(pages, self.addresses))
        # Where most of the pages behind one address have titles of their own, the odd shared one does not name it.
        lost = (kept["title"] != wording["title"]).groupby(page).transform("mean") > 0.5
        untitled = lost & page.str.contains(f"{GAP}|:id")
        return wording.assign(page=page, **kept | {"title": kept["title"].mask(untitled, "")})


def _names(wording: pd.DataFrame, personal: pd.Series, shared_titles: pd.Series) -> set[str]:
    """What people's pages go by, in lower case: their own titles, the parts of those, and the last of the address."""
    theirs, others = wording[personal].drop_duplicates(["page", "title"]), wording["title"][~personal]
    named = name_a_person(theirs["page"])
    titles = theirs["title"][~theirs["title"].isin(others) & (named | ~harmless_texts(theirs["title"]))]

    def parts(titles: pd.Series) -> set[str]:
        return {part for title in titles.str.lower().tolist() for part in (title, *re.split(TITLE_BREAK, title))}

    handles = theirs["page"][named].str.replace(r".*/[@~]?", "", regex=True)
    spelt = {*handles, *handles.str.replace(r"[-_.+]", " ", regex=True)}
    return (parts(titles) | spelt) - parts(shared_titles[shared_titles.isin(others)])


def reworded(log: EventLog, wording: pd.DataFrame, hidden_page: np.ndarray, hidden_event: np.ndarray) -> EventLog:
    """The log under a new wording. All hidden pages become one, and all hidden events of a type become one.

    `hidden_page` and `hidden_event` say, for each row of the catalog, whether its page or the event itself is hidden.
    An event on a hidden page is hidden too, and so is one that has no word left to go by.
    """
    kind, page = wording["type"], wording["page"]
    nameless = (wording["name"] + wording["caption"] + wording["element"].mask(kind == "error", "")) == ""
    hidden = (hidden_page | hidden_event | nameless) & (kind != "url")
    hosts = page[~hidden_page].str.replace(r"(?s)/.*", "", regex=True).mode()
    page = page.mask(hidden_page, f"{hosts.get(0, '')}/{MARK}")
    catalog = pd.DataFrame(
        {
            "type": kind,
            "name": wording["name"].mask(hidden, MARK),
            "url": page.mask(page.str.match("[^/]"), "//" + page),
            "page": page,
            "method": log.catalog["method"].mask(hidden, ""),
            "title": wording["title"].mask(hidden_page, ""),
            "selector": wording["element"].mask(hidden, f"#{MARK}"),
            "value": wording["caption"].mask(hidden, MARK),
        }
    )
    catalog = catalog.assign(**{name: "" for name in DETAILS if name not in catalog})
    return replace(log, catalog=catalog, derived=Memo())


def with_stand_ins(lexicon: Lexicon) -> Lexicon:
    """The lexicon of a `reworded` log, with readable words for what is hidden."""
    places, actions = lexicon.places, lexicon.actions
    hidden = places["template"].str.endswith(MARK)
    return replace(
        lexicon,
        places=places.assign(**{name: places[name].mask(hidden, words) for name, words in HIDDEN_PLACE.items()}),
        actions=under_names(actions, actions["type"].map(HIDDEN_DEEDS).where(actions["token"].str.endswith(MARK))),
    )
