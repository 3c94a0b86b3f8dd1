"""The DMOZ content dump.

It is searched for its few tags and not parsed as XML: the real dumps are not well formed, and this way no entity is
ever declared, expanded or fetched.
"""

import html
import re
from collections.abc import Iterable, Iterator

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.table import File
from clickscape.pipeline.interests.ontology.entries import CONTROLS, Row
from clickscape.pipeline.interests.ontology.formats.lines import chunks_of
from clickscape.pipeline.progress import Progress

CREDIT = (
    "With content from the Open Directory Project (DMOZ), under CC BY 3.0. "
    "Help build the largest human-edited directory on the web."
)
OPENING = re.compile(r"<(?=Topic\s|ExternalPage\s)")
NAMED = re.compile(r"""\w+\s+(?:r:)?(?:id|about)\s*=\s*(["'])(.*?)\1""")
TITLE, DESCRIPTION, TOPIC = (re.compile(f"<{tag}>([^<]*)") for tag in ("d:Title", "d:Description", "topic"))
REFERENCE = re.compile(r"&#?\w{1,8};")  # only with its semicolon, or `&copy=1` in a URL would become a sign
LONGEST_ELEMENT = 1 << 20  # characters kept of one; the longest real description has a few thousand


def claims(head: bytes) -> bool:
    return bool(re.match(rb"(\xef\xbb\xbf)?\s*<", head) and re.search(rb"<(RDF|Topic|ExternalPage)\s", head))


def rows(file: File, progress: Progress) -> Iterator[Row]:
    with file.path.open("rb") as stream:
        yield from parse(chunks_of(stream, file.path.stat().st_size, progress), file.name)


def parse(text: Iterable[str], name: str) -> Iterator[Row]:
    """Yield a row for each ExternalPage in the chunks of `text`. `name` is the file's, for messages."""
    topic, has_pages = "", False
    for element in _elements(text):
        named = NAMED.match(element)
        identifier = _plain(named[2]) if named else ""
        if element.startswith("Topic"):
            topic = identifier
        else:
            has_pages = True
            yield _page(element, identifier, topic)
    if not has_pages:
        raise InputError(
            f"{name} lists no site: is it DMOZ's structure dump? Import the content dump, content.rdf.u8.gz."
        )


def _page(element: str, url: str, topic: str) -> Row:
    """Before 2003 a page named no topic, and belonged to the one above it."""
    body, closed, _ = element.partition("</ExternalPage>")
    if not closed or not url:
        return "broken ExternalPage"
    return url, _text(TITLE, body), _text(DESCRIPTION, body), _text(TOPIC, body) or topic


def _elements(text: Iterable[str]) -> Iterator[str]:
    """Yield the text from each Topic or ExternalPage to the next, without the first `<`."""
    last = ""
    for chunk in text:
        _, *elements = OPENING.split(last + chunk)
        last = f"<{elements.pop()}" if elements else last + chunk
        if len(last) > LONGEST_ELEMENT:
            last = last[: LONGEST_ELEMENT // 2] + last[-len("<ExternalPage") :]
        yield from elements
    yield from OPENING.split(last)[1:]


def _text(tag: re.Pattern[str], body: str) -> str:
    return _plain(found[1]) if (found := tag.search(body)) else ""


def _plain(text: str) -> str:
    if "&" in text:
        text = REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)
    return (text if text.isprintable() else text.translate(CONTROLS)).strip()
