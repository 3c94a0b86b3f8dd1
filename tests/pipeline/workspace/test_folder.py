import pandas as pd
import pytest

from clickscape.pipeline import InputError
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.workspace.folder import Workspace
from tests.pipeline.ingest.reading import rows, skipped
from tests.pipeline.logs import visits


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


def saved(events, path):
    events.to_csv(path, index=False)
    return [path]


@pytest.mark.parametrize("attributes", [{}, {"device": "mobile"}])
def test_a_dataset_is_read_back_as_it_was(workspace, tmp_path, attributes):
    events = pd.concat([visits("a b", "c", gap=3600), visits("d").assign(time="never")]).assign(**attributes)
    files = saved(events, tmp_path / "a.csv")
    identifier = workspace.add(files, Choices()).id
    kept, read = Workspace(workspace.folder).datasets.read(identifier), read_events(files)
    assert rows(kept) == rows(read)
    assert skipped(kept) == skipped(read) != []


def test_the_same_contents_are_one_dataset(workspace, tmp_path):
    for name, pages in (("a.csv", "a"), ("copy.csv", "a"), ("b.csv", "b")):
        workspace.add(saved(visits(pages), tmp_path / name), Choices())
    assert [dataset.name for dataset in workspace.datasets.all()] == ["a.csv", "b.csv"]


def test_other_columns_make_another_dataset(workspace, tmp_path):
    files = saved(visits("a").assign(account="x"), tmp_path / "a.csv")
    assert workspace.add(files, Choices()).id != workspace.add(files, Choices({"visitor": "account"})).id


@pytest.mark.parametrize("identifier", ["0123456789abcdef", "..", ""])
def test_an_unknown_dataset_is_refused(workspace, identifier):
    with pytest.raises(InputError, match="not in this workspace"):
        workspace.datasets[identifier]


def test_another_format_is_refused_and_left_alone(tmp_path):
    (tmp_path / "format").write_text("99")
    with pytest.raises(InputError, match="has format 99"):
        Workspace(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["format"]


def test_a_file_is_no_workspace(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot be used"):
        Workspace(tmp_path / "file")


def test_a_new_workspace_is_private(workspace):
    assert workspace.folder.stat().st_mode & 0o777 == 0o700


def test_the_environment_names_the_default(tmp_path, monkeypatch):
    monkeypatch.setenv("CLICKSCAPE_WORKSPACE", str(tmp_path))
    assert Workspace().folder == tmp_path
