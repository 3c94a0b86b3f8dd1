from tests.pipeline.logs import two_kinds
from tests.pipeline.runs import opener


def test_own_labels_keep_one_spelling_and_can_be_removed(tmp_path):
    notes = opener(tmp_path, two_kinds())().annotations
    for visitors, label in ((["a", "b"], "Bot"), (["c"], " bot "), (["d"], "human"), (["a"], "")):
        notes.mark("label", visitors, label)
    notes.remove_label("human")
    assert notes.marks("label").to_dict() == {"b": "Bot", "c": "Bot"}


def test_a_file_of_several_classes_is_one_change(tmp_path):
    notes, (first, second, third) = opener(tmp_path, two_kinds())().annotations, ("v0000", "v0001", "v0002")
    notes.mark("label", [first, second], "bot")
    (file := tmp_path / "known.csv").write_text(f"{first},bot\n{second},human\n{third},staff\n")
    change = notes.add_labels(file, print)
    assert (change.added, change.replaced, change.removed) == (1, 1, 0)
    notes.undo(change.id)
    assert notes.marks("label").to_dict() == {first: "bot", second: "bot"}


def test_clearing_takes_marks_of_every_kind_as_one_change(tmp_path):
    notes = opener(tmp_path, two_kinds())().annotations
    for kind, value in (("verdict", "fine"), ("excluded", "yes"), ("label", "bot")):
        notes.mark(kind, ["a", "b"], value)
    change = notes.clear_marks(["a"])
    assert change.removed == 3
    assert notes.marks("label").to_dict() == {"b": "bot"}
    assert notes.undo(change.id) == 3
