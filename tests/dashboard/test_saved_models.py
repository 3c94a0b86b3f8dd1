"""A saved model in the dashboard, from saving or uploading it to deleting it."""

import json
from contextlib import closing

import pytest

from clickscape.dashboard.view import Services
from clickscape.pipeline.analysis import Choices
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.pipeline.workspace.jobs import Jobs
from tests.dashboard.callbacks import Tab
from tests.pipeline.analysis.test_saved_models import FORMAT_1, newcomers
from tests.pipeline.logs import random_paths

TOKEN = "a" * 36


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    """It is open on a log that has only the second of the stored model's three kinds."""
    folder = tmp_path_factory.mktemp("saved")
    newcomers(*random_paths(12, "mnopqr")).to_csv(folder / "later.csv", index=False)
    workspace = Workspace(folder / "workspace")
    with closing(Jobs(workspace.folder)) as jobs:
        yield Tab(Services(workspace, jobs, workspace.add([folder / "later.csv"], Choices())))


def trigger(tab, control, value, *states):
    """Calls the callback that a control sets off, which has no output."""
    name = control if isinstance(control, str) else next(iter(control))
    callback = next(each for each in tab.callbacks if name in each["inputs"][0]["id"])
    inputs = [callback["inputs"][0] | {"id": control, "value": value}]
    state = [each | {"value": given} for each, given in zip(callback["state"], states, strict=True)]
    changed = f"{control if control == name else json.dumps(control, separators=',:')}.{inputs[0]['property']}"
    body = {"output": callback["output"], "outputs": [], "inputs": inputs, "state": state, "changedPropIds": [changed]}
    return tab.client.post("/_dash-update-component", json=body).text


def upload(tab, content):
    tab.client.put(f"/uploads/{TOKEN}/0?name=sent.model", data=content)
    return trigger(tab, "uploaded-model", TOKEN)


def files_with(tab, text):
    files = (file for file in tab.services.workspace.folder.rglob("*") if file.is_file())
    return [file.name for file in files if text.encode() in file.read_bytes()]


def test_a_foreign_upload_is_refused_and_not_kept(tab):
    assert "sent.model is not a Clickscape model" in upload(tab, b"visitor,url\n")
    assert (tab.services.workspace.models.all(), tab.services.uploads.files(TOKEN)) == ([], [])


def test_an_uploaded_model_is_applied_and_then_deleted_with_all_that_was_written_under_it(tab):
    upload(tab, FORMAT_1.read_bytes())
    (kept,) = tab.services.workspace.models.all()
    search = f"?projection=pca&saved={kept.id}"
    assert tab.client.get(f"/download/{kept.id}.model").text == FORMAT_1.read_text()
    assert "2 clusters of the model have no visitor here" in "".join(tab.open(f"/{search}")[1])
    line = next(each for each in tab.callbacks if each["output"] == "model-line.children")
    assert "Stop using it" in tab.call(line, {"url": {"search": search}})

    tab.services.view(search).analysis.annotations.name_cluster(2, "Night owls")
    groups = tab.services.view(search).analysis.groups
    assert [(each.name, each.colour, each.size) for each in groups[1:]] == [("Regulars", 1, 12), ("Night owls", 2, 0)]
    tab.finish("/", f"{search}&present=on")
    presented = tab.services.view(f"{search}&present=on").analysis.groups
    assert [each.name for each in presented] == ["Cluster 1", "Regulars", "Night owls"]  # nobody here saw page E

    trigger(tab, {"delete-model": kept.id}, 1, search)
    assert files_with(tab, "Regulars") + files_with(tab, "Night owls") == []
    assert "None yet" in "".join(tab.open("/models")[1])  # though all results went with it
    assert "not in this workspace" in tab.call(line, {"url": {"search": search}})


def test_a_model_that_was_saved_from_a_dataset_outlasts_it(tab):
    workspace, dataset = tab.services.workspace, tab.services.opening.id
    tab.finish("/", "?projection=pca")
    trigger(tab, "save-model", 1, "Spring", "?projection=pca")
    assert "Spring" in "".join(tab.open("/models?projection=pca")[1])
    workspace.delete(dataset)
    assert [kept.model.name for kept in workspace.models.all()] == ["Spring"]
