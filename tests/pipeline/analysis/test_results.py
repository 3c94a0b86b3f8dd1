import csv

import pytest

from clickscape.pipeline.errors import InputError
from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import analysis_of, opener, rows_of


@pytest.fixture(scope="module")
def analysis():
    """The first visitor is too brief, and the second is excluded."""
    events = visits("a", *["a a a"] * 31, *["x x"] * 20, gap=5)
    return analysis_of(events, min_events=2, without=["v0001"], k=2)


def test_visitors_set_aside_have_a_row_but_no_place(analysis):
    table = analysis.visitors
    assert table["cluster"].tolist() == [-1] * 2 + [0] * 30 + [1] * 20
    assert table.loc[table["x"].isna(), "cluster_name"].tolist() == ["Set aside"] * 2


def test_a_cluster_has_its_size_habits_and_patterns(analysis):
    assert rows_of(analysis.clusters, "visitors", "share", "median_events", "median_seconds", "patterns") == [
        (30, 0.6, 3, 10, "Viewed /a (100% here, 0% elsewhere)"),
        (20, 0.4, 2, 5, "Viewed /x (100% here, 0% elsewhere)"),
    ]


def test_remarks_tell_the_brief_from_the_excluded(analysis):
    assert analysis.remarks[:2] == [
        "Set aside 1 visitor with fewer than 2 events.",
        "Excluded 1 visitor from clustering, as asked.",
    ]


def test_one_crowd_is_said_to_have_no_clear_groups():
    remarks = analysis_of(visits(*random_paths(200), gap=5)).remarks
    assert [remark.partition(":")[0] for remark in remarks] == ["No clear groups"]


def test_formulas_stay_text_in_exports(tmp_path):
    events = visits(*["=1+1"] * 30, *["other"] * 20).replace("v0000", "=2+2")
    events["event"] = events.pop("url").str[1:]
    analysis = opener(tmp_path, events)(k=2)
    analysis.annotations.name_cluster(1, "@name", "=3+3")
    analysis.write(tmp_path)
    texts = [(tmp_path / name).read_text(encoding="utf-8") for name in ("visitors.csv", "clusters.csv")]
    cells = {cell for text in texts for row in csv.reader(text.splitlines()) for cell in row}
    assert cells >= {"Do “=1+1”", "'=2+2", "'=3+3", "'@name"}
    assert not any(cell.startswith(("=", "@")) for cell in cells)


def test_a_folder_that_cannot_be_written_is_explained(analysis, tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(InputError, match="cannot be written"):
        analysis.write(tmp_path / "taken")
