"""The default gives a few stable kinds, and nothing recommends specks."""

import numpy as np
import pytest

from clickscape.pipeline.analysis import open_log
from clickscape.pipeline.behaviour.clusters.agglomerative import agglomerative
from clickscape.pipeline.behaviour.clusters.choosing_k import are_balanced, broad_k, recommended_k, stable_k
from clickscape.pipeline.behaviour.clusters.stability import resampled_overlaps
from clickscape.pipeline.behaviour.clusters.sweep import cluster_for_every_k
from clickscape.pipeline.behaviour.embeddings.styles import Styles
from clickscape.pipeline.progress import silent
from clickscape.pipeline.settings import Settings
from tests.pipeline.logs import blobs, sequences_of, shuffled, visits


def test_visitors_who_keep_to_no_place_are_sorted_by_how_they_use_the_site():
    random = np.random.default_rng(0)
    pages = [first + second for first in "bdfgh" for second in "aeiou"]
    styles = [(1, ""), (3, ""), (6, ""), (3, " search"), (3, " checkout")]
    paths = [" ".join(random.choice(pages, count, replace=False)) + last for count, last in styles * 60]
    found = open_log(visits(*paths, gap=5), projection="none", min_events=1).visitors.sort_values("visitor")["cluster"]
    assert found.nunique() == 5
    assert found.tolist() == found.tolist()[:5] * 60


@pytest.mark.parametrize(
    ("page", "trait"),
    [
        ("myBasket.html", "fills a cart"),
        ("de/warenkorb", "fills a cart"),
        ("sign-in", "uses an account"),
        ("cartoons", None),
        ("research", None),
        ("how-to-search-a-sorted-list", None),
    ],
)
def test_what_a_page_is_for_is_read_from_its_name(page, trait):
    assert Styles.fit(sequences_of(visits(page, "a", "a", "a"))).traits == ((trait,) if trait else ())


def test_what_most_visitors_do_is_no_style():
    assert Styles.fit(sequences_of(visits("login", "login", "login", "a"))).traits == ()


@pytest.mark.parametrize(("commonest", "traits"), [("a", ("2 pages",)), ("a b", ("3 pages", "2 pages"))])
def test_breadth_is_cut_finer_only_to_split_a_giant(commonest, traits):
    assert Styles.fit(sequences_of(visits("a", "a b", "a b c", *[commonest] * 3))).traits == traits


def even_sizes():
    return np.tril(np.ones((12, 12))) * (27_720 / np.arange(1, 13))[:, None]


@pytest.mark.parametrize(("stable_up_to", "expected"), [(12, 8), (6, 6), (3, 8)])
def test_unstable_clusters_are_merged_but_not_into_giants(stable_up_to, expected):
    overlaps = np.where(np.arange(12)[:, None] < stable_up_to, 0.9, 0.5)
    assert stable_k(8, even_sizes(), overlaps) == expected


@pytest.mark.parametrize(("stable_up_to", "expected"), [(12, 10), (6, 6)])
def test_a_continuum_gets_a_few_stable_kinds(stable_up_to, expected):
    overlaps = np.where(np.arange(12)[:, None] < stable_up_to, 0.9, 0.5)
    assert broad_k(np.linspace(0, 0.5, 12), even_sizes(), overlaps) == expected


def test_specks_are_not_recommended():
    sizes = np.array([[4367, 0, 0], [4362, 5, 0], [4361, 5, 1]])
    assert recommended_k(np.array([0, 0.4, 0.5]), None, 4367, are_balanced(sizes)) == 1


def test_specks_are_not_called_stable():
    vectors, order = blobs(400, 300, 3, spread=0)[0], shuffled(703)
    sweep = cluster_for_every_k(vectors, order, Settings())
    np.testing.assert_equal(resampled_overlaps(vectors, sweep, order, Settings(), silent)[2], [1, 1, np.nan])


def test_outliers_do_not_use_up_the_agglomerative_clusters():
    vectors, groups = blobs(300, 200, 1, 1)
    vectors[:500, 15] = 1  # the two groups are nearer to each other than to either outlier
    found = agglomerative(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), shuffled(502), 2)[1]
    assert len(set(zip(found[:500], groups[:500], strict=True))) == len(set(found[:500])) == 2
