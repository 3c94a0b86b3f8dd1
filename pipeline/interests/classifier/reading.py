"""What a page says, whether it comes as HTML, text, a title or a bare URL."""

from collections.abc import Container

import pandas as pd
from selectolax.lexbor import LexborHTMLParser

from clickscape.pipeline.interests.classifier.address_words import address_words
from clickscape.pipeline.interests.classifier.junk import is_junk

FIELDS = ["url", "title", "text", "html"]
UNSEEN = ["script", "style", "noscript", "template", "svg", "select", "iframe", "noembed", "noframes", "textarea"]
MENUS = "nav, [role=navigation], body > footer"
SUMMARIES = "meta[name=description i], meta[name=keywords i], meta[property='og:description']"
LONGEST_LINE = 1000  # characters of a URL, title or summary; beyond that they are stuffing


def read_pages(pages: pd.DataFrame, longest: int, known: Container[str]) -> pd.DataFrame:
    """From any of url, title, text and html to these columns.

    url, title, summary, body (its first `longest` characters), address (the URL's words, split into `known` ones)
    and junk (whether the page is about nothing).
    """
    given = pages.reindex(columns=FIELDS)
    columns = (given[name].to_numpy(object, na_value="") for name in given)
    rows = [
        _read(str(url), str(title), str(text), html, longest) for url, title, text, html in zip(*columns, strict=True)
    ]
    read = pd.DataFrame(rows, columns=["url", "title", "summary", "body"], dtype="str")
    has_markup = (given["html"].notna() & (given["html"] != "")).to_numpy()
    read["address"] = pd.array(address_words(read["url"].tolist(), known), "str")
    return read.assign(junk=is_junk(read) | (has_markup & is_bare(read)))


def is_bare(read: pd.DataFrame) -> pd.Series:
    """Whether there is only the URL to go by."""
    return (read[["title", "summary", "body"]] == "").all(axis=1)


def _read(url: str, title: str, text: str, html: str | bytes, longest: int) -> tuple[str, ...]:
    own_title, summary, body = _read_html(html) if html else ("", "", "")
    lines = (_tidy(line, LONGEST_LINE) for line in (url, title or own_title, summary))
    return *lines, _tidy(f"{text} {body}", longest)


def _read_html(html: str | bytes) -> tuple[str, str, str]:
    """The page's title, its summary of itself, and its visible text."""
    tree = LexborHTMLParser(html, encoding=True)
    tree.strip_tags(UNSEEN, recursive=True)
    title = tree.css_first("title")
    summary = " ".join(tag.attributes.get("content") or "" for tag in tree.css(SUMMARIES))
    for menu in tree.css(MENUS):
        menu.decompose(recursive=False)
    return title.text() if title else "", summary, tree.body.text(separator=" ", strip=True) if tree.body else ""


def _tidy(text: str, longest: int) -> str:
    """Single spaces, and none of the half characters that a JSON escape can spell."""
    return " ".join(text.lstrip()[: 2 * longest].split())[:longest].encode(errors="replace").decode()
