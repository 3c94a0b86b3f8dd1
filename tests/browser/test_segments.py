from playwright.sync_api import expect

from tests.browser.steps import settle, text_of


def pick(page, label, option=None):
    page.get_by_label(label, exact=True).first.click()
    chosen = page.get_by_role("option", name=option, exact=True) if option else page.get_by_role("option").nth(3)
    chosen.click()
    settle(page)


def test_a_segment_is_counted_as_it_is_built_and_saved_and_its_deleting_undone(visit):
    page = visit("/segments")
    result, saved = page.locator("#segment-result"), page.locator("#saved-segments")
    count = result.locator('[data-label="Visitors"]')
    pick(page, "Events of condition 1")
    expect(result).to_contain_text("Visitors who")
    expect(page.get_by_label("Events of condition 1", exact=True).first).to_be_focused()
    page.keyboard.press("Escape")
    everyone = text_of(count)
    page.get_by_role("button", name="Add a condition").click()
    pick(page, "Condition 2", "device")
    pick(page, "Values of condition 2", "mobile")
    page.keyboard.press("Escape")
    expect(result).to_contain_text("and whose device is mobile")
    mobile = text_of(count)
    assert mobile != everyone and "device+is+mobile" in page.url
    page.get_by_label("Name").fill("On the go")
    page.get_by_role("button", name="Save").click()
    expect(saved.locator('[data-label="Visitors"]')).to_have_text(mobile)
    expect(page.get_by_role("button", name="Save changes")).to_be_enabled()
    page.get_by_role("button", name="Remove condition 2").click()
    expect(count).to_have_text(everyone)
    page.get_by_role("button", name="Delete On the go").click()
    expect(saved).to_contain_text("No segment is saved")
    page.locator(".undo", has_text="Deleted").get_by_role("button", name="Undo").click()
    saved.get_by_role("link", name="Edit").click()
    expect(count).to_have_text(mobile)
    page.get_by_role("button", name="Delete On the go").click()
    expect(saved).to_contain_text("No segment is saved")
