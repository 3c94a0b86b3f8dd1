from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.pages.templates import Templates
from clickscape.pipeline.interests.classifier.classify import UNCLASSIFIED
from clickscape.pipeline.interests.ontology.about import About
from clickscape.pipeline.interests.profiles.branches import is_sensitive
from clickscape.pipeline.interests.profiles.browsing import Browsing, distinct_pages
from clickscape.pipeline.interests.profiles.export import to_json
from clickscape.pipeline.interests.profiles.profile import Profile
from clickscape.pipeline.interests.profiles.sensitive import judged
from clickscape.pipeline.interests.profiles.site import pages_of_site, without_site_name
from clickscape.pipeline.settings import Lens, day

MATH, MUSIC, HEALTH = "Top/Science/Math", "Top/Arts/Music", "Top/Shopping/Health"
PAGES = pd.DataFrame(
    [
        ("/m", "Primes", MATH, 0.5),
        ("/j", "Jazz", MUSIC, 0.25),
        ("/u", "Hello", UNCLASSIFIED, 0.0),
        ("/h", "Pills", HEALTH, 1.0),
        ("/x", "HIV test", UNCLASSIFIED, 0.0),
    ],
    columns=["url", "title", "category", "score"],
).assign(terms="", corrected=False)
VISITS = [(0, "2025-03-01"), (1, "2025-03-03T23:59"), (1, "2025-03-04"), (2, "2025-03-10"), (1, "NaT")]
PRIVATE = [(3, "2025-06-01"), (4, "2024-01-01")]


def browsing_of(visits):
    page, time = zip(*visits, strict=True)
    return Browsing(judged(PAGES), np.array(page), np.array(time, "datetime64[us]"))


def leaves(visits=VISITS, **lens):
    tree = Profile.of(browsing_of(visits), Lens(**lens)).tree
    return tree[tree["own"] > 0].set_index("category")["weight"].to_dict()


def test_a_visit_adds_its_vote_or_one():
    assert leaves() == {MATH: 0.5, MUSIC: 0.75}
    assert leaves(weighting="count") == {MATH: 1, MUSIC: 3}


def test_the_unclassified_share_is_of_visits():
    assert Profile.of(browsing_of(VISITS), Lens()).unclassified == 0.2


def test_short_term_is_the_last_week_of_the_history():
    assert leaves(period="short") == {MUSIC: 0.25}
    assert leaves([(0, "NaT")], period="short") == {}


def test_a_range_holds_both_of_its_days_and_no_undated_visit():
    assert leaves(since=date(2025, 3, 1), until=date(2025, 3, 3)) == {MATH: 0.5, MUSIC: 0.25}


def test_everyone_else_is_taken_over_the_same_days():
    rest = browsing_of([(0, "2025-03-05"), (1, "2025-03-06"), (1, "2025-05-01")])
    assert Profile.of(browsing_of(VISITS), Lens("count", "short"), rest).tree["lift"].tolist() == [1, 2, 2]


def test_pruning_takes_out_a_whole_branch():
    assert leaves(pruned=("Top/Arts",)) == {MATH: 0.5}


def test_weights_over_time_are_those_of_the_dated_visits():
    table = Profile.of(browsing_of(VISITS), Lens()).over_time()
    assert table.index.name == "day"
    assert table.to_dict("list") == {"Top/Arts": [0, 0, 0.25, 0.25, *[0] * 6], "Top/Science": [0.5, *[0] * 9]}


def test_the_least_sure_page_comes_first():
    assert Profile.of(browsing_of(VISITS), Lens()).least_sure()["url"].tolist() == ["/j", "/m"]


@pytest.mark.parametrize("period", ["long", "short"])
def test_a_profile_with_hidden_visits_cannot_be_told_from_one_without_them(period):
    def told(visits, **lens):
        found = Profile.of(browsing_of(visits), Lens(period=period, **lens), browsing_of(visits[1:]))
        tables = (found.tree, found.pages, found.least_sure(), found.behind(UNCLASSIFIED), found.over_time())
        return to_json(found, About("", "", 0, 0, "", True)), found.summary, found.pruned, [t.to_csv() for t in tables]

    assert told(VISITS + PRIVATE, pruned=("Top/Health",)) == told(VISITS)
    assert HEALTH in told(VISITS + PRIVATE, sensitive=True)[0]


def test_only_harmless_pages_are_listed_and_the_others_are_counted():
    browsing = browsing_of(VISITS + PRIVATE)
    browsing = replace(browsing, pages=browsing.pages.assign(harmless=PAGES["url"] == "/m"))
    hiding, showing = Profile.of(browsing, Lens()), Profile.of(browsing, Lens(sensitive=True))
    named, others = hiding.listed(hiding.pages)
    assert (named["url"].tolist(), others) == (["/m"], 2)
    named, others = showing.listed(showing.pages)
    assert (len(named), others) == (5, 0)

    strict = Profile.of(replace(browsing, harmless_only=True), Lens())
    assert strict.behind("Top")["url"].tolist() == strict.least_sure()["url"].tolist() == ["/m"]
    assert strict.summary == hiding.summary
    assert strict.tree.equals(hiding.tree)
    assert strict.over_time().equals(hiding.over_time())


def test_sensitive_topics_are_found_wherever_they_stand():
    hidden = [
        "Top/Health",
        "Top/Business/Healthcare",
        "Top/Adult/Arts",
        "Top/Society",
        "Top/Society/Gay,_Lesbian,_and_Bisexual",
        "Top/Arts/Music/Styles/Christian",
        "Top/Regional/Europe/Ireland/Society_and_Culture/Religion",
        "Top/Regional/Asia/India/Government/Elections",
        "Top/World/Deutsch/Gesundheit",
        "Top/World/Français/Société/Politique",
        "Top/World/Japanese/健康",
    ]
    shown = [
        "Top/Regional/Europe/United_Kingdom/England/Essex",
        "Top/Business/Hospitality",
        "Top/Society/History",
        "Top/World/Deutsch/Sport",
        UNCLASSIFIED,
    ]
    paths = pd.Series(hidden + shown)
    assert paths[is_sensitive(paths)].tolist() == hidden


def test_anchors_and_tracking_do_not_make_another_page():
    urls = pd.Series(["/a?utm_source=x#top", "/a", "/a?utm_medium=y&v=1", "/a#/route"])
    pages = distinct_pages(urls, pd.Series(["", "A", "", ""]))
    assert pages.table.to_dict("list") == {"url": ["/a", "/a?v=1", "/a#/route"], "title": ["A", "", ""]}
    assert pages.row.tolist() == [0, 0, 1, 2]


def test_a_sites_name_is_taken_out_of_its_titles():
    paths = pd.Series(["/boots/123", "/de/boots/456", "/tents", "/cart", "/"])
    titles = pd.Series(["Boots", "Boots", "Tents", "Yours", "Hello"])
    urls = "https://acme.example" + paths
    pages = pages_of_site(urls, titles + " | Acme Chemistry", Templates(languages=pd.Index(["/de"])).of(urls))
    assert pages.row.tolist() == [0, 0, 1, 2, 3]
    assert without_site_name(pages.table)["title"].tolist() == ["Boots", "Tents", "Yours", "Hello"]


def test_mistaken_choices_are_named():
    with pytest.raises(InputError, match="not a date"):
        day("yesterday")
    with pytest.raises(InputError, match="before it begins"):
        Lens(since=date(2025, 2, 1), until=date(2025, 1, 1))
