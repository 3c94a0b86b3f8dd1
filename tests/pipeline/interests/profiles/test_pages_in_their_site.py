"""Whole sites and histories, by the starter ontology. All examples are model-written."""

import numpy as np
import pandas as pd
import pytest

from clickscape.pipeline.interests.classifier.sites import batches_of_sites
from clickscape.pipeline.interests.ontology.store import Ontology
from clickscape.pipeline.interests.profiles.browsing import Correction, browsing_of_history
from clickscape.pipeline.interests.profiles.sensitive import judged
from clickscape.pipeline.interests.profiles.site import assessed, on_own_site, with_items
from clickscape.pipeline.progress import silent

WEAR = [f"{colour} {thing}" for colour in ("Red", "Blue", "Black", "Grey") for thing in ("Hoodie", "Jacket", "Socks")]
ARTICLES = {"Chess": "Games", "Tennis": "Sports", "Sourdough": "Home", "Volcano": "Science", "Sonnet": "Arts"}


@pytest.fixture(scope="module")
def ontology(tmp_path_factory):
    return Ontology(tmp_path_factory.mktemp("workspace") / "ontology")


def categories(ontology, host, titles, name, corrections=()):
    urls = [f"https://{host}/p/{number}" for number in range(len(titles))]
    visits = pd.DataFrame({"url": urls, "title": [f"{title} - {name}" for title in titles], "time": pd.NaT})
    return dict(zip(titles, browsing_of_history(visits, ontology, corrections, silent).pages["category"], strict=True))


def test_a_shops_name_does_not_decide_and_its_goods_stay_apart(ontology):
    found = categories(ontology, "acme.test", [*WEAR, "Mugs", "Backpacks", "Pencils"], "Acme Merchandise Store")
    assert {found[title].split("/")[2] for title in WEAR} == {"Clothing"}
    assert [found[title].split("/")[-1] for title in ("Mugs", "Backpacks", "Pencils")] == [
        "Drinkware",
        "Bags_and_Luggage",
        "Stationery",
    ]


def test_one_word_yields_to_the_neighbours_and_clear_words_do_not(ontology):
    clear = "Premier League goalkeeper saves a penalty"
    assert categories(ontology, "acme.test", ["Fossils"], "Acme")["Fossils"].startswith("Top/Science")
    found = categories(ontology, "acme.test", [*WEAR, "Fossils", clear], "Acme")
    assert [found[title].split("/")[1] for title in ("Fossils", clear)] == ["Shopping", "Sports"]


@pytest.mark.parametrize(("host", "name"), [("en.wikipedia.org", "Wikipedia"), ("lex.test", "The Free Encyclopedia")])
def test_articles_have_their_own_subjects_and_a_correction_moves_no_other(ontology, host, name):
    found = categories(ontology, host, list(ARTICLES), name)
    assert {title: category.split("/")[1] for title, category in found.items()} == ARTICLES
    taught = [Correction(f"https://{host}/p/0", f"Chess - {name}", "Top/Sports/Golf")]
    assert categories(ontology, host, list(ARTICLES), name, taught) == found | {"Chess": "Top/Sports/Golf"}


def test_a_logs_machinery_is_among_the_tools_and_bare_ids_have_no_category(ontology):
    paths = ["/", "/cart", "/dashboards/:id", "/?page_id=103", "/7731", "/soccer-league"]
    pages = pd.DataFrame({"url": [f"https://music.example{path}" for path in paths], "title": ""})
    assert assessed(pages, ontology.classifier(), None, silent)["likely"].tolist() == [
        *("Top/Tools/Front_Page", "Top/Tools/Cart_and_Checkout", "Top/Tools/App_Screens"),
        *("unclassified", "unclassified", "Top/Sports/Soccer"),
    ]


def test_a_page_stays_hidden_when_its_sensitive_category_is_only_a_guess():
    page = {
        "url": "https://a.example/",
        "title": "Zorblax",
        "category": "unclassified",
        "score": 0.3,
        "terms": "zorblax",
    }
    pages = pd.DataFrame([page] * 3).assign(guess=["Top/Health", "Top/Arts", "Top/Arts"])
    found = judged(pages.assign(nearest=["Top/Arts", "Top/Health", "Top/Arts"]))
    assert found["sensitive"].tolist() == [True, True, False]
    assert (set(found["terms"]), "guess" in found) == ({""}, False)


def test_a_page_goes_by_the_one_item_that_its_events_name():
    rows = [
        ("/a", "Product", ""),
        ("/a", "", "Wool hat"),
        ("/list", "All", ""),
        ("/list", "", "Mug"),
        ("/list", "", "Pen"),
    ]
    events = pd.DataFrame(
        [*rows, ("/b", "Red mug", "Red Mug"), ("/c", "Product", "SKU123")], columns=["url", "title", "item"]
    )
    titles = with_items(events, (events["title"] != "").to_numpy())
    assert titles.tolist() == ["Wool hat | Product", "All", "Red mug", "Product"]


def test_the_domain_above_a_sites_host_is_the_same_site():
    urls = [*(f"https://shop.acme.example/{n}" for n in range(30)), "www.acme.example/", "https://other.example/"]
    assert on_own_site(pd.Series(urls)).tail(2).tolist() == [True, False]


def test_a_batch_holds_whole_sites_unless_one_is_too_large():
    batches = batches_of_sites(np.array([0, 1, 0, 2, 2, 2, 2, 1]), size=2)
    assert [rows.tolist() for rows in batches] == [[0, 2], [1, 7], [3, 5], [4, 6]]
