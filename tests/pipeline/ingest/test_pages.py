from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickscape.pipeline.ingest.pages.error_pages import errors_in
from clickscape.pipeline.ingest.pages.learning import learn_templates, with_own_pages
from clickscape.pipeline.ingest.pages.templates import SPLIT, Templates, levels
from tests.pipeline.ingest.reading import read_columns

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
    "/a%0Ab%00c": "/a+b+c",
    "/Caf%C3%A9//index.html": "/café",
}
URLS = st.lists(
    st.sampled_from([*"/?#&=%.:@ aZ7é\n", "https://", "x.com", "%2F", "de", "123"]) | st.characters(codec="utf-8")
).map("".join)


def templates_of(urls):
    return Templates(languages=pd.Index(["/de", "de.", "/en-us", "/zh-hans"])).of(pd.Series(urls, dtype="str")).tolist()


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
    assert templates_of(urls) == [f"x.com/{folder}/:id" for folder in "éaüb"]


def learned(visits, **columns):
    """The pages of a log with a visitor for each of `visits`, which is URLs with spaces between them."""
    rows = pd.Series(list(visits)).str.split().explode()
    log = read_columns(visitor=[f"v{number}" for number in rows.index], url=rows.tolist(), **columns).whole
    return set(with_own_pages(log).catalog["page"])


@pytest.mark.parametrize(
    ("visit", "pages"),
    [
        (
            "/?page_id=10{kind} /node/23{kind}",
            {f"/{page}{kind}" for page in ("?page_id=10", "node/23") for kind in "012"},
        ),
        ("/office365 /orders/481{own}", {"/office365", "/orders/:id"}),
        ("/v2024/users/7{own}/settings", {"/v2024/users/:id/settings"}),
        ("/users/{name} /users/{name}/posts /users/new", {"/users/:id", "/users/:id/posts", "/users/new"}),
        ("/team/{team}/board /team/{team}/files", {"/team/:id/board", "/team/:id/files"}),
        ("/app#inbox /app#sent/{own} /help", {"/app/inbox", "/app/sent/:id", "/help"}),
        ("/faq /faq?utm_source=a /faq?gclid=b /faq#fees /faq#refunds", {"/faq"}),
        ("/it /it/laptops /it/contact /it/vpn /hr/leave /hr/pay /hr/contact /", None),
        ("/it/docs /de/docs /pricing /de/pricing /fr /en-GB/about", {"/docs", "/pricing", "/", "/about"}),
        ("/hr/faq /it/faq /hr/team /it/team /hi-fi/amps /", None),
        ("/de/a /a /hr /it /", {"/a", "/hr", "/it", "/"}),
        ("/app#view=inbox /app#view=sent /app#token=a", {"/app?view=inbox", "/app?view=sent", "/app"}),
        ("/@{name} /about /users/new", {"/:id", "/about", "/users/new"}),
        ("/?q=node/230 /?q=taxonomy/term/4 /?q=knee", {"/?q=node/230", "/?q=taxonomy/term/4", "/"}),
        ("/post.php?id=100 /order.php?id={own}", {"/post.php?id=100", "/order.php?id=:id"}),
        ("/post/{own}/100 /order/{own}/{own}", {"/post/:id/100", "/order/:id/:id"}),
        ("//de.x.com/docs //x.com/docs //it.x.com/vpn", {"x.com/docs", "it.x.com/vpn"}),
    ],
)
def test_the_log_decides_what_is_a_page(visit, pages):
    names = [first + second + "son" for first in "abcdefghij" for second in "aeiouy"]
    visits = (visit.format(kind=at % 3, own=100 + at, name=name, team=100 + at % 12) for at, name in enumerate(names))
    if "{name}" in visit:  # the form is seen by few, or the slot would not be a private one
        visits = (each if at < 6 else each.removesuffix(" /users/new") for at, each in enumerate(visits))
    assert learned(visits) == (pages or set(visit.split()))


def test_a_title_of_its_own_makes_a_page_but_a_number_in_it_does_not():
    urls, titles = "/node/230 /node/231 /order/900 /order/901", ["About", "Jobs", "Order 900", "Order 901"]
    assert learned([urls], title=titles) == {"/node/230", "/node/231", "/order/:id"}


def test_a_private_page_is_an_id_although_its_owner_gave_it_a_title():
    titles = [f"Plan of {letter}" for letter in "abcdefgh"]
    assert learned([f"/doc/{500 + at}" for at in range(8)], title=titles) == {"/doc/:id"}


def test_a_persons_own_page_is_an_id_although_it_has_their_name_for_a_title():
    names = [first + second + "son" for first in "bcdfg" for second in "aeiou"]
    assert learned([f"/users/{name}" for name in names], title=names) == {"/users/:id"}


def test_a_visitors_id_is_no_page_however_many_see_it():
    ids = [str(8240900 + at) for at in range(60)]
    urls = [f"/customers/{each}" for each in ids] + [f"/customers/{ids[0]}"] * 60
    assert set(with_own_pages(read_columns(visitor=ids * 2, url=urls).whole).catalog["page"]) == {"/customers/:id"}


def test_an_error_page_is_an_error_and_one_page_whatever_its_address():
    titles = ["Hats | Shop", "Page Unavailable | Shop", "Page Unavailable | Shop"]
    catalog = with_own_pages(read_columns(url=["/Hats", "/hats", "/old"], title=titles).whole).catalog
    assert catalog[["type", "value", "page"]].to_numpy().tolist() == [
        ["url", "", "/hats"],
        *[["error", "Page Unavailable", "/(page+unavailable)"]] * 2,
    ]


@pytest.mark.parametrize(
    ("title", "error"),
    [
        ("Shop - 404 Not Found", "404 Not Found"),
        ("Oops! That page can’t be found.", "That page can’t be found"),
        ("Seite nicht gefunden – Blog", "Seite nicht gefunden"),
        ("How to fix a 404 error | Blog", ""),
        ("Error handling", ""),
        ("Peugeot 404", ""),
        ("We're sorry, but something went wrong (500)", "something went wrong (500)"),
        ("The page you were looking for doesn't exist (404)", "The page you were looking for doesn't exist (404)"),
        ("Page not found at /jo", "Page not found"),
        ("Not Found (#404)", "Not Found (#404)"),
        ("Shop.com: Page Not Found", "Page Not Found"),
        ("Shop » 429 Too Many Requests", "429 Too Many Requests"),
        ("Invoice - 500", ""),
        ("Python: runtime error", ""),
    ],
)
def test_error_titles(title, error):
    assert errors_in(pd.Series([title], dtype="str")).tolist() == [error]


def test_an_article_about_an_error_is_no_error_page():
    pages = [
        ("https://x.com/glossary/404-not-found/?a=1", "404 Not Found | Glossary", "url"),
        ("/404-not-found", "404 Not Found | Glossary", "url"),
        ("/en-US/docs/Web/HTTP/Status/404", "404 Not Found - HTTP | MDN", "url"),
        ("/wiki/HTTP_404", "HTTP 404 - Wikipedia", "url"),
        ("/products/forbidden", "Forbidden | Perfumes", "url"),
        ("/glossary/typo", "404 Not Found | Glossary", "error"),
        ("/blog/post-404", "404 Not Found | Blog", "error"),
        ("/docs/404.html", "404 Not Found | Docs", "error"),
        ("/account/access-denied", "Access denied | Shop", "error"),
    ]
    urls, titles, types = map(list, zip(*pages, strict=True))
    log = read_columns(url=urls, title=titles).whole
    catalog = learn_templates(log).applied(log).catalog
    assert catalog["type"].tolist() == types
    assert catalog["page"].str.contains("(", regex=False).tolist() == [kind == "error" for kind in types]


def test_an_item_stands_as_the_page_where_there_is_no_url():
    assert learned(["1517085 -42"]) == {"/1517085", "/-42"}


def test_a_users_splits_and_merges_overrule_the_log():
    urls = ["/order/900", "/order/901", "/a/x", "/a/y", "/b"]
    edits = (("/order/:id", SPLIT), ("/a/:id", "/a/:id"), ("/b", "/c"))
    rules = replace(learn_templates(read_columns(url=urls).whole), edits=edits)
    assert rules.of(pd.Series(urls)).tolist() == ["/order/900", "/order/901", "/a/:id", "/a/:id", "/c"]
