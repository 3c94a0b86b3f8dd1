"""Learn from a log which values in its URLs are pages, and which are ids."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.engine.arrays import on_distinct, tally
from clickscape.pipeline.engine.texts import Texts
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.pages.error_pages import errors_at
from clickscape.pipeline.ingest.pages.languages import find_languages, without_languages
from clickscape.pipeline.ingest.pages.long_tail import are_too_many, common_pages
from clickscape.pipeline.ingest.pages.templates import Templates
from clickscape.pipeline.ingest.pages.urls import (
    Values,
    documents,
    has_route,
    is_among,
    positions,
    split_up,
    with_routes,
)

ENOUGH_URLS = 100_000  # to learn from; of a log with far more, only some of the visitors are looked at
SHARING_VISITORS = 5  # a value that this many share is a page; a log of under 15 visitors takes a third of them
SHARE_OF_SLOT = 0.005  # and this share of all who fill its slot: a large site's rare values are too many to be pages
PRIVATE_VISITORS = 2  # a value that no more than this many see is nearly private
PRIVATE_SHARE = 0.8  # of what the average visitor sees in a slot, for it to be a slot of ids
MANY_VALUES = 20  # fewer words in a slot are a site's sections, however little visited
LOYAL_SHARE = 0.9  # of those who see several URLs in a slot keep to one value of it, if the values are accounts
APP_SHARE = 0.1  # of the traffic: a document that is this busy and mostly seen with a fragment is an app
NUMBERED_NAME = r"^(?:[a-z]+[._+-])*[a-z]{3,}[._+-]?\d{1,4}(?:[._+-][a-z]+)*$"  # office365, top-100-tips.html
PEOPLE = r"^(?:u|users?|members?|profiles?|people|accounts?|patients?)/$"  # slots whose titles are people's names
FEWEST_IN_SERIES = 3  # user17, user18 and user19 are ids


def learn_templates(log: EventLog) -> Templates:
    """A value that many visitors share, or that has a title of its own, is a page. One that is private is an id."""
    urls = Texts.of(log.catalog["url"])
    step = len(urls.values) // ENOUGH_URLS
    if (step := step if step and len(log.visitors) > step * MANY_VALUES**2 else 1) > 1:
        log = log.of(np.arange(0, len(log.visitors), step)).compact()
        urls = Texts.of(log.catalog["url"])
    seen = tally(log.owner, urls.code[log.code], (len(log.visitors), len(urls.values))).sign()
    parts, traffic = split_up(urls.values), pd.Series(seen.sum(axis=0))
    title = _usual_titles(log, urls)
    apps = _find_apps(parts, traffic, title)
    parts = with_routes(parts, apps)
    languages = find_languages(parts, traffic)
    values = Values.of(without_languages(parts, languages))
    table = _evidence(values, seen, title, log.visitors)
    least = np.clip(len(log.visitors) // 3, 2, SHARING_VISITORS)
    private = (table["privacy"] >= PRIVATE_SHARE) & (table["slot_visitors"] >= SHARING_VISITORS)
    shared = table["visitors"] >= np.maximum(least, SHARE_OF_SLOT * table["slot_visitors"])
    # A private page often has its owner's words for a title, so the title counts only if some others see it too.
    titled = table["titled"] & (~private | (table["visitors"] > 1) | ~table["like_an_id"])
    titled &= ~(private & on_distinct(table["slot"], lambda slots: slots.str.contains(PEOPLE)))
    is_page = (shared | titled | (_is_numbered_name(table) & ~private)) & ~table["accounts"]
    many = table[["values", "slot_visitors"]].min(axis=1) >= MANY_VALUES
    id_slots = pd.Index(table["slot"][many & (private | (table["accounts"] & ~table["like_an_id"]))].unique(), "str")
    pages = table["key"][is_page & (table["like_an_id"] | is_among(table["slot"], id_slots))]
    found = Templates(apps, languages, id_slots, pd.Index(pages, "str"))
    if not are_too_many(urls.values, step):
        return found
    return replace(found, common=common_pages(Texts.of(found.without_ids(values)), seen, step))


def with_own_pages(log: EventLog) -> EventLog:
    """A log that has no pages yet, under the templates that are learned from it alone."""
    return log if "page" in log.catalog else log.derived.fetch("templates", lambda: learn_templates(log)).applied(log)


def _usual_titles(log: EventLog, urls: Texts) -> np.ndarray:
    """(URLs,) a number for each one's commonest title, or -1. `Order 17` and `Order 18` are the same title."""
    titles = Texts.of(log.catalog["title"])
    titles = titles.where(errors_at(titles, urls).equals(""))
    titles = titles.map(lambda texts: texts.str.replace(r"\w*\d[\w-]*", "0", regex=True))
    code = np.where(titles.equals(""), -1, titles.code)
    traffic = np.bincount(log.code, minlength=len(code))
    counts = tally(urls.code, code, (len(urls.values), len(titles.values)), traffic + 1.0).tocoo()
    usual, order = np.full(len(urls.values), -1), np.argsort(counts.data, kind="stable")
    usual[counts.row[order]] = counts.col[order]
    return usual


def _find_apps(parts: pd.DataFrame, traffic: pd.Series, title: np.ndarray) -> pd.Index:
    """The documents whose fragments are routes, as in `/app#inbox`, and not places on a page, as in `/faq#fees`."""
    routed = has_route(parts)
    if not routed.any():
        return pd.Index([], "str")
    document = documents(parts)
    routes = parts[routed].assign(traffic=traffic, title=pd.Series(title).where(title >= 0))
    found = (
        routes.assign(nested=routes["fragment"].str.contains("/", regex=False))
        .groupby(document)
        .agg({"traffic": "sum", "fragment": "nunique", "title": "nunique", "nested": "mean"})
    )
    total = traffic.groupby(document).sum().reindex(found.index)
    mostly = (found["traffic"] > total / 2) & (total >= APP_SHARE * traffic.sum())
    retitled = found["title"] > np.maximum(found["fragment"] / 2, 1)
    return pd.Index(found.index[(found["fragment"] > 1) & (mostly | retitled | (found["nested"] > 0.5))], "str")


def _evidence(values: Values, seen: sparse.csr_array, title: np.ndarray, visitors: pd.Series) -> pd.DataFrame:
    """The distinct values, each with its `visitors` and whether it is `titled` as no other in its slot is.

    Of its slot: `values`, `slot_visitors`, `privacy` (the share of the average visitor's values there that are nearly
    private) and whether it holds `accounts`. `seen` is (visitors, URLs), and `title` has a number for each URL.
    """
    row, table = values.distinct
    slot, slots = pd.factorize(table["slot"])
    in_slot = tally(np.arange(len(table)), slot, (len(table), len(slots)))
    urls_seen = seen @ tally(values.url, row, (seen.shape[1], len(table)))  # (visitors, values)
    saw = urls_seen.sign()
    count, values_seen = saw.sum(axis=0), saw @ in_slot
    private_seen = saw @ sparse.diags_array((count <= PRIVATE_VISITORS).astype(np.float32)) @ in_slot
    slot_visitors, sizes = values_seen.sign().sum(axis=0), np.bincount(slot, minlength=len(slots))
    privacy = private_seen.multiply(values_seen.power(-1)).sum(axis=0) / np.maximum(slot_visitors, 1)

    titles = pd.DataFrame({"row": row, "slot": slot[row], "title": title[values.url]}).query("title >= 0")
    titles = titles.drop_duplicates()
    own = titles["row"][~titles.duplicated(["slot", "title"], keep=False)]

    ids = np.bincount(slot, table["like_an_id"], len(slots))
    tenants = _are_loyal(urls_seen @ in_slot, values_seen) & (ids >= MANY_VALUES / 2) & (ids > sizes / 2)
    own_ids = _hold_own_ids(pd.Index(visitors.str.lower()), table["text"], saw, slot)
    return table.assign(
        visitors=count,
        titled=table.index.isin(own) & (sizes[slot] > 1),
        values=sizes[slot],
        slot_visitors=slot_visitors[slot],
        privacy=privacy[slot],
        accounts=(tenants[slot] & table["like_an_id"]) | own_ids,
    )


def _are_loyal(urls: sparse.csr_array, values: sparse.csr_array) -> np.ndarray:
    """(slots,) whether visitors keep to one value, as colleagues do to `/team/42/…`. Both are (visitors, slots)."""
    moving = urls > 1
    movers = moving.sum(axis=0)
    return (movers >= MANY_VALUES) & (moving.multiply(values > 1).sum(axis=0) <= (1 - LOYAL_SHARE) * movers)


def _hold_own_ids(ids: pd.Index, texts: pd.Series, saw: sparse.csr_array, slot: np.ndarray) -> np.ndarray:
    """(values,) whether each is a visitor's id, in a slot where that visitor tends to be among those who see it."""
    first = np.flatnonzero(~ids.duplicated())
    owner = np.append(first, -1)[positions(texts, ids[first])]
    found = np.zeros(len(texts), bool)
    if len(at := np.flatnonzero(owner >= 0)):
        hits = np.bincount(slot[at], saw[owner[at], at])
        by_chance = np.bincount(slot[at], saw.sum(axis=0)[at] / len(ids))
        found[at] = ((hits >= FEWEST_IN_SERIES) & (hits > SHARING_VISITORS * by_chance))[slot[at]]
    return found


def _is_numbered_name(table: pd.DataFrame) -> pd.Series:
    """Whether each value is words with one short number, and not one of a series."""
    names = table[table["like_an_id"] & table["text"].str.contains(NUMBERED_NAME)]
    stem = names["slot"] + names["text"].str.replace(r"\d+", "", regex=True)
    return (stem.groupby(stem).transform("size") < FEWEST_IN_SERIES).reindex(table.index, fill_value=False)
