import json

import pandas as pd
import pytest

from clickscape.pipeline.ingest.merge import merged
from clickscape.pipeline.ingest.read import read_events
from tests.pipeline.ingest.reading import T0, in_batches, read, read_columns, rows

FIELDS = ("type", "name", "url", "selector", "value", "item", "amount")


def ga4(name, params=(), **more):
    listed = [{"key": key, "value": {"string_value": text}} for key, text in dict(params).items()]
    return {"event_timestamp": T0, "event_name": name, "event_params": listed, "user_pseudo_id": "v", **more}


def snowplow(name, **data):
    head = {"domain_userid": "v", "derived_tstamp": T0, "event": "unstruct", "event_name": name}
    return {**head, "unstruct_event": {"data": {"data": data}}}


def posthog(event, elements=None, **properties):
    return {"event": event, "distinct_id": "v", "timestamp": T0, "elements": elements, "properties": properties}


def segment(**more):
    return {"anonymous_id": "v", "timestamp": T0, "context_library_name": "js", **more}


def matomo(**action):
    return {"idVisit": 1, "visitorId": "v", "events": 0, "actionDetails": [{"timestamp": T0, **action}]}


def umami(kind, name):
    head = {"website_id": "w", "session_id": "s", "distinct_id": "", "created_at": T0}
    return {**head, "url_path": "/a", "url_query": "p=1", "event_type": kind, "event_name": name}


MUG = {"item_id": "7", "item_name": "Mug"}
PRODUCT = {"schema": "iglu:com.snowplowanalytics.snowplow.ecommerce/product/jsonschema/1-0-0"}
EVENTS = [
    (ga4("click", {"link_url": "/b", "link_id": "go"}), {"type": "click", "selector": "a#go", "value": "/b"}),
    (ga4("exception", {"description": "boom"}), {"type": "error", "value": "boom"}),
    (ga4("buy", items=[MUG], ecommerce={"purchase_revenue": 9.5}), {"name": "buy", "item": "Mug", "amount": "9.5"}),
    (ga4("view_item_list", items=[MUG]), {"name": "view_item_list"}),
    (snowplow("link_click", elementId="go", targetUrl="/b"), {"type": "click", "selector": "a#go", "value": "/b"}),
    (snowplow("change_form", nodeName="INPUT", elementId="zip", value="1"), {"type": "text", "selector": "input#zip"}),
    (snowplow("application_error", message="boom"), {"type": "error", "value": "boom"}),
    (
        snowplow("snowplow_ecommerce_action", type="add_to_cart")
        | {"se_action": r"\N", "contexts": {"data": [PRODUCT | {"data": {"id": "7", "name": "Mug", "price": 3}}]}},
        {"name": "add_to_cart", "item": "Mug", "amount": "3"},
    ),
    (posthog("$autocapture", json.dumps('a.go:nth-child="1"')), {"type": "click", "selector": "a.go"}),
    (posthog("$autocapture", [{"tag_name": "i"}, {"tag_name": "a"}]), {"type": "click", "selector": "a > i"}),
    (posthog("paid", sku="7", name="Mug", revenue="$4"), {"name": "paid", "item": "Mug", "amount": "4 $"}),
    (posthog("paid", revenue="$4", currency="cad"), {"name": "paid", "amount": "4 CAD"}),
    (ga4("buy", {"value": "900", "currency": "JPY"}), {"name": "buy", "amount": "900 JPY"}),
    (ga4("view", {"currency": "JPY"}), {"name": "view"}),
    (posthog("signed up", name="Jo"), {"name": "signed up"}),
    (segment(event="added", type="shoes", product_id="7"), {"name": "added", "item": "7"}),
    (segment(user_id="u", context_page_url="/a", name="Jo"), {"name": "identify", "url": "/a"}),
    (
        {"event_name": "$mp_click", "time": T0, "distinct_id": "v", "insert_id": "1", "properties": {"url": "/a"}},
        {"type": "click", "url": "/a"},
    ),
    (matomo(type="action", url="/a"), {"type": "url", "url": "/a"}),
    (matomo(type="outlink", url="/b"), {"type": "click", "value": "/b"}),
    (
        matomo(type="ecommerceOrder", revenue="8.00", itemDetails=[{"itemName": "Mug"}]),
        {"name": "ecommerceOrder", "item": "Mug", "amount": "8"},
    ),
    (umami(1, ""), {"type": "url", "url": "/a?p=1"}),
    (umami(2, "signup"), {"name": "signup", "url": "/a?p=1"}),
    ({"timestamp": T0, "name": "pageview", "user_id": 1, "pathname": "/a"}, {"type": "url", "url": "/a"}),
    (
        {"@timestamp": T0, "user": {"id": "u"}, "event": {"action": "go", "type": ["info"]}, "url": {"full": "/a"}},
        {"name": "go", "url": "/a"},
    ),
    ({"case:concept:name": "c", "concept:name": "go", "time:timestamp": T0}, {"name": "go"}),
    ({"session": 1, "events": [{"aid": 7, "ts": T0, "type": "carts"}]}, {"name": "carts", "item": "7"}),
]


@pytest.mark.parametrize(("record", "expected"), EVENTS)
def test_an_event_keeps_what_it_was_about(record, expected):
    (found,) = rows(read(json.dumps([record])), *FIELDS)
    assert {name: text for name, text in zip(FIELDS, found, strict=True) if text} == {"type": "custom", **expected}


def test_ga4_ties_follow_the_order_in_their_batch():
    records = [ga4(name, batch_ordering_id=batch, batch_event_index=i) for name, batch, i in ("c21", "b12", "a11")]
    assert rows(read(json.dumps([*records, ga4("d", batch_ordering_id=10)])), "name") == list("abcd")


def test_a_mixpanel_insert_id_may_be_used_again_later():
    properties = [{"time": T0 + days * 86400, "distinct_id": "v", "$insert_id": "1"} for days in (0, 0, 30)]
    assert read(json.dumps([{"event": "Renewed", "properties": each} for each in properties])).events == 2


def test_a_column_can_be_chosen_by_its_path():
    record = {"who": {"badge": {"number": "b1"}}, "time": T0, "url": "/"}
    assert rows(read(json.dumps([record]), visitor="who.badge.number"), "visitor") == ["b1"]


def test_an_item_is_enough_and_goes_by_its_name_if_it_has_one():
    frame = pd.DataFrame({"user": "v", "time": T0, "product_id": ["7", "8"], "product_name": ["Mug", r"\N"]})
    assert rows(read_events(frame), "item") == ["Mug", "8"]


def test_an_amount_is_a_plain_decimal_with_its_currency():
    amounts = {"$1,234.50": "1234.5 $", "1.234,50 €": "1234.5 EUR", "-3": "-3", "12,5": "12.5", "free": ""}
    amounts |= {"EUR 20": "20 EUR", "R$ 5": "5 BRL", "kr. 7,5": "7.5 kr", "-$.5": "-0.5 $", "NULL": "", "1E3": "1000"}
    assert rows(read_columns(price=list(amounts)), "amount") == list(amounts.values())


def test_currencies_stay_apart_however_they_are_spelled():
    log = read_columns(amount=["1", "2", "3", "4 €", "5"], currency=["978", "US Dollar", "usd", "978", ""])
    assert rows(log, "amount") == ["1 (978)", "2 (US Dollar)", "3 USD", "4 EUR", "5"]


@pytest.mark.parametrize(("name", "amount"), [("valeur", "5 CHF"), ("total_eur", "5"), ("amountUSD", "5")])
def test_a_column_takes_the_currency_beside_it_unless_it_is_converted(name, amount):
    frame = pd.DataFrame([{"visitor": "v", "time": T0, "url": "/", name: "5", "currency": "CHF"}])
    assert rows(read_events(frame, {"amount": name}), "amount") == [amount]


def test_the_source_is_the_first_touch():
    frame = pd.DataFrame(
        [
            ("a", "https://shop.example/?utm_source=news", "https://mail.example/"),
            ("a", "https://shop.example/", "https://search.example/"),
            ("b", "https://shop.example/", "https://www.search.example/?q=knee"),
            ("c", "https://shop.example/", ""),
            ("c", "https://shop.example/b", "https://shop.example/"),
        ],
        columns=["visitor", "url", "referrer"],
    ).assign(time=T0 + pd.RangeIndex(5))
    for log in read_events(frame), merged(read_events(frame[::2]), read_events(frame[1::2]), "later"):
        assert log.attributes["source"].tolist() == ["news", "search.example", "(direct)"]


def test_a_site_whose_urls_have_no_host_is_not_its_own_source():
    frame = pd.DataFrame(
        [
            ("a", "/shoes", "https://search.example/shoes"),
            ("a", "/cart", "https://www.shop.example/shoes?size=9"),
            ("b", "/shoes", "https://shop.example/cart"),
            ("c", "/", "https://search.example/results"),
        ],
        columns=["visitor", "url", "referrer"],
    ).assign(time=T0 + pd.RangeIndex(4))
    assert read_events(frame.assign(utm_source=[None] * 3 + ["news"])).attributes["source"].tolist() == [
        "search.example",
        "",
        "news",
    ]


def test_rare_sources_are_folded_over_all_batches():
    sources = ["ads"] * 3 + [f"site{i:02}" for i in range(40)]
    with in_batches(20):
        counts = read_columns(visitor=range(43), utm_source=sources).attributes["utm_source"].value_counts()
    assert (len(counts), counts["ads"], counts["other"]) == (30, 3, 12)
