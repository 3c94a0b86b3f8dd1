"""Where a visitor first came from."""

import pandas as pd

from clickscape.pipeline.ingest.columns.roles import fold

SOURCE = "source"  # the attribute that is made of campaign tags and referrers
OTHER = "other"
NAMES = {
    fold(prefix + name)
    for name in ("source", "medium", "campaign")
    for prefix in ("", "utm_", "traffic_", "traffic_source_", "mkt_", "referrer_")
}


def is_traffic(attribute: str) -> bool:
    return fold(attribute) in NAMES


def source(tagged: str, referrer: str, url: str) -> str:
    """SQL for an event's source: a campaign's, or else the host of a referrer from another site, or `(direct)`."""
    in_url = f"if(contains({url}, 'utm_source='), regexp_extract({url}, '[?&]utm_source=([^&#]*)', 1), NULL)"
    host = r"regexp_extract(lower({}), '^(?:[a-z-]+://)?(?:[^/@]*@)?(?:www\.)?([\w-]+(?:\.[\w-]+)+)', 1)".format
    referred = f"nullif(nullif({host(referrer)}, coalesce({host(url)}, '')), '')"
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
