import json

import pandas as pd
import pytest

from clickscape.pipeline.ingest.read import read_events
from tests.pipeline.ingest.reading import T0, read, rows, skipped

ISO = "2024-03-14T09:30:00Z"
FIELDS = ("visitor", "time", "type", "name", "url", "title", "selector")
VIEW = ("007", 0, "url", "", "/a", "A", "")
CHAIN = (
    'a.big.md:flex:attr__href="/x"attr_id="buy"nth-child="1"text="Buy; \\"now\\" attr_id=\\"no\\"";'
    'div.box:nth-child="2";body'
)


def ga4(name, session):
    texts = {"page_location": "/a", "page_title": "A", "search_term": "secret"}
    params = [{"key": key, "value": {"string_value": text, "int_value": None}} for key, text in texts.items()]
    params.append({"key": "ga_session_id", "value": {"string_value": None, "int_value": session}})
    return {"event_timestamp": T0 * 10**6, "event_name": name, "event_params": params, "user_pseudo_id": "007"}


def posthog(name, chain="", **more):
    properties = {"$current_url": "/a", "title": "A", "$session_id": "s", **more}
    return {"event": name, "distinct_id": "007", "timestamp": ISO, "elements_chain": chain, "properties": properties}


def mixpanel(name, insert_id, **more):
    properties = {"time": T0, "distinct_id": "007", "$insert_id": insert_id, "$current_url": "/a"}
    return {"event": name, "properties": {**properties, "current_page_title": "A", **more}}


def amplitude(name, **more):
    properties = {f"[Amplitude] {key}": text for key, text in {"Page URL": "/a", "Page Title": "A", **more}.items()}
    head = {"amplitude_id": 7, "user_id": "x", "session_id": -1, "event_time": "2024-03-14 09:30:00.000000"}
    return {**head, "event_type": f"[Amplitude] {name}", "event_properties": properties}


def segment(kind, **more):
    return {"type": kind, "timestamp": ISO, "messageId": "m", "context": {"page": {"url": "/a", "title": "A"}}, **more}


def snowplow(kind, name, action=None):
    head = {"domain_userid": "007", "user_id": "x", "derived_tstamp": ISO, "page_url": "/a", "page_title": "A"}
    return {**head, "event": kind, "event_name": name, "se_action": action}


def custom(name, visitor="007"):
    return (visitor, 0, "custom", name, "/a", "A", "")


def click(selector, visitor="007"):
    return (visitor, 0, "click", "", "/a", "A", selector)


EXPORTS = {
    "GA4": ([ga4("page_view", 1), ga4("purchase", 1)], [VIEW, custom("purchase")]),
    "PostHog": (
        [posthog("$pageview"), posthog("$autocapture", CHAIN, **{"$event_type": "click"}), posthog("paid")],
        [VIEW, click(r"body > div.box > a#buy.big.md\:flex"), custom("paid")],
    ),
    "Mixpanel": (
        [
            mixpanel("$mp_web_page_view", "1"),
            mixpanel("$mp_click", "2", **{"$el_tag_name": "a", "$el_classes": ["big", "blue"]}),
        ],
        [VIEW, click("a.big.blue")],
    ),
    "Amplitude": (
        [
            amplitude("Page Viewed"),
            amplitude("Element Clicked", **{"Element Tag": "a", "Element ID": "buy", "Element Class": "big blue"}),
        ],
        [("7", *VIEW[1:]), click("a#buy.big.blue", "7")],
    ),
    "Segment": (
        [segment("page", anonymousId="007", userId="x", name="Home"), segment("track", userId="x", event="Paid")],
        [("x", *VIEW[1:]), custom("Paid", "x")],
    ),
    "Snowplow": (
        [snowplow("page_view", "page_view"), snowplow("struct", "event", "play"), snowplow("unstruct", "link_click")],
        [VIEW, custom("play"), click("a")],
    ),
    "Smartlook": (
        [{"visitorId": "007", "startedAt": ISO, "type": "click", "pageUrl": "/a", "selector": "A.big"}],
        [("007", 0, "click", "", "/a", "", "A.big")],
    ),
}


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def in_cells(frame):
    return frame.map(lambda cell: json.dumps(cell) if isinstance(cell, dict | list) else cell).to_csv(index=False)


FORMS = {
    "json lines": lines,
    "parquet": lambda records: pd.DataFrame(records).to_parquet(),
    "json in cells": lambda records: in_cells(pd.DataFrame(records)),
    "flattened": lambda records: in_cells(pd.json_normalize(records)),
}


CASES = [(vendor, "json lines") for vendor in EXPORTS]
CASES += [("GA4", "parquet"), ("GA4", "json in cells"), ("Mixpanel", "parquet"), ("PostHog", "json in cells")]
CASES += [("PostHog", "flattened"), ("Mixpanel", "flattened"), ("Segment", "flattened")]


@pytest.mark.parametrize(("vendor", "form"), CASES)
def test_an_export_reads_the_same_however_it_is_nested(vendor, form):
    records, expected = EXPORTS[vendor]
    assert rows(read(FORMS[form](records)), *FIELDS) == expected


def test_ga4_sessions_and_devices_come_from_nested_fields():
    records = [ga4("a", 1), ga4("b", 1), ga4("c", 2), {**ga4("d", 3), "user_pseudo_id": "z"}]
    frame = pd.DataFrame(records).assign(device=[{"category": kind} for kind in ("pc", "pc", "pc", "phone")])
    assert rows(read_events(frame), "opens", "device_category") == [
        (True, "pc"),
        (False, "pc"),
        (True, "pc"),
        (True, "phone"),
    ]


def test_the_text_of_a_posthog_field_is_not_kept():
    field = posthog("$autocapture", 'input:attr__value="secret"', **{"$event_type": "click", "$el_text": "secret"})
    button = posthog("$autocapture", 'button:text="Buy"', **{"$event_type": "click", "$el_text": "Buy"})
    assert rows(read(lines([field, button])), "selector", "value") == [("input", ""), ("button", "Buy")]


def test_mixpanel_repeats_are_dropped_and_counted():
    ids = {"a": "1", "b": None, "c": "2"}
    reading = read(lines([*(mixpanel(name, ids[name]) for name in "aabbca"), mixpanel("d", "3", time="soon")]))
    assert rows(reading, "name") == ["a", "b", "b", "c"]
    assert skipped(reading) == [("repeated event", 2, "a.log, line 2"), ("unreadable time", 1, "a.log, line 7")]


def test_only_an_export_with_no_ids_at_all_is_one_visitor():
    nameless = mixpanel("a", "1", distinct_id=None)
    assert rows(read(lines([nameless])), "visitor") == ["anonymous"]
    assert skipped(read(lines([nameless, mixpanel("b", "2")]))) == [("no visitor", 1, "a.log, line 1")]


def test_a_table_that_only_resembles_an_export_keeps_its_own_columns():
    record = {"user_id": "u", "timestamp": ISO, "event": "a", "properties": {"time": 5}}
    assert rows(read(lines([record])), "visitor", "time") == [("u", 0)]


def test_a_chosen_column_wins_over_the_vendors():
    assert rows(read(lines([amplitude("Page Viewed")]), visitor="user_id"), "visitor") == ["x"]


def test_a_records_list_of_events_becomes_rows():
    first = {"session": 0, "timestamp": 5, "events": [{"ts": T0, "type": "view"}, {"ts": T0 + 1, "type": "cart"}]}
    reading = read(lines([first, {"session": 1, "events": [{"type": "view", "ts": T0}]}]) + '{"session": 2, "ev')
    expected = [("0", 0, "view"), ("0", 1, "cart"), ("1", 0, "view")]
    assert rows(reading, "visitor", "time", "name") == expected
    assert skipped(reading) == [("broken JSON line", 1, "a.log, event 4")]
    assert rows(read(json.dumps(first)), "visitor", "time", "name") == expected[:2]
