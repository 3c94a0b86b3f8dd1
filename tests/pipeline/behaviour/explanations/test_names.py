import re

import numpy as np
import pandas as pd
import pytest

from clickscape.pipeline.behaviour.explanations.description import as_absences, describe
from clickscape.pipeline.behaviour.explanations.names import name_groups
from clickscape.pipeline.behaviour.explanations.patterns import find_patterns
from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import rows_of, worded

EACH = 20  # visitors in a group


def named(*groups, urls=True, gap=5):
    """The names of some groups, each of which is a path or a list of paths that its visitors take in turn."""
    paths = [path for group in groups for path in np.resize(group, EACH).tolist()]
    events = visits(*paths, gap=gap)
    if not urls:
        events["event"] = events.pop("url").str[1:]
    rows = np.arange(len(paths))
    return [name.text for name in name_groups(find_patterns(*worded(events), rows), rows, rows // EACH)]


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("start pricing", "Check prices"),
        ("start docs/install docs/usage", "Read the docs"),
        ("start suche", "Search"),
        ("start cart checkout", "Reach the checkout"),
        ("start taschen/leder taschen/stoff", "Browse Taschen"),
        ("start search-engine-tips", "Visit Search engine tips"),
        ("start 2015/tea 2015/jam", "Browse pages from 2015"),
        ("offers", "Glance at Offers and leave"),
        ("robots.txt", "Fetch robots.txt"),
    ],
)
def test_a_group_is_named_after_what_it_does(path, name):
    assert named(path, "start about")[0] == name


def test_a_name_holds_for_most_of_the_group():
    assert named(["start sale"] * 3 + ["start bags"] * 2, "start about")[0] == "Visit Sale or Bags"


def test_groups_that_differ_only_in_order_are_named_by_it():
    assert named("plans demo", "demo plans") == ["Go from Plans to Demo", "Go from Demo to Plans"]


def test_groups_that_go_anywhere_are_named_by_their_depth():
    pages = [f"page{letter}" for letter in "abcdefghijklmnopqrst"]
    wide = [" ".join(np.roll(pages, -start)[:12]) for start in range(EACH)]
    assert named(pages, wide) == ["Glance at one page and leave", "Browse widely"]


def test_a_name_tells_a_group_from_one_that_does_the_same_and_more():
    assert named("start cart", "start cart checkout", "start about")[0] == "Open the cart but never reach the checkout"


def test_without_urls_names_drop_what_all_events_share():
    groups = "app_open app_play_song", "app_open app_uploadFile", "app_open app__loginFailure"
    assert named(*groups, urls=False) == ["Play song", "Upload file", "Run into “login failure”"]


def test_groups_of_like_breadth_are_named_by_their_numbers():
    pages = [f"page{letter}" for letter in "abcdefghijklmnopqrst"]
    groups = ([" ".join(np.roll(pages, -start)[:size]) for start in range(EACH)] for size in (3, 4))
    assert named(*groups) == ["See 3 pages", "See 4 pages"]


def test_a_part_is_named_after_its_cluster_too():
    events = visits(*["start search"] * EACH, *["start search cart"] * EACH, *["start about"] * 2 * EACH, gap=5)
    rows = np.arange(2 * EACH)
    names = name_groups(find_patterns(*worded(events), np.arange(4 * EACH)), rows, rows // EACH)
    assert [name.text for name in names] == ["Search but never open the cart", "Search and open the cart"]


def test_items_are_named_by_their_series():
    def items(letter):
        return [f"{letter}{10 + number} {letter}{10 + (number + 1) % 10}" for number in range(10)]

    assert named(items("A"), items("B"), urls=False) == ["Browse A10 to A19", "Browse B10 to B19"]


@pytest.mark.parametrize("group", ["?page_id=101", "hr/a hr/b", "12345/67890", "a-very-long-title-" * 4 + "x start"])
def test_a_name_has_no_template_or_ellipsis(group):
    assert not re.search(r"[/?…→]|:id", named(group, "start about")[0])


def test_groups_with_nothing_to_tell_them_apart_still_get_distinct_names():
    assert len(set(named("a b", "a b", "a b"))) == 3
    assert len(set(named(*np.reshape(random_paths(100), (20, 5))))) == 20


def lines(*rows):
    return pd.DataFrame(rows, columns=["text", "here", "elsewhere"])


@pytest.mark.parametrize(
    ("rows", "exact", "sentence"),
    [
        ([("Viewed /a", 1, 0), ("Came back", 1, 0)], True, "All viewed /a and came back."),
        ([("Viewed /a", 1, 0)], False, "Nearly all viewed /a."),
        ([("Viewed /a", 0.91, 0), ("Came back", 0.91, 0)], True, "Nearly all viewed /a, and nearly all came back."),
        ([("Viewed /a", 0.57, 0), ("Clicked “Like”", 0, 0.9)], True, "Over half viewed /a; none clicked “Like”."),
        ([("Signup", 0.001, 0.9)], True, "Hardly any did “Signup”."),
    ],
)
def test_a_sentence_words_the_actual_shares(rows, exact, sentence):
    assert describe(lines(*rows), exact) == sentence


def test_an_absence_has_the_shares_of_those_who_never_did_it():
    found = as_absences(lines(("Clicked “Like”", 0, 0.75), ("Came back", 1, 0)))
    assert rows_of(found, "text", "here", "elsewhere") == [("Never clicked “Like”", 1, 0.25), ("Came back", 1, 0)]
