from dataclasses import replace

import pandas as pd
import pytest

from clickscape.pipeline.behaviour.sequences.schemes import identify
from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.settings import Settings
from tests.pipeline.logs import visits

COLUMNS = ["type", "url", "selector", "value", "name"]
CATALOG = [
    ("url", "/blog/one", "", "", ""),
    ("url", "/blog/two", "", "", ""),
    ("url", "/shop/hat", "", "", ""),
    ("click", "/blog/one", "NAV A.go", "Go", ""),
    ("click", "/blog/two", "MAIN A.go", "Next", ""),
    ("click", "/shop/hat", "NAV A.go", "Go", ""),
    ("click", "/shop/hat", "NAV A.buy", "Go", ""),
]


def tokens(rows, **settings):
    log = read_events(visits("a")).whole
    catalog = pd.DataFrame(rows, columns=COLUMNS).reindex(columns=log.catalog.columns, fill_value="").astype("str")
    log = replace(log, catalog=catalog)
    identity = identify(log, Settings(**settings))
    return identity.table["token"].take(identity.row).reset_index(drop=True)


@pytest.mark.parametrize(
    ("scheme", "same"),
    [
        ("A", [-1, -1, -1, 0, 1, 0, 2]),
        ("B", [0, 0, 1, 2, 3, 2, 2]),
        ("C", [0, 1, 2, 3, 3, 3, 4]),
        ("D", [0, 0, 1, 2, 2, 3, 4]),
        ("E", [0, 1, 2, 3, 3, 4, 5]),
    ],
)
def test_which_events_are_one_token(scheme, same):
    assert pd.factorize(tokens(CATALOG, scheme=scheme, url_clusters=2))[0].tolist() == same


@pytest.mark.parametrize(
    ("event", "token"),
    [
        (("url", "/team/42", "", "", ""), "url:/team/:id"),
        (("click", "/", "NAV A.buy.css-1x2y3z", "Kaufen", ""), "click:a.buy"),
        (("click", "/", "NAV A.css-1x2y3z", "Buy  now", ""), "click:a buy now"),
        (("text", "/", "FORM INPUT#email", "0a1b2c", ""), "text:input#email"),
        (("error", "/", "", "Order 48213 failed with 500", ""), "error:Order … failed with 500"),
        (("custom", "/", "", "", "purchase"), "custom:purchase"),
    ],
)
def test_recommended_token(event, token):
    assert tokens([event]).item() == token
