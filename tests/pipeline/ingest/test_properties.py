import csv
import gzip
import json
from datetime import UTC, datetime, timedelta, timezone

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from clickscape.pipeline.ingest.read import read_events
from tests.pipeline.ingest.reading import T0, read, rows

quick = settings(derandomize=True, max_examples=12, deadline=None, database=None)
EVENTS = st.lists(
    st.tuples(
        st.sampled_from(["007", "7", "1e5", "NA", "-9223372036854775808", "10005335.8064658740", "Zoë"]),
        st.integers(0, 5).map(lambda step: step * 500),
        st.text("ab/,;\t\n\"'\\é€", max_size=6).map(lambda text: f"/{text}/"),
    ),
    min_size=1,
    max_size=12,
)
HEADERS = [("vid", "timeCreate", "pageUrl"), ("User ID", "TIMESTAMP", "URL"), ("distinct_id", "ts", "$current_url")]
CLOCKS = [
    lambda moment: int(moment.timestamp()),
    lambda moment: int(moment.timestamp()) * 10**3,
    lambda moment: int(moment.timestamp()) * 10**6,
    lambda moment: int(moment.timestamp()) * 10**9,
    lambda moment: moment.strftime("%a, %d %b %Y %H:%M:%S GMT"),
    lambda moment: moment.strftime("%d/%m/%Y %H:%M:%S"),
    lambda moment: moment.astimezone(timezone(timedelta(hours=-3.5))).isoformat(),
    lambda moment: moment.strftime("%m/%d/%Y %I:%M:%S %p"),
    lambda moment: moment.strftime("%d.%m.%y %H:%M:%S"),
]
WRITERS = [
    lambda frame: frame.to_csv(index=False),
    lambda frame: frame.to_csv(index=False, sep=";", lineterminator="\r\n").encode("utf-8-sig"),
    lambda frame: frame.to_csv(index=False, sep="\t", quoting=csv.QUOTE_ALL).encode("utf-16"),
    lambda frame: frame.to_json(orient="records", lines=True, force_ascii=False),
    lambda frame: json.dumps(frame.to_dict("records"), indent=2),
    lambda frame: frame.to_parquet(),
    lambda frame: gzip.compress(frame.to_csv(index=False, sep="|").encode("utf-8-sig")),
]


@quick
@given(EVENTS, st.sampled_from(HEADERS), st.sampled_from(CLOCKS), st.sampled_from(WRITERS))
def test_what_is_written_in_any_spelling_is_read_back(events, header, clock, write):
    events = sorted(events, key=lambda event: event[1])
    spelled = [(visitor, clock(datetime.fromtimestamp(T0 + time, UTC)), url) for visitor, time, url in events]
    reading = read(write(pd.DataFrame(spelled, columns=header)))
    assert rows(reading, "visitor", "time", "url") == sorted(events, key=lambda event: event[0])


@settings(quick, max_examples=10)
@given(st.lists(st.integers(-(2**63), 2**63 - 1), min_size=1, max_size=5), st.sampled_from(WRITERS))
def test_ids_written_as_64_bit_numbers_keep_every_digit(ids, write):
    ids = {*ids, -(2**63), 2**63 - 1}
    reading = read(write(pd.DataFrame({"vid": sorted(ids), "time": T0, "url": "/"})))
    assert rows(reading, "visitor") == sorted(map(str, ids))


@quick
@given(EVENTS, st.data())
def test_interleaving_the_visitors_changes_nothing(events, data):
    turns = data.draw(st.permutations([visitor for visitor, _, _ in events]))
    queues = {visitor: iter([event for event in events if event[0] == visitor]) for visitor in turns}
    first, second = (
        read_events(pd.DataFrame(order, columns=["visitor", "time", "url"]).assign(odd=lambda f: f["time"] > 900))
        for order in (events, [next(queues[visitor]) for visitor in turns])
    )
    assert rows(first) == rows(second)
    assert first.whole.catalog.equals(second.whole.catalog)
