"""Pages that are about nothing: errors, parked domains, sign-in forms and inboxes."""

import re

ERROR = (
    r"(?:(?:http )?(?:error |status )?[45][0-2]\d(?: error)?\W*)?(?:"
    r"(?:oops\W*|sorry\W*)?(?:(?:the|this|that) )?(?:requested )?"
    r"(?:(?:web ?)?page|file|site|object|resource|server|url)?"
    r"(?: or \w+)? ?(?:you (?:requested|(?:are|were) looking for) )?"
    r"(?:(?:was |is )?not|(?:cannot|can.t|could not|couldn.t) be) (?:found|reached|displayed|available)"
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
    r"|(?:\(\d+\) )?(?:inbox|sent mail|sent items)(?: \([\d,]+\))?"
)
PARKED = re.compile(
    r"(?:this|the) domain(?: name)?(?: \S+)? (?:is|may be|might be) (?:available )?for (?:sale|purchase)"
    r"|\w\.[a-z]{2,6} (?:is|may be) for sale|buy this domain|this domain(?: name)? (?:has )?expired"
    r"|(?:domain|page|site)(?: name)? (?:is|has been) parked|parked (?:free|domain)"
    r"|this domain (?:was|has been) \w* ?registered"
)
PLACEHOLDER = r"(?:error|(?:error )?[45][0-2]\d(?: error)?|coming soon|loading|redirecting|new tab|domain for sale)"

# A whole part of the title must match, so that an article on "How to fix 404 Not Found" is still read.
TITLE = re.compile(
    rf"(?:^|[|·•»] | [-–—] )(?:{ERROR}|{SIGN_IN})[.!?…]*(?:$|: | [-–—|·•»] )|: page not found$|^{PLACEHOLDER}[.!…]*$"
)
NOTICE = re.compile(rf"^(?:error\W*)?(?:{ERROR})\b|^(?:{SIGN_IN})\b.*\bpassword")
ADDRESS = re.compile(
    r"^(?:about|chrome|chrome-extension|moz-extension|edge|brave|data|blob|javascript):"
    r"|^(?:\w+://)?(?:mail|webmail|accounts?|login|signin|auth|sso|outlook)\.[^/.]+\.[^/.]"
    r"|^(?:\w+://)?[^/]+(?:/\w+)?/(?:log-?in|sign[-_]?in|log-?out|wp-login|oauth2?|inbox)(?:\.\w+)?/?(?:$|[?#])"
)
SHORT_NOTICE, SHORT_PARKED = 600, 2500  # characters; a longer page merely mentions these things


def is_junk(url: str, title: str, body: str) -> bool:
    """Return whether a page's URL, title or short text shows that it has no topic."""
    title, body = title.lower(), body.lower() if len(body) < SHORT_PARKED else ""
    return bool(
        ADDRESS.match(url.lower())
        or TITLE.search(title)
        or (len(body) < SHORT_NOTICE and NOTICE.match(body))
        or _is_parked(f"{title} {body}")
    )


def _is_parked(text: str) -> bool:
    """The pattern is slow, so it runs only where one of its words is."""
    return ("domain" in text or "for sale" in text or "parked" in text) and bool(PARKED.search(text))
