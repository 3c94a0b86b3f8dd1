"""Distances are CIEDE2000, in which about 2 is just noticeable."""

from itertools import combinations

import pytest
from coloraide import Color

from clickscape.dashboard.figures.theme import MUTED, PALETTE, shape_of

VISIONS = ("normal", "protan", "deutan", "tritan")


def least_distance(pairs, vision):
    def seen(shade):
        return Color(shade) if vision == "normal" else Color(shade).filter(vision).clip("srgb")

    return min(seen(one).delta_e(seen(other), method="2000") for one, other in pairs)


@pytest.mark.parametrize("vision", VISIONS)
def test_clusters_differ_in_colour(vision):
    ten, twenty = (18, 13) if vision == "normal" else (10, 6.5)
    assert len(PALETTE) == 20
    assert least_distance(combinations(PALETTE[:10], 2), vision) > ten
    assert least_distance(combinations([*PALETTE, MUTED], 2), vision) > twenty


@pytest.mark.parametrize("vision", VISIONS)
def test_close_colours_differ_in_shape(vision):
    same_shape = [(one, other) for one, other in combinations(PALETTE, 2) if shape_of(one) == shape_of(other)]
    assert least_distance(same_shape, vision) > 11


def test_every_colour_shows_on_a_light_panel_and_on_a_dark_one():
    assert min(Color(shade).contrast("#fff") for shade in PALETTE) > 1.6
    assert min(Color(shade).contrast("#1b1e26") for shade in PALETTE) > 2.5
