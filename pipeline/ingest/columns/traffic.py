"""Where a visitor first came from."""

import re

import pandas as pd

from clickscape.pipeline.ingest.columns.roles import fold

SOURCE = "source"  # the attribute that is made of campaign tags and referrers
OTHER = "other"
HOST = r"^(?:[a-z-]+://)?(?:[^/@]*@)?(?:www\.)?([\w-]+(?:\.[\w-]+)+)"
NAMES = {
    fold(prefix + name)
    for name in ("source", "medium", "campaign")
    for prefix in ("", "utm_", "traffic_", "traffic_source_", "mkt_", "referrer_")
}


def is_traffic(attribute: str) -> bool:
    return fold(attribute) in NAMES


def own_host(referrers: pd.Series, urls: pd.Series) -> str:
    """The site's host, where its URLs are only paths: the commonest referrer whose pages are mostly among those."""
    paths = urls[urls.str.match("/[^/]", na=False)].str.replace(r"(?s)[?#].*", "", regex=True)
    if paths.empty:
        return ""
    parts = referrers.str.lower().str.extract(rf"{HOST}[^/]*(/[^?#]+)", flags=re.ASCII).dropna()
    is_ours = parts[1].isin(paths.str.lower().unique()).groupby(parts[0])
    counts = is_ours.sum()[is_ours.mean() > 0.5]
    return str(counts.idxmax()) if len(counts) else ""


def source(tagged: str, referrer: str, url: str, site: str = "") -> str:
    """SQL for an event's source: a campaign's, or else the host of a referrer from another site, or `(direct)`.

    `site` is the site's own host, for a URL that names none or an alias.
    """
    in_url = f"if(contains({url}, 'utm_source='), regexp_extract({url}, '[?&]utm_source=([^&#]*)', 1), NULL)"
    referring, own = (f"nullif(regexp_extract(lower({each}), '{HOST}', 1), '')" for each in (referrer, url))
    referred = f"nullif(nullif({referring}, {own}), '{site}')"
    referred = f"if({referrer} IS NULL, NULL, {referred})"  # most rows then need no regular expression
    direct = f"if({url} IS NOT NULL AND coalesce({referrer}, '-') IN ('-', '$direct'), '(direct)', NULL)"
    return f"coalesce({tagged}, nullif({in_url}, ''), {referred}, {direct})"


def with_rare_folded(batches: list[pd.Series], most: int) -> list[pd.Series]:
    """Each batch's values, of which at most `most` differ: the rarest become "other"."""
    counts = pd.concat(batches).value_counts().sort_index()
    if len(counts) <= most:
        return batches
    common = counts.drop(OTHER, errors="ignore").nlargest(most - 1).index
    return [values.where(values.isin(common), OTHER) for values in batches]
