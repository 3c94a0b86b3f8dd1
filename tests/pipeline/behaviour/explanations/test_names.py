import numpy as np

from clickscape.pipeline.behaviour.explanations.stages import names_of, patterns
from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import run_of


def named(events, groups):
    """The names of equal groups of consecutive visitors."""
    count = events["visitor"].nunique()
    run = run_of(events)
    return names_of(run, run[patterns], np.arange(count), np.arange(count) * groups // count)


def test_groups_are_named_after_where_they_go():
    events = visits(*["start pricing"] * 20, *["start docs/install docs/usage"] * 20, gap=5)
    assert named(events, 2) == ["Pricing comparers", "Docs readers"]


def test_groups_that_see_one_page_are_bouncers():
    assert named(visits(*["pricing"] * 20, *["start blog"] * 20, gap=5), 2)[0] == "Pricing bouncers"


def test_groups_that_differ_only_in_order_are_named_by_it():
    events = visits(*["plans demo"] * 20, *["demo plans"] * 20, gap=5)
    assert named(events, 2) == ["Plans → Demo", "Demo → Plans"]


def test_without_urls_groups_are_named_after_their_events():
    events = visits(*["open play_song"] * 20, *["open upload_file"] * 20, gap=5)
    events["event"] = events.pop("url").str[1:]
    assert named(events, 2) == ["Play song", "Upload file"]


def test_groups_with_nothing_to_tell_them_apart_still_get_distinct_names():
    assert named(visits(*["a b"] * 30, gap=5), 3) == ["Mixed visits", "Mixed visits (2)", "Mixed visits (3)"]


def test_twenty_slices_of_one_crowd_get_twenty_names():
    assert len(set(named(visits(*random_paths(100), gap=5), 20))) == 20
