"""What a site says of its pages: the words that it repeats on them, and the subjects of their neighbours."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.engine.arrays import sums_by_group
from clickscape.pipeline.ingest.pages.error_pages import TITLE_BREAK

# Hosts on which anybody writes about anything. Others say so in their name, or their pages differ.
PLATFORMS = (
    "wikipedia|wikimedia|wikihow|wikibooks|fandom|britannica|youtube|youtu|vimeo|dailymotion|twitch|tiktok|reddit"
    "|quora|ycombinator|medium|facebook|instagram|twitter|pinterest|linkedin|amazon|ebay|etsy|aliexpress|craigslist"
)
PLATFORM_HOST = rf"(?:^|\.)(?:{PLATFORMS})(?:\.com?)?\.\w+$|^x\.com$"
PLATFORM_IN_TITLE = rf"(?i)^(?:{PLATFORMS})\.[a-z.]+ ?:|: r/"  # as in "Amazon.com: Kettle"
PLATFORM_NAME = r"(?i)encyclop|marketplace|classifieds|^(?:the )?(?:wiki|forums?|videos?|blogs?)$"
BREAK, NOT_A_LETTER = re.compile(TITLE_BREAK), re.compile(r"[\W\d_]+")
NAME_SHARE = 0.3  # of a site's titles that have several parts; a part that opens or ends this many is its name
REPEATED_SHARE, FEWEST_PAGES = 0.6, 5  # a word on this share of a site's pages, and on this many, is the site's
# The site's words count in full on its front page. Elsewhere they count for less, the more pages there are to tell its
# subject, but still enough that "Openings" on a chess site is chess.
INNER_WEIGHT, FAINTEST_WEIGHT = 0.45, 0.2
PLATFORM_WEIGHT = 0.001  # a platform's words decide only where a page has none of its own
NEIGHBOURS_TRUSTED = 2.0  # a folder or site with this many other pages counts as much as the level above it
OFF_TOPIC = 0.06  # the least share of a site's pages that may be about anything, so that clear words can still win
MISLEADING = 0.25  # the probability that any one word does not mean what it seems to
ROUNDS = 6  # of expectation-maximisation; the shares hardly move after these


def site_name(titles: Sequence[str], fewest: int) -> str | None:
    """Return the part that opens or ends many of a site's distinct titles, and at least `fewest`, if there is one."""
    split = [parts for parts in map(BREAK.split, titles) if len(parts) > 1]
    ends = Counter(part for parts in split for part in dict.fromkeys((parts[-1], parts[0]))).most_common(1)
    return ends[0][0] if ends and ends[0][1] >= max(fewest, NAME_SHARE * len(split)) else None


def without_part(title: str, name: str | None) -> str:
    return " | ".join(part for part in BREAK.split(title) if part != name)


def in_sites(read: pd.DataFrame) -> pd.DataFrame:
    """Move the site's name out of each title. `read` is as from `read_pages`, with a number for each `site`.

    Adds the columns `name`, `platform` and `site_weight`: how much the site's words count beside the page's own.
    """
    titles: dict[int, dict[str, None]] = {}
    rows = list(zip(read["site"].tolist(), read["host"].tolist(), read["title"].tolist(), strict=True))
    for site, host, title in rows:
        if host:  # a log's own pages come without one, and without the site's name
            titles.setdefault(site, {})[title] = None
    learned = {site: site_name(list(own), fewest=2) for site, own in titles.items() if len(own) > 1}
    names = [learned.get(site) or _name_in(title, host) for site, host, title in rows]
    names = [name if name in title else "" for name, (_, _, title) in zip(names, rows, strict=True)]
    own = [without_part(title, name) if name else title for name, (_, _, title) in zip(names, rows, strict=True)]
    title, name = (pd.Series(texts, read.index, dtype="str") for texts in (own, names))
    platform = read["host"].str.contains(PLATFORM_HOST) | name.str.contains(PLATFORM_NAME) & read["site"].isin(learned)
    title = title.mask(platform, title.str.replace(PLATFORM_IN_TITLE, " ", regex=True))
    weight = np.where(
        read["path"] == "", 1, (INNER_WEIGHT / np.bincount(read["site"])[read["site"]] ** 0.5).clip(FAINTEST_WEIGHT)
    )
    weight = np.where(platform, PLATFORM_WEIGHT, weight).astype(np.float32)
    return read.assign(title=title, name=name, platform=platform, site_weight=weight)


def _name_in(title: str, host: str) -> str:
    """Return the last part of a title if it spells the host, as `Stack Overflow` spells stackoverflow.com."""
    *others, last = BREAK.split(title)
    letters = NOT_A_LETTER.sub("", last).lower() if others else ""
    return last if letters and any(len(label) > 3 and label in letters for label in host.split(".")[:-1]) else ""


def repeated(counts: sparse.csr_array, read: pd.DataFrame) -> np.ndarray:
    """Return for each stored count of (pages, words) whether most pages of that site have the word.

    On a platform that is no sign of boilerplate, but of a visitor who reads much about one thing.
    """
    sites = np.repeat(read["site"].to_numpy(), np.diff(counts.indptr))
    pairs = _pairs(sites, counts.indices)
    needed = (REPEATED_SHARE * np.bincount(read["site"])).clip(FEWEST_PAGES)
    return (np.bincount(pairs)[pairs] >= needed[sites]) & np.repeat(
        ~read["platform"].to_numpy(), np.diff(counts.indptr)
    )


def doubt(understood: np.ndarray, read: pd.DataFrame) -> np.ndarray:
    """Return the probability that a page's few words mislead, as "Tee" does in a shop, where its site can tell."""
    among_others = (np.bincount(read["site"])[read["site"]] >= FEWEST_PAGES) & ~read["platform"].to_numpy()
    return (MISLEADING**understood * (among_others & (understood > 0))).astype(np.float32)


def with_neighbours(alone: np.ndarray, base: np.ndarray, voting: np.ndarray, read: pd.DataFrame) -> np.ndarray:
    """Return the probabilities of the top levels, with each page's folder and site as the prior in place of `base`.

    `alone` has shape (pages, top levels). The shares of the subjects in each folder and site are estimated by
    expectation-maximisation (Saerens et al., 2002), each page's from the other pages that are `voting`.
    """
    sites = np.where(read["platform"], -1 - np.arange(len(read)), read["site"])
    levels = [pd.factorize(sites)[0], _pairs(sites, pd.factorize(read["folder"])[0])]
    likelihood, found = alone / base, alone
    for _ in range(ROUNDS):
        prior, votes = base, found * voting[:, None]
        for groups in levels:
            others = (sums_by_group(votes, groups, groups.max() + 1)[groups] - votes).clip(0)
            prior = (others + NEIGHBOURS_TRUSTED * prior) / (others.sum(axis=1, keepdims=True) + NEIGHBOURS_TRUSTED)
        off_topic = ((1 - prior.max(axis=1, keepdims=True)) ** 2).clip(OFF_TOPIC)  # more where subjects already vary
        found = likelihood * ((1 - off_topic) * prior + off_topic * base)
        found /= found.sum(axis=1, keepdims=True)
    return found


def batches_of_sites(sites: np.ndarray, size: int) -> Iterator[np.ndarray]:
    """Yield rows in batches of less than twice `size`. Only a site with more than `size` pages is split, evenly."""
    rank, pages = pd.Series(sites).groupby(sites).cumcount().to_numpy(), np.bincount(sites)[sites]
    pieces = _pairs(sites, rank % -(-pages // size))
    sizes = np.bincount(pieces)
    batch = ((np.cumsum(sizes) - sizes) // size)[pieces]
    return (np.flatnonzero(batch == number) for number in np.unique(batch))


def _pairs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Number the distinct pairs of two integer arrays, of which the second is not negative."""
    return pd.factorize(first * (int(second.max(initial=0)) + 1) + second)[0]
