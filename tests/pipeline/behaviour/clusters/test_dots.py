import numpy as np
import pytest

from clickscape.pipeline.behaviour.clusters.dots import dots, label_positions
from tests.pipeline.logs import shuffled
from tests.pipeline.runs import rows_of

SCATTERED = np.random.default_rng(0).normal(size=(5050, 2))
GROUPS = np.repeat([0, 1], [5000, 50])


def test_visitors_of_one_group_at_one_point_are_one_dot():
    table = dots(np.zeros((4, 2)), np.array([0, 0, 0, 1]), np.arange(4), np.array([2]), 100)
    assert rows_of(table, "member", "group", "alike") == [(2, 0, 3), (3, 1, 1)]


def test_a_sample_thins_large_groups_and_spares_small_ones():
    table = dots(SCATTERED, GROUPS, shuffled(5050), np.empty(0, int), most=505)
    assert table["group"].value_counts().to_dict() == {0: 500, 1: 50}


def test_a_sample_holds_those_to_keep():
    assert set(dots(SCATTERED, GROUPS, shuffled(5050), np.arange(700), most=505)["member"]) >= set(range(700))


def test_a_name_goes_to_the_crowd_and_not_to_the_mean():
    coordinates = np.array([[0, 0], [0.2, 0], [0.1, 0.3], [12, 12], [5, 5]])
    assert label_positions(coordinates, np.array([0, 0, 0, 0, 1])).to_numpy() == pytest.approx(
        np.array([[0.1, 0.1], [5, 5]])
    )
