"""A history's URLs, without what someone typed and what would let another sign in."""

import pandas as pd

from clickscape.pipeline.privacy.typed import PARAMETER_PREFIX, masked

BARE_HOST = r"(?:[a-zA-Z0-9-]+\.)+[a-zA-Z]{2,}(?::\d+)?(?:[/?#]|$)"
WEB = r"(?i)https?://[^\s/?#]"
# A history spans the search engines and the big shops, which have keys and paths of their own for a query.
SEARCHES = (
    r"(?i)([?&#;](?:oq|pq|bq|as_e?p?q|wd|word|_nkw|_odkw|sprefix|find_desc)=)[^&#]+",
    r"(?i)(/search[^?#]*\?(?:[^#]*&)?p=)[^&#]+",
    r"(?i)([/#]search/)[^?#]+",
)
SECRET_WORDS = "token|secret|auth|key|apikey|code|otp|jwt|sig|signature|credential|ticket|sid|session|sessionid|sessid"
SECRETS = (
    r"(?i)(https?://)[^/?#\s]*@",
    rf"(?i)([?&#;](?:{PARAMETER_PREFIX}(?:{SECRET_WORDS})|\w*(?:token|secret|sessionid|sessid))=)[^&#]+",
    r"(?i)([?&#;][\w.-]+=)[^&#]*%(?:25)?3D[^&#]*",  # another URL with its parameters, as on the way to a login
)


def without_secrets(visits: pd.DataFrame) -> pd.DataFrame:
    """The visits to web pages alone, masked. A page of results loses its title too, which repeats the query."""
    url = visits["url"].where(~visits["url"].str.match(BARE_HOST), "https://" + visits["url"])
    untyped = _blanked(masked(url), SEARCHES)
    safe = _blanked(untyped, SECRETS)
    tells = (untyped != url) | ((safe != url) & visits["title"].str.contains(r"\S[=@]\S"))  # or it repeats the URL
    return visits.assign(url=safe, title=visits["title"].where(~tells, ""))[url.str.match(WEB)]


def _blanked(urls: pd.Series, patterns: tuple[str, ...]) -> pd.Series:
    for pattern in patterns:
        urls = urls.str.replace(pattern, r"\1", regex=True)
    return urls
