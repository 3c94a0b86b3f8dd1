import pandas as pd

from clickscape.pipeline.interests.profiles.context import TERMS, in_context
from clickscape.pipeline.interests.profiles.site import topical

CLOTHES, GOLF = "Top/Shopping/Clothing/Casual", "Top/Sports/Golf"


def site(*more, topics=(CLOTHES,), terms="shirt, colour{}"):
    rows = [(f"/wear/{n}", topics[n % len(topics)], 0.25, terms.format(n), False) for n in range(40)]
    return pd.DataFrame([*rows, *more], columns=["url", "category", "score", "terms", "sensitive"]).assign(title="")


def test_one_word_yields_to_the_folder_or_else_to_the_site():
    found = in_context(site(("/wear/tee", GOLF, 0.9, "tee", False), ("/mugs/club", GOLF, 0.125, "club", False)))
    assert found[["category", "score", "terms"]].tail(2).values.tolist() == [
        ["Top/Shopping/Clothing", 0.25, TERMS],
        ["Top/Shopping", 0.125, TERMS],
    ]


def test_well_founded_settled_sensitive_and_taught_pages_stay():
    pages = site(
        ("/wear/a", GOLF, 0.5, "putter, caddie", False),
        ("/wear/b", GOLF, 1.0, "", False),
        ("/wear/c", "Top/Health/Pharmacy", 0.5, "pills", True),
        ("/wear/d", "Top/Games", 0.5, "dice", False),
        ("/wear/e", "unclassified", 0.0, "", False),
    )
    assert in_context(pages, taught={"Top/Games"}).equals(pages)


def test_a_site_of_many_topics_or_one_template_is_left_alone():
    stray = ("/wear/tee", GOLF, 0.9, "tee", False)
    for pages in (site(stray, topics=(CLOTHES, "Top/Arts/Music")), site(stray, terms="job, opening"), site().head(0)):
        assert in_context(pages).equals(pages)


def test_the_domain_above_a_sites_host_is_the_same_site():
    urls = [*(f"https://shop.acme.example/{n}" for n in range(30)), "www.acme.example/", "https://other.example/"]
    read = topical(pd.DataFrame({"url": urls, "title": "Hello"}))
    assert read.tail(2).values.tolist() == [["", ""], ["https://other.example/", "Hello"]]
