import pickle
from pathlib import Path

import diskcache
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from clickscape.pipeline.behaviour.sequences.filtering import Cohort
from clickscape.pipeline.engine import cache as cache_module
from clickscape.pipeline.engine.cache import Cache
from clickscape.pipeline.engine.codec import decode, encode


class Tripwire:
    """Makes a file if it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def after_restart(folder, fresh):
    return Cache(folder).fetch("key", lambda: fresh, store=True)


def plant(folder, entry):
    with diskcache.Cache(folder) as disk:
        disk["key"] = entry


def test_a_stored_result_outlasts_a_restart(tmp_path):
    assert [after_restart(tmp_path, "first"), after_restart(tmp_path, "second")] == ["first", "first"]


def test_a_quick_result_stays_in_memory_only(tmp_path):
    cache = Cache(tmp_path)
    cache.fetch("key", lambda: 1, store=False)
    assert "key" in cache
    assert "key" not in Cache(tmp_path)


@pytest.mark.parametrize("form", [lambda wire: wire, pickle.dumps], ids=["as an entry", "as bytes"])
def test_no_pickle_is_loaded(tmp_path, form):
    plant(tmp_path, form(Tripwire(tmp_path / "tripped")))
    assert after_restart(tmp_path, "fresh") == "fresh"
    assert not (tmp_path / "tripped").exists()


WHOLE = encode(np.arange(100))


@pytest.mark.parametrize(
    "damaged", [b"", WHOLE[:300], WHOLE[:300] + b"\xff" + WHOLE[301:]], ids=["empty", "cut short", "one byte"]
)
def test_a_damaged_entry_is_worked_out_and_stored_again(tmp_path, damaged):
    plant(tmp_path, damaged)
    assert [after_restart(tmp_path, "fresh"), after_restart(tmp_path, "later")] == ["fresh", "fresh"]


def test_a_damaged_index_is_renewed(tmp_path):
    (tmp_path / "cache.db").write_bytes(b"not a database" * 100)
    assert [after_restart(tmp_path, "fresh"), after_restart(tmp_path, "later")] == ["fresh", "fresh"]


def test_memory_is_bounded_by_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(cache_module, "MEMORY_LIMIT", 10**6)
    cache = Cache(tmp_path)
    for key in "abcdef":
        cache.fetch(key, lambda: (np.zeros(240_000, np.uint8),), store=False)
    assert [key for key in "abcdef" if key in cache] == list("cdef")


def test_every_kind_of_result_survives_encoding():
    table = pd.DataFrame({"name": ["é", ""], "share": [0.5, np.nan]})
    cohort = Cohort(np.array([1, 2]), np.array([1, 0], np.int16), 5)
    found, matrix, frame = decode(encode((cohort, sparse.csr_array(np.eye(2, 3)), table)))
    assert repr(found) == repr(cohort)
    np.testing.assert_array_equal(matrix.toarray(), np.eye(2, 3))
    pd.testing.assert_frame_equal(frame, table)
