"""Remove typed text, e-mail addresses and credentials from logs, histories and live visits before they are stored.

`/users/jo@example.com?q=knee&token=abc` becomes `/users/[email]?q=&token=`. Scrubbing a text twice changes nothing.
"""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clickscape.pipeline.engine.texts import Columns, Texts
from clickscape.pipeline.privacy import patterns
from clickscape.pipeline.privacy.patterns import SHIELD, TOKEN_MASK, Rule

SCRUBBER_VERSION = 2  # raise it when the scrubber removes more: each workspace then scrubs its stored data again
MOST_PASSES = 4  # one mask can uncover another; a text that is still changing after these is masked whole
SHORTEST_TOKEN = 6  # characters, as in a one-time code
ADDRESS_TITLE = r"^(?:\w+://)?[\w.:-]+/"
CASE_CHANGE = re.compile(r"[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])")


def _any_of(rules: Iterable[Rule]) -> str:
    return "|".join(f"(?:{pattern})" for pattern, _ in rules)


TEXT_RULES, SELECTOR_RULES = patterns.all_rules(), patterns.all_rules(in_selector=True)
TYPED = _any_of(patterns.typed_rules())


def scrub_text(texts: pd.Series) -> pd.Series:
    """Scrub any texts: names, URLs, titles, captions, error messages, excerpts or the values of attributes."""
    return _scrubbed(texts, TEXT_RULES)


def scrub_selectors(selectors: pd.Series) -> pd.Series:
    """As `scrub_text`, but a URL inside an attribute ends with it, so that the rest of the selector is kept."""
    return _scrubbed(selectors, SELECTOR_RULES)


def scrub_events(events: Columns) -> Columns:
    """Scrub every column of a catalog. A page of search results loses its title, which tends to repeat the query."""
    urls, searched = _scrub_log_urls(events["url"].values)
    texts = {name: column for name, column in events.items() if name not in ("type", "url")}
    texts = {name: column.map(scrub_selectors if name == "selector" else scrub_text) for name, column in texts.items()}
    if searched.any():
        texts["title"] = texts["title"].where(~searched.take(events["url"].code))
    return events | texts | {"url": events["url"].map(lambda _: urls)}


def scrub_visits(visits: pd.DataFrame) -> pd.DataFrame:
    """Scrub the columns url, title and, if there is one, excerpt. Other columns and the index are kept.

    A page of search results loses its title and excerpt. So does a bare /search, whose query the sender may have cut.
    """
    names = [name for name in ("url", "title", "excerpt") if name in visits]
    given = visits[names].astype("str")
    together = Texts.of(pd.concat([given[name] for name in names]))  # one call, as each compiles the patterns
    scrubbed = dict(zip(names, np.split(together.map(scrub_text).expand().to_numpy(), len(names)), strict=True))
    searched = matches(given["url"], f"{TYPED}|{patterns.SEARCH_PAGE}")
    for name in names[1:]:
        scrubbed[name] = np.where(searched, "", scrubbed[name])
    scrubbed["title"][_titled_by_address(given)] = ""
    return visits.assign(**{name: pd.array(texts, dtype="str") for name, texts in scrubbed.items()})


def matches(texts: pd.Series, pattern: str) -> np.ndarray:
    """`texts.str.contains`, which would first parse the pattern in Python: 10 ms for a long one."""
    found = pc.match_substring_regex(pa.array(texts, pa.large_string()), pattern)
    return np.asarray(found.fill_null(False))


def _scrub_log_urls(urls: pd.Series) -> tuple[pd.Series, np.ndarray]:
    """The URLs scrubbed, but for those that only end in a `SHORT_ROUTE`, and whether each has lost typed text."""
    scrubbed, searched = scrub_text(urls), np.zeros(len(urls), bool)
    changed = (scrubbed != urls).to_numpy(copy=True)
    if changed.any():
        routes = urls[changed].str.replace(patterns.SHORT_ROUTE, r"\1\2", regex=True) == scrubbed[changed]
        changed[np.flatnonzero(changed)[routes]] = False
        searched[changed] = matches(urls[changed], TYPED)
    return scrubbed.where(changed, urls), searched


def _titled_by_address(visits: pd.DataFrame) -> np.ndarray:
    """Whether each title is the page's own address, query and all, which is what a browser calls an untitled page."""

    def host(address: str) -> str:
        return re.sub(r"^(?:\w+://)?(?:www\.)?", "", address.lower()).partition("/")[0].rpartition("@")[2]

    found = matches(visits["title"], ADDRESS_TITLE).copy()
    pairs = zip(visits["url"][found], visits["title"][found], strict=True)
    found[found.copy()] = [host(url) == host(title) for url, title in pairs]
    return found


def _scrubbed(texts: pd.Series, rules: tuple[Rule, ...]) -> pd.Series:
    """Two searches find the few texts that any rule applies to, as replacing is far slower than searching."""
    rows = np.flatnonzero(matches(texts, patterns.CLUES))
    if len(rows):
        rows = rows[matches(texts.iloc[rows], f"{_any_of(rules)}|{patterns.MAY_HOLD_TOKEN}")]
    if not len(rows):
        return texts
    found, changing = texts.iloc[rows].to_numpy(object, copy=True), np.arange(len(rows))
    for _ in range(MOST_PASSES):
        before = found[changing]
        found[changing] = _one_pass(before, rules)
        if not len(changing := changing[found[changing] != before]):
            break
    found[changing] = TOKEN_MASK
    scrubbed = texts.copy()
    scrubbed.iloc[rows] = found
    return scrubbed


def _one_pass(texts: np.ndarray, rules: tuple[Rule, ...]) -> list[str]:
    found = pc.replace_substring(pa.array(texts, pa.large_string()), SHIELD, " ")
    for pattern, replacement in rules:
        found = pc.replace_substring_regex(found, pattern, replacement)
    found = pc.replace_substring(found, SHIELD, "@")
    doubtful = pc.match_substring_regex(found, patterns.MAY_HOLD_TOKEN).to_pylist()
    return [_without_tokens(text) if doubt else text for text, doubt in zip(found.to_pylist(), doubtful, strict=True)]


def _without_tokens(text: str) -> str:
    text = patterns.LINK.sub(lambda link: link[1] + "/".join(map(_link_segment, link[2].split("/"))), text)
    text = patterns.LONG_SEGMENT.sub(lambda word: TOKEN_MASK if _is_base64(word[0]) else word[0], text)
    return patterns.LONG_WORD.sub(lambda word: TOKEN_MASK if _digits(word[0]) > 2 else word[0], text)


def _link_segment(segment: str) -> str:
    """Mask a segment after a folder such as /reset, unless it is made of words, as `step-2` and `newPassword` are."""
    words = [word for word in re.split(r"[\W_]", segment) if len(word) >= SHORTEST_TOKEN]
    random = any(_digits(word) > 2 or len(CASE_CHANGE.findall(word)) > 2 for word in words)
    return TOKEN_MASK if random else segment


def _is_base64(word: str) -> bool:
    """Random base64 changes between case and digits at two characters in five, and camel case at one in five."""
    mixed = not (word.islower() or word.isupper())
    return mixed and _digits(word) > 0 and len(CASE_CHANGE.findall(word)) >= len(word) / 4


def _digits(word: str) -> int:
    """A name in code has two digits at most, so more mark a word as random."""
    return sum(map(str.isdigit, word))
