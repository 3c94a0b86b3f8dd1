"""Every text that must not outlive a delete contains "zqxjk"."""

import threading

import pandas as pd
import pytest

from clickscape.pipeline import InputError
from clickscape.pipeline.behaviour.embeddings.model_file import read_model
from clickscape.pipeline.behaviour.inputs import saved_model
from clickscape.pipeline.engine.cache import Cache
from clickscape.pipeline.engine.stage import stage
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.interests.profiles.browsing import Correction
from clickscape.pipeline.interests.profiles.stages import chosen_histories
from clickscape.pipeline.interests.profiles.store import ProfileStore
from clickscape.pipeline.progress import silent
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace import datasets
from clickscape.pipeline.workspace.datasets import Datasets
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.notes import Notes
from clickscape.pipeline.workspace.worker import Analyse
from tests.pipeline.analysis.test_saved_models import FORMAT_1

STEPS = [
    (Datasets, "sweep"),
    (Notes, "erase"),
    (ProfileStore, "delete_edits"),
    (Cache, "clear"),
    (Cache, "purge"),
    (Datasets, "end_delete"),
]


@pytest.fixture
def log(tmp_path):
    (file := tmp_path / "zqxjk.csv").write_text(
        "visitor,time,url\nzqxjkann,2024-03-14,/zqxjk\nzqxjkann,2024-03-15,/zqxjk\n"
    )
    return file


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def kept(workspace, log):
    kept = workspace.add([log], Choices()).id
    workspace.notes(kept).mark("label", ["zqxjkann"], "zqxjkbot")
    workspace.profiles.correct(kept, Correction("/zqxjk", "zqxjk", "Top/Arts"))
    workspace.profiles.prune(kept, "Top/zqxjk")
    workspace.cache.fetch("zqxjk result", lambda: "zqxjk", store=True)
    (workspace.folder / "cache" / "of-a-killed-worker.val").write_text("zqxjk")
    return kept


@pytest.fixture
def history(workspace):
    return workspace.profiles.add_history("h", pd.DataFrame({"time": [0], "url": "https://a.test/", "title": "zqxjk"}))


def traces(workspace):
    return [file for file in workspace.folder.rglob("*") if file.is_file() and b"zqxjk" in file.read_bytes()]


def killed(step, act):
    def stop(*_):
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(*step, stop)
        with pytest.raises(KeyboardInterrupt):
            act()


def test_what_would_be_deleted_is_counted(workspace, kept):
    counts = {kind: count for kind, count in workspace.holdings(kept).items() if count}
    assert counts == {"event": 2, "visitor": 1, "label": 1, "correction": 1, "pruned topic": 1}


@pytest.mark.parametrize("step", STEPS, ids=[name for _, name in STEPS])
def test_a_killed_delete_is_finished_at_the_next_start(workspace, kept, step):
    killed(step, lambda: workspace.delete(kept))
    restarted = Workspace(workspace.folder)
    assert traces(restarted) == []
    assert [file.name for file in (workspace.folder / "datasets").iterdir() if file.name != "lock"] == []


def test_nothing_of_a_half_deleted_dataset_returns_with_its_file(workspace, kept, log):
    killed((Notes, "erase"), lambda: workspace.delete(kept))
    assert workspace.add([log], Choices()).id == kept
    assert [kind for kind, count in workspace.holdings(kept).items() if count] == ["event", "visitor"]
    workspace.notes(kept).mark("label", ["zqxjkann"], "new")
    assert Workspace(workspace.folder).holdings(kept)["label"] == 1


def test_a_start_removes_a_killed_imports_draft(workspace):
    (draft := workspace.folder / "datasets" / "draft-1").mkdir()
    Workspace(workspace.folder)
    assert not draft.exists()


def test_a_start_spares_a_draft_that_is_being_written(workspace, log, monkeypatch):
    def write_and_start_another(log, folder, write=datasets._write):
        write(log, folder)
        other = threading.Thread(target=Workspace, args=(workspace.folder,))
        other.start()
        other.join()

    monkeypatch.setattr(datasets, "_write", write_and_start_another)
    assert workspace.datasets.read(workspace.add([log], Choices()).id).events == 2


@stage(step="Working while the dataset is deleted")
def outlives_dataset(run):
    elsewhere = Workspace(run.inputs["folder"])
    elsewhere.delete(run.inputs["dataset"])
    return "zqxjk"


@stage(step="Working while the model is deleted")
def outlives_model(run):
    Workspace(run.inputs["folder"]).delete_model(run[saved_model].id)
    return "zqxjk"


@stage(step="Working while the history is deleted")
def outlives_history(run):
    [kept] = run[chosen_histories]
    kept.store.delete_history(kept.id, run.cache)
    return "zqxjk"


def test_a_running_job_stores_nothing_once_its_dataset_is_deleted(workspace, kept):
    run = workspace.run(kept, Settings())
    Analyse(kept, Settings(), {"folder": workspace.folder, "dataset": kept}, (outlives_dataset,))(workspace, silent)
    assert run.missing([outlives_dataset])


def test_a_running_job_stores_nothing_once_its_model_is_deleted(workspace, kept):
    workspace.keep_model(model := read_model(FORMAT_1))
    with pytest.raises(InputError, match="model that is not in this workspace"):
        Analyse(kept, Settings(), {saved_model.name: model, "folder": workspace.folder}, (outlives_model,))(
            workspace, silent
        )
    assert workspace.run(kept, Settings()).missing([outlives_model])


def test_a_run_stores_nothing_once_its_events_are_replaced(workspace, kept, log):
    run = workspace.run(kept, Settings())
    workspace.read_again(kept, [log], Choices())
    with pytest.raises(InputError, match="have been replaced"):
        run.cache.fetch("after", lambda: "zqxjk", store=True)


def test_a_running_job_stores_nothing_once_its_history_is_deleted(workspace, kept, history):
    with pytest.raises(InputError, match="history that is not in this workspace"):
        Analyse(kept, Settings(), {chosen_histories.name: (history,)}, (outlives_history,))(workspace, silent)
    assert workspace.run(kept, Settings()).missing([outlives_history])


@pytest.mark.parametrize("step", ["forget", "purge"])
def test_a_killed_delete_of_a_history_is_finished_at_the_next_start(workspace, history, step):
    workspace.profiles.note_cached(history.id, "zqxjk result")
    workspace.cache.fetch("zqxjk result", lambda: "zqxjk", store=True)
    killed((Cache, step), lambda: workspace.profiles.delete_history(history.id, workspace.cache))
    assert traces(Workspace(workspace.folder)) == []


def test_a_dataset_with_damaged_events_still_counts_what_was_written(workspace, kept):
    next(workspace.folder.glob("datasets/*/*/batches/count")).unlink()
    holdings = Workspace(workspace.folder).holdings(kept)
    assert (holdings["label"], "event" in holdings) == (1, False)
