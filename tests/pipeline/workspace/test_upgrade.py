"""The fixture is a workspace as the last Clickscape of format 1 left it, beside its simulated logs."""

import shutil
from itertools import count
from pathlib import Path

import pytest

from clickscape.pipeline import InputError
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.workspace.folder import Workspace
from tests.pipeline.ingest.reading import contents, in_batches, rows

EXTENDED, PLAIN = "9606c50f291bf946", "10dc13fdc563c482"


def unpacked(folder):
    shutil.unpack_archive(Path(__file__).parent / "fixtures" / "format-1.zip", folder)
    return folder / "workspace"


def test_a_workspace_of_format_1_opens_whole(tmp_path):
    workspace = Workspace(unpacked(tmp_path))
    reading, notes = workspace.datasets.read(EXTENDED), workspace.notes(EXTENDED)
    assert (workspace.folder / "format").read_text() == "2"
    assert rows(reading) == rows(read_events([tmp_path / "first.csv", tmp_path / "second.csv"]))
    assert reading.skipped_rows.values.tolist() == [["first.csv", "line 26", "unreadable time"]]
    assert rows(workspace.datasets.read(PLAIN), "visitor") == ["x"]
    assert workspace.add([tmp_path / "first.csv"], Choices()).id == EXTENDED
    marks = [notes.marks(kind).to_dict() for kind in ("verdict", "label", "excluded")]
    assert marks == [{"v1": "fine"}, {"v2": "buyer"}, {"v3": "yes"}]
    assert [(note.name, notes.visitors_of(note)) for note in notes.cluster_notes()] == [("Readers", ["v0", "v4"])]
    assert notes.event_edits() == ((("Viewed /0", "Home"),), ())
    [history] = workspace.profiles.histories()
    assert workspace.profiles.visits(history.id)["title"].tolist() == ["Example"]


def test_an_upgrade_that_stops_at_any_step_is_taken_up_again(tmp_path):
    expected = contents(Workspace(unpacked(tmp_path)).datasets.read(EXTENDED))
    for last in count():
        folder, steps = unpacked(tmp_path / str(last)), iter(range(last))

        def stopping(step, steps=steps):
            return lambda *arguments, **options: (next(steps), step(*arguments, **options))[1]

        with in_batches(24):
            with pytest.MonkeyPatch.context() as patch:
                for name in ("rename", "replace", "unlink"):
                    patch.setattr(Path, name, stopping(getattr(Path, name)))
                try:
                    Workspace(folder)
                    break
                except StopIteration:
                    pass
            reading = Workspace(folder).datasets.read(EXTENDED)
        assert (len(reading.batches), contents(reading)) == (2, expected)
        assert {file.stem for file in folder.glob("datasets/*/*/*.parquet")} == {"skipped", "skipped_rows"}
    assert last > 10


def test_a_damaged_dataset_does_not_hold_up_the_others(tmp_path):
    folder = unpacked(tmp_path)
    (folder / "datasets" / PLAIN / PLAIN / "events.parquet").write_bytes(b"cut")
    datasets = Workspace(folder).datasets
    assert datasets.read(EXTENDED).events == 48
    with pytest.raises(InputError, match="missing or damaged"):
        datasets.read(PLAIN)
