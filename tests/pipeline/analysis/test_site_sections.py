import numpy as np
import pandas as pd

from clickscape.pipeline.analysis.site_sections import section_paths
from clickscape.pipeline.behaviour.lexicon.places import place_table
from clickscape.pipeline.interests.profiles.tree import MOST_TOPS, build_tree, trail_of


def trails(pages):
    """`pages` has the title and the views of each template."""
    titles, views = pd.Series([title for title, _ in pages.values()]), np.array([views for _, views in pages.values()])
    places, site = place_table(pd.Index(pages), np.arange(len(pages)), titles, views, 0.95, True)
    paths = section_paths(places, np.pad(views, (0, len(places) - len(pages))), site.wrappers)
    return paths.map(trail_of).tolist()


def test_sections_are_folders_and_pages_without_what_wraps_the_whole_site():
    pages = {
        "www.x.com/": ("Welcome", 9),
        "www.x.com/shop/wear": ("All wear", 9),
        "www.x.com/shop/wear/men": ("Men / Unisex_%41", 9),
        "www.x.com/shop/bags/day-packs": ("", 9),
        "www.x.com/shop/bags/totes": ("Totes", 9),
        "help.x.com/faq": ("FAQ", 1),
        "pay.com/card": ("Card", 1),
    }
    expected = ["Home", "Wear", "Wear › Men / Unisex_%41", "Bags › Day packs", "Bags › Totes", "FAQ", "pay.com › Card"]
    assert trails(pages) == expected


def test_in_a_log_of_many_sites_each_host_is_a_section():
    pages = {"a.com/news": ("News", 4), "b.com/news": ("Latest", 3), "c.com/": ("", 3)}
    assert trails(pages) == ["a.com › News", "b.com › Latest", "c.com"]


def test_a_flat_site_keeps_only_its_busiest_pages_at_the_top():
    tree = build_tree(pd.Series(1.0, [f"Top/{number}" for number in range(500)]), pd.Series(dtype=float))
    assert (len(tree), tree["own"][0]) == (1 + MOST_TOPS, 500 - MOST_TOPS)
