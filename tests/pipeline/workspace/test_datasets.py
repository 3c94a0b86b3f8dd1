import errno
import pickle
from dataclasses import replace

import pytest

from clickscape.pipeline import InputError, analyze
from clickscape.pipeline.behaviour.stages import lexicon, sample
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.interests.profiles.browsing import Correction
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace import datasets
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.worker import Import
from tests.pipeline.ingest.reading import in_batches, rows


@pytest.fixture
def days(tmp_path):
    lines = [
        f"{visitor},2024-03-{day} 09:00,{event}\n"
        for day, event in ((14, "a"), (15, "b"), (16, "c"))
        for visitor in "xy"
    ]
    files = tmp_path / "first.csv", tmp_path / "second.csv"
    for file, own in zip(files, (lines[:4], lines[2:]), strict=True):
        file.write_text("visitor,time,event\n" + "".join(own))
    return files


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def kept(workspace, days):
    return workspace.add(days[:1], Choices()).id


def stored(workspace):
    return {file: file.read_bytes() for file in (workspace.folder / "datasets").rglob("*.*")}


def test_a_new_day_is_added_once_and_the_marks_stay(workspace, kept, days):
    workspace.notes(kept).mark("verdict", ["x"], "fine")
    assert workspace.run(kept, Settings()).log.events == 4
    for _ in range(2):
        workspace.extend(kept, days[1:], Choices())
    run = workspace.run(kept, Settings())
    assert (run.log.events, run.log.skipped["rows"].tolist()) == (6, [2])
    assert workspace.notes(kept).marks("verdict").to_dict() == {"x": "fine"}


def test_batches_stay_on_disk_and_travel_as_their_path(workspace, tmp_path):
    (tmp_path / "a.csv").write_text("visitor,time,url\n" + "".join(f"{i},2024-03-14,/{i}\n" for i in range(400)))
    with in_batches(100):
        identifier = workspace.add([tmp_path / "a.csv"], Choices()).id
    batches = workspace.datasets.read(identifier).batches
    derived = [batch.load().derived for batch in batches]
    assert [pickle.loads(pickle.dumps(batch)).load().derived for batch in batches] == derived
    assert len(pickle.dumps(batches[0])) < 200 + len(str(batches[0].folder))
    (batches[0].folder / "events.parquet").write_bytes(b"cut")
    log = workspace.datasets.read(identifier)
    assert (len(log.batches), log.events) == (4, 400)
    with pytest.raises(InputError, match="missing or damaged"):
        log.batches[0].load()


def test_analyze_reads_only_the_files_that_it_is_given(workspace, kept, days):
    workspace.extend(kept, days[1:], Choices())
    assert analyze(days[0], workspace=workspace).summary["events_read"] == 4


@pytest.mark.parametrize("change", [Workspace.extend, Workspace.read_again])
def test_a_failed_import_changes_nothing(workspace, kept, days, monkeypatch, change):
    def fill_the_disk(reading, folder):
        folder.mkdir()
        (folder / "half.parquet").touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    before = stored(workspace)
    monkeypatch.setattr(datasets, "_write", fill_the_disk)
    with pytest.raises(InputError, match="is full"):
        change(workspace, kept, days[1:], Choices())
    assert stored(workspace) == before


def test_what_a_killed_import_left_is_ignored_and_then_removed(workspace, kept, days):
    leftovers = [workspace.folder / "datasets" / name for name in ("draft-1", f"{'0' * 16}/x", f"{kept}/{'1' * 16}")]
    for folder in leftovers:
        folder.mkdir(parents=True)
    assert [dataset.id for dataset in workspace.datasets.all()] == [kept]
    workspace.extend(kept, days[1:], Choices())
    assert not any(folder.exists() for folder in leftovers)


def test_deleting_removes_events_and_notes(workspace, kept):
    workspace.notes(kept).mark("label", ["x"], "bot")
    workspace.delete(kept)
    assert (stored(workspace), workspace.notes(kept).marks("label").tolist()) == ({}, [])


def test_deleting_removes_its_own_corrections_and_prunes(workspace, kept):
    for profile in (kept, "other"):
        workspace.profiles.correct(profile, Correction(f"/{profile}", "", "Top/Arts"))
        workspace.profiles.prune(profile, "Top/Games")
    workspace.delete(kept)
    assert workspace.profiles.corrections() == (("/other", "", "Top/Arts"),)
    assert (workspace.profiles.pruned(kept), workspace.profiles.pruned("other")) == ((), ("Top/Games",))


def test_a_later_correction_replaces_that_of_another_profile(workspace):
    for profile, category in (("b", "Top/Arts"), ("a", "Top/Games")):
        workspace.profiles.correct(profile, Correction("/", "", category))
    assert workspace.profiles.corrections() == (("/", "", "Top/Games"),)


def test_each_import_records_its_choices(workspace, kept, days):
    picked = Choices({"event": "event"}, (), "day-first")
    assert workspace.extend(kept, days[1:], picked).choices == (Choices(), picked)


def test_reading_again_replaces_the_events_and_keeps_the_notes(workspace, kept, days):
    workspace.notes(kept).mark("verdict", ["x"], "fine")
    assert workspace.run(kept, Settings())[lexicon].actions["subject"].tolist() == ["a", "b"]
    assert Import(days[1:], Choices(), kept, again=True)(workspace, lambda *_: None) == kept
    assert workspace.run(kept, Settings())[lexicon].actions["subject"].tolist() == ["b", "c"]
    assert (workspace.datasets[kept].name, workspace.notes(kept).marks("verdict").tolist()) == ("first.csv", ["fine"])


def test_a_dataset_that_was_read_again_is_found_by_its_new_files_only(workspace, kept, days):
    workspace.read_again(kept, days[1:], Choices())
    assert workspace.add(days[1:], Choices()).id == kept
    first = workspace.add(days[:1], Choices())
    assert kept != first.id == workspace.add(days[:1], Choices()).id
    assert rows(workspace.datasets.read(first.id), "name") == list("abab")


def test_a_file_of_an_older_reader_is_read_again_once(workspace, kept, days):
    workspace.datasets.save(old := replace(workspace.datasets[kept], reader=0))
    new = workspace.add(days[:1], Choices())
    assert (old.outdated, new.outdated, new.id) == (True, False, kept)
    assert old.version != new.version == workspace.add(days[:1], Choices()).version


def test_events_can_be_ignored_and_renamed_into_one(workspace, kept, days):
    workspace.extend(kept, days[1:], Choices())
    for event, name, ignored in (("Did “a”", "", True), ("Did “b”", "Bought", False), ("Did “c”", "Bought", False)):
        workspace.notes(kept).edit_events([event], name, ignored)
    actions = workspace.run(kept, Settings())[lexicon].actions
    assert dict(zip(actions["text"], actions["events"], strict=True)) == {"Did “a”": 0, "Bought": 4}


def test_dates_are_inclusive(workspace, kept):
    assert len(workspace.run(kept, Settings(since="2024-03-15", until="2024-03-15"))[sample].code) == 2
    with pytest.raises(InputError, match="not a date"):
        Settings(since="15/03")


def test_a_run_never_reads_events_that_were_added_after_it_began(workspace, kept, days):
    run = workspace.run(kept, Settings())
    workspace.extend(kept, days[1:], Choices())
    with pytest.raises(InputError, match="has just changed"):
        run[sample]
