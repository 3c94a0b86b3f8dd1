"""Mask e-mail addresses, and what would let another sign in. The patterns are RE2's, which takes linear time."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

EMAIL_MASK, TOKEN_MASK = "[email]", "[token]"
PARAMETER_PREFIX = r"(?:[\w.%\[-]*(?:[_.\[-]|%5B))?"  # as in search_query and user[email]


def _spellings(marks: str) -> str:
    """A pattern for any of these characters, plain or percent-encoded once or twice."""
    return f"(?:[{marks}]|%(?:25)?(?i:{'|'.join(f'{ord(mark):X}' for mark in marks)}))"


AT, EQUALS, OPENER = _spellings("@"), _spellings("="), _spellings("?&#;")
ESCAPE = "%(?:25)?[0-9A-Fa-f]{2}"
START = rf"(^|{ESCAPE}|[^\w%])"  # of a word, which may follow an escape
LETTER = r"(?:[^\x00-\x7f]|%(?:25)?[89A-Fa-f][0-9A-Fa-f])"  # beyond ASCII
MAILBOX = rf"(?:[\w.-]|{LETTER}|{_spellings('+')}|\b'\b)+"
DOMAIN = rf"(?:(?:[A-Za-z0-9-]|{LETTER})+\.)+[A-Za-z]{{2,}}"
# logo@2x.png and react@18.2.0.min.js look like addresses, so a SHIELD stands in for their @ meanwhile.
FILE = r"@(\d[\w.-]*\.(?:png|jpe?g|gif|webp|avif|svg|m?js|css))\b"
SHIELD = "\x1f"
SECRET_KEYS = (
    r"[\w.-]*(?:token|secret|password|api[_-]?key|access[_-]?key|signature|credential|sess(?:ion)?id)"
    rf"|{PARAMETER_PREFIX}(?:auth|authorization|jwt|otp|sig)"
)
# These keys also name products and countries, whose values are short.
DOUBTFUL_KEYS = "code|key|state|nonce|ticket|session|session_id|sid|hash"
LONG_VALUE = 20
LONG_SECRET = 41  # letters and digits in a row: more than a UUID, an MD5 or a SHA-1, which serve as ids
KEY_PREFIXES = "[sr]k_live_|[sr]k_test_|gh[pousr]_|github_pat_|glpat-|xox[abps]-|AKIA|AIza"
ENCODED_VALUE = r"(?:[\w.~+-]|%(?:25)?(?i:2[bf]|3d))"

# Patterns and their replacements, in order.
MASKS = (
    (FILE, rf"{SHIELD}\1"),
    (r"(://)[^/?#\s]*@", r"\1"),
    (rf"(?i)(%(?:25)?2F%(?:25)?2F)[\w.~-]+%(?:25)?3A[\w.~-]*{AT}", r"\1"),
    (rf"{START}{MAILBOX}{AT}{DOMAIN}", rf"\1{EMAIL_MASK}"),
    (rf"""(?i)((?:^|[?&#;\s])(?:{SECRET_KEYS})(?:\]|%5D)?=)[^&#\s"']+""", r"\1"),
    (rf"(?i)({OPENER}(?:{SECRET_KEYS}){EQUALS}){ENCODED_VALUE}+", r"\1"),
    (rf"(?i)({OPENER}(?:{DOUBTFUL_KEYS}){EQUALS})(?:{ENCODED_VALUE}|/){{{LONG_VALUE},}}", r"\1"),
    (rf'(?i)("(?:{SECRET_KEYS})": ?")[^"]+', rf"\1{TOKEN_MASK}"),
    (r"eyJ[\w-]{8,}(?:\.[\w-]*){2,}", TOKEN_MASK),
    (rf"([Bb]earer(?: |%20))[\w.~+/=-]{{{LONG_VALUE},}}", rf"\1{TOKEN_MASK}"),
    (rf"{START}(?:{KEY_PREFIXES})[\w-]{{16,}}", rf"\1{TOKEN_MASK}"),
)
LONG_WORD = rf"[A-Za-z0-9]{{{LONG_SECRET},}}"
SUSPECT = "|".join(f"(?:{pattern})" for pattern in (LONG_WORD, *dict(MASKS)))


def matches(texts: pd.Series, pattern: str) -> np.ndarray:
    """`texts.str.contains`, which would first parse the pattern in Python: 10 ms for a long one."""
    found = pc.match_substring_regex(pa.array(texts, pa.large_string()), pattern)
    return np.asarray(found.fill_null(False))


def without_secrets(texts: pd.Series) -> pd.Series:
    """One quick pass finds the few texts that need masks, as replacing is far slower than searching."""
    suspect = matches(texts, SUSPECT)
    if not suspect.any():
        return texts
    found = pa.array(texts[suspect])
    for pattern, replacement in MASKS:
        found = pc.replace_substring_regex(found, pattern, replacement)
    safe = texts.copy()
    safe[suspect] = [re.sub(LONG_WORD, _mask_if_random, text).replace(SHIELD, "@") for text in found.to_pylist()]
    return safe


def _mask_if_random(word: re.Match[str]) -> str:
    """A long name in code has a digit or two at most."""
    return TOKEN_MASK if sum(map(str.isdigit, word[0])) > 2 else word[0]
