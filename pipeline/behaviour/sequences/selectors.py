"""CSS selectors reduced to the element that they name."""

import re

import pandas as pd

from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.ingest.jumbles import is_jumble

# One compound selector: it runs up to a combinator that stands outside brackets and quotes.
QUOTED = r""""[^"]*"|'[^']*'"""
BRACKETS = rf"\[(?:{QUOTED}|[^\]])*\]?"  # a selector may be cut short; insisting on the end takes exponential time
PARENTHESES = rf"\((?:{QUOTED}|\([^()]*\)|[^)])*\)?"
COMPOUND = re.compile(rf"(?:\\.|{BRACKETS}|{PARENTHESES}|{QUOTED}|[^\s>+~])+")
PIECE = re.compile(rf"{BRACKETS}|::?[\w-]+(?:{PARENTHESES})?|[.#]?(?:\\.|[\w-])+")
CONTROL = re.compile(
    r"""(?:a|button|summary|input|select|textarea)(?![\w-])|.*\[role=["']?(?:button|link|tab|menuitem)\b""",
    re.IGNORECASE,
)
# Names that a library makes up for each build or each render, and those that only give a passing state.
GENERATED = re.compile(
    r"(?:css|sc|jss|jsx|svelte|emotion|astro|ng|styled)-.*|jss\d+|ember\d+|_.*\d.*|.*\\:r\w+\\:.*"
    r"|\[(?:data-v-|data-astro-cid-|_ng).*"
)
STATE = re.compile(
    r"(?:is-|has-|Mui-|.+--)?(?:active|hover|hovered|focus|focused|focusVisible|selected|open|disabled|loading|visible)"
)
# Names with a part that is made up. The groups are the rest.
PARTLY_GENERATED = re.compile(
    r"_([a-zA-Z][\w-]*?)_[a-z0-9]{5}_\d+"  # Vite: _primary_1a2b3_12
    r"|(.+-module)_{2,3}[\w-]{6}(__.+)"  # Turbopack: page-module__E0kJGG__main
    r"|([^_]+_[^_]+)__[\w-]{5}"  # Next.js: Button_root__a8Kd2
    r"|(.+?)___[\w-]{5,8}"  # css-loader: Button-module__primary___1a2B3
    r"|(.+?)__(?![A-Z]?[a-z]+\d?$)(?=.*[A-Z\d])[\w-]{5}"  # the like, but not BEM's card__title
    r"|(.+?)-sc-\w+(?:-\d+)?"  # styled-components: Button__Wrapper-sc-1x2y3z-0
    r"|(makeStyles-.+)-\d+"
    r"|(.*?)[-_]?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
)
# Beside its sc- class, styled-components puts another of five or six random letters.
STYLED, STYLED_HASH = re.compile(r"[.-]sc-"), re.compile(r"\.(?=[a-z]*[A-Z])[a-zA-Z]{5,6}(?![\w-])")
HASH = re.compile(r"(?=.{5})(?:[a-zA-Z]*\d+[a-zA-Z]+\d\w*|[0-9a-f]*\d[0-9a-f]*)")
LONGEST_NAME = 200  # characters of a class or an id; these patterns take quadratic time on a long run


def last_parts(selectors: pd.Series) -> pd.Series:
    """Reduce selectors as the paper does: `DIV.box > BUTTON.blue` becomes `BUTTON.blue`."""
    return on_distinct(selectors, lambda distinct: distinct.map(lambda text: (COMPOUND.findall(text) or [""])[-1]))


def elements(selectors: pd.Series) -> pd.Series:
    """Reduce selectors to the part that was acted on, without the names that vary between builds or rows."""
    targets = on_distinct(selectors, lambda distinct: distinct.map(_target))
    return on_distinct(targets, lambda distinct: distinct.map(_element))


def _target(selector: str) -> str:
    """The last part, or the button or link that it is inside: `button#save > svg > path` is `button#save`."""
    parts = list(COMPOUND.finditer(selector))
    if not parts:
        return ""
    last, end = parts[-1][0], len(selector)
    for part in reversed(parts):
        beside = selector[part.end() : end].strip() in ("+", "~")
        if not beside and CONTROL.match(part[0]):
            only_inner_has_name = "#" in _element(last) and _element(part[0]).isalpha()
            return last if only_inner_has_name else part[0]
        end = part.start()
    return last


def _element(part: str) -> str:
    tag, ids, rest = "", "", set()
    for piece in PIECE.findall(STYLED_HASH.sub("", part) if STYLED.search(part) else part):
        if piece[0] in ".#":
            name = _stable(piece[1:])
            if name and piece[0] == "#":
                ids = "#" + name
            elif name:
                rest.add("." + name)
        elif piece[0] == "[" and not GENERATED.fullmatch(piece):
            rest.add(re.sub(r"(?<![a-zA-Z])\d+|\d{2,}", "0", piece))
        elif piece[0] not in "[:":
            tag = piece.lower()
    return tag + (ids or "".join(sorted(rest)))


def _stable(name: str) -> str:
    name = name[:LONGEST_NAME]
    if found := PARTLY_GENERATED.fullmatch(name):
        name = "".join(found.groups(""))
    if GENERATED.fullmatch(name) or STATE.fullmatch(name):
        return ""
    words = [word for word in name.split("-") if not (HASH.fullmatch(word) or is_jumble(word))]
    return re.sub(r"[-_]?\d{2,}", "", "-".join(words))
