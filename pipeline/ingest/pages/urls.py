"""URLs taken apart into hosts, folders and parameters, a whole column at a time."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clickscape.pipeline.engine.arrays import on_distinct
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
# A UUID, a date, an email address, or a word with three digits in it.
LIKE_AN_ID = (
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b\d{4}-\d\d(?:-\d\d)?\b"
    r"|\b[\w.+-]+@[\w.-]+\.[a-z]{2,}|\b(?:[a-z_]*\d){3}\w*"
)
# A whole value that is a number, or a jumble with a digit inside it.
SHORT_ID = re.compile(r"-?\d+|(?=\w{6})(?:[a-z_]*\d+[a-z_]+\d\w*|[a-f]*\d[0-9a-f]*|[a-z_]*\d\d\w*)")
WORD = re.compile(r"\w{6,}")
ORIGIN = r"(?:[a-zA-Z][a-zA-Z0-9+.-]*:)?//"
# Without a scheme, shop.com/cart starts with a host, and cart.html does not.
BARE_HOST = r"(?i)^(?:(?:[a-z0-9-]+\.)+[a-z]{2,}|localhost|\d+(?:\.\d+){3})(?::\d+)?(?:[/?#]|$)"
BARE_FILE = r"(?i)^[^/?#]*\.(?:s?html?|php|aspx?|jsp|cfm|cgi|do|pdf|xml|json|txt|js|css|png|jpe?g|gif|svg)(?:[/?#]|$)"
INDEX_PAGE = r"(?i)(^|/)(?:index|default)\.(?:html?|php|aspx?)/*$"
PARTS = rf"(?s)^(?:{ORIGIN}(?:[^/?#]*@)?(?P<host>[^/?#]*))?(?P<path>[^?#]*)\??(?P<query>[^#]*)#?(?P<fragment>.*)"


def split_up(urls: pd.Series) -> pd.DataFrame:
    """host, path, query and fragment of each URL. A fragment such as `#/orders` is always a path."""
    urls = urls.str.strip().str.replace(r"/?(?:\?[^#]*)?#!?/", "/", regex=True)
    bare = urls.str.contains(BARE_HOST) & ~urls.str.contains(BARE_FILE)
    found = pc.extract_regex(pa.array(urls.mask(bare, "//" + urls[bare]), pa.large_string()), PARTS)
    parts = pd.DataFrame({name: pc.struct_field(found, name) for name in re.compile(PARTS).groupindex}, dtype="str")
    host = on_distinct(
        parts["host"], lambda few: few.str.lower().str.replace(r"^(?:www\d?|m)\.(.+\.)", r"\1", regex=True)
    )
    return parts.assign(host=host, path=parts["path"].str.replace(r"(?is);jsessionid=.*", "", regex=True))


def documents(parts: pd.DataFrame) -> pd.Series:
    """The host and path of each of `split_up`'s rows: what a browser loads, whatever the fragment."""
    return parts["host"] + parts["path"].str.lower().str.rstrip("/")


def has_route(parts: pd.DataFrame) -> pd.Series:
    """Whether each fragment could be an app's route, unlike `#:~:text=a` or `#token=b`."""
    return parts["fragment"].str.contains(r"^!?[^=?:]+(?:\?|$)")


def with_routes(parts: pd.DataFrame, apps: Collection[str]) -> pd.DataFrame:
    """With the fragment as the end of the path, in those `documents` that are single-page `apps`."""
    if not len(apps):
        return parts
    routed = parts[documents(parts).isin(apps) & has_route(parts)]
    route = split_up("/" + routed["fragment"].str.lstrip("!/")).set_axis(routed.index)
    parts = parts.copy()
    parts.loc[routed.index, "path"] = routed["path"].str.replace(INDEX_PAGE, "", regex=True) + route["path"]
    parts.loc[routed.index, "query"] = route["query"]
    return parts


@dataclass(frozen=True, eq=False)
class Values:
    """The folders of some URLs in order, and then the values of their parameters. Each field has an item for each.

    A *slot* is where a value stands: `x.com/` at the start of a path, `node/` after that folder, or `?page_id=`.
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
        url, folder = _pieces(parts["path"].str.replace(INDEX_PAGE, "", regex=True), "/")
        owner, pair = _pieces(parts["query"], "&")
        kept = pair.test(lambda pairs: pairs.str.contains(r"=\s*\S") & ~pairs.str.contains(f"(?i)^{TRACKING}="))
        owner, pair = owner[kept], pair.take(kept).compact()
        name = pair.map(lambda pairs: _unescaped(pairs.str.replace(r"(?s)=.*", "=", regex=True)).str.lower())
        raw = Texts.join([folder, pair.map(lambda pairs: pairs.str.replace(r"^[^=]*=", "", regex=True))]).map(
            _unescaped
        )
        masked, first = raw.map(_masked), np.diff(url, prepend=-1) != 0
        before = Texts.of(parts["host"]).take(url).where(first, masked.take(np.arange(len(url)) - 1))
        return cls(
            url=np.concatenate([url, owner]),
            parameter=Texts.join([Texts.repeat("", len(url)), name]),
            slot=Texts.join([before.compact().map(lambda texts: texts + "/"), name.map(lambda texts: "?" + texts)]),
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


def _pieces(texts: pd.Series, separator: str) -> tuple[np.ndarray, Texts]:
    """The pieces of all texts that are not blank, each with the row of its text."""
    lists = pc.split_pattern(pa.array(texts, pa.large_string()), separator)
    pieces = Texts.of(pd.Series(pc.list_flatten(lists), dtype="str"))
    kept = pieces.test(lambda distinct: distinct.str.strip() != "")
    return np.asarray(pc.list_parent_indices(lists))[kept], pieces.take(kept)


def _joined(row: np.ndarray, pieces: pd.Series, rows: int, separator: str) -> pd.Series:
    offsets, values = row.searchsorted(np.arange(rows + 1)), Texts(row, pieces).coded[1]
    joined = pc.binary_join(pa.LargeListArray.from_arrays(offsets, values), pa.scalar(separator, pa.large_string()))
    return pd.Series(joined, dtype="str")


def _unescaped(texts: pd.Series) -> pd.Series:
    escaped = texts[texts.str.contains("%", regex=False)].map(unquote).astype("str").str.replace("?", "%3F")
    return texts.mask(texts.index.isin(escaped.index), escaped).str.strip().str.replace(" ", "+", regex=False)


def _masked(texts: pd.Series) -> pd.Series:
    """In lower case, with ID for each word that looks like one."""
    texts = texts.copy()
    humped = texts.str.contains(r"[a-z\d][A-Z]")
    texts[humped] = [WORD.sub(lambda word: ID if is_jumble(word[0]) else word[0], text) for text in texts[humped]]
    masked = pc.replace_substring_regex(pa.array(texts.str.lower(), pa.large_string()), LIKE_AN_ID, ID)
    texts = pd.Series(masked, dtype="str").str.replace(f"^-{ID}$", ID, regex=True)
    numbered = texts.str.contains(r"^-?\w*\d\w*$")
    texts[numbered] = [ID if SHORT_ID.fullmatch(text) else text for text in texts[numbered]]
    return texts
