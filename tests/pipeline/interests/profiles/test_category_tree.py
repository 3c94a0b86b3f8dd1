import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickscape.dashboard.figures.interests import SHAPES, tree_chart
from clickscape.pipeline.interests.profiles.browsing import VOTE_STEPS
from clickscape.pipeline.interests.profiles.picker import search_categories
from clickscape.pipeline.interests.profiles.tree import build_tree, within
from tests.pipeline.runs import rows_of

PATHS = st.lists(st.sampled_from(["A", "B", "A_B"]), min_size=1, max_size=4).map(
    lambda parts: "/".join(["Top", *parts])
)


def tree_of(weights, elsewhere=None):
    return build_tree(pd.Series(weights, dtype=float), pd.Series(elsewhere, dtype=float))


def test_weights_add_up_the_tree_and_a_weak_category_folds_into_its_parent():
    tree = tree_of({"Top/Science/Math": 600, "Top/Science/Physics": 4, "Top/Science": 395, "Top/Arts/Music": 1})
    assert rows_of(tree, "category", "weight", "own") == [
        ("Top", 1000, 0),
        ("Top/Science", 999, 399),
        ("Top/Science/Math", 600, 600),
        ("Top/Arts", 1, 1),
    ]


def test_lift_is_the_share_over_that_of_the_others():
    tree = tree_of({"Top/Arts": 6, "Top/Games": 3, "Top/News": 1}, {"Top/Arts/Music": 20, "Top/Games": 80})
    assert tree["lift"].tolist() == pytest.approx([1, 3, 0.375, np.inf])
    assert tree_of({"Top/Arts": 6})["lift"].isna().all()


@pytest.mark.parametrize("shape", SHAPES)
@given(votes=st.dictionaries(PATHS, st.integers(1, 10**9), min_size=1))
def test_a_chart_has_distinct_ids_and_no_parent_lighter_than_its_children(shape, votes):
    (trace,) = tree_chart(tree_of({path: vote / VOTE_STEPS for path, vote in votes.items()}), shape, "Top").data
    values = dict(zip(trace.ids, trace.values, strict=True))
    assert len(values) == len(trace.ids)
    assert values["Top"] == sum(votes.values()) / VOTE_STEPS
    for parent in set(trace.parents) - {""}:
        assert values[parent] >= sum(v for v, above in zip(trace.values, trace.parents, strict=True) if above == parent)


def test_a_name_is_escaped_in_a_chart():
    assert tree_chart(tree_of({"Top/<b>x": 1}), "sunburst", "Top").data[0].labels[1] == "&lt;b&gt;x"


def test_a_branch_does_not_hold_a_sibling_whose_name_starts_alike():
    assert within(pd.Series(["Top/Art", "Top/Art/X", "Top/Arts"]), ["Top/Art"]).tolist() == [True, True, False]


def test_a_search_takes_words_in_any_order_and_puts_short_paths_first():
    paths = pd.Index(["Top", "Top/Science/Earth_Sciences/Geology", "Top/Science/Earth_Sciences", "Top/Arts"])
    assert search_categories(paths, "earth › (SCIENCE", 5) == [paths[2], paths[1]]
    assert search_categories(paths, "", 1) == ["Top/Arts"]
