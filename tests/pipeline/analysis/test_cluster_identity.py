import pandas as pd
import pytest

from clickscape.pipeline.errors import InputError
from tests.pipeline.logs import visits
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


def test_editing_a_name_at_a_nearby_k_edits_the_one_name(reopen):
    write(reopen(k=3), 0, "Early birds", "")
    key = reopen(k=3).group(0).key
    write(reopen(k=4), key, "Larks", None)
    assert [reopen(k=k).group(key).name for k in (3, 4)] == ["Larks", "Larks"]
    assert reopen(k=3).unplaced_names == reopen(k=4).unplaced_names == []


def test_a_field_that_is_not_given_stays(reopen):
    write(reopen(k=3), 2, "Owls", None)
    assert (reopen(k=3).group(2).name, reopen(k=3).group(2).note) == ("Owls", "Ask sales")


def test_keys_and_colours_last_through_other_ks_and_are_distinct_in_each(reopen):
    first = {group.key: (group.colour, set(group.ids)) for group in reopen(k=3).groups}
    for k in (5, 4, 2, 3):
        groups = reopen(k=k).groups
        assert len({group.key for group in groups}) == len({group.colour for group in groups}) == k
        kept = [group for group in groups if group.key in first]
        assert len(kept) == min(k, 3)
        for group in kept:
            colour, ids = first[group.key]
            assert group.colour == colour
            assert len(ids.intersection(group.ids)) > group.size / 2


def test_a_name_that_fits_no_cluster_is_listed_and_its_link_says_where_they_went(reopen):
    merged = reopen(k=1)
    [unplaced] = merged.unplaced_names
    assert (unplaced.name, unplaced.note, unplaced.heir.size, unplaced.share) == ("Night owls", "Ask sales", 125, 1)
    assert merged.group(unplaced.key).remark.startswith("“Night owls” is no cluster of its own")
    change = merged.annotations.move_name(unplaced.key, unplaced.heir.key)
    assert (merged.group(0).name, merged.unplaced_names) == ("Night owls", [])
    merged.annotations.undo(change.id)
    assert called(reopen(k=3), "Night owls") == SMALLEST


def test_a_name_is_listed_when_none_of_its_visitors_is_left(reopen):
    analysis = reopen(k=2, without=SMALLEST)
    [unplaced] = analysis.unplaced_names
    assert unplaced.heir is None
    with pytest.raises(InputError, match="“Night owls” has no visitor"):
        analysis.group(unplaced.key)


def test_a_selection_is_its_visitors_under_any_model(reopen):
    analysis = reopen(k=3)
    outline = "lasso:0,-9,9,-9,9,9,0,9"
    ids, key = analysis.group(outline).ids, analysis.lasting_key(outline)
    assert analysis.map.outline(key.removeprefix("lasso:")).shape == (4, 2)
    other = reopen(model="FB-1", without=ids[:2])
    assert other.group(key).ids == ids[2:]
    assert other.group(key).remark == "These settings leave out 2 other selected visitors."
    assert other.map.outline(key.removeprefix("lasso:")) is None


def test_a_part_is_its_visitors_when_its_cluster_is_split_another_way(reopen):
    part = reopen(k=1).group(0).parts()[1]
    key = reopen(k=1).lasting_key(part.key)
    assert (reopen(k=1).group(key).name, reopen(k=1).group(key).remark) == (part.name, "")
    later = reopen(k=3).group(key)
    assert (later.ids, later.name) == (part.ids, "An earlier part of a cluster")


def test_naming_a_piece_leaves_the_whole_its_key_and_colour(tmp_path):
    reopen = opener(tmp_path, visits(*["a b"] * 8, *["c d"] * 7, *["e f"] * 5, gap=5))
    whole = reopen(k=1).group(0)
    write(reopen(k=3), 0, "Larks", None)
    again = reopen(k=1).group(0)
    assert (again.key, again.colour, reopen(k=3).group(0).name) == (whole.key, whole.colour, "Larks")


def test_a_redacted_group_does_not_go_by_an_events_key(reopen):
    key = reopen().inventory.event_keys(["Viewed /a"])[0]
    assert reopen().redacted().group(f"did:{key}").key == "did:Viewed /a"


def test_a_label_is_a_group(reopen):
    reopen().annotations.mark("label", SMALLEST[:3], "bot")
    assert reopen().visitors_of("label:bot")["visitor"].tolist() == SMALLEST[:3]


def test_names_and_notes_reach_the_exports(reopen, tmp_path):
    reopen(k=3).write(tmp_path)
    visitors, clusters = (pd.read_csv(tmp_path / name) for name in ("visitors.csv", "clusters.csv"))
    assert visitors.query("cluster_name == 'Night owls'")["visitor"].tolist() == SMALLEST
    assert rows_of(clusters, "cluster_name", "visitors", "note")[2] == ("Night owls", 25, "Ask sales")
