import json

import pandas as pd
import pytest

from clickscape.pipeline.ingest.merge import merged
from clickscape.pipeline.ingest.read import read_events
from tests.pipeline.ingest.reading import T0, contents, in_batches, read, rows, skipped


def table(columns, text):
    """A row for each word of `text`, with its ids between commas. The URL is the row's number."""
    frame = pd.DataFrame([word.split(",") for word in text.split()], columns=columns.split())
    return frame.assign(time=T0 + frame.index, url=[f"/{row}" for row in frame.index])


def owners(log):
    return " ".join(visitor for _, visitor in sorted(rows(log, "time", "visitor"))).replace("session ", "#")


BOTH, VISITS, ALL = "anonymous_id user_id", "user_id session_id", "anonymous_id user_id session_id"
TABLES = {
    "one device keeps its id": (BOTH, "a, a,u b,", "a a b"),
    "two devices of a user": (BOTH, "a, a,u b, b,u", "u u u u"),
    "a shared device chains nobody": (BOTH, "d, d,u d,v a, a,u b, b,v", "d u v u u v v"),
    "sessions tell users of a device apart": (ALL, "d,,1 d,u,1 d,,2 d,v,2 d,,3", "u u v v d"),
    "a cookie that the login clears": (ALL, "a,,sx ,u,sx b,,sy", "u u b"),
    "a device beside the user": ("user_id device_id", ",d u,d ,e", "u u e"),
    "numbers of two kinds": (BOTH, "1,2 2,3 3,", "1 2 3"),
    "user 0 joins nobody": (BOTH, "a,0 b,0 c,null d,null", "a b c d"),
    "a company is no user": ("anonymous_id account_id", "a,firm b,firm", "a b"),
    "logged out": (VISITS, ",s u,s null,t undefined,t (not_set),x NA,y", "u u t t x NA"),
    "a session is no visitor of its number": (VISITS, "7,1 ,7", "7 #7"),
    "user 0 with many sessions": (VISITS, "0,a 0,b 0,c 0,d 0,e u,e", "a b c d u u"),
    "a session of two users": (VISITS, "u,s v,s ,s", "u v s"),
    "timestamps as sessions": (VISITS, "u,1710408600 ,1710408600", "u #1710408600"),
    "counters join no login": (ALL, "a,,1 ,u,1", "a u"),
}


@pytest.mark.parametrize(("columns", "text", "expected"), TABLES.values(), ids=TABLES)
def test_a_table_with_several_ids(columns, text, expected):
    assert owners(read_events(table(columns, text))) == expected


def test_a_row_with_only_a_counter_or_a_placeholder_has_no_visitor():
    log = read_events(table(VISITS, r"u,1 v,1 ,1 \N,\N 00000000-0000-0000-0000-000000000000, NULL,null"))
    assert (owners(log), skipped(log)[0][:2]) == ("u v", ("no visitor", 4))


def test_a_chosen_visitor_is_not_joined():
    assert owners(read_events(table(BOTH, "a,u b,u"), {"visitor": "anonymous_id"})) == "a b"


def test_the_log_says_what_was_joined():
    log = read_events(table(BOTH, "a, a,u b,u c,v"))
    assert sorted(log.joined_ids.itertuples(index=False, name=None)) == [("a", "u"), ("b", "u"), ("v", "c")]
    assert log.notices["kind"].tolist() == ["joined"]
    assert log.notices["text"][0].startswith("2 ids were joined into 1 visitor")


def posthog(visitor, event="$pageview", person=None, **more):
    properties = {"$current_url": "/"} | {key.replace("S_", "$"): value for key, value in more.items()}
    return {"event": event, "distinct_id": visitor, "person_id": person, "properties": properties}


def mixpanel(visitor, event="Viewed", **more):
    return {"event": event, "properties": posthog(visitor, **more)["properties"] | {"distinct_id": visitor}}


def segment(kind, **ids):
    return {"type": kind, "messageId": "m", **ids}


EXPORTS = {
    "PostHog person": ([posthog("a", person="p"), posthog("u", person="p"), posthog("b", person="q")], "a a b"),
    "PostHog identify": ([posthog("a"), posthog("u", "$identify", S_anon_distinct_id="a"), posthog("u")], "u u u"),
    "PostHog alias": ([posthog("a"), posthog("u", "$create_alias", alias="a")], "u u"),
    "PostHog shared device": (
        [
            posthog("d", S_device_id="d"),
            posthog("u", "$identify", S_device_id="d", S_anon_distinct_id="d"),
            posthog("after-logout", S_device_id="d"),
            posthog("v", "$identify", S_device_id="d", S_anon_distinct_id="after-logout"),
        ],
        "u u v v",
    ),
    "Mixpanel device": (
        [mixpanel("$device:d", S_device_id="d"), mixpanel("u", S_device_id="d", S_user_id="u")],
        "u u",
    ),
    "Mixpanel shared device": ([mixpanel(each, S_device_id="d") for each in ("$device:d", "u", "v")], "$device:d u v"),
    "Mixpanel alias": ([mixpanel("a"), mixpanel("a", "$create_alias", alias="u"), mixpanel("u")], "u u u"),
    "Segment alias": ([segment("page", anonymousId="a"), segment("alias", userId="u", previousId="a")], "u u"),
    "Amplitude": (
        [
            {"amplitude_id": number, "event_type": "x", "device_id": "d", "user_id": user}
            for number, user in ((1, None), (2, "u"))
        ],
        "u u",
    ),
}


@pytest.mark.parametrize(("records", "expected"), EXPORTS.values(), ids=EXPORTS)
def test_a_vendors_ids(records, expected):
    for i, record in enumerate(records):
        if "distinct_id" in record.get("properties", {}):
            record["properties"]["time"] = T0 + i
        else:
            record["event_time" if "amplitude_id" in record else "timestamp"] = T0 + i
    assert owners(read("".join(json.dumps(record) + "\n" for record in records))) == expected


@pytest.mark.parametrize(
    ("columns", "text"),
    [
        (BOTH, "a, b, c,w a,u ,u b,v d,w"),
        (BOTH, "d,u a, a,u d,v"),
        (VISITS, ",s ,t v,x u,s ,x"),
    ],
)
def test_files_batches_and_additions_join_as_one_table_does(columns, text):
    frame = table(columns, text)
    parts = frame[:3], frame[3:]
    expected = contents(read_events(frame))
    with in_batches(2):
        assert contents(read(*(part.to_csv(index=False) for part in parts))) == expected
        assert contents(merged(read_events(parts[0]), read_events(parts[1]), "later")) == expected


def test_events_of_one_time_keep_their_order_across_a_login():
    frame = table(BOTH, "b, a, ,u a,u b,u").assign(time=T0)
    assert rows(read_events(frame), "url") == frame["url"].tolist()
