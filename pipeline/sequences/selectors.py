"""CSS selectors reduced to the element that they name."""

import re

import pandas as pd

from clickscape.pipeline.arrays import on_distinct

# One compound selector: it runs up to a combinator that stands outside brackets and quotes.
QUOTED = r""""[^"]*"|'[^']*'"""
COMPOUND = re.compile(rf"(?:\\.|\[(?:{QUOTED}|[^\]])*\]|\((?:{QUOTED}|[^)])*\)|{QUOTED}|[^\s>+~])+")
PIECE = re.compile(rf"\[(?:{QUOTED}|[^\]])*\]|:+[\w-]+(?:\([^)]*\))?|[.#]?(?:\\.|[\w-])+")
# Class names that a CSS-in-JS library makes up for each build, and those that only give a passing state.
GENERATED = re.compile(r"(?:css|sc|jss|jsx|svelte|emotion|astro|ng|styled)-.*|jss\d+|ember\d+|_.*\d.*")
STATE = re.compile(r"(?:is-|has-)?(?:active|hover|hovered|focus|focused|selected|open|disabled|loading|visible)")
MODULE_HASH = re.compile(r"(?<=[a-zA-Z])_{2,3}(?=[\w-]{5,8}$)(?=.*[A-Z\d])[\w-]+$")  # Button_root__a8Kd2
JUMBLE = re.compile(r"(?=.{5})(?:[a-zA-Z]*\d+[a-zA-Z]+\d\w*|(?:[a-z]*[A-Z]+[a-z]?){3,}|[0-9a-f]*\d[0-9a-f]*)")


def last_parts(selectors: pd.Series) -> pd.Series:
    """The paper's reduced selector: `DIV.box > BUTTON.blue` becomes `BUTTON.blue`."""
    return on_distinct(selectors, lambda distinct: distinct.map(lambda text: (COMPOUND.findall(text) or [""])[-1]))


def elements(selectors: pd.Series) -> pd.Series:
    """The last part without what varies from build to build or from row to row."""
    return on_distinct(last_parts(selectors), lambda distinct: distinct.map(_element))


def _element(part: str) -> str:
    tag, ids, rest = "", "", set()
    for piece in PIECE.findall(part):
        if piece[0] in ".#":
            name = _stable(piece[1:])
            if name and piece[0] == "#":
                ids = "#" + name
            elif name:
                rest.add("." + name)
        elif piece[0] == "[":
            rest.add(re.sub(r"\d+", "0", piece))
        elif piece[0] != ":":
            tag = piece.lower()
    return tag + (ids or "".join(sorted(rest)))


def _stable(name: str) -> str:
    if GENERATED.fullmatch(name) or STATE.fullmatch(name):
        return ""
    words = MODULE_HASH.sub("", name).split("-")
    return re.sub(r"[-_]?\d{2,}", "", "-".join(word for word in words if not JUMBLE.fullmatch(word)))
