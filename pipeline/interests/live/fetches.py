"""Fetch the pages of visits that have only a URL, in threads, so that the classifier never waits for a site."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future

import pandas as pd
from selectolax.lexbor import LexborHTMLParser

from clickscape.pipeline.interests.live.database import one_line
from clickscape.pipeline.interests.live.visits import LONGEST_TITLE, MARGIN
from clickscape.pipeline.privacy.scrubber import scrub_visits

Fetch = Callable[[str], str | None]  # from a URL to its HTML
AT_ONCE = 16


class Fetches:
    def __init__(self, fetch: Fetch, done: threading.Event) -> None:
        self._fetch, self._done = fetch, done
        self._started: dict[str, Future[tuple[str, str]]] = {}

    def ready(self, waiting: pd.DataFrame) -> pd.DataFrame:
        """Those of the queued visits whose fetch has ended, with title and html. Fetches for others are started."""
        ended = {url: future.result() for url, future in self._started.items() if future.done()}
        self._started = {url: future for url, future in self._started.items() if url not in ended}
        new = [url for url in waiting["url"].unique() if url not in ended and url not in self._started]
        for url in new[: AT_ONCE - len(self._started)]:
            self._started[url] = Future()
            # Not an executor's thread, for which a server that is told to stop would wait.
            threading.Thread(target=self._run, args=(url, self._started[url]), daemon=True).start()
        ready = waiting[waiting["url"].isin(list(ended))]
        return ready.assign(title=[ended[url][0] for url in ready["url"]], html=[ended[url][1] for url in ready["url"]])

    def _run(self, url: str, future: Future[tuple[str, str]]) -> None:
        try:
            html = self._fetch(url) or ""
            future.set_result((_title(url, html), html))
        except Exception as error:
            logging.warning("A page could not be fetched (%s), so its address is classified.", type(error).__name__)
            future.set_result(("", ""))
        self._done.set()


def _title(url: str, html: str) -> str:
    """The page's title, scrubbed."""
    tag = LexborHTMLParser(html).css_first("title")
    page = pd.DataFrame({"url": [url], "title": [one_line(tag.text() if tag else "", LONGEST_TITLE + MARGIN)]})
    return scrub_visits(page)["title"][0][:LONGEST_TITLE]
