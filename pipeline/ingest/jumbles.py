"""Telling random letters, as in an id or a generated class name, from words in camel case."""

import re

HUMP = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
SYLLABLE = re.compile(r"(?=..)(?=.*[a-z]).*[aeiouyAEIOU]")
FEWEST_ODD_HUMPS = 3  # a real name may have an acronym and a number, as HTML5Player does


def is_jumble(word: str) -> bool:
    """True for `aZbQxKpLmNw`, but not for `addToCart`, `CHECKOUT` or `isPDFLink`."""
    if word.islower() or word.isupper():
        return False
    humps = HUMP.findall(word)
    odd = sum(not SYLLABLE.match(hump) for hump in humps)
    return odd >= max(FEWEST_ODD_HUMPS, len(humps) / 3)
