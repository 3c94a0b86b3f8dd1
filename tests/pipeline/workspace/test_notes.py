from concurrent.futures import ThreadPoolExecutor

import pytest

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.workspace.notes import Notes


@pytest.fixture
def notes(tmp_path):
    return Notes(tmp_path / "notes.sqlite", "shop")


def test_a_mark_is_replaced_by_the_next_and_removed_by_an_empty_one(notes):
    notes.mark("verdict", ["007", "o'brien", "c"], "suspicious")
    notes.mark("verdict", ["007"], "fine")
    notes.mark("verdict", ["c"], "")
    assert notes.marks("verdict").to_dict() == {"007": "fine", "o'brien": "suspicious"}


def test_kinds_of_mark_are_kept_apart(notes):
    notes.mark("verdict", ["a"], "fine")
    notes.mark("excluded", ["a"], "")
    assert (notes.marks("verdict").to_dict(), notes.marks("excluded").to_dict()) == ({"a": "fine"}, {})


def test_datasets_are_kept_apart(notes):
    notes.mark("verdict", ["a"], "fine")
    other = Notes(notes.file, "blog")
    assert other.marks("verdict").empty


def test_marks_made_at_once_are_all_kept(notes):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda visitor: notes.mark("verdict", [visitor], "fine"), "abcdefgh"))
    assert sorted(notes.marks("verdict").index) == list("abcdefgh")


def test_a_damaged_file_is_explained_and_left_alone(notes):
    notes.file.write_text("not a database")
    with pytest.raises(InputError, match="cannot be used"):
        notes.mark("verdict", ["a"], "fine")
    assert notes.file.read_text() == "not a database"
