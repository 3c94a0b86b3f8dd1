import re

import numpy as np
import pandas as pd
import pytest

from clickscape.pipeline.analysis.redaction.review import names_in
from clickscape.pipeline.errors import InputError
from tests.pipeline.runs import opener, rows_of, three_kinds
from tests.telltale import PATIENT, SCRAPER, telltale_log, told

FOOTBALL = "page:site.test/sport/football-league"


@pytest.fixture(scope="module")
def analysis(tmp_path_factory):
    return opener(tmp_path_factory.mktemp("telltale"), telltale_log())(k=3)


@pytest.fixture(scope="module")
def shown(analysis):
    return analysis.redacted()


def as_shown(analysis, shown, visitor):
    return shown.visitor(shown.ids[analysis.visitor(visitor).row])


def test_redaction_changes_no_number(analysis, shown):
    assert shown.visitors.select_dtypes("number").equals(analysis.visitors.select_dtypes("number"))
    assert shown.clusters.select_dtypes("number").equals(analysis.clusters.select_dtypes("number"))
    assert told(analysis.visitors.to_csv() + analysis.clusters.to_csv()) == {"account", "id", "topic"}
    assert told(shown.visitors.to_csv() + shown.clusters.to_csv()) == set()


def test_a_cluster_of_hidden_pages_says_so_and_the_others_keep_their_names(analysis, shown):
    hidden = analysis.visitor(PATIENT).table["cluster"].item()
    for before, after in zip(analysis.groups, shown.groups, strict=True):
        assert after.name == ("Visitors of hidden pages" if after.cluster == hidden else before.name)
        assert shown.portrait(after).mostly_hidden == (after.cluster == hidden)
    assert rows_of(shown.portrait(hidden).patterns(1), "here", "elsewhere") == [(1, 0)]
    assert "hidden" in shown.portrait(hidden).patterns(1)["text"].item()


def test_a_timeline_counts_the_pages_that_it_does_not_name(analysis, shown):
    lines = as_shown(analysis, shown, PATIENT).timeline()
    assert lines["hidden_pages"].iloc[0] == 3  # two on health, and their own
    assert (lines["stop"] - lines["first"]).sum() == analysis.visitor(PATIENT).habits["events"]
    assert told(lines.to_csv()) == set()
    assert "Python programming tutorial" in as_shown(analysis, shown, SCRAPER).timeline().to_csv() + lines.to_csv()


def test_a_reason_keeps_its_figures_and_loses_what_it_quotes(analysis, shown):
    real, redacted = analysis.visitor(PATIENT).oddity, as_shown(analysis, shown, PATIENT).oddity
    assert told(real["outlier_reason"]) == {"topic"} and told(redacted["outlier_reason"]) == set()
    assert "20 times" in redacted["outlier_reason"] and "hidden" in redacted["outlier_reason"]


def test_an_attribute_is_shown_only_by_its_shared_and_harmless_values(tmp_path):
    log = telltale_log()
    number = pd.factorize(log["visitor"])[0]
    log["campaign"] = pd.Series(["diabetes-newsletter", "spring-sale"]).take(number % 2).mask(number == 1, "ann").array
    shown = opener(tmp_path, log)(k=1).redacted()
    assert list(shown.attributes) == ["campaign", "plan"]
    assert [shown.visitor(each).attributes.get("campaign") for each in shown.ids[:4]] == [None] * 3 + ["spring-sale"]
    assert shown.portrait(0).attributes().query("attribute == 'campaign'")["value"].tolist() == ["spring-sale"]


def test_a_review_lists_what_is_hidden_and_what_a_text_names(analysis):
    review = analysis.review()
    assert set(review.hidden()["name"]) == {"Diabetes diet", "Insulin and vaccines for patients", "Dosage table"}
    named = review.named_in("They like “Football league results”")
    assert (FOOTBALL, 40) in rows_of(named, "key", "visitors") and "Tennis" not in named.to_csv()
    assert (
        "Hidden: 2 pages and 1 event, recognised as health, religion, sexuality or politics."
        in analysis.redacted().privacy_remarks
    )


def test_a_ticked_page_is_hidden_everywhere_and_an_unticked_one_is_named(tmp_path):
    reopen = opener(tmp_path, telltale_log())
    reopen().annotations.choose_hidden({FOOTBALL: True, "page:site.test/care/diabetes-diet": False})
    shown = reopen(k=3).redacted()
    tables = [shown.clusters, shown.events.events, shown.interests().profile.pages]
    text = "".join(table.to_csv() for table in (*tables, *(shown.portrait(at).journeys().flows for at in range(3))))
    assert "ootball" not in text and "Diabetes diet" in text and "Insulin" not in text


def test_ticking_a_section_hides_all_its_pages(analysis):
    hidden = analysis.hiding(["page:site.test/sport"]).review().hidden()
    assert sorted(hidden.query("why == 'Ticked by you'")["address"]) == [
        "/sport/football-league",
        "/sport/tennis-players",
    ]


def test_a_hidden_event_cannot_be_asked_for_and_nothing_can_be_changed(shown):
    with pytest.raises(InputError, match="hidden") as refusal:
        shown.group("did:Viewed “Diabetes diet”")
    assert told(str(refusal.value)) == set()
    with pytest.raises(InputError, match="presenting"):
        shown.annotations.mark("verdict", [PATIENT], "fine")


def test_long_sensitive_urls_are_hidden_like_any_other(tmp_path):
    log = telltale_log()
    tail = pd.Series(log.index).map(lambda at: f"/{at:x}".translate(str.maketrans("0123456789", "ghijklmnop")) * 500)
    log["url"] = log["url"].mask(log["url"].str.contains("/care/"), "https://site.test/health" + tail)
    assert "Visitors of hidden pages" in opener(tmp_path, log)(k=3).redacted().clusters["cluster_name"].tolist()


def test_a_persons_page_is_not_named_however_many_read_it(tmp_path):
    pages = {
        "/users/rose": "Rose (gardener) | Forum",
        "/users/rose/posts": "Posts | Forum",
        "/@zuzana": "Zuzana N",
        "/team/ondrej-vlk": "Ondrej Vlk | Forum",
        "/members/4711": "Kwame Boateng | Forum",
        "/reader07": "Repositories of Reader07",
        "/users/sign_in": "Sign in | Forum",
        "/team/settings": "Team settings | Forum",
    }
    rows = [("url", path, title, "", "") for path, title in pages.items()]
    rows += [("click", "/team/settings", "Team settings | Forum", "a.who", who) for who in ("Ondrej Vlk", "@zuzana")]
    events = pd.DataFrame(
        [(f"reader{number:02}", *row) for number in range(12) for row in rows],
        columns=["visitor", "type", "url", "title", "selector", "value"],
    )
    events = events.reset_index(names="order").assign(
        invited_by=lambda each: np.where(each.index < 60, "reader07", "us")
    )
    analysis = opener(tmp_path, events)(k=1, keep_automated=True)
    shown = analysis.redacted()
    assert set(shown.attributes["invited_by"]) == {"(hidden)", "us"}
    tables = [analysis.review().named(), shown.events.events, shown.interests().profile.pages]
    text = "".join(table.to_csv() for table in (*tables, shown.visitor(shown.ids[0]).timeline()))
    assert re.findall("(?i)rose|zuzana|ondrej|kwame|reader07", text) == []
    assert {"/users/…", "/users/…/posts", "/users/sign_in", "/team/settings"} <= set(tables[0]["address"])
    assert {"Sign in", "Team settings"} <= set(tables[0]["name"])


def test_a_name_inside_a_longer_name_or_word_is_not_named():
    names = ["Hats", "Men’s Hats", "Bag", "/shop", "/shop/sale", "Stainless steel water bottle"]
    text = "Men’s Hats and Bags, at /shop/sale. Stainless steel wat…"
    assert names_in(text, names) == {"Men’s Hats", "/shop/sale", "Stainless steel water bottle"}


def test_a_hidden_event_stays_hidden_under_a_new_name(tmp_path):
    events = three_kinds()
    reopen = opener(tmp_path, events.assign(event=np.where(events["url"] == "/a", "Opened kiosk", "pageview")))
    [key] = reopen().review().named().query("kind == 'Event'")["key"]
    reopen().annotations.choose_hidden({key: True})
    [event] = reopen().inventory.event_table().query("type == 'custom'")["key"]
    reopen().annotations.edit_event(event, name="Stall")
    assert rows_of(reopen().review().hidden(), "name", "why") == [("Stall", "Ticked by you")]
    assert reopen().review().named().query("kind == 'Event'").empty
