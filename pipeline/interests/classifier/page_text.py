"""Extracts a page's text, whether it comes as HTML, text, a title or a bare URL."""

import re

import pandas as pd
from selectolax.lexbor import LexborHTMLParser

from clickscape.pipeline.engine.texts import is_utf8
from clickscape.pipeline.interests.classifier.junk import is_junk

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
DECLARED = re.compile(rb"(?i)^(?:\xff\xfe|\xfe\xff|\xef\xbb\xbf)|charset\s*=")
PRESCANNED = 1024  # bytes, in which HTML has to declare its encoding
HIGH_BYTES = bytes(range(128, 256))


def read_pages(pages: pd.DataFrame, longest: int) -> pd.DataFrame:
    """Extract the text of pages that have any of the columns url, title, text and html. The result's columns are:

    url, title, summary, body (its first `longest` characters), bare (whether there is only the URL to go by) and
    junk (whether the page is about nothing).
    """
    columns = [pages[name].to_numpy(object, na_value="") if name in pages else [""] * len(pages) for name in FIELDS]
    rows = [
        _read(str(url), str(title), str(text), html, longest) for url, title, text, html in zip(*columns, strict=True)
    ]
    read = pd.DataFrame(rows, columns=["url", "title", "summary", "body", "bare", "junk"])
    read = read.astype(dict.fromkeys(read.columns[:4], "str") | {"bare": bool, "junk": bool})
    return read.assign(junk=read["junk"] | is_junk(read["url"], read["title"], read["body"]))


def _read(url: str, title: str, text: str, html: str | bytes, longest: int) -> tuple[str, str, str, str, bool, bool]:
    own_title, summary, body = _read_html(html) if html else ("", "", "")
    url, title = _tidy(url, LONGEST_LINE), _tidy(title or own_title, LONGEST_LINE)
    summary, body = summary and _tidy(summary, LONGEST_LINE), (text or body) and _tidy(f"{text} {body}", longest)
    bare = not (title or summary or body)
    return url, title, summary, body, bare, bare and bool(html)


def _read_html(html: str | bytes) -> tuple[str, str, str]:
    """Return the page's title, its meta description and keywords, and its visible text."""
    if isinstance(html, bytes) and not DECLARED.search(html[:PRESCANNED]) and not is_utf8(html.rstrip(HIGH_BYTES)):
        html = html.decode("cp1252", errors="replace")  # as a browser does; a download may end within a character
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
