"""URLs taken apart into hosts, folders and parameters, a whole column at a time."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clickscape.pipeline.engine.arrays import hashes, on_distinct
from clickscape.pipeline.engine.texts import Texts, row_numbers
from clickscape.pipeline.ingest.jumbles import is_jumble

# Parameters that say where a visitor came from or who they are, and not what they are looking at.
TRACKING = (
    r"(?:utm_\w*|mc_\w*|pk_\w*|mtm_\w*|hsa_\w*|_\w*|\w*clid|[gw]braid|gad_\w*|gclsrc|srsltid|igshid|mkt_tok"
    r"|ref(?:_\w*|id|err?(?:er|al)\w*)?|source|src|campaign\w*|aff(?:_\w*|id|iliate\w*)?"
    r"|session|\w*sess(?:ion)?_?(?:id|key)|sid|\w*token|lang(?:uage)?|locale|hl"
    r"|next|redirect\w*|return_?(?:to|ur[il]|path)?)"
)
ID = ":id"
# A UUID, a date, an email address, an @handle, or a word with three digits in it.
LIKE_AN_ID = (
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b\d{4}-\d\d(?:-\d\d)?\b"
    r"|\b[\w.+-]+@[\w.-]+\.[a-z]{2,}|^@[\w.-]+|\b(?:[a-z_]*\d){3}\w*"
)
# A whole value that is a number, or a jumble with a digit inside it.
SHORT_ID = re.compile(r"-?\d+|(?=\w{6})(?:[a-z_]*\d+[a-z_]+\d\w*|[a-f]*\d[0-9a-f]*|[a-z_]*\d\d\w*)")
WORD = re.compile(r"\w{6,}")
ORIGIN = r"(?:[a-zA-Z][a-zA-Z0-9+.-]*:)?//"
# Without a scheme, shop.com/cart starts with a host, and cart.html does not.
BARE_HOST = r"(?i)^(?:(?:[a-z0-9-]+\.)+[a-z]{2,}|localhost|\d+(?:\.\d+){3})(?::\d+)?(?:[/?#]|$)"
BARE_FILE = r"(?i)^[^/?#]*\.(?:s?html?|php|aspx?|jsp|cfm|cgi|do|pdf|xml|json|txt|js|css|png|jpe?g|gif|svg)(?:[/?#]|$)"
SAME_SITE = r"^(?:www\d?|m)\.(.+\.)"
ROUTE_PARAMETER = r"(?i)^!?((?:view|page|tab|route|screen|section|module|action)=)"  # in a fragment
INDEX_PAGE = r"(?i)(^|/)(?:index|default)\.(?:html?|php|aspx?)/*$"


def split_up(urls: pd.Series) -> pd.DataFrame:
    """host, path, query and fragment of each URL. A fragment such as `#/orders` is always a path."""
    urls = _replaced(urls.str.strip(), "#", r"/?(?:\?[^#]*)?#!?/", "/")
    urls, fragment = _cut(urls, "#")
    urls, query = _cut(urls, "?")
    has_origin = urls.str.contains(f"^{ORIGIN}")
    rest = urls[~has_origin]
    bare = (rest.str.contains(BARE_HOST) & ~rest.str.contains(BARE_FILE)).reindex(urls.index, fill_value=False)
    host, path = _cut(_cut(urls, "//")[1].where(has_origin, urls.where(bare, "/" + urls)), "/")
    host = on_distinct(
        host,
        lambda few: few.str.lower().str.replace(r"(?s)^.*@", "", regex=True).str.replace(SAME_SITE, r"\1", regex=True),
    )
    path = _replaced(path.mask(has_origin | bare, "/" + path), ";", r"(?is);jsessionid=.*", "")
    return pd.DataFrame({"host": host, "path": path, "query": query, "fragment": fragment})


def positions(texts: pd.Series, among: pd.Index) -> np.ndarray:
    """`among.get_indexer(texts)`, without making a Python object of each text."""
    found = pc.index_in(pa.array(texts, pa.large_string()), pa.array(among, pa.large_string()))
    return np.asarray(found.fill_null(-1))


def is_among(texts: pd.Series, among: pd.Index) -> np.ndarray:
    """Whether each text is listed. A saved model lists the `hashes` of texts in place of them."""
    if among.dtype != np.uint64:
        return positions(texts, among) >= 0
    return among.unique().get_indexer(hashes(texts)) >= 0 if len(among) else np.zeros(len(texts), bool)


def documents(parts: pd.DataFrame) -> pd.Series:
    """The host and path of each of `split_up`'s rows: what a browser loads, whatever the fragment."""
    return parts["host"] + parts["path"].str.lower().str.rstrip("/")


def has_route(parts: pd.DataFrame) -> pd.Series:
    """Whether each fragment could be an app's route, unlike `#:~:text=a` or `#token=b`."""
    return parts["fragment"].str.contains(r"^!?[^=?:]+(?:\?|$)") | parts["fragment"].str.match(ROUTE_PARAMETER)


def with_routes(parts: pd.DataFrame, apps: Collection[str]) -> pd.DataFrame:
    """With the fragment as the end of the path, in those `documents` that are single-page `apps`."""
    if not len(apps):
        return parts
    routed = parts[is_among(documents(parts), apps) & has_route(parts)]
    fragment = routed["fragment"].str.replace(ROUTE_PARAMETER, r"?\1", regex=True)
    route = split_up("/" + fragment.str.lstrip("!/")).set_axis(routed.index)
    parts = parts.copy()
    parts.loc[routed.index, "path"] = routed["path"].str.replace(INDEX_PAGE, "", regex=True) + route["path"]
    parts.loc[routed.index, "query"] = route["query"]
    return parts


@dataclass(frozen=True, eq=False)
class Values:
    """The folders of some URLs in order, and then the values of their parameters. Each field has an item for each.

    A *slot* is where a value stands: `x.com/` at the start of a path, `node/` after that folder, `node/:id/` after an
    id in it, or `?page_id=`. A bare `id` means something else on each page, so its slot is `order.php?id=`.
    """

    url: np.ndarray  # the row of its URL
    parameter: Texts  # `page_id=`, or empty for a folder
    slot: Texts
    text: Texts  # in lower case
    masked: Texts  # the same with ID for whatever looks like one
    hosts: pd.Series  # (URLs,)

    @classmethod
    def of(cls, parts: pd.DataFrame) -> "Values":
        """From the rows of `split_up`."""
        url, folder = _pieces(_replaced(parts["path"], "(?i)index|default", INDEX_PAGE, ""), "/")
        owner, pair = _pieces(parts["query"], "&", _is_of_the_page)
        name = pair.map(lambda pairs: _unescaped(pairs.str.replace(r"(?s)=.*", "=", regex=True)).str.lower())
        raw = Texts.join([folder, pair.map(lambda pairs: pairs.str.replace(r"^[^=]*=", "", regex=True))]).map(
            _unescaped
        )
        masked = raw.map(_masked)
        return cls(
            url=np.concatenate([url, owner]),
            parameter=Texts.join([Texts.repeat("", len(url)), name]),
            slot=_slots(Texts.of(parts["host"]), url, masked.take(np.arange(len(url))), owner, name),
            text=raw.map(lambda texts: texts.str.lower()),
            masked=masked,
            hosts=parts["host"],
        )

    @cached_property
    def distinct(self) -> tuple[np.ndarray, pd.DataFrame]:
        """Each value's row in a table of the distinct ones: slot, text, key (both), and whether it is `like_an_id`."""
        row, example = row_numbers([self.slot, self.text])
        slot, text, masked = (column.take(example).expand() for column in (self.slot, self.text, self.masked))
        return row, pd.DataFrame({"slot": slot, "text": text, "key": slot + text, "like_an_id": text != masked})

    def spelled(self, texts: Texts) -> pd.Series:
        """The URLs put together again, with `texts` for their values and their parameters in order of name."""
        is_folder = self.parameter.equals("")
        paths = _joined(self.url[is_folder], texts.take(is_folder).expand(), len(self.hosts), "/")
        pairs = Texts.of(self.parameter.take(~is_folder).expand() + texts.take(~is_folder).expand()).sorted()
        url, code = np.divmod(np.unique(self.url[~is_folder] << 32 | pairs.code), 2**32)
        queries = _joined(url, replace(pairs, code=code).expand(), len(self.hosts), "&")
        return self.hosts + "/" + paths + queries.mask(queries != "", "?" + queries)


def _cut(texts: pd.Series, separator: str) -> tuple[pd.Series, pd.Series]:
    """What comes before the first separator, and after it. A regular expression with groups takes far longer."""
    lists = pc.split_pattern(pa.array(texts, pa.large_string()), separator, max_splits=1)
    sizes, pieces = np.asarray(pc.list_value_length(lists)), pc.list_flatten(lists)
    first = np.cumsum(sizes) - sizes
    before, after = pieces.take(first), pieces.take(pa.array(first + 1, mask=sizes < 2)).fill_null("")
    return pd.Series(before, dtype="str").set_axis(texts.index), pd.Series(after, dtype="str").set_axis(texts.index)


def _replaced(texts: pd.Series, clue: str, pattern: str, replacement: str) -> pd.Series:
    """A replacement that is slow, and so is skipped if no text has the `clue`."""
    return texts.str.replace(pattern, replacement, regex=True) if texts.str.contains(clue).any() else texts


def _slots(host: Texts, url: np.ndarray, folder: Texts, owner: np.ndarray, name: Texts) -> Texts:
    """The slots of some masked folders and then of some parameters. `url` and `owner` are their rows of `host`."""
    at, first = np.arange(len(url)), np.diff(url, prepend=-1) != 0
    before = host.take(url).where(first, folder.take(at - 1)).compact()
    after_id = before.equals(ID) & ~first
    named = before.take(np.maximum.accumulate(np.where(after_id, 0, at))).map(lambda texts: texts + "/")
    folders = named.where(~after_id, named.where(after_id).compact().map(lambda texts: texts + ID + "/"))
    parameters, bare = name.map(lambda texts: "?" + texts), name.equals("id=")
    last = url.searchsorted(owner, "right") - 1
    if (bare := bare & (np.append(url, -1)[last] == owner)).any():
        parameters = parameters.where(~bare, folder.take(last).where(bare).compact().map(lambda texts: texts + "?id="))
    return Texts.join([folders, parameters])


def _is_of_the_page(pairs: pd.Series) -> pd.Series:
    tracking = pc.match_substring_regex(pa.array(pairs, pa.large_string()), f"(?i)^{TRACKING}=")
    return pairs.str.contains(r"=\s*\S") & ~np.asarray(tracking)


def _is_filled(folders: pd.Series) -> pd.Series:
    return folders.str.strip() != ""


def _pieces(
    texts: pd.Series, separator: str, wanted: Callable[[pd.Series], pd.Series] = _is_filled
) -> tuple[np.ndarray, Texts]:
    """The pieces of all texts that are `wanted`, each with the row of its text."""
    lists = pc.split_pattern(pa.array(texts, pa.large_string()), separator)
    pieces = pd.Series(pc.list_flatten(lists), dtype="str")
    kept = wanted(pieces).to_numpy(bool)
    return np.asarray(pc.list_parent_indices(lists))[kept], Texts.of(pieces[kept])


def _joined(row: np.ndarray, pieces: pd.Series, rows: int, separator: str) -> pd.Series:
    offsets, values = row.searchsorted(np.arange(rows + 1)), Texts(row, pieces).coded[1]
    joined = pc.binary_join(pa.LargeListArray.from_arrays(offsets, values), pa.scalar(separator, pa.large_string()))
    return pd.Series(joined, dtype="str")


def _unescaped(texts: pd.Series) -> pd.Series:
    escaped = texts[texts.str.contains("%", regex=False)].map(unquote).astype("str").str.replace("?", "%3F")
    return texts.mask(texts.index.isin(escaped.index), escaped).str.strip().str.replace(r"[\x00- ]", "+", regex=True)


def _masked(texts: pd.Series) -> pd.Series:
    """In lower case, with ID for each word that looks like one."""
    texts = texts.copy()
    humped = texts.str.contains(r"[a-z\d][A-Z]")
    texts[humped] = [WORD.sub(lambda word: ID if is_jumble(word[0]) else word[0], text) for text in texts[humped]]
    return Texts.of(texts.str.lower().mask(texts.str.fullmatch(r"-?[0-9]+"), ID)).map(_without_ids).expand()


def _without_ids(texts: pd.Series) -> pd.Series:
    masked = pc.replace_substring_regex(pa.array(texts, pa.large_string()), LIKE_AN_ID, ID)
    texts = pd.Series(masked, dtype="str").replace(f"-{ID}", ID)
    numbered = texts.str.contains(r"^-?\w*\d\w*$")
    texts[numbered] = [ID if SHORT_ID.fullmatch(text) else text for text in texts[numbered]]
    return texts
