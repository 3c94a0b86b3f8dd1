"""Pages that are about nothing: errors, parked domains and the browser's own."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

ERROR = (
    r"(?:(?:http )?(?:error |status )?[45][0-2]\d(?: error)?\W*)?(?:"
    r"(?:oops\W*|sorry\W*)?(?:(?:the|this|that) )?(?:requested )?"
    r"(?:(?:web ?)?page|file|site|object|resource|server|url)?"
    r"(?: or \w+)? ?(?:you (?:requested|(?:are|were) looking for) )?"
    r"(?:(?:was |is )?not|(?:cannot|can.t|could not|couldn.t) be) (?:found|reached|displayed|available)"
    r"|page unavailable"
    r"|forbidden|unauthorized|access denied|bad (?:gateway|request)|gateway time-?out|too many requests"
    r"|(?:internal )?server error|service (?:temporarily )?unavailable|(?:an )?error (?:has )?occurred"
    r"|error establishing a database connection|something went wrong|problem loading page"
    r"|(?:this )?(?:account|site|website) (?:has been )?suspended"
    r"|(?:(?:this )?(?:web)?site (?:is )?)?under construction"
    r"|just a moment|attention required|checking your browser|are you a robot"
    r"|(?:please|you need to) enable javascript|it works|welcome to nginx|apache2? (?:\w+ )?default page)"
)
SIGN_IN = (
    r"(?:please )?(?:sign|log)[ -]?(?:in|on|out|up)(?: (?:to|with|or) [^|]{1,40})?|(?:re)?set (?:your )?password"
    r"|forgot (?:your )?password|two-factor authentication|2-step verification"
)
PARKED = (
    r"(?:this|the) domain(?: name)?(?: \S+)? (?:is|may be|might be) (?:available )?for (?:sale|purchase)"
    r"|\w\.[a-z]{2,6} (?:is|may be) for sale|buy this domain|this domain(?: name)? (?:has )?expired"
    r"|(?:domain|page|site)(?: name)? (?:is|has been) parked|parked (?:free|domain)"
    r"|this domain (?:was|has been) \w* ?registered"
)
PLACEHOLDER = r"(?:error|(?:error )?[45][0-2]\d(?: error)?|coming soon|loading|redirecting|new tab|domain for sale)"
NOTICE = rf"^(?:error\W*)?(?:{ERROR})\b|^(?:{SIGN_IN})\b.*\bpassword"
ADDRESS = r"(?i)^(?:about|chrome|chrome-extension|moz-extension|edge|brave|data|blob|javascript):"
SHORT_NOTICE, SHORT_PARKED = 600, 2500  # characters; a longer page merely mentions these things


def whole_part(pattern: str) -> str:
    """Return a pattern for a whole part of a title, so that an article on "How to fix 404 Not Found" is still read."""
    return rf"(?:^|[|·•»] | [-–—] )(?:{pattern})[.!?…]*(?:$|: | [-–—|·•»] )"


def is_junk(urls: pd.Series, titles: pd.Series, bodies: pd.Series) -> pd.Series:
    """Return whether each page's URL, title or short text shows that it has no topic."""
    lengths = bodies.str.len()
    titles, bodies = titles.str.lower(), bodies.where(lengths < SHORT_PARKED, "").str.lower()
    return (
        matching(urls, ADDRESS)
        | matching(titles, rf"{whole_part(ERROR)}|: page not found$|^{PLACEHOLDER}[.!…]*$")
        | (lengths < SHORT_NOTICE) & matching(bodies, NOTICE)
        | matching(titles + " " + bodies, PARKED)
    )


def matching(texts: pd.Series, pattern: str) -> np.ndarray:
    """Return whether each text holds the pattern, by RE2. Pandas would hand these to Python's slower engine."""
    return np.asarray(pc.match_substring_regex(pa.array(texts, pa.large_string()), pattern), bool)
