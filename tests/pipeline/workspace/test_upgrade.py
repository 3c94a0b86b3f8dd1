"""Each fixture is a workspace as the last Clickscape of its format left it, beside its simulated logs.

In that of format 2, every text that the scrubber of the time missed contains "zq".
"""

import shutil
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from clickscape.pipeline import InputError
from clickscape.pipeline.behaviour.stages import lexicon
from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.interests.live.credentials import Kind
from clickscape.pipeline.privacy import patterns, scrubber
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace import datasets, rescrub, upgrade
from clickscape.pipeline.workspace.folder import Workspace
from tests.pipeline.ingest.reading import contents, in_batches, rows

EXTENDED, PLAIN = "9606c50f291bf946", "10dc13fdc563c482"
SHOP, SINGLE = "1a9b262ec465dca0", "d0405a55f44b5de5"  # in format 2; the first was extended


def unpacked(folder, number=1):
    shutil.unpack_archive(Path(__file__).parent / "fixtures" / f"format-{number}.zip", folder)
    return folder / "workspace"


def cluster_notes(workspace, dataset):
    store, ids = workspace.snapshots(dataset), workspace.datasets.read(dataset).visitors
    anchors = [(each, store[each.snapshot]) for each in store.clusters()]
    assert all(len(then.hashes) == len(ids) for _, then in anchors)  # or a name would fit any cluster that has them
    return [
        (each.name, each.note, sorted(ids[np.isin(hashes(ids), then.hashes[then.parts == each.part])]))
        for each, then in anchors
    ]


def test_a_workspace_of_format_1_opens_whole(tmp_path):
    workspace = Workspace(unpacked(tmp_path))
    reading, notes = workspace.datasets.read(EXTENDED), workspace.notes(EXTENDED)
    assert (workspace.folder / "format").read_text() == "3"
    assert rows(reading) == rows(read_events([tmp_path / "first.csv", tmp_path / "second.csv"]))
    assert reading.skipped_rows.values.tolist() == [["first.csv", "line 26", "unreadable time"]]
    assert rows(workspace.datasets.read(PLAIN), "visitor") == ["x"]
    assert workspace.add([tmp_path / "first.csv"], Choices()).id != EXTENDED
    marks = [notes.marks(kind).to_dict() for kind in ("verdict", "label", "excluded")]
    assert marks == [{"v1": "fine"}, {"v2": "buyer"}, {"v3": "yes"}]
    assert [(name, ids) for name, _, ids in cluster_notes(workspace, EXTENDED)] == [("Readers", ["v0", "v4"])]
    assert notes.event_edits() == ((("Viewed /0", "Home"),), ())
    [history] = workspace.profiles.histories()
    assert workspace.profiles.visits(history.id)["title"].tolist() == ["Example"]


def test_edits_of_format_1_get_keys_and_one_that_fits_no_event_is_kept(tmp_path):
    folder = unpacked(tmp_path)
    with closing(sqlite3.connect(folder / "notes" / "notes.sqlite")) as database, database:
        database.execute("INSERT INTO event_edits VALUES (?, 'Viewed /:id', 'Item', 1)", (EXTENDED,))
    edits = Workspace(folder).notes(EXTENDED).event_edits()
    pages = tuple(f"url:/{number}" for number in range(4))  # which the log shows to be pages, and not ids
    assert edits == ((("Viewed /0", "Home"), *((page, "Item") for page in pages)), pages)


def stored_texts(workspace):
    """Every file's bytes, and the decoded contents of what is kept as Parquet."""
    files = [file for file in workspace.folder.rglob("*") if file.is_file()]
    tables = [pd.read_parquet(file) for file in files if file.suffix == ".parquet"]
    tables += [workspace.profiles.visits(kept.id) for kept in workspace.profiles.histories()]
    return b" ".join([file.read_bytes() for file in files] + [table.to_csv().encode() for table in tables])


def written(workspace):
    """What users wrote that scrubbing has to move."""
    return workspace.notes(SHOP).event_edits(), workspace.profiles.corrections()


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    return Workspace(unpacked(tmp_path_factory.mktemp("format-2"), 2))


def test_the_datasets_of_format_2_hold_what_their_files_now_give(upgraded):
    columns = "visitor", "time", "type", "name", "url", "title", "selector", "value"
    files = [upgraded.folder.parent / name for name in ("first.csv", "second.csv")]
    log = upgraded.datasets.read(SHOP)
    assert rows(log, *columns) == rows(read_events(files), *columns)
    assert (log.events, len(log.whole.catalog)) == (48, 6)
    shop = upgraded.datasets[SHOP]
    assert (shop.name, shop.choices, shop.reader, shop.scrubber) == ("Shop", (None, None), 1, 1)


def test_no_secret_of_format_2_is_left_on_disk(upgraded):
    secrets = b"@mail.example", b"zqtyped", b"zqknee", b"zqhip", b"zq81Kd2x9", b"zqcached"
    stored = stored_texts(upgraded)
    assert b"Invited [email]" in stored
    assert [secret for secret in secrets if secret in stored] == []


def test_notes_of_format_2_are_kept_and_edits_follow_their_events(upgraded):
    notes = upgraded.notes(SHOP)
    marks = [notes.marks(kind).to_dict() for kind in ("verdict", "label", "excluded")]
    assert marks == [{"v1": "fine"}, {"v2": "buyer"}, {"v3": "yes"}]
    renamed, ignored = notes.event_edits()
    assert [*dict(renamed), *ignored] == [
        *("custom:Invited [email]", "custom:signup", "url:shop.example/search"),
        'click:input[value=""]',
    ]
    assert cluster_notes(upgraded, SHOP) == [("Readers", "Ask sales", ["v0", "v4"])]
    actions = upgraded.run(SHOP, Settings())[lexicon].actions.query("events > 0")
    assert dict(zip(actions["text"], actions["events"], strict=True)) == dict.fromkeys(
        ["Viewed “Team”", "Invited Ann / Invited Bo", "Searched", "Viewed /reset/[token]", "Joined"], 8
    )


def test_corrections_of_format_2_follow_their_pages(upgraded):
    store, [history] = upgraded.profiles, upgraded.profiles.histories()
    assert store.visits(history.id)["title"].tolist() == ["Inbox (3) - [email]", "Stars"]
    assert store.own(history.id) == [
        ("https://mail.example/u/[email]/", "Inbox (3) - [email]", "Top/Computers/Internet"),
        ("https://stars.example/", "Stars", "Top/Science"),
    ]
    assert store.own(SHOP) == [
        ("shop.example/reset/[token]", "", "Top/Computers"),
        ("shop.example/search", "", "Top/Reference"),
    ]
    assert (store.pruned(history.id), store.pruned(SHOP)) == (("Top/Sports",), ("Top/Games",))


def test_a_live_profile_of_format_2_opens_whole(upgraded):
    live, [me] = upgraded.live, upgraded.live.people.all()
    kept = live.export(me.id)
    assert [(visit["url"], visit["title"]) for visit in kept["visits"] + kept["queued"]] == [
        *[("https://a.example/u/[email]", "Chess openings")] * 2,
        ("https://b.example/search", ""),
        ("https://c.example/", "Telescope, galaxy and astronomy"),
        ("https://d.example/invite/[token]", "Hi [email]"),
    ]
    assert (live.visit(me.id, "2").category, live.edits.pruned(me.id)) == ("Top/Arts", ("Top/Shopping",))
    assert (len(upgraded.profiles.corrections()), len(live.edits.corrections(me.id))) == (4, 5)
    token = live.credentials.find((upgraded.folder.parent / "extension-token.txt").read_text())
    assert (token.kind, token.profile) == (Kind.EXTENSION, me.id)
    assert [(app.name, app.state, app.depth) for app in live.consent.apps(me.id)] == [("Reader", "approved", 2)]
    assert len(live.consent.reads(me.id)) == 1


def test_a_file_of_an_older_scrubber_is_read_again_unless_more_was_added(tmp_path):
    workspace = Workspace(unpacked(tmp_path, 2))
    shop = workspace.extend(SHOP, [tmp_path / "first.csv"], Choices())
    single = workspace.add([tmp_path / "plain.csv"], Choices())
    assert (shop.id, shop.scrubber, workspace.datasets.read(SHOP).events) == (SHOP, 1, 48)
    assert (single.id, single.scrubber, single.choices) == (SINGLE, scrubber.SCRUBBER_VERSION, (Choices(),))


def test_a_newer_scrubber_reaches_stored_data_without_a_migration(tmp_path, monkeypatch):
    (file := tmp_path / "a.csv").write_text("visitor,time,event\nv,2024-03-14,Called Rumpel\n")
    workspace = Workspace(tmp_path / "workspace")
    old = workspace.add([file], Choices())
    workspace.notes(old.id).edit_events(["custom:Called Rumpel"], name="Call")
    workspace.profiles.add_history("h", pd.DataFrame({"time": [0], "url": "https://a.test/", "title": "Rumpel"}))
    monkeypatch.setattr(scrubber, "TEXT_RULES", (*scrubber.TEXT_RULES, ("Rumpel", "[name]")))
    monkeypatch.setattr(patterns, "CLUES", "Rumpel")
    for module in (datasets, rescrub, upgrade):
        monkeypatch.setattr(module, "SCRUBBER_VERSION", scrubber.SCRUBBER_VERSION + 1)
    workspace = Workspace(workspace.folder)
    assert workspace.notes(old.id).event_edits() == ((("custom:Called [name]", "Call"),), ())
    assert workspace.datasets[old.id].version != old.version
    assert b"Rumpel" not in stored_texts(workspace)


def interrupted(tmp_path, number, steps):
    """Workspaces whose upgrade was stopped before the first of these steps, before the second, and so on."""
    for last in count():
        folder, allowed = unpacked(tmp_path / str(last), number), iter(range(last))

        def stopping(step, allowed=allowed):
            return lambda *arguments, **options: (next(allowed), step(*arguments, **options))[1]

        with pytest.MonkeyPatch.context() as patch:
            for owner, name in steps:
                patch.setattr(owner, name, stopping(getattr(owner, name)))
            try:
                Workspace(folder)
                break
            except StopIteration:
                pass
        yield folder
    assert last > 5


@pytest.mark.thorough
def test_an_upgrade_that_stops_at_any_step_is_taken_up_again(tmp_path, monkeypatch):
    monkeypatch.setattr(rescrub, "rescrub", lambda *_: None)  # which the next test interrupts
    monkeypatch.setattr(datasets, "SCRUBBER_VERSION", 1)
    expected = contents(Workspace(unpacked(tmp_path)).datasets.read(EXTENDED))
    with in_batches(24):
        for folder in interrupted(tmp_path, 1, [(Path, name) for name in ("rename", "replace", "unlink")]):
            reading = Workspace(folder).datasets.read(EXTENDED)
            assert (len(reading.batches), contents(reading)) == (2, expected)
            assert {file.stem for file in folder.glob("datasets/*/*/*.parquet")} == {"skipped", "skipped_rows"}


@pytest.mark.thorough
def test_scrubbing_that_stops_is_taken_up_again_and_moves_edits_once(tmp_path, upgraded):
    steps = [(datasets.Datasets, "sweep"), (rescrub, "scrub_corrections"), (rescrub, "rescrub_live")]
    for folder in interrupted(tmp_path, 2, steps):
        workspace = Workspace(folder)
        assert written(workspace) == written(upgraded)
        assert b"zqtyped" not in stored_texts(workspace)


def test_a_damaged_dataset_does_not_hold_up_the_others(tmp_path):
    folder = unpacked(tmp_path)
    (folder / "datasets" / PLAIN / PLAIN / "events.parquet").write_bytes(b"cut")
    datasets = Workspace(folder).datasets
    assert datasets.read(EXTENDED).events == 48
    with pytest.raises(InputError, match="missing or damaged"):
        datasets.read(PLAIN)
