import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose, received, reopen, settle, title
from tests.browser.undoing import undo

HISTORY = """time,url,title
2025-03-01T10:00:00Z,https://a.example/1,<b>Soccer</b> league goals
2025-03-02T10:00:00Z,https://b.example/2,"Telescope, galaxy and astronomy"
2025-03-03T10:00:00Z,https://c.example/3,Diabetes symptoms and treatment
"""


def node(page, name):
    return page.locator(".node").get_by_role("button", name=name, exact=True)


def upload(visit):
    page = visit("/interests")
    page.get_by_role("button", name="Add a history").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": HISTORY.encode()})
    expect(title(page)).to_contain_text("mine.csv")
    return page


@pytest.mark.thorough
def test_a_clusters_interests_are_opened_by_a_wedge_and_compared_and_a_text_is_classified(visit):
    page = visit("/cluster?group=0")
    page.locator("main").get_by_role("link", name="Interests").click()
    expect(title(page)).to_contain_text("Interests: ")
    settle(page)
    page.locator("#interests .slicetext", has_text=re.compile("^Tools$")).first.click(force=True)
    expect(page.locator(".behind h2")).to_have_text("Pages in Tools")
    page.locator("main").get_by_text("Treemap").click()
    expect(page.locator("#interests .treemaplayer .slice").first).to_be_visible()
    choose(page, "Side by side with", "Everyone")
    expect(page.locator(".categories.lifted")).to_have_count(2)
    reopen(page)
    expect(page.locator(".behind h2")).to_have_text(["Pages in Tools"] * 2)
    page.get_by_label("Text to classify").fill("Observing a galaxy through a telescope")
    expect(page.locator("#trial-result")).to_contain_text("Astronomy")


def test_a_history_is_corrected_pruned_and_deleted(visit):
    page = upload(visit)
    page.locator(".behind li", has_text="<b>Soccer</b>").get_by_role("button", name="Correct").click()
    page.get_by_role("combobox", name="Its category").fill("board games")
    page.get_by_role("option", name="Games › Board Games", exact=True).click()
    page.get_by_role("button", name="Save").click()
    node(page, "Games").click()
    expect(page.locator(".behind h2")).to_have_text("Pages in Games")
    page.get_by_role("button", name="Prune").click()
    expect(node(page, "Games")).to_have_count(0)
    undo(page, "Pruned Games: 1 visit to 1 page")
    page.get_by_role("button", name="Prune").click()
    expect(node(page, "Games")).to_have_count(0)
    reopen(page)
    page.get_by_role("button", name="Restore Games").click()
    expect(node(page, "Games")).to_be_visible()
    page.locator(".behind").get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Remove this correction").click()
    expect(node(page, "Sports")).to_be_visible()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_text("the 2 visits shown, any that are left out, and 0 corrections")).to_be_visible()
    page.get_by_role("button", name="Delete this history").click()
    expect(title(page)).to_have_text("Interests: Everyone")
    page.go_back()
    expect(page.get_by_role("alert").first).to_contain_text("not in this workspace")


def test_nothing_sensitive_is_sent_until_the_viewer_asks(visit, address):
    page = upload(visit)
    reopen(page)
    expect(node(page, "Sports")).to_be_visible()
    export = page.request.get(address + "/" + page.get_by_role("link", name="Profile").get_attribute("href"))
    sent = export.text() + received(page)
    assert "Soccer" in sent
    assert not re.search(r"Diabetes|c\.example|/Health|\\u002fHealth|3 visits", sent)
    choose(page, "Sensitive topics", "Shown")
    expect(node(page, "Health")).to_be_visible()
