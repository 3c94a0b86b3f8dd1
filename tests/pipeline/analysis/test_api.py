from html import unescape

import pandas as pd
import pytest

from clickscape.pipeline import InputError, analyze, evaluate, event_vectors
from tests.pipeline.logs import two_kinds, visits
from tests.pipeline.runs import opener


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


@pytest.mark.parametrize("function", [analyze, evaluate, event_vectors])
def test_an_unknown_keyword_is_refused_by_name(function):
    with pytest.raises(InputError, match=r"no option “min_event”\. Did you mean min_events"):
        function(two_kinds(), min_event=3)


def test_what_the_caller_ignores_adds_to_what_the_workspace_does(tmp_path):
    reopen = opener(tmp_path, events := two_kinds())
    reopen().annotations.edit_event("Viewed /a", ignored=True)
    found = analyze(tmp_path / "events.csv", workspace=tmp_path / "workspace", ignored=["Viewed /b"], projection="none")
    assert found.summary["events_filtered"] == events["url"].isin(["/a", "/b"]).sum()


@pytest.mark.parametrize("model", ["recommended", "binary"])
def test_a_notebook_gets_vectors_and_attributes_by_visitor(model):
    events = visits("a b", "a b", "x y", "z").assign(plan=["pro"] * 4 + ["free"] * 3)
    found = analyze(events, model=model, min_events=2, projection="none")
    vectors = found.vectors.to_numpy(float)
    assert found.vectors.index.tolist() == ["v0000", "v0001", "v0002"]
    assert (vectors @ vectors[0]).round(3)[:2].tolist() == [1, 1] and vectors[0] @ vectors[2] < 0.9
    assert found.attributes["plan"].to_dict() == {"v0000": "pro", "v0001": "pro", "v0002": "free", "v0003": "free"}


def test_a_notebook_gets_every_chart_as_a_figure(analysis):
    plot = analysis.plot
    assert [unescape(trace.name) for trace in plot.map().data] == analysis.clusters["cluster_name"].tolist()
    assert list(plot.elbow().data[0].y) == analysis.curves["sse"].tolist()
    assert sum(plot.lengths().data[0].y) == sum(plot.outlier_scores().data[0].y) == 51
    kinds = [each.data[0].type for each in (plot.silhouette(), plot.silhouettes(), plot.journeys(1), plot.events())]
    assert kinds == ["scatter", "scatter", "sankey", "scatter"]


def test_a_notebook_shows_a_summary_in_which_the_logs_words_stay_text():
    events = visits(*["<b>"] * 30, *["other"] * 20).rename(columns={"url": "event"})
    shown = analyze(events, k=2, projection="none")._repr_html_()
    assert "50 visitors, 50 events" in shown and "Did /&lt;b&gt; (100% here, 0% elsewhere)" in shown
