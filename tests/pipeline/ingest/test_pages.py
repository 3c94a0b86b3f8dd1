import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickscape.pipeline.ingest.pages.templates import levels, templates

CASES = {
    "": "",
    "https://www.x.com/de/Team/42/?utm_source=a&tab=b": "x.com/team/:id?tab=b",
    # Hosts
    "/pricing": "/pricing",
    "about.html": "/about.html",
    "index.php/cart": "/index.php/cart",
    "x.com/pricing": "x.com/pricing",
    "www.x.com": "x.com/",
    "localhost:3000/a": "localhost:3000/a",
    "//cdn.x.com/a": "cdn.x.com/a",
    "http://192.0.2.100:8080/a": "192.0.2.100:8080/a",
    "android-app://com.x.app2024/a": "com.x.app2024/a",
    "https://name:secret@x.com/a": "x.com/a",
    "https://de.x.com/a": "x.com/a",
    "https://de.wiki/a": "de.wiki/a",
    # Fragments
    "https://x.com/#/orders/123": "x.com/orders/:id",
    "/app/#!/orders?tab=a": "/app/orders?tab=a",
    "/app?utm_source=a#/orders": "/app/orders",
    "/docs#install": "/docs",
    # Ids
    "/d/550e8400-e29b-41d4-a716-446655440000": "/d/:id",
    "/d/507f1f77bcf86cd799439011": "/d/:id",
    "/d/01ARZ3NDEKTSV4RRFFQ69G5FAV": "/d/:id",
    "/d/aZbQxKpLmNw": "/d/:id",
    "/d/a8KdPqzXvB": "/d/:id",
    "/d/cus_NffrFeUfNV2Hib": "/d/:id",
    "/watch?v=dQw4w9WgXcQ": "/watch?v=:id",
    "/dp/B08N5WRWNW": "/dp/:id",
    "/p/SKU-12345-XL": "/p/sku-:id-xl",
    "/p/blue-shirt-48213.html": "/p/blue-shirt-:id.html",
    "/users/jo%40example.com": "/users/:id",
    "/blog/2024/03/14/hello": "/blog/:id/:id/:id/hello",
    "/report/2024-03-14?until=2024-04": "/report/:id?until=:id",
    # Words that only look like ids
    "/api/v2/s3/oauth2/i18n": "/api/v2/s3/oauth2/i18n",
    "/docs/getElementById": "/docs/getelementbyid",
    "/CHECKOUT/HTML5Player": "/checkout/html5player",
    # Languages
    "/en-US/a": "/a",
    "/zh-Hans/a": "/a",
    "/no-code": "/no-code",
    "/it-jobs/a": "/it-jobs/a",
    "/docs/de": "/docs/de",
    # Queries and spelling
    "/a?size=m&GCLID=z&colour=red&ref=news": "/a?colour=red&size=m",
    "/a?refund=yes&assessment=open&affordable=y": "/a?affordable=y&assessment=open&refund=yes",
    "/a;jsessionid=AB12?x=y&PHPSESSID=abc": "/a?x=y",
    "/Caf%C3%A9//index.html": "/café",
}
URLS = st.lists(
    st.sampled_from([*"/?#&=%.:@ aZ7é\n", "https://", "x.com", "%2F", "de", "123"]) | st.characters(codec="utf-8")
).map("".join)


def templates_of(urls):
    return templates(pd.Series(urls, dtype="str")).tolist()


@pytest.mark.parametrize(("url", "template"), CASES.items())
def test_template(url, template):
    assert templates_of([url]) == [template]


@given(URLS)
def test_any_text_has_a_template_that_does_not_depend_on_other_urls(url):
    assert templates_of([url, *CASES]) == [*templates_of([url]), *CASES.values()]


def test_levels_run_from_the_section_to_the_page():
    assert levels("x.com/team/:id?tab=b") == ["x.com/team", "x.com/team/:id", "x.com/team/:id?tab=b"]


def test_tidy_escaped_and_foreign_urls_keep_their_order_in_one_column():
    urls = ["https://x.com/é/123", "https://x.com/a/123", "https://x.com/%C3%BC/123", "https://X.com/B/123?utm_a=1"]
    assert templates(pd.Series(urls)).tolist() == [f"x.com/{folder}/:id" for folder in "éaüb"]
