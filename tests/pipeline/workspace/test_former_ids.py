from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from clickscape.pipeline.analysis import Analysis
from clickscape.pipeline.analysis.snapshots import members_now
from clickscape.pipeline.behaviour.labels.known import read_labels
from clickscape.pipeline.behaviour.stages import cohort
from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.snapshots import Snapshot

HEADER = "anonymous_id,user_id,time,url\n"


@pytest.fixture
def joined(tmp_path):
    """A dataset in which a and b were marked, and then turned out to be the user u."""
    first, later = tmp_path / "first.csv", tmp_path / "later.csv"
    first.write_text(HEADER + "".join(f"{visitor},,1710408600,/{visitor}\n" for visitor in "abcdefghijklmn"))
    later.write_text(HEADER + "a,u,1710408700,/in\nb,u,1710408800,/in\n")
    workspace = Workspace(tmp_path / "workspace")
    dataset = workspace.add([first], Choices())
    notes = workspace.notes(dataset.id)
    notes.mark_each({("label", "a"): "buyer", ("label", "b"): "browser"})
    dataset = workspace.extend(dataset.id, [later], Choices())
    run = workspace.run(dataset.id, Settings(min_events=1))
    return SimpleNamespace(workspace=workspace, dataset=dataset, notes=notes, run=run, first=first)


def test_marks_follow_a_join_and_its_undoing(joined):
    notes = joined.notes
    assert notes.marks("label").to_dict() == {"u": "buyer"}
    assert notes.overruled("label", "u").to_dict() == {"b": "browser"}
    notes.mark("verdict", ["u"], "fine")
    joined.workspace.undo_addition(joined.dataset.id, joined.dataset.version)
    assert notes.marks("label").to_dict() == {"a": "buyer", "b": "browser"}
    assert notes.marks("verdict").to_dict() == {"a": "fine"}


def test_a_mark_follows_when_the_files_are_read_again(joined):
    joined.notes.mark("excluded", ["u"], "yes")
    joined.workspace.read_again(joined.dataset.id, [joined.first], Choices())
    assert joined.notes.marks("excluded").to_dict() == {"a": "yes"}


def test_removing_a_mark_removes_it_under_every_id_and_can_be_undone(joined):
    change = joined.notes.mark("label", ["u"], "")
    assert joined.notes.marks("label").empty
    joined.notes.undo(change.id)
    assert joined.notes.marks("label").to_dict() == {"u": "buyer"}


def test_a_former_id_finds_the_visitor(joined):
    analysis, said = Analysis.of_dataset(joined.workspace, joined.dataset.id, Settings(min_events=1)), []
    assert analysis.visitor("b").id == "u"
    assert "b" in analysis.find_visitors("B", 5)
    labels = read_labels({"a": "x", "u": "y", "c": "x"}, joined.run.log, said.append)
    assert (labels.visitors, labels.values) == (("c", "u"), ("x", "y"))
    assert "former id" in said[0]
    then = Snapshot(hashes(pd.Series(["a", "c", "b"])), np.zeros(3))
    rows = joined.run[cohort].rows[members_now(analysis._context, then)]
    assert joined.run.log.visitors.take(rows).tolist() == ["u", "c", "u"]
