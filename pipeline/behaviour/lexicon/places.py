"""Names for pages, and for the folders that hold them."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.sequences.sections import sections, wrappers
from clickscape.pipeline.engine.arrays import tally
from clickscape.pipeline.ingest.pages.error_pages import TITLE_BREAK
from clickscape.pipeline.ingest.pages.templates import levels, stands_for_several
from clickscape.pipeline.wording import quoted, shortened

TOPIC_WORDS = 3
ABBREVIATIONS = {"c": "category", "p": "product", "dp": "product", "u": "user"}
ROUNDING = 1e-7  # less than one event's share in the largest sample
USUAL_SHARE = 0.4  # a wording that fewer than this share see is one of many, and does not name the thing


@dataclass(frozen=True)
class Site:
    """What a path leaves out, as nearly every page has it."""

    host: str
    wrappers: tuple[str, ...]

    @classmethod
    def of(cls, pages: pd.Index, visits: np.ndarray) -> "Site":
        hosts = pd.Series(visits).groupby([page.partition("/")[0] for page in pages]).sum()
        return cls(hosts.idxmax() if len(hosts) else "", wrappers(pages, visits))

    def path(self, template: str) -> str:
        for wrapper in sorted(self.wrappers, key=len, reverse=True):
            if template.startswith(f"{wrapper}/"):
                return "…" + template.removeprefix(wrapper)
        return template.removeprefix(self.host) if template.startswith(f"{self.host}/") else template.removesuffix("/")


def usual(keys: np.ndarray, values: np.ndarray, weights: np.ndarray, share: float | np.ndarray) -> pd.Series:
    """By key: the value, from -1 up, that has the most weight, for the keys where it has at least `share` of it.

    `share` is one number, or one for each key.
    """
    totals = tally(keys, values + 1, (keys.max(initial=0) + 1, values.max(initial=0) + 2), weights).tocoo()
    shares = totals.data / totals.sum(axis=1)[totals.row]
    order = np.argsort(-shares, kind="stable")
    order = order[(shares + ROUNDING >= (share if np.isscalar(share) else np.take(share, totals.row)))[order]]
    best = pd.Series(totals.col[order] - 1, totals.row[order], np.int64)
    return best[~best.index.duplicated()]


def place_table(
    pages: pd.Index, page_of: np.ndarray, titles: pd.Series, traffic: np.ndarray, title_share: float, namesakes: bool
) -> tuple[pd.DataFrame, Site]:
    """A row for each page, in the order of `pages`, and then one for each folder of two pages or more.

    `page_of`, `titles` and `traffic` are by row of the catalog. Columns: template, path, name (its title, or else its
    path), found_name (the same, even once a user has renamed it), topic (a word or two for it), label (how a sentence
    calls it), folder (bool), section (the row of the page's section). A template that stands for several pages goes by
    a title only if that has the `title_share` of its traffic. With `namesakes`, a path tells apart sections of one
    name, and a page that has less than that share of the traffic under its title.
    """
    known = page_of >= 0
    visits = np.bincount(page_of[known], traffic[known], len(pages))
    site = Site.of(pages, visits)
    inside = pd.Series([level for page in pages for level in levels(page)], dtype="str").value_counts(sort=False)
    folders = inside.index[(inside > 1) & ~inside.index.isin(site.wrappers) & ~inside.index.str.endswith("/")]
    table = pd.DataFrame(
        {"template": pages.append(folders), "folder": np.arange(len(pages) + len(folders)) >= len(pages)}
    )
    table["path"] = table["template"].map(site.path).astype("str")
    least = np.where(stands_for_several(pages), title_share, USUAL_SHARE)
    title, own_share = (each.reindex(table.index) for each in _titles(page_of, titles, traffic, visits, least))
    if (home := table["path"] == "/").any():  # its title is mostly a slogan
        title = title.mask(title == "Home").mask(home, "Home")
    name = title.mask((own_share < title_share) & ~home & namesakes, title + " (" + table["path"] + ")")
    table["name"] = table["found_name"] = name.fillna(table["path"]).astype("str")
    front = title.reindex(pages.get_indexer(table["template"])).set_axis(table.index)
    table["topic"] = pd.Series(map(_topic, table["path"], front.fillna(""), table["folder"]), dtype="str")
    table["topic"] = _recased(table["topic"], title.dropna())
    # A page and its variants by query make a folder too, but nobody would call that a section.
    has_pages = {level for page in pages for level in levels(page.partition("?")[0])[:-1]}
    has_pages = {level for level in has_pages if not re.search(r"\.(html?|php|aspx?|jsp)$", level)}
    single = front.fillna(table["path"]).astype("str").where(table["folder"], table["name"]).map(quoted)
    is_section = table["folder"] & table["template"].isin(has_pages)
    unclear = _share_a_topic(table[is_section]).reindex(table.index, fill_value=False)
    called = table["topic"].mask(unclear & namesakes, table["path"])
    table["label"] = single.mask(is_section, "the " + called + " section")
    section = folders.get_indexer(sections(pd.Index(table["template"]), site.wrappers))
    table["section"] = np.where(section >= 0, section + len(pages), table.index)
    return table, site


def with_pages(places: pd.DataFrame, site: Site, pages: pd.Index) -> pd.DataFrame:
    """With a row added for each of some further pages, which go by their paths."""
    path, rows = pd.Series(pages.map(site.path), dtype="str"), len(places) + np.arange(len(pages))
    section = rows_of(places[places["folder"]], sections(pages, site.wrappers))
    added = {"template": pages, "folder": False, "label": path.map(quoted)}
    added |= dict.fromkeys(("path", "name", "found_name", "topic"), path)
    table = pd.DataFrame(added | {"section": np.where(section >= 0, section, rows)})
    return pd.concat([places, table], ignore_index=True)


def with_page_names(places: pd.DataFrame, names: pd.Series) -> pd.DataFrame:
    """With a user's names for some pages, by row, in place of all that those were called, their paths included.

    A folder that holds only a page and its variants by query goes by that page's name.
    """
    by_template = names.set_axis(places["template"].take(names.index))
    is_section = places["folder"] & places["label"].str.startswith("the ")
    name = by_template.reindex(places["template"]).set_axis(places.index).mask(is_section)
    label = name.dropna().map(quoted).astype("str").reindex(places.index)
    words = {"name": name, "topic": name, "label": label, "path": label}
    return places.assign(**{column: new.fillna(places[column]) for column, new in words.items()})


def containing(places: pd.DataFrame) -> sparse.csr_array:
    """(places, places) 1 from each page to itself and to the folders above it."""
    pages = places[~places["folder"]]
    above = pages["template"].map(levels).explode()
    columns = np.concatenate([pages.index, rows_of(places[places["folder"]], above)])
    return tally(np.concatenate([pages.index, above.index]), columns, (len(places), len(places)))


def rows_of(places: pd.DataFrame, templates: pd.Index | pd.Series) -> np.ndarray:
    """The row of each template among some of the places, or -1."""
    return np.append(places.index, -1)[pd.Index(places["template"]).get_indexer(templates)]


def _topic(path: str, title: str, folder: bool) -> str:
    """A folder such as /docs says it best itself. A page goes by its title, unless that is a slogan."""
    segments = [ABBREVIATIONS.get(word, word) for word in path.partition("?")[0].split("/")[1:]]
    last = next((word for word in reversed(segments) if len(word.replace(":id", "")) > 2), "")
    if title and ("." in last or (not folder and len(title.split()) <= TOPIC_WORDS)):
        return title
    if not last:
        return "Home" if path == "/" else path
    return shortened(re.sub(r"[-_+]+|\.\w+$|:id", " ", last).strip().capitalize(), 32)


def _share_a_topic(folders: pd.DataFrame) -> pd.Series:
    """Whether another folder of each one's topic lies outside it, as /men/shoes does for /women/shoes."""
    # Folders that lie inside one another are neighbours in sorted order, so the first and the last tell for all.
    folder = (folders["template"] + "/").sort_values()
    first, last = (folder.groupby(folders["topic"]).transform(end) for end in ("first", "last"))
    holds_all = [own == start and end.startswith(own) for own, start, end in zip(folder, first, last, strict=True)]
    return ~pd.Series(holds_all, folder.index, bool)


def _recased(topics: pd.Series, titles: pd.Series) -> pd.Series:
    """Paths are in lower case, so words such as API and YouTube take their capitals from the titles."""
    written = Counter(word for title in titles for word in re.findall(r"\w+", title))
    commonest = {word.lower(): word for word, _ in reversed(written.most_common())}
    special = {lower: word for lower, word in commonest.items() if word[1:] != lower[1:]}
    return topics.map(lambda topic: " ".join(special.get(word.lower(), word) for word in topic.split(" "))).astype(
        "str"
    )


def _titles(
    page_of: np.ndarray, titles: pd.Series, traffic: np.ndarray, visits: np.ndarray, least: np.ndarray
) -> tuple[pd.Series, pd.Series]:
    """By page: the part of its usual title that fewest others have, and its share of the visits to pages of that name.

    Only the busiest page keeps a shared one.
    """
    codes, distinct = pd.factorize(titles)
    titled = (page_of >= 0) & (distinct != "")[codes]
    found = usual(page_of[titled], codes[titled], traffic[titled], least)
    parts = pd.Series(distinct[found.to_numpy(int)], found.index, dtype="str").str.split(TITLE_BREAK, regex=True)
    spread = Counter(part for title in set(map(tuple, parts)) for part in set(title))
    own = parts.map(lambda title: shortened(min(title, key=spread.__getitem__).strip(), 48))
    weight = pd.Series(visits[own.index.to_numpy(int)], own.index)
    kept = own.iloc[np.argsort(-weight.to_numpy(), kind="stable")].drop_duplicates().astype("str")
    return kept, weight / weight.groupby(own).transform("sum")
