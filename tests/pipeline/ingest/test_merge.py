import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from clickscape.pipeline.ingest.merge import OVERLAP, merged
from clickscape.pipeline.ingest.read import read_events
from tests.pipeline.ingest.reading import contents, in_batches

EVENTS = st.lists(
    st.tuples(st.sampled_from("abc"), st.integers(0, 12), st.sampled_from(["url", "text", "buy"])),
    min_size=2,
    max_size=25,
)


def read(rows):
    table = pd.DataFrame(rows, columns=["visitor", "time", "event"])
    return read_events(table.assign(time=1_700_000_000 + 400 * table["time"], url="/", value="typed"))


def lines(log):
    kinds = log.catalog["type"].to_numpy()[log.code]
    return list(zip(log.visitors.to_numpy()[log.owner], log.time, kinds, log.opens_session, strict=True))


@given(EVENTS, st.data())
def test_two_overlapping_exports_give_the_log_of_one(rows, data):
    rows.sort(key=lambda row: row[1])
    start, stop = sorted(data.draw(st.sampled_from(rows))[1] for _ in range(2))
    old, new = [row for row in rows if row[1] <= stop], [row for row in rows if row[1] >= start]
    whole = merged(read(old), read(new), "new.csv")
    assert lines(whole.whole) == lines(read(rows).whole)
    assert whole.skipped.set_index("reason")["rows"][OVERLAP] == len(old) + len(new) - len(rows)
    assert np.array_equal(pd.unique(whole.whole.code), np.arange(len(whole.whole.catalog)))


@settings(max_examples=8)
@given(EVENTS, EVENTS)
def test_merging_range_by_range_changes_nothing(old, new):
    def outcome():
        first = pd.DataFrame(old, columns=["visitor", "time", "event"])
        planned = read_events(first.assign(time=1_700_000_000 + 400 * first["time"], url="/", plan=first["visitor"]))
        both = merged(planned, read(new), "new.csv")
        return contents(both), both.skipped.values.tolist()

    whole = outcome()
    with in_batches(5):
        assert outcome() == whole
