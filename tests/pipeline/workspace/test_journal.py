import pytest

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.workspace.notes import Notes


@pytest.fixture
def notes(tmp_path):
    return Notes(tmp_path / "notes.sqlite", "shop")


def test_a_change_counts_what_it_touched_and_can_be_taken_back(notes):
    notes.mark("label", "abc", "bot")
    change = notes.mark_each({("label", "a"): "", ("label", "b"): "buyer", ("label", "c"): "bot", ("label", "d"): "x"})
    assert change[1:] == (1, 1, 1)
    assert notes.undo(change.id) == 3
    assert notes.marks("label").to_dict() == dict.fromkeys("abc", "bot")


def test_undo_leaves_what_was_written_since(notes):
    change = notes.mark("verdict", "ab", "fine")
    notes.mark("verdict", "b", "suspicious")
    assert (notes.undo(change.id), notes.marks("verdict").to_dict()) == (1, {"b": "suspicious"})


def test_a_change_is_undone_once_and_only_in_its_dataset(notes):
    change = notes.mark("verdict", "a", "fine")
    with pytest.raises(InputError, match="undone already"):
        Notes(notes.file, "blog").undo(change.id)
    notes.undo(change.id)
    with pytest.raises(InputError, match="undone already"):
        notes.undo(change.id)


def test_writing_what_is_there_is_no_change(notes):
    assert not notes.mark("label", "a", "").id
