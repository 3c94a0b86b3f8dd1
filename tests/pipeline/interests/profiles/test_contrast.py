import pandas as pd
import pytest

from clickscape.pipeline.interests.profiles.contrast import Outline, standouts
from clickscape.pipeline.interests.profiles.tree import build_tree


def weights(text):
    """`A/B 3, C 1` gives Top/A/B a weight of 3 and Top/C one of 1."""
    return pd.Series({f"Top/{name}": float(weight) for name, weight in map(str.split, text.split(","))})


def favoured(here, there):
    here, there = weights(here), weights(there)
    return standouts(build_tree(here, there), here, there)["category"].str.removeprefix("Top/").tolist()


@pytest.mark.parametrize(
    ("site", "opening"),
    [
        ("Shop/Hats 50, Shop/Bags 40, Arts 10", "Top/Shop"),
        ("Shop/Hats 50, Shop/Bags 40, Tools/Cart 200", "Top/Shop"),
        ("Shop/Wear/Hats 50, Shop/Wear/Socks 40, Shop/Bags 5", "Top/Shop/Wear"),
        ("Shop 60, Shop/Wear/Hats 20, Shop/Wear/Socks 15, Shop/Bags 5", "Top/Shop"),
        ("Shop/Hats 40, Shop/Bags 30, Arts 30", "Top"),
        ("Sports/Golf 95, Arts 5", "Top"),
    ],
)
def test_a_site_opens_where_its_weight_first_divides(site, opening):
    assert Outline.of(weights(site)).opening == opening


def test_a_standout_goes_by_the_narrowest_category_that_carries_it():
    others = "Shop/Hats 50, Shop/Bags 50, Arts 100, News 800"
    assert favoured("Shop/Hats 50, Shop/Bags 6, Arts 25, News 19", others) == ["Shop/Hats", "Arts"]
    assert favoured("Shop/Hats 30, Shop/Bags 30, News 40", others) == ["Shop"]


def test_a_lift_on_a_few_visits_does_not_stand_out():
    assert favoured("Arts 6, News 14", "Arts 150, News 850") == []
    assert favoured("Arts 60, News 140", "Arts 150, News 850") == ["Arts"]
