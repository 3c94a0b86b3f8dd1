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


def test_a_file_that_was_added_to_is_a_new_dataset_by_itself(workspace, kept, days):
    workspace.extend(kept, days[1:], Choices())
    unkept = analyze(days[0], workspace=workspace).dataset_id
    alone = workspace.add(days[:1], Choices())
    assert kept != alone.id == unkept == workspace.add(days[:1], Choices()).id
    assert [workspace.datasets.read(each).events for each in (alone.id, kept)] == [4, 6]
    assert alone.name == "first.csv (2)"


def accounts(folder, name, days, header="visitor,account,time,event"):
    (folder / name).write_text("\n".join([header, *(f"x,acme,0{day}/02/2024 09:00,a" for day in days)]))
    return [folder / name]


@pytest.mark.parametrize("header", ["visitor,account,time,event", "other,user_id,time,event"])
def test_added_files_are_read_with_those_of_the_datasets_choices_that_fit(workspace, tmp_path, header):
    picked = Choices({"visitor": "account"}, dates="day-first")
    kept = workspace.add(accounts(tmp_path, "a.csv", [1, 2]), picked).id
    grown = workspace.extend(kept, accounts(tmp_path, "b.csv", [2, 3], header), Choices())
    assert (grown.addition.name, grown.addition.events) == ("b.csv", 1)
    assert rows(workspace.datasets.read(kept), "visitor") == ["acme"] * 3


def test_a_choice_for_the_added_file_overrides_the_datasets(workspace, tmp_path):
    kept = workspace.add(accounts(tmp_path, "a.csv", [1]), Choices({"visitor": "account"}, dates="day-first")).id
    workspace.extend(kept, accounts(tmp_path, "b.csv", [2]), Choices({"visitor": "visitor"}))
    assert sorted(workspace.datasets.read(kept).visitors) == ["acme", "x"]


def test_files_with_and_without_times_are_not_added_to_each_other(workspace, kept, days, tmp_path):
    (steps := tmp_path / "steps.csv").write_text("visitor,order,event\nx,1,a\nx,2,b\n")
    ordered = workspace.add([steps], Choices()).id
    before = stored(workspace)
    for into, file in ((kept, steps), (ordered, days[0])):
        with pytest.raises(InputError, match=r"first\.csv has times and steps\.csv has only an order"):
            workspace.extend(into, [file], Choices())
    assert stored(workspace) == before


def test_an_import_that_a_dataset_already_has_says_so(workspace, kept, days):
    with pytest.raises(InputError, match="adds no events"):
        Import(days[:1], Choices(), kept)(workspace, lambda *_: None)


def test_an_addition_is_undone_once_and_exactly_after_a_restart(workspace, kept, days):
    before = stored(workspace)
    grown = workspace.extend(kept, days[1:], Choices())
    workspace.notes(kept).mark("verdict", ["x"], "fine")
    restarted = Workspace(workspace.folder)
    restarted.undo_addition(kept, grown.version)
    assert stored(restarted) == before
    assert restarted.notes(kept).marks("verdict").tolist() == ["fine"]
    with pytest.raises(InputError, match="cannot be undone"):
        restarted.undo_addition(kept, grown.version)


def test_only_the_last_addition_is_kept_to_be_undone(workspace, kept, days, tmp_path):
    (third := tmp_path / "third.csv").write_text("visitor,time,event\nz,2024-03-17,d\n")
    first, last = (workspace.extend(kept, [file], Choices()) for file in (days[1], third))
    with pytest.raises(InputError, match="cannot be undone"):
        workspace.undo_addition(kept, first.version)
    assert workspace.undo_addition(kept, last.version) == replace(first, addition=None)
    assert len(list(workspace.folder.glob("datasets/*/*/batches"))) == 1


def test_a_new_revision_keeps_no_events_from_before_an_addition(workspace, kept, days):
    grown = workspace.extend(kept, days[1:], Choices())
    workspace.datasets.save(replace(grown, revision=1), workspace.datasets.read(kept))  # as scrubbing again does
    assert workspace.datasets[kept].addition is None
    assert len(list(workspace.folder.glob("datasets/*/*/batches"))) == 1


def test_dates_are_inclusive(workspace, kept):
    assert len(workspace.run(kept, Settings(since="2024-03-15", until="2024-03-15"))[sample].code) == 2
    with pytest.raises(InputError, match="not a date"):
        Settings(since="15/03")


def test_a_run_never_reads_events_that_came_after_it_began(workspace, kept, days):
    extended, replaced = (workspace.run(kept, Settings()) for _ in range(2))
    workspace.extend(kept, days[1:], Choices())
    assert extended.read().events == 4
    workspace.read_again(kept, days[1:], Choices())
    with pytest.raises(InputError, match="has just changed"):
        replaced[sample]


def test_an_added_log_is_read_with_the_datasets_log_format_and_a_table_without(workspace, days, tmp_path):
    logs = [tmp_path / "a.log", tmp_path / "b.log"]
    for day, file in enumerate(logs, 1):
        file.write_text(f"200~203.0.113.1~2024-03-0{day}T09:00:00+00:00~GET /{day} HTTP/1.1\n")
    kept = workspace.add(logs[:1], Choices(log_format="$status~$remote_addr~$time_iso8601~$request")).id
    assert workspace.extend(kept, logs[1:], Choices()).addition.events == 1
    assert workspace.extend(kept, days[:1], Choices()).addition.events == 4
