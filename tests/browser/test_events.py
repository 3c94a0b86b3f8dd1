from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose, click_point, reopen, settle, title


@pytest.mark.thorough
def test_an_equation_is_built_from_the_lists_and_is_kept_in_the_address(visit):
    page = visit("/events?event=never")
    expect(page.locator("#page .banner")).to_contain_text("no such event: never")
    best, terms = page.locator("#answers .bar").first, page.locator("#terms .mantine-Pill-root")
    expect(best).to_contain_text("Clicked “Log in”")
    expect(page.locator("#event-map .annotation-arrow-g")).to_have_count(2)
    terms.first.locator("button").click()
    expect(best).not_to_contain_text("Clicked “Log in”")
    page.get_by_label("Add", exact=True).first.fill("Typed in “signup password")
    page.get_by_role("option").first.click()
    expect(best).to_contain_text("Create account")
    reopen(page)
    expect(best).to_contain_text("Create account")
    expect(terms).to_have_count(3)


def test_labels_keep_apart_and_an_error_leads_to_its_cause_and_its_visitors(visit):
    page = visit("/events?layout=tsne")
    click_point(page, "event-map", 0, 0)
    expect(page.locator("#event h2").first).not_to_contain_text("Clicked “Log in”")
    page.get_by_role("combobox", name="Find", exact=True).fill("Export timed out")
    page.get_by_role("option").first.click()
    expect(page.locator(".lead-up .bar").first).to_contain_text("Export CSV")
    choose(page, "Colour", "Site section")
    expect(page.locator("#event-map .legendtext").first).to_have_text("Elsewhere")
    settle(page)
    boxes = page.locator("#event-map .textpoint text:visible").evaluate_all(
        "labels => labels.map(label => label.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) > 10
    for a, b in combinations(boxes, 2):
        assert a["right"] < b["left"] or b["right"] < a["left"] or a["bottom"] < b["top"] or b["bottom"] < a["top"]
    page.get_by_role("link", name="Explain its visitors").click()
    expect(title(page)).to_contain_text("Export timed out")
