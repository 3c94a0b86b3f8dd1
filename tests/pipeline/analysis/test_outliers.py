import shutil

import numpy as np
import pandas as pd
import pytest

from clickscape.pipeline.analysis.visitors import SET_ASIDE
from tests.pipeline.ingest.reading import T0
from tests.pipeline.logs import random_paths, two_kinds, visits
from tests.pipeline.runs import analysis_of, opener, rows_of


def burst(visitor, kind, target):
    columns = {"visitor": visitor, "time": T0 + np.arange(40) * 0.3, "url": "/a", "eventType": kind}
    return pd.DataFrame(columns | {"selector" if kind == "click" else "value": target})


@pytest.fixture(scope="module")
def analysis():
    """Rows 0 to 2 rage, the first two on one button; row 3 is in an error loop."""
    odd = [
        burst("a", "click", "a.buy"),
        burst("b", "click", "a.buy"),
        burst("c", "click", "a.zoom"),
        burst("d", "error", "Oops"),
    ]
    ordinary = visits(*random_paths(400), gap=5).assign(eventType="url")
    return analysis_of(pd.concat([*odd, ordinary], ignore_index=True))


def test_the_odd_are_ranked_first(analysis):
    top = analysis.outliers.ranking().head(4)
    assert (sorted(top["visitor"]), top["rank"].tolist()) == (list("abcd"), [1, 2, 3, 4])


def test_more_like_this_puts_the_same_button_before_another_and_both_before_errors(analysis):
    assert analysis.outliers.ranking("a")["visitor"].head(3).tolist() == ["a", "b", "c"]


def test_more_like_this_starts_with_the_visitor_even_beside_a_twin(analysis):
    table = analysis.outliers.ranking("b")
    assert table["visitor"].head(2).tolist() == ["b", "a"]
    assert table["likeness"].between(0, 1).all()


def test_marks_and_exclusion_survive_recomputation(tmp_path):
    reopen = opener(tmp_path, two_kinds())
    notes = reopen().annotations
    notes.mark("verdict", ["v0003"], "suspicious")
    notes.mark("excluded", ["v0040"], "yes")
    shutil.rmtree(tmp_path / "workspace" / "cache")
    table = reopen(model="FB-1", k=2).outliers.ranking().loc[[3, 40]]
    assert rows_of(table, "verdict", "excluded", "cluster") == [("suspicious", False, 0), ("", True, SET_ASIDE)]
