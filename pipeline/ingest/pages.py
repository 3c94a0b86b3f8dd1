"""URLs reduced to templates, so that one page has one name."""

import re
from urllib.parse import unquote

import pandas as pd

from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.ingest.jumbles import is_jumble

LANGUAGE = (
    "(?:ar|bg|ca|cs|cz|da|de|el|en|es|et|fa|fi|fr|he|hi|hu|it|ja|jp|ko|lt|lv|nb|nl|no|pl|pt|ro|ru|sk|sl|sr|sv|th|tr"
    "|uk|vi|zh)(?:[-_](?:[a-z]{2}|han[st]|latn|cyrl))?"
)
# Parameters that say where a visitor came from or who they are, and not what they are looking at.
TRACKING = (
    r"(?:utm_\w*|mc_\w*|pk_\w*|mtm_\w*|hsa_\w*|_\w*|\w*clid|[gw]braid|gad_\w*|gclsrc|srsltid|igshid|mkt_tok"
    r"|ref(?:_\w*|id|err?(?:er|al)\w*)?|source|src|campaign\w*|aff(?:_\w*|id|iliate\w*)?"
    r"|session|\w*sess(?:ion)?_?(?:id|key)|sid|\w*token|lang(?:uage)?|locale|hl"
    r"|next|redirect\w*|return_?(?:to|ur[il]|path)?)"
)
# A UUID, a date, an email address, or a word with three digits in it.
ID = (
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b\d{4}-\d\d(?:-\d\d)?\b"
    r"|\b[\w.+-]+@[\w.-]+\.[a-z]{2,}|\b(?:[a-z_]*\d){3}\w*"
)
TIDY = r"https?://[a-z.-]+/[a-z0-9/._-]*"  # nothing but its ids needs folding
ORIGIN = r"(?:[a-z][a-z0-9+.-]*:)?//"
# Without a scheme, shop.com/cart starts with a host, and cart.html does not.
BARE_HOST = r"(?:(?:[a-z0-9-]+\.)+[a-z]{2,}|localhost|\d+(?:\.\d+){3})(?::\d+)?(?:[/?]|$)"
BARE_FILE = r"[^/?]*\.(?:s?html?|php|aspx?|jsp|cfm|cgi|do|pdf|xml|json|txt|js|css|png|jpe?g|gif|svg)(?:[/?]|$)"
# A whole segment or value that is a number, or a jumble with a digit inside it.
SHORT_ID = re.compile(r"\d+|(?=\w{6})(?:[a-z_]*\d+[a-z_]+\d\w*|[a-f]*\d[0-9a-f]*|[a-z_]*\d\d\w*)")
PARTS = re.compile(rf"(?:{ORIGIN}([^/?]*))?([^?]*)\??(.*)", re.DOTALL)
WORD = re.compile(r"\w{6,}")
SAME_SITE = re.compile(rf"^(?:www\d?|m|{LANGUAGE})\.(?=.+\.)")
LANGUAGE_FOLDER = re.compile(LANGUAGE)
DEEPEST = 12  # folders; the rest of a path is one name, or a deep path would take quadratic time
INDEX_PAGE = re.compile(r"(?:index|default)\.(?:html?|php|aspx?)")


def templates(urls: pd.Series) -> pd.Series:
    """`https://www.x.com/de/Team/42/?utm_source=a&tab=b` becomes `x.com/team/:id?tab=b`. An empty URL stays empty."""
    return on_distinct(urls, _distinct_templates)


def levels(template: str) -> list[str]:
    """The sections that hold a page, widest first, and then the page: `x.com/team`, `x.com/team/:id`."""
    path = template.partition("?")[0]
    host, *segments = path.split("/", DEEPEST)
    found = [f"{host}/{'/'.join(segments[:depth])}" for depth in range(1, len(segments) + 1)]
    return found if path == template else [*found, template]


def _distinct_templates(urls: pd.Series) -> pd.Series:
    tidy = urls.str.fullmatch(TIDY)
    rest = urls[~tidy]
    # One letter beyond ASCII sends a whole column through Python's far slower regular expressions.
    plain = rest.str.isascii() & ~rest.str.contains("%", regex=False)
    parts = [urls[tidy].str.replace(ID, ":id", regex=True), *(_folded(part) for _, part in rest.groupby(plain))]
    return on_distinct(pd.concat(parts).sort_index(), lambda few: few.map(_template))


def _folded(urls: pd.Series) -> pd.Series:
    """The steps that shrink millions of URLs to thousands, done on whole columns."""
    urls = urls.str.strip().str.replace(r"/?(?:\?[^#]*)?#!?/", "/", regex=True)  # a single-page app's route is a path
    urls = urls.str.replace(rf"(?is)#.*|;jsessionid=[^?]*|([?&]){TRACKING}=[^&#]*", r"\1", regex=True)
    escaped = urls.str.contains("%", regex=False)
    urls[escaped] = [unquote(url) for url in urls[escaped]]
    humped = urls.str.contains(r"[a-z\d][A-Z]")
    urls[humped] = [WORD.sub(lambda word: ":id" if is_jumble(word[0]) else word[0], url) for url in urls[humped]]
    urls = urls.str.lower()
    urls = urls.mask(urls.str.match(BARE_HOST) & ~urls.str.match(BARE_FILE), "//" + urls)
    parts = urls.str.replace(rf"^({ORIGIN}[^/?]*)?", "\\1\0", regex=True)  # digits in a host are no id
    return parts.str.replace(r"(?s)\x00.*", "", regex=True) + (
        parts.str.replace(r"^[^\x00]*\x00", "", regex=True).str.replace(ID, ":id", regex=True)
    )


def _template(url: str) -> str:
    if not url:
        return ""
    host, path, query = PARTS.findall(url)[0]
    segments = [_plain(segment) for segment in path.split("/") if segment.strip()]
    if segments and LANGUAGE_FOLDER.fullmatch(segments[0]):
        del segments[0]
    if segments and INDEX_PAGE.fullmatch(segments[-1]):
        del segments[-1]
    pairs = (pair.partition("=") for pair in query.split("&"))
    kept = "&".join(sorted({f"{key}={_plain(value)}" for key, _, value in pairs if value}))
    return SAME_SITE.sub("", host.rpartition("@")[2]) + "/" + "/".join(segments) + ("?" + kept if kept else "")


def _plain(word: str) -> str:
    return ":id" if SHORT_ID.fullmatch(word) else word.strip().replace(" ", "+")
