import pandas as pd
import pytest

from clickscape.pipeline import InputError, analyze
from tests.pipeline.logs import two_kinds, visits


@pytest.fixture(scope="module")
def analysis():
    return analyze(pd.concat([two_kinds(), visits("a b").assign(visitor="z")]), k=2)


def test_every_visitor_has_a_row_and_a_brief_one_is_set_aside(analysis):
    assert analysis.visitors["cluster"].tolist() == [0] * 30 + [1] * 20 + [-1]
    assert analysis.visitors["x"].isna().tolist() == [False] * 50 + [True]


def test_events_are_counted_as_they_were_read(analysis):
    assert analysis.visitors["events"].tolist() == [*two_kinds().groupby("visitor").size(), 2]


def test_clusters_have_their_sizes(analysis):
    assert analysis.clusters[["cluster", "visitors"]].to_numpy().tolist() == [[0, 30], [1, 20]]


def test_curves_run_from_2_to_20(analysis):
    assert analysis.curves["k"].tolist() == list(range(2, 21))


def test_a_frame_a_file_and_a_workspace_agree(tmp_path):
    two_kinds().to_csv(file := tmp_path / "events.csv", index=False)
    expected = analyze(two_kinds(), projection="pca").visitors
    for workspace in (None, tmp_path / "workspace", tmp_path / "workspace"):
        pd.testing.assert_frame_equal(analyze(str(file), workspace=workspace, projection="pca").visitors, expected)


def test_nothing_is_written_without_a_workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("CLICKSCAPE_WORKSPACE", str(tmp_path))
    analyze(two_kinds(), projection="none")
    assert not list(tmp_path.iterdir())


def test_too_large_a_k_names_the_limit():
    with pytest.raises(InputError, match="2 at most"):
        analyze(visits("a", "a", "b"), k=3)


def test_picked_attributes_replace_the_guess():
    with pytest.raises(InputError, match="plan"):
        analyze(two_kinds(), attributes=["plan"])
