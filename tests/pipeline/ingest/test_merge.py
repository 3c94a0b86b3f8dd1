from functools import reduce
from random import Random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clickscape.pipeline.ingest.merge import OVERLAP, merged
from clickscape.pipeline.ingest.overlap import without_overlap
from clickscape.pipeline.ingest.read import read_events
from tests.pipeline.ingest.reading import T0, contents, in_batches
from tests.pipeline.ingest.reading import read as read_files
from tests.pipeline.ingest.reading import rows as values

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


@pytest.mark.thorough
@settings(max_examples=12)
@given(EVENTS, st.data())
def test_two_overlapping_exports_give_the_log_of_one(rows, data):
    rows.sort(key=lambda row: row[1])
    start, stop = sorted(data.draw(st.sampled_from(rows))[1] for _ in range(2))
    old, new = [row for row in rows if row[1] <= stop], [row for row in rows if row[1] >= start]
    whole = merged(read(old), read(new), "new.csv")
    assert lines(whole.whole) == lines(read(rows).whole)
    assert whole.skipped.set_index("reason")["rows"][OVERLAP] == len(old) + len(new) - len(rows)
    assert np.array_equal(pd.unique(whole.whole.code), np.arange(len(whole.whole.catalog)))


@settings(max_examples=4)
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


@pytest.mark.parametrize("seed", range(2))
def test_files_read_together_give_the_log_of_adding_them_one_by_one(seed):
    pick = Random(seed).choice
    files = [[(pick("abc"), pick(range(12)), pick(["url", "text"])) for _ in range(30)] for _ in range(3)]
    texts = [
        "visitor,time,event\n" + "".join(f"{who},{T0 + 400 * time},{event}\n" for who, time, event in sorted(some))
        for some in files
    ]
    added = reduce(lambda old, new: merged(old, new, ""), map(read_files, texts))
    together = read_files(*texts)
    assert lines(together.whole) == lines(added.whole)
    assert together.events + together.skipped["rows"].sum() == 90


@pytest.mark.parametrize("order", [list, reversed])
def test_the_copy_with_details_wins_and_repeats_within_a_file_stay(order):
    bare, titled = "vid,time,event\n" + f"a,{T0},buy\n" * 2, f"vid,time,event,title\na,{T0},buy,Cart\n"
    texts = list(order([bare, titled]))
    for log in read_files(*texts), merged(*map(read_files, texts), ""):
        assert values(log, "name", "title") == [("buy", "Cart"), ("buy", "")]


@pytest.mark.parametrize(("items", "expected"), [(["", "hat"], ["hat"]), (["cap", "hat"], ["cap", "hat"])])
def test_only_two_different_items_tell_events_apart(items, expected):
    catalog, both = read([("a", 0, "buy")]).whole.catalog.take([0, 0]).assign(item=items), np.arange(2)
    found = without_overlap(catalog, both, np.zeros(2), np.ones(2), both)
    assert found.catalog["item"].take(found.code).tolist() == expected


@pytest.mark.parametrize(("later", "expected"), [("abc", "abc"), ("ac", "abac")])
def test_without_times_only_a_whole_repeat_is_an_overlap(later, expected):
    texts = ["vid,step,event\n" + "".join(f"v,{i},{name}\n" for i, name in enumerate(each)) for each in ("ab", later)]
    assert "".join(values(read_files(*texts), "name")) == expected
