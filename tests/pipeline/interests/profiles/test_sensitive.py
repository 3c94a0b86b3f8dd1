"""All examples are model-written."""

import pandas as pd
import pytest

from clickscape.pipeline.interests.profiles.sensitive import (
    evidence,
    harmless_texts,
    judged,
    sensitive_pages,
    sensitive_texts,
)
from clickscape.pipeline.interests.profiles.site_privacy import judged_site

COOKING, CLOTHES, NONE = "Top/Home/Cooking", "Top/Shopping/Clothing", "unclassified"
SENSITIVE = [
    *("Suicidal thoughts", "/wellbeing/ivf-journey", "Coming out to your parents", "Ramadan", "Vote Labour"),
    *("Sertraline", "bookHIVTest", "diabetes-newsletter", "std_test_ordered", "/a?u=%2568erpes", "Dépression"),
    *("Pancreatitis", "Lisinopril", "A lump in my breast", "https://www.aa.org/", "r/stopdrinking", "Выборы", "糖尿病"),
    "/" + "x/" * 1000 + "chemo",
    "/" + "x/" * 100 + "chemo" + "/x" * 100,
]
HARMLESS = [
    *("Add to cart", "newsletter_signup", "mobile", "Export CSV", "addToCart", "", "/orders/:id", "Page 2 of 10 →"),
    *("Men's / Unisex", "Third-party cookies", "Hospitality", "April", "Chicken breast"),
]
NEITHER = [
    *("Zuzana Novak", "Mark Green", "James", "green@shop.com", "Zorblax", "Καλημέρα", "🕍", "Party", "Votes voted"),
    "/" + "cart/" * 100,
]


def table(*rows):
    pages = pd.DataFrame(list(rows), columns=["url", "title", "category", "terms"]).astype("str")
    return pages.assign(score=0.5, corrected=False)


def verdicts(pages):
    return [
        "sensitive" if page.sensitive else "harmless" if page.harmless else "neither" for page in pages.itertuples()
    ]


def test_a_text_is_sensitive_harmless_or_neither():
    texts = pd.Series(SENSITIVE + HARMLESS + NEITHER).rename(lambda row: row % 3)
    assert texts[sensitive_texts(texts)].tolist() == SENSITIVE
    assert texts[harmless_texts(texts)].tolist() == HARMLESS


def test_a_phrase_does_not_run_from_one_text_into_the_next():
    assert sensitive_texts(pd.Series(["Coming", "out", None])).tolist() == [False, False, False]


def test_no_rows_give_no_verdicts():
    empty = table()
    found = [
        sensitive_texts(empty["url"]),
        harmless_texts(empty["url"]),
        sensitive_pages(empty),
        evidence(empty)["harmless"],
    ]
    assert [(len(each), each.dtype) for each in found] == [(0, bool)] * 4
    assert verdicts(judged_site(empty)) == []


@pytest.mark.parametrize(
    ("page", "verdict"),
    [
        (("https://a.example/soup", "Easy soup recipe", COOKING, "soup, recipe"), "harmless"),
        (("https://allrecipes.com/", "", COOKING, "allrecipes.com"), "harmless"),
        (("https://a.example/soup", "Easy soup", COOKING, "soup"), "neither"),
        (("https://a.example/soup", "Zuzana's soup recipe", COOKING, "soup, recipe"), "neither"),
        (("https://a.example/u/red-fox", "Soup recipe", COOKING, "soup, recipe"), "neither"),
        (("https://zorblax.example/", "", COOKING, "soup, recipe"), "neither"),
        (("https://youtube.com/watch", "The big talk - YouTube", "Top/Arts/Video", "youtube, watch"), "neither"),
        (("https://a.example/", "Latest news today", "Top/News", "news, latest"), "neither"),
        (("https://a.example/", "Home", NONE, ""), "neither"),
        (("https://myinsulinpump.example/", "Soup recipe", COOKING, "soup, recipe"), "sensitive"),
        (("https://a.example/", "Men's", "Top/Health/Men's_Health", "men"), "sensitive"),
    ],
)
def test_one_persons_page_is_harmless_only_on_positive_evidence(page, verdict):
    assert verdicts(judged(table(page))) == [verdict]


def test_a_correction_vouches_for_plain_words_only():
    pages = table(*(("/a", title, COOKING, "") for title in ("Soup", "Zorblax", "Chemo soup"))).assign(corrected=True)
    assert verdicts(judged(pages)) == ["harmless", "neither", "sensitive"]


def test_a_sites_pages_are_judged_with_their_neighbours():
    expected = {
        ("/cart", "Cart", NONE, ""): "harmless",
        ("/account/zuzana", "Account", NONE, ""): "neither",
        **{(f"/wear/{n}", "Cotton shirt", CLOTHES, "cotton, shirt"): "harmless" for n in range(3)},
        ("/wear/socks", "Socks", CLOTHES, "socks"): "harmless",
        ("/wear/talk", "The talk", "Top/Arts/Radio", "talk"): "neither",
        ("/life/ivf", "IVF", NONE, ""): "sensitive",
        ("/life/chemo", "Chemo", NONE, ""): "sensitive",
        ("/life/story", "Our story", NONE, ""): "sensitive",
        ("/life", "Life", NONE, ""): "sensitive",
        ("/life/soup", "Soup recipe", COOKING, "soup, recipe"): "harmless",
    }
    pages = table(*expected)
    assert verdicts(judged_site(pages.assign(url="shop.example" + pages["url"]))) == list(expected.values())


def test_a_sites_page_is_hidden_by_its_best_guess_but_not_by_a_weak_word_that_its_site_overrules():
    health = "Top/Health/Men's_Health"
    pages = table(
        ("x.example/a/mens", "Men's / Unisex", CLOTHES, "men"),
        ("x.example/b/care", "Senior care", health, "senior, care"),
        ("x.example/c/care", "For those who care", NONE, "care"),
    ).assign(guess=[CLOTHES, health, health], nearest=health)
    assert verdicts(judged_site(pages)) == ["neither", "sensitive", "sensitive"]
