from dataclasses import replace

import pandas as pd
import pytest

from clickscape.pipeline.ingest.pages import long_tail
from clickscape.pipeline.ingest.pages.learning import learn_templates
from clickscape.pipeline.ingest.pages.templates import SPLIT
from tests.pipeline.ingest.reading import read_columns

NAMES = [first + second for first in "abcde" for second in "vwxyz"]


@pytest.fixture(scope="module")
def log():
    """Everybody sees the front page, and an article that nobody else does."""
    urls = [url for name in NAMES for url in ("https://x.com/", f"https://x.com/news/{name}")]
    return read_columns(visitor=[f"v{i // 2}" for i in range(len(urls))], url=urls, title=urls).whole


def pages(templates, *urls):
    return templates.of(pd.Series(urls, dtype="str")).tolist()


def test_while_there_is_room_every_titled_article_is_a_page(log):
    assert pages(learn_templates(log), "x.com/news/av") == ["x.com/news/av"]


def test_the_rare_pages_of_too_many_go_by_the_nearest_common_folder(log, monkeypatch):
    monkeypatch.setattr(long_tail, "MOST_PAGES", 20)
    templates = learn_templates(log)
    expected = {
        "x.com": "x.com/",
        "x.com/news/av": "x.com/news/:id",
        "x.com/news/av?tab=b": "x.com/news/:id",
        "x.com/news" + "/deep" * 30: "x.com/news/:id",
        "x.com/other/page": "x.com/:id",
        "y.com/page": "/:id",
        "": "",
    }
    assert pages(templates, *expected) == list(expected.values())
    assert pages(replace(templates, edits=(("x.com/news/:id", SPLIT),)), "x.com/news/av") == ["x.com/news/av"]
