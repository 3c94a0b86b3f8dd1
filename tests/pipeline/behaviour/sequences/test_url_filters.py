import pytest

from clickscape.pipeline.behaviour.sequences.url_filters import containing
from clickscape.pipeline.ingest.pages.learning import learn_templates
from tests.pipeline.ingest.reading import read_columns
from tests.pipeline.logs import visits
from tests.pipeline.runs import analysis_of

URLS = [
    "https://www.shop.test/Store+Front/Apparel/Mens?utm_source=a",
    "https://shop.test/store%20front/apparel",
    "https://shop.test/wiki/Tea_(green)?view=a|b",
    "https://shop.test/Orders/1234",
    "https://shop.test/orders/5678",
]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("/apparel", [0, 1]),
        (" …/APPAREL/mens ", [0]),
        ("store front", [0, 1]),
        (URLS[0], [0]),
        ("http://shop.test/store+front/apparel/mens/?gclid=1", [0]),
        (URLS[2].upper(), [2]),
        ("_(gr", [2]),
        ("shop.test/orders/:id", [3, 4]),
        (URLS[4], [4]),
        ("/wiki | /orders|", [2, 3, 4]),
        ("/a.*l", []),
    ],
)
def test_a_text_matches_what_is_shown_or_pasted(text, rows):
    log = read_columns(url=URLS).whole
    assert containing(learn_templates(log), log, text)[log.code].nonzero()[0].tolist() == rows


def test_the_count_beforehand_is_what_the_filter_keeps():
    analysis = analysis_of(visits("Blog shop shop/admin", "blog", "shop"), url_contains="/SHOP", url_lacks="admin")
    assert analysis.inventory.kept() == (2, 2, True)
    assert analysis.inventory.lengths.tolist() == [1, 0, 1]
    assert analysis.having(url_contains="nowhere").inventory.kept() == (0, 0, True)
