import pandas as pd
import pytest

from tests.pipeline.runs import opener, rows_of, three_kinds

SMALLEST = [f"v{number:04}" for number in range(100, 125)]


@pytest.fixture
def reopen(tmp_path):
    """The smallest of three clusters has been written about."""
    reopen = opener(tmp_path, three_kinds())
    write(reopen(k=3), 2, " Night owls ", "Ask sales")
    return reopen


def write(analysis, cluster, name, note):
    analysis.annotations.name_cluster(cluster, name, note)


def named_clusters(analysis):
    return pd.DataFrame(
        [(group.name, group.note, group.found_name) for group in analysis.groups], None, ["name", "note", "found"]
    )


def called(analysis, name):
    return analysis.visitors.query("cluster_name == @name")["visitor"].tolist()


@pytest.mark.parametrize("settings", [{"k": 3}, {"k": 4}, {"k": 3, "model": "FB-1"}], ids=str)
def test_a_name_follows_its_visitors_after_a_restart(reopen, settings):
    assert called(reopen(**settings), "Night owls") == SMALLEST


def test_a_name_follows_its_visitors_to_another_cluster_number(reopen):
    analysis = reopen(k=3, without=[f"v{number:04}" for number in range(45)])
    assert rows_of(named_clusters(analysis), "name", "note")[1] == ("Night owls", "Ask sales")
    assert called(analysis, "Night owls") == SMALLEST


def test_a_name_does_not_pass_to_a_cluster_that_swallows_its_visitors(reopen):
    assert rows_of(named_clusters(reopen(k=1)), "name", "note") == [("All visitors", "")]


def test_an_empty_name_brings_back_the_found_one_and_keeps_the_note(reopen):
    write(reopen(k=3), 2, "", "Still ask")
    name, note, found = named_clusters(reopen(k=3)).loc[2]
    assert (name, note) == (found, "Still ask")


def test_renaming_a_loose_match_leaves_the_first_cluster_its_name(reopen):
    wider = reopen(k=2)
    write(reopen(k=3), 1, "Early birds", "")
    merged = named_clusters(wider).query("name == 'Early birds'").index.item()
    write(wider, merged, "All birds", "")
    assert named_clusters(wider)["name"][merged] == "All birds"
    assert named_clusters(reopen(k=3))["name"][1] == "Early birds"


def test_names_and_notes_reach_the_exports(reopen, tmp_path):
    reopen(k=3).write(tmp_path)
    visitors, clusters = (pd.read_csv(tmp_path / name) for name in ("visitors.csv", "clusters.csv"))
    assert visitors.query("cluster_name == 'Night owls'")["visitor"].tolist() == SMALLEST
    assert rows_of(clusters, "cluster_name", "visitors", "note")[2] == ("Night owls", 25, "Ask sales")
