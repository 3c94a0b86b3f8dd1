from tests.pipeline.logs import two_kinds
from tests.pipeline.runs import opener


def test_own_labels_keep_one_spelling_and_can_be_removed(tmp_path):
    notes = opener(tmp_path, two_kinds())().annotations
    for visitors, label in ((["a", "b"], "Bot"), (["c"], " bot "), (["d"], "human"), (["a"], "")):
        notes.mark("label", visitors, label)
    notes.remove_label("human")
    assert notes.marks("label").to_dict() == {"b": "Bot", "c": "Bot"}
