import errno
import gc
import os
import pickle
import subprocess
import sys
import tempfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.errors import AmbiguousDates, InputError
from clickscape.pipeline.ingest.files.formats import delimited
from clickscape.pipeline.ingest.log import batches, stored
from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.ingest.scanning import spill
from tests.pipeline.ingest.reading import T0, contents, in_batches, read, read_columns, rows, skipped

CLOCKS = [
    [str(T0 + step) for step in (0, 0, 1, 2, 1000)],
    ["01/02/2024 09:00", "02/02/2024 09:00", "01/03/2024 09:00", "01/03/2024 09:00", "13/03/2024 09:00"],
    ["45365", "45365.5", "45366", "45366", "60000"],
]
LINE = st.tuples(
    st.sampled_from(["a", "b", "c", "d", " e", "e", ""]),
    st.sampled_from(["s", "t", ""]),
    st.integers(0, 5),
    st.sampled_from(["url", "click", "input", "buy"]),
    st.sampled_from(["#x", "#y"]),
    st.sampled_from(["one", "two", ""]),
    st.sampled_from(["free", "free", "paid", "", "too,many"]),
)


def written(lines, clock, role):
    spelled = [(*line[:2], [*clock, "never"][line[2]], *line[3:]) for line in lines]
    return "\n".join([f"visitor,session,{role},event,selector,value,plan", *map(",".join, spelled), ""])


def outcome(files):
    try:
        reading = read(*files)
    except InputError as error:
        return str(error)
    return contents(reading), skipped(reading), reading.skipped_rows.values.tolist(), reading.period


@settings(max_examples=8)
@given(
    st.lists(st.lists(LINE, min_size=5, max_size=14), min_size=1, max_size=2),
    st.sampled_from([*((clock, "time") for clock in CLOCKS), ("12334", "order")]),
    st.integers(3, 5),
)
@example([[("a", "s", step, "url", "#x", "", "") for step in range(5)]], (CLOCKS[1], "time"), 2)
@example([[("a", "s", step, "url", "#x", "", "") for step in range(5)]], (CLOCKS[2], "time"), 2)
def test_a_log_is_the_same_however_it_is_batched(files, spelling, size):
    files = [written(lines, *spelling) for lines in files]
    whole = outcome(files)
    with in_batches(size):
        assert outcome(files) == whole


def test_batches_are_rising_ranges_of_hashes_each_with_its_own_catalog():
    with in_batches(20):
        log = read_columns(visitor=np.arange(80) % 40, url=[f"/{i}" for i in range(80)])
    loaded = [batch.load() for batch in log.batches]
    assert np.array_equal(hashes(log.visitors) >> 62, log.batch_of(np.arange(40)))
    assert all(each.visitors.is_monotonic_increasing and len(each.catalog) == len(each.code) for each in loaded)


def test_a_field_that_anyone_typed_in_gives_no_caption_and_equal_texts_get_one_hash():
    with in_batches(4):
        clicks = read_columns(visitor=range(12), event=["click"] * 11 + ["input"], selector="#a", value="secret")
        typing = read_columns(visitor=range(12), event="input", value="secret")
    assert len(clicks.batches) > 1
    assert "secret" not in rows(clicks, "value") + rows(typing, "value")
    assert len(set(rows(typing, "value"))) == 1


def test_newest_first_shows_between_chunks():
    with in_batches(1):
        assert rows(read_columns(time=[T0 + 1, T0, T0], url=list("cba")), "url") == list("abc")


def test_dates_in_both_orders_are_noticed_between_chunks():
    with in_batches(1), pytest.raises(AmbiguousDates, match="both orders"):
        read_columns(time=["13/01/2024", "01/02/2024", "01/13/2024"])


def test_attributes_are_judged_on_all_batches():
    contact = [*"ab" * 19, "a", "jo@example.com"]
    with in_batches(10):
        reading = read_columns(visitor=range(40), rare=["x"] * 39 + ["y"], contact=contact)
        picked = read_events(
            pd.DataFrame({"visitor": range(40), "time": T0, "url": "/", "contact": contact}), attributes=["contact"]
        )
    assert list(reading.attributes) == ["rare"]
    assert set(picked.attributes["contact"]) == {"a", "b", "[email]"}


@pytest.mark.parametrize("size", delimited.BUFFERS)
def test_no_row_is_lost_between_two_buffers(monkeypatch, size):
    monkeypatch.setattr(delimited, "BUFFERS", (size,))
    line = f"v,{T0},/{'a' * 985}\n"
    count = 2 * size // len(line) + 10
    assert read("visitor,time,url\n" + line * count).events == count


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(stored, "HELD_BYTES", 0)
    monkeypatch.setattr(batches, "BATCH_EVENTS", 4)
    return tmp_path


def test_batches_that_do_not_fit_in_memory_last_as_long_as_the_reading(temporary):
    reading = read_columns(visitor=range(12), plan=list("ab" * 6))
    [folder] = temporary.iterdir()
    assert folder.stat().st_mode & 0o777 == 0o700
    assert sorted(rows(reading, "plan")) == sorted("ab" * 6)
    batch = reading.batches[0]
    assert pickle.loads(pickle.dumps(batch)).load().derived is batch.load().derived
    del reading, batch
    gc.collect()
    assert not folder.exists()


@pytest.mark.parametrize("writer", [(spill.pa.ipc, "new_file"), (stored.pq, "write_table")])
@pytest.mark.parametrize(
    ("fault", "raised", "message"),
    [(OSError(errno.ENOSPC, "No space"), InputError, "is full"), (KeyboardInterrupt(), KeyboardInterrupt, None)],
)
def test_a_read_that_fails_leaves_no_files(temporary, monkeypatch, writer, fault, raised, message):
    def fail(*arguments, **options):
        raise fault

    monkeypatch.setattr(*writer, fail)
    with pytest.raises(raised, match=message):
        read_columns(visitor=range(12))
    assert not list(temporary.iterdir())


def test_the_next_read_removes_the_files_of_a_killed_process_but_not_of_a_living_one(temporary):
    code = "from clickscape.pipeline.engine.scratch import Scratch; s = Scratch(); print(flush=True); input()"
    environment = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen([sys.executable, "-c", code], env=environment, stdin=-1, stdout=-1) as process:
        process.stdout.readline()
        [folder] = temporary.iterdir()
        os.utime(folder, (0, 0))
        read_columns(visitor=["a"])
        assert folder.exists()
        process.kill()
    read_columns(visitor=["a"])
    assert not folder.exists()
