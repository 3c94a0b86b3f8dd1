import math

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.classifier.classify import UNCLASSIFIED, Classifier
from clickscape.pipeline.interests.classifier.index import build_index
from clickscape.pipeline.settings import CLASSIFIERS

MATH, SKY, SOCCER, COOKING = "Top/Science/Math", "Top/Science/Astronomy", "Top/Sports/Soccer", "Top/Home/Cooking"


def built(folder, rows, method="recommended"):
    build_index([pd.DataFrame(rows, columns=["description", "category"]).assign(url="", title="")], folder)
    return Classifier(folder, method)


def test_the_index_holds_no_pickle_and_names_every_ancestor(folder):
    assert {path.suffix for path in folder.iterdir()} == {".npy", ".parquet", ".json"}
    assert {"Top", "Top/Science", MATH} <= set(Classifier(folder).categories)


def test_an_ontology_without_entries_is_refused(tmp_path):
    with pytest.raises(InputError, match="no entries"):
        build_index([], tmp_path)


def test_an_ontology_of_addresses_alone_classifies(tmp_path):
    build_index([pd.DataFrame([{"url": "a.test", "title": "", "description": "", "category": MATH}])], tmp_path)
    pages = pd.DataFrame({"url": ["http://a.test/b", "http://b.test/math", "http://b.test/"]})
    assert Classifier(tmp_path).classify(pages)["category"].tolist() == [MATH, MATH, UNCLASSIFIED]


def test_knn_sums_its_neighbours_cosines(tmp_path):
    rows = [("apple", "Top/A"), ("apple pear", "Top/B"), ("apple plum", "Top/B"), ("fig", "Top/C")]
    found = built(tmp_path, rows, "knn").classify(pd.DataFrame({"text": ["pear plum"]})).iloc[0]
    cosine = math.log(5) / math.hypot(math.log(5), math.log(5 / 3)) / math.sqrt(2)
    assert (found["category"], found["score"]) == ("Top/B", pytest.approx(2 * cosine / 20))


@pytest.mark.parametrize("method", CLASSIFIERS)
def test_rows_keep_their_order_and_do_not_affect_each_other(folder, method):
    classifier = Classifier(folder, method)
    pages = pd.DataFrame({"title": ["Planets", None, "A theorem", "One planet"]}, index=[7, 7, 3, 1])
    found = classifier.classify(pages)
    assert found["category"].tolist() == [SKY, UNCLASSIFIED, MATH, SKY]
    assert found["terms"].tolist() == ["planets", "", "theorem", "planet"]
    pd.testing.assert_frame_equal(found, pd.concat(classifier.classify(pages.iloc[[row]]) for row in range(4)))
    assert list(classifier.classify(pages[:0])) == ["category", "score", "terms"]


@pytest.mark.parametrize(
    ("page", "category"),
    [
        ({"html": "<script>penalty offside goalkeeper</script><p><b>Proofs<td></i <"}, MATH),
        ({"html": "<nav><a>Penalty</a> offside goalkeeper</nav>galaxies"}, SKY),
        ({"html": "<meta name=Description content=galaxies>"}, SKY),
        ({"html": "<meta charset=koi8-r><p>борщ".encode("koi8-r")}, COOKING),
        ({"html": "<p>brûlée".encode("utf-16")}, COOKING),
        ({"html": "<p>brûlée".encode("cp1252")}, COOKING),
        ({"url": "https://unknown.test/2024/best%20telescopes.html"}, SKY),
        ({"url": "https://unknown.test/find?q=offside&ref=algebra"}, SOCCER),
        ({"url": "goalkeeperpenalty.test"}, SOCCER),
        ({"title": "How to fix 404 Not Found in equations"}, MATH),
    ],
)
def test_any_form_of_page_is_read(classify, page, category):
    assert classify(**page)["category"] == category


@pytest.mark.parametrize(
    ("url", "category"),
    [
        ("HTTPS://MathWorld.test:443/index.php#top", MATH),
        ("https://www.mathworld.test/a/b?c=d", MATH),
        ("https://mathworld.test/sky/a", SKY),
        ("https://mathworld.test/skyline", MATH),
        ("https://farm.test/~ann/a", SOCCER),
        ("https://farm.test/~bob/", UNCLASSIFIED),
        ("https://wiki.test/", "Top/Reference/Encyclopedias"),
        ("https://wiki.test/Theorem", MATH),
        ("https://farm.test.zzyzx.test/~qq", UNCLASSIFIED),
    ],
)
def test_a_listing_covers_its_own_pages_only(classify, url, category):
    assert classify(url=url)["category"] == category


def test_a_listed_site_yields_only_to_clear_words(classify):
    assert classify(url="http://mathworld.test/a", title="Chapter 3")["category"] == MATH
    assert classify(url="http://mathworld.test/a", title="Zzyzx")[["category", "terms"]].tolist() == [
        MATH,
        "mathworld.test",
    ]
    assert classify(url="http://mathworld.test/a", title="Goalkeeper penalty")["category"] == SOCCER


def test_a_tie_between_siblings_backs_off_to_their_parent(tmp_path):
    rows = [("qqa", "Top/Sports/Xa"), ("qqb", "Top/Sports/Xb"), ("qqc", "Top/Sports/Xc"), ("proof", MATH)]
    found = built(tmp_path, rows).assess(pd.DataFrame({"text": ["qqa qqb qqc", "qqa qqa qqa qqb"]}))
    assert found["likely"].tolist() == ["Top/Sports", "Top/Sports/Xa"]


def test_a_profile_names_a_category_exactly_if_it_is_at_least_half_sure(folder):
    words = ["algebra", "planets", "goalkeeper", "volley", "recipes", "ball", "star", "match", "number", "net"]
    titles = [f"{first} {second} {third}" for first in words for second in words for third in words]
    found = Classifier(folder).assess(pd.DataFrame({"title": titles}))
    assert found["score"].between(0.46, 0.5).any()
    assert (found["likely"] != "unclassified").equals(found["score"] >= 0.5)


def test_a_large_ontology_is_followed_below_its_upper_categories(tmp_path, monkeypatch):
    monkeypatch.setattr("clickscape.pipeline.interests.classifier.tree.MOST_BRANCHES", 2)
    rows = [("goal qqa", f"{SOCCER}/A/Deep"), ("goal qqb", f"{SOCCER}/B"), ("goal qqc", f"{SOCCER}/C"), ("proof", MATH)]
    found = built(tmp_path, rows).classify(pd.DataFrame({"text": ["goal qqa", "goal", "proof"]}))
    assert found["category"].tolist() == [f"{SOCCER}/A/Deep", SOCCER, MATH]


@pytest.mark.parametrize(("title", "category"), [("Nebula", SKY), ("Fußball", SOCCER), ("Receta de pollo", COOKING)])
def test_word_vectors_and_translations_place_words_that_the_ontology_lacks(classify, title, category):
    assert classify(title=title)["category"] == category


@pytest.mark.parametrize(
    ("page", "category"),
    [
        ({"title": "Sign in to Algebra"}, "Top/Tools/Sign-in"),
        ({"url": "https://mathworld.test/login?next=/"}, "Top/Tools/Sign-in"),
        ({"title": "Inbox (3) - algebra@mail.test"}, "Top/Tools/Mail"),
        ({"url": "https://www.google.co.uk/search?q=planets"}, "Top/Tools/Search"),
        ({"url": "https://shop.test/en/checkout/step-2"}, "Top/Tools/Cart_and_Checkout"),
        ({"title": "Frequently Asked Questions | Algebra"}, "Top/Tools/Help_and_Policies"),
        ({"url": "https://survey2.panel.test/xkq"}, "Top/Tools/Surveys"),
        ({"url": "https://a.test/blog/search", "title": "The search for planets"}, SKY),
    ],
)
def test_tools_are_a_top_level_of_their_own(classify, page, category):
    assert classify(**page)["category"] == category


@pytest.mark.parametrize(
    "page",
    [
        {"text": " \n"},
        {"text": "zzyzx qwfp"},
        {"url": "http://a.test/algebra", "html": "<html><script>var a</script></html>"},
        {"url": "http://mathworld.test/", "title": "404 Not Found"},
        {"title": "Page not found | Algebra"},
        {"title": "Algebra: page not found"},
        {"html": "<h1>503 Service Unavailable</h1>Algebra is down"},
        {"title": "Algebra", "text": "Equations. This domain may be for sale!"},
        {"url": "/product/:id/12345"},
        {"url": "/3f2ace1d"},
        {"url": "chrome://settings/algebra"},
    ],
)
def test_a_page_about_nothing_is_unclassified(classify, page):
    assert classify(**page).tolist() == [UNCLASSIFIED, 0, ""]


@pytest.mark.parametrize("method", CLASSIFIERS)
def test_a_correction_settles_its_url_and_draws_similar_pages(folder, method):
    taught = pd.DataFrame({"url": ["http://z.test/1"], "title": ["Zorblax penalty digest"], "category": [COOKING]})
    urls, titles = ["https://www.z.test/1/", "", ""], ["Not found", "Zorblax penalty news", "Offside penalty"]
    pages, classifier = pd.DataFrame({"url": urls, "title": titles}), Classifier(folder, method)
    assert classifier.classify(pages)["category"].tolist() == [UNCLASSIFIED, SOCCER, SOCCER]
    found = classifier.classify(pages, taught)
    assert found["category"].tolist() == [COOKING, COOKING, SOCCER]
    assert "zorblax" in found["terms"][1]


def test_a_correction_to_a_category_that_is_gone_draws_nothing(classify):
    taught = pd.DataFrame({"url": ["http://z.test/"], "title": ["Planets"], "category": ["Top/Gone"]})
    assert classify(taught, title="Planets")["category"] == SKY


@given(url=st.text(), title=st.text(), html=st.binary() | st.text(st.characters()) | st.text("<>/ab =\"'!-"))
def test_nothing_breaks_it(classify, url, title, html):
    assert 0 <= classify(url=url, title=title, html=html)["score"] <= 1
