"""Extracts a page's text, whether it comes as HTML, text, a title or a bare URL."""

from collections.abc import Container

import pandas as pd
from selectolax.lexbor import LexborHTMLParser

from clickscape.pipeline.interests.classifier.junk import is_junk
from clickscape.pipeline.interests.classifier.url_words import url_words

FIELDS = ["url", "title", "text", "html"]
INVISIBLE_TAGS = [
    "script",
    "style",
    "noscript",
    "template",
    "svg",
    "select",
    "iframe",
    "noembed",
    "noframes",
    "textarea",
]
MENUS = "nav, [role=navigation], body > footer"
SUMMARIES = "meta[name=description i], meta[name=keywords i], meta[property='og:description']"
LONGEST_LINE = 1000  # characters of a URL, title or summary; beyond that they are stuffing


def read_pages(pages: pd.DataFrame, longest: int, known: Container[str]) -> pd.DataFrame:
    """Extract the text of pages that have any of the columns url, title, text and html. The result's columns are:

    url, title, summary, body (its first `longest` characters), bare (whether there is only the URL to go by),
    junk (whether the page is about nothing) and address (the URL's words, split into `known` ones).
    """
    columns = [pages[name].to_numpy(object, na_value="") if name in pages else [""] * len(pages) for name in FIELDS]
    rows = [
        _read(str(url), str(title), str(text), html, longest) for url, title, text, html in zip(*columns, strict=True)
    ]
    read = pd.DataFrame(rows, columns=["url", "title", "summary", "body", "bare", "junk"])
    return read.assign(address=url_words(read["url"].tolist(), known))


def _read(url: str, title: str, text: str, html: str | bytes, longest: int) -> tuple[str, str, str, str, bool, bool]:
    own_title, summary, body = _read_html(html) if html else ("", "", "")
    url, title, summary = (_tidy(line, LONGEST_LINE) for line in (url, title or own_title, summary))
    body = _tidy(f"{text} {body}", longest)
    bare = not (title or summary or body)
    return url, title, summary, body, bare, (bare and bool(html)) or is_junk(url, title, body)


def _read_html(html: str | bytes) -> tuple[str, str, str]:
    """Return the page's title, its meta description and keywords, and its visible text."""
    tree = LexborHTMLParser(html, encoding=True)
    tree.strip_tags(INVISIBLE_TAGS, recursive=True)
    title = tree.css_first("title")
    summary = " ".join(tag.attributes.get("content") or "" for tag in tree.css(SUMMARIES))
    for menu in tree.css(MENUS):
        menu.decompose(recursive=False)
    return title.text() if title else "", summary, tree.body.text(separator=" ", strip=True) if tree.body else ""


def _tidy(text: str, longest: int) -> str:
    """Collapse white space, truncate, and replace the lone surrogates that a JSON escape can spell."""
    return " ".join(text.lstrip()[: 2 * longest].split())[:longest].encode(errors="replace").decode()
