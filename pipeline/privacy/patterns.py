"""The scrubber's regular expressions. They are for RE2, which does not backtrack, unless they are compiled here."""

import re

EMAIL_MASK, TOKEN_MASK = "[email]", "[token]"
Rule = tuple[str, str]  # a pattern and its replacement


def _spellings(marks: str) -> str:
    """A pattern for any of these characters, plain or percent-encoded once or twice."""
    return f"(?:[{marks}]|%(?:25)?(?i:{'|'.join(f'{ord(mark):X}' for mark in marks)}))"


AT, EQUALS, OPENER = _spellings("@"), _spellings("="), _spellings("?&#;")
ESCAPE = "%(?:25)?[0-9A-Fa-f]{2}"
START = rf"(^|{ESCAPE}|[^\w%])"  # of a word, which may follow an escape
PREFIX = r"(?:[\w.%\[-]*(?:[_.\[-]|%5B))?"  # of a parameter's name, as in search_query and user[email]
ASSIGNED = r"(?:\]|%5D)?="

# E-mail addresses. CSS escapes their punctuation with a backslash.
LETTER = r"(?:[^\x00-\x7f]|%(?:25)?[89A-Fa-f][0-9A-Fa-f])"  # beyond ASCII
MAILBOX = rf"(?:[\w.-]|\\[.+]|{LETTER}|{_spellings('+')}|\b'\b)+"
DOMAIN = rf"(?:(?:[A-Za-z0-9-]|{LETTER})+\\?\.)+[A-Za-z]{{2,}}"
# logo@2x.png and the selector div.@container.flex look like addresses, so SHIELD replaces their @ while the rules run.
SHIELD = "\x1f"
FILE = (r"@(\d[\w.-]*\.(?:png|jpe?g|gif|webp|avif|svg|m?js|css))\b", rf"{SHIELD}\1")
CLASS = (r"(\.\\?)@", rf"\1{SHIELD}")

# Words that announce typed text in the name of a URL parameter, an HTML attribute or a column.
TYPED_WORDS = (
    "q|query|search|searchterm|searchtext|searchquery|keywords?|terms?|text|input|typed|e?mail|password|passwd|pwd|pass"
    "|login|(?:user|first|last|full|sur)[_-]?name|phone|tel|address|comments?|message|feedback|notes?|answer"
)
SEARCH_ENGINE_KEYS = "oq|pq|bq|as_e?p?q|wd|word|_nkw|_odkw|sprefix|find_desc"
TYPED_KEYS = rf"s|k|kw|name|user|search\w*|{SEARCH_ENGINE_KEYS}|{PREFIX}(?:{TYPED_WORDS})"
SEARCH_FOLDER = "(?:search(?:[_-]?results?)?|suche|recherche|buscar?|busqueda|ricerca|zoeken|szukaj)"
# A path starts the text, or follows a host or a separator. The event name ui/search/opened is not one.
PATH = r"""(?:(?:^|[\s"'(=]|:\d*|\.\w+)/|#)(?:\S*?[/#])?"""
SEARCH_PAGE = rf"(?i)/{SEARCH_FOLDER}/?$"
# A log keeps these as pages of its site: /search/all, /search/en, and Drupal's ?q=node/230.
SHORT_ROUTE = r"(/search/)[A-Za-z]{1,3}$|(\?q=)(?:node|taxonomy/term)/\d{1,7}$"

SECRET_KEYS = (
    r"[\w.-]*(?:token|secret|password|api[_-]?key|access[_-]?key|signature|credential|sess(?:ion)?_?id)"
    rf"|{PREFIX}(?:auth|authorization|jwt|otp|sig)"
)
SESSION_KEYS = rf"{PREFIX}(?:ticket|sid|session|nonce)"  # in a URL only: "session=3" in a message is a count
# These keys also name products and countries, so a short word such as CA or SUMMER20 stays.
CODE_KEYS = rf"{PREFIX}(?:code|key)"
DOUBTFUL_KEYS = "code|key|state|nonce|ticket|session|sid|hash"
LONG_VALUE = 20
KEY_PREFIXES = "[sr]k_live_|[sr]k_test_|gh[pousr]_|github_pat_|glpat-|xox[abps]-|AKIA|AIza"
ENCODED_VALUE = r"(?:[\w.~+-]|%(?:25)?(?i:2[bf]|3d))"

# HTML attributes that hold what was typed: [value="…"] in CSS, [@value='…'] in XPath, attr__value="…" in PostHog.
ATTRIBUTE = rf"(?:[\w:.-]*[_.:-])?(?:(?:default)?value(?:text|now)?|val|model|user|token|secret|{TYPED_WORDS})"
QUOTED = r""""(?:\\.|[^"\\])*(?:"|\\?$)"""
ATTRIBUTE_RULES = (
    # The value runs to the closing bracket, as trackers leave quotes unescaped and cut long selectors short.
    (
        rf"""(?is)(\[\s*@?{ATTRIBUTE}\s*[~|^$*]?=)\s*"""
        r"""(?:\\?["'](?:\\.|[^\\])*?(?:\\?["']\s*[is]?\s*\]|\\?$)|[^\]]*\]?)""",
        r'\1""]',
    ),
    (rf"(?is)((?:attr__?|[:\s]){ATTRIBUTE}=|\"text=){QUOTED}", r'\1""'),
    (r"(?is)((?:input|textarea|contenteditable)[^\s:]*:(?:contains|has-text|text)\().*", r"\1)"),
)


def _character(ends: str, in_selector: bool) -> str:
    """A pattern for one character of a value. In a selector, the end of the attribute ends the value too."""
    return rf"""(?:[^{ends}"']|["']+[^{ends}"'\]])""" if in_selector else f"[^{ends}]"


def typed_rules(in_selector: bool = False) -> tuple[Rule, ...]:
    """Rules that remove what was typed from a URL, wherever in a text it stands."""
    value, path = _character("&#", in_selector), _character("?#", in_selector)
    return (
        (rf"(?i)([?&#;](?:{TYPED_KEYS}){ASSIGNED}){value}+", r"\1"),
        (rf"(?i)(/search[^?#/]*\?(?:[^#?]*&)?p=){value}+", r"\1"),
        (rf"(?i)({PATH}{SEARCH_FOLDER}/){path}+", r"\1"),
        (rf"(?i)(%(?:25)?2F{SEARCH_FOLDER}%(?:25)?2F){value}+", r"\1"),
    )


def all_rules(in_selector: bool = False) -> tuple[Rule, ...]:
    """Every rule, in the order in which they are applied."""
    word = r"""[^&#\s"']"""
    return (
        *ATTRIBUTE_RULES,
        *typed_rules(in_selector),
        *((FILE, CLASS) if in_selector else (FILE,)),
        (r"(://)[^/?#\s]*@", r"\1"),
        (rf"(?i)(%(?:25)?2F%(?:25)?2F)[\w.~-]+%(?:25)?3A[\w.~-]*{AT}", r"\1"),
        (rf"{START}{MAILBOX}\\?{AT}{DOMAIN}", rf"\1{EMAIL_MASK}"),
        (rf"(?i)((?:^|[?&#;\s])(?:{SECRET_KEYS}){ASSIGNED}){word}+", r"\1"),
        (rf"(?i)([?&#;]{SESSION_KEYS}{ASSIGNED}){word}+", r"\1"),
        (rf"(?i)([?&#;]{CODE_KEYS}{ASSIGNED}){word}*(?:\d\d\d|\d[a-z]){word}*", r"\1"),
        (rf"(?i)([?&#;][\w.-]+=){word}*%(?:25)?3D{word}*", r"\1"),  # a nested URL's parameters, as in ?next=
        (rf"(?i)({OPENER}(?:{SECRET_KEYS}){EQUALS}){ENCODED_VALUE}+", r"\1"),
        (rf"(?i)({OPENER}(?:{DOUBTFUL_KEYS}|{CODE_KEYS}){EQUALS})(?:{ENCODED_VALUE}|/){{{LONG_VALUE},}}", r"\1"),
        (rf'(?i)("(?:{SECRET_KEYS})": ?")[^"]+', rf"\1{TOKEN_MASK}"),
        (r"eyJ[\w-]{8,}(?:\.[\w-]*){2,}", TOKEN_MASK),
        (rf"([Bb]earer(?: |%20))[\w.~+/=-]{{{LONG_VALUE},}}", rf"\1{TOKEN_MASK}"),
        (rf"{START}(?:{KEY_PREFIXES})[\w-]{{16,}}", rf"\1{TOKEN_MASK}"),
    )


# Candidates for tokens, which the scrubber judges in Python. No repeat is nested or retried, so they take linear time.
LONG_WORD = re.compile(r"[A-Za-z0-9]{41,}")  # more than a UUID, an MD5 or a SHA-1, which serve as ids
LONG_SEGMENT = re.compile(r"(?<=/)[\w-]{32,}", re.ASCII)
LINK_WORDS = (
    "reset|recover|recovery|verify|verification|confirm|confirmation|activate|activation|invite|invitation|magic"
    "|unsubscribe|token|password|auth|login|signin|otp"
)
# A link that is sent by e-mail: a folder such as /reset-password, and the segments after it.
LINK = re.compile(
    rf"(?i)(/(?:[a-z]{{1,12}}[_-]?)?(?:{LINK_WORDS})s?(?:[_-]?[a-z]{{1,12}})?)((?:/[\w.~=%:+-]+){{1,3}})", re.ASCII
)
# For RE2: it matches every text in which one of the three above may find a token.
MAY_HOLD_TOKEN = rf"{LONG_WORD.pattern}|/(?:[\w-]*[a-z0-9][A-Z]){{3}}|(?i:(?:{LINK_WORDS})[a-z_-]*/)"
# Every rule needs one of these. Searching for them is far quicker than compiling the rules, and most texts have none.
CLUES = rf'[@=%(]|": ?"|eyJ|earer|{KEY_PREFIXES}|(?i:{SEARCH_FOLDER})/|{MAY_HOLD_TOKEN}'
